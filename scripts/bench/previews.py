"""The cases that time a save, until a browser shows it."""

import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from bench.courses import DECKPROOF, FIRST_PLAIN, FIRST_WEEK, TOPIC, TOPIC_FILE, Folders
from bench.edits import reprint, restyle, reword
from bench.measure import Cost, Row, in_turn, running, timed
from bench.peer import LECTURE
from deckproof.tools.browser import chromium

PATIENCE = 300_000  # milliseconds
SERVE = [*DECKPROOF, "serve", "--no-open"]
PROSE = (
    "(word) => document.querySelector('.reveal.ready section.present')?.innerText.includes(word)"
)
OUTPUT = "(word) => [...document.querySelectorAll('.reveal.ready .cell-output')].some((o) => o.textContent.includes(word))"  # noqa: E501
PICTURE = "document.querySelector('#spread img').src"
IDLE = "document.querySelector('.reveal.ready') && !document.querySelector('#deckproof-work')?.textContent"  # noqa: E501


@contextmanager
def showing(browser: Browser, command: list[str], folder: Path, path: str) -> Iterator[Page]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with running([*command, "--port", str(port)], folder), browser.new_page() as page:
        for _ in range(600):
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.2)
        page.goto(f"http://127.0.0.1:{port}/{path}")
        _rest(page)
        yield page


def _rest(page: Page) -> None:
    """Until the preview has settled, so that it takes no time from the other side."""
    for _ in range(2):
        page.wait_for_function(IDLE, timeout=PATIENCE)
        page.wait_for_timeout(1000)


def to_screen(page: Page, edit: Callable[[], str], is_shown: str = PROSE) -> Cost:
    began = time.perf_counter()
    page.wait_for_function(is_shown, arg=edit(), timeout=PATIENCE)
    cost = Cost(time.perf_counter() - began)
    _rest(page)
    return cost


def previews(at: Folders) -> Iterator[Row]:
    with chromium(print) as browser:
        yield from _of_the_lecture(at, browser)
        yield from _of_a_plain_deck(at, browser)


def _of_the_lecture(at: Folders, browser: Browser) -> Iterator[Row]:
    timed(["make"], at.ours)
    timed(["make"], at.semester)
    theirs = [at.quarto, "preview", LECTURE, "--no-browser", "--host", "127.0.0.1"]
    with showing(browser, SERVE, at.ours, f"instructor/{TOPIC}.html#/spread") as page:
        prose = partial(to_screen, page, partial(reword, at.ours / TOPIC_FILE))
        mine, bare = in_turn(prose, partial(timed, [at.quarto, "render", f"{TOPIC}.qmd"], at.bare))
        yield Row("Save to screen after a prose edit", mine, "a bare render", bare)
        with showing(browser, SERVE, at.semester, "instructor/week-01.html#/spread") as week:
            large, mine = in_turn(
                partial(to_screen, week, partial(reword, at.semester / FIRST_WEEK)), prose
            )
        yield Row("The same in the semester", large, "the shipped course", mine)

        def redraw() -> str:
            page.evaluate(f"void (window.was = {PICTURE})")
            return restyle(at.ours)

        with showing(browser, theirs, at.peer, "lecture.html#/spread") as peer:
            plot, cell, other = in_turn(
                partial(to_screen, page, redraw, f"window.was !== {PICTURE}"),
                partial(to_screen, page, partial(reprint, at.ours / TOPIC_FILE), OUTPUT),
                partial(to_screen, peer, partial(reword, at.peer / LECTURE)),
            )
    yield Row("Save to screen after editing a plot", plot, "the peer's preview", other)
    yield Row("Save to screen after editing a cell", cell, "the peer's preview", other)


def _of_a_plain_deck(at: Folders, browser: Browser) -> Iterator[Row]:
    theirs = [at.quarto, "preview", FIRST_PLAIN, "--no-browser", "--host", "127.0.0.1"]
    files = at.plain / "deck/topics" / FIRST_PLAIN, at.plain_peer / FIRST_PLAIN
    with (
        showing(browser, SERVE, at.plain, "instructor/lecture-1.html#/start") as page,
        showing(browser, theirs, at.plain_peer, "lecture-1.html#/start") as peer,
    ):
        for name, edit, shown in [("prose", reword, PROSE), ("a cell", reprint, OUTPUT)]:
            sides = zip((page, peer), files, strict=True)
            mine, other = in_turn(
                *(partial(to_screen, p, partial(edit, f), shown) for p, f in sides)
            )
            yield Row(f"The same for {name} in a plain deck", mine, "`quarto preview`", other)

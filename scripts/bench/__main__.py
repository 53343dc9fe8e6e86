"""Run every case, and print a Markdown table of medians, peak memory and ratios."""

import os
import re
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

from bench import courses
from bench.courses import REPOSITORY, TOPIC, TOPIC_FILE
from bench.measure import Cost, in_turn, running, timed
from bench.peer import LECTURE, write_peer
from deckproof.cache import FOLDER, Cache
from deckproof.compute.data import datasets
from deckproof.compute.data.tables import read_table
from deckproof.course.folder import Course
from deckproof.course.settings import Dataset
from deckproof.tools.browser import OFFLINE, find_browser
from deckproof.tools.install import find_tools

RUNS = int(os.environ.get("RUNS", "3"))
PLOT_FILE = "figures/plots/subsets.py"
# The case, deckproof's cost, what it is held against, that one's cost, and the target.
Row = tuple[str, Cost, str, Cost | None, str]
_edits = count(1)


def reword(file: Path) -> str:
    word = "parted" + "d" * next(_edits) + "x"
    _substitute(file, r"\w+(?= training sets,\\)", word)
    return word


def restyle(folder: Path) -> None:
    _substitute(folder / PLOT_FILE, r"(?<=linewidth=0\.8)\d*", str(next(_edits)))


def _substitute(file: Path, pattern: str, text: str) -> None:
    edited, made = re.subn(pattern, text, file.read_text(encoding="utf-8"), count=1)
    if not made:
        raise SystemExit(f"{file} no longer holds what the benchmark edits: {pattern}")
    file.write_text(edited, encoding="utf-8")


def after(prepare: Callable[[], object], command: list[str], folder: Path) -> Callable[[], Cost]:
    def run() -> Cost:
        prepare()
        return timed(command, folder)

    return run


def cold(folder: Path, *arguments: str) -> Callable[[], Cost]:
    return after(partial(shutil.rmtree, folder / "build", True), ["make", *arguments], folder)


def builds(ours: Path, peer: Path, bare: Path, quarto: str) -> Iterator[Row]:
    render = [quarto, "render", LECTURE]
    fresh_kernel = [*render, "--no-execute-daemon"]  # a kept one would miss an edited module
    plain = partial(timed, [quarto, "render", f"{TOPIC}.qmd"], bare)
    mine, theirs = in_turn(RUNS, cold(ours, f"DECK={TOPIC}"), partial(timed, fresh_kernel, peer))
    yield "One deck from cold", mine, "the peer", theirs, "0.5"
    timed(["make"], ours)
    timed(render, peer)
    edits = {
        "a one-word edit": [
            after(partial(reword, ours / TOPIC_FILE), ["make"], ours),
            after(partial(reword, peer / LECTURE), render, peer),
        ],
        "restyling a plot": [
            after(partial(restyle, ours), ["make"], ours),
            after(partial(restyle, peer), fresh_kernel, peer),
        ],
    }
    for name, sides in edits.items():
        mine, theirs, least = in_turn(RUNS, *sides, plain)
        yield f"`make` after {name}", mine, "the peer", theirs, "0.25"
        yield f"`make` after {name}", mine, "a bare render", least, "1.3"
    mine, least = in_turn(RUNS, partial(timed, ["make"], ours), plain)
    yield "`make` with nothing changed", mine, "a bare render", least, "0.2"


def plain_decks(folder: Path, quarto: str) -> Iterator[Row]:
    ours, theirs = folder / "brought", courses.plain_decks(folder / "unbrought")
    courses.plain_decks(ours / "deck/topics")
    (ours / "deck/course.yml").touch()
    build, first = [sys.executable, "-P", "-m", "deckproof", "build"], "lecture-1.qmd"
    from_cold = after(partial(shutil.rmtree, ours / "build", True), build, ours)
    mine, other = in_turn(RUNS, from_cold, partial(timed, [quarto, "render"], theirs))
    yield "Eight plain decks from cold", mine, "`quarto render`", other, "0.5"
    timed([quarto, "render", first], theirs)  # starts the kernel that it keeps
    mine, other = in_turn(
        RUNS,
        after(partial(reword, ours / "deck/topics" / first), build, ours),
        after(partial(reword, theirs / first), [quarto, "render", first], theirs),
    )
    yield "The same after a one-word edit", mine, "`quarto render` of that deck", other, "0.25"


def previews(ours: Path, peer: Path, quarto: str) -> Iterator[Row]:
    def save_to_screen(page: Page, file: Path) -> Cost:
        time.sleep(1)
        began, word = time.perf_counter(), reword(file)
        page.locator("section.present", has_text=word).wait_for(timeout=300_000)
        return Cost(time.perf_counter() - began)

    servers = [
        ([".venv/bin/deckproof", "serve", TOPIC], ours, TOPIC_FILE, ""),
        (
            [quarto, "preview", LECTURE, "--no-browser", "--host", "127.0.0.1"],
            peer,
            LECTURE,
            "lecture.html",
        ),
    ]
    with ExitStack() as stack, sync_playwright() as playwright:
        program = find_browser(playwright.chromium.executable_path, print)
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        sides = []
        for command, folder, file, path in servers:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            stack.enter_context(running([*command, "--port", str(port)], folder))
            for _ in range(600):
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.2)
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{port}/{path}")
            page.wait_for_selector(".reveal.ready", state="attached", timeout=120_000)
            page.evaluate("location.hash = '#/spread'")
            sides.append(partial(save_to_screen, page, folder / file))
        mine, theirs = in_turn(RUNS, *sides)
    yield "`serve`, from save to screen", mine, "the peer's preview", theirs, "0.25"


def whole_course(ours: Path) -> Iterator[Row]:
    targets = ("verify", "check", "pdf")
    costs = in_turn(RUNS, cold(ours), *(partial(timed, ["make", t], ours) for t in targets))
    names = ["The whole course from cold", *(f"`make {target}`" for target in targets)]
    for name, cost in zip(names, costs, strict=True):
        yield name, cost, "", None, "60 s, 1,500 MB"


def scaling(folder: Path) -> Iterator[Row]:
    for name, make in [("slides", courses.more_slides), ("rows", courses.more_rows)]:
        sides = [cold(make(folder / f"{name}-{n}", n), f"DECK={TOPIC}") for n in (10, 1)]
        large, small = in_turn(RUNS, *sides)
        yield f"Ten times the {name}, from cold", large, "the usual size", small, "12"


def large_table(folder: Path) -> Iterator[Row]:
    floats = np.random.default_rng(0).normal(size=(1_000_000, 10))
    pd.DataFrame(floats, columns=list("abcdefghij")).to_csv(path := folder / "t.csv", index=False)

    def reading(read: Callable[[], object]) -> Cost:
        began = time.process_time()
        read()
        return Cost(time.process_time() - began)

    ways: list[Callable[[], object]] = [
        partial(read_table, path, Dataset(file=path.name), ""),
        partial(pd.read_csv, path),
    ]
    mine, theirs = in_turn(RUNS, *(partial(reading, way) for way in ways))
    yield "Reading 200 MB of floats, in processor time", mine, "`pandas.read_csv`", theirs, "3"


def report(rows: Iterator[Row]) -> None:
    for case, mine, against, theirs, target in rows:
        other = f"{against}: {theirs}" if theirs else ""
        ratio = f"{mine.seconds / theirs.seconds:.2f}" if theirs else ""
        print(f"| {case} | {mine} | {other} | {ratio} | {target} |", flush=True)


def main() -> None:
    tools = find_tools(print)
    source = datasets.find(Course(REPOSITORY), "bank", Cache(REPOSITORY / FOLDER), print)
    if source.absent:
        raise SystemExit(f"The benchmark needs the raw data. {source.advice}")
    os.environ.update(tools.environment, QUARTO_PYTHON=sys.executable)
    os.environ["DECKPROOF_DATA_DIR"] = str(source.path.parent.resolve())
    with tempfile.TemporaryDirectory(prefix="deckproof-bench-") as name:
        folder, quarto = Path(name), str(tools.quarto)
        ours, peer = courses.copy(folder / "ours"), folder / "peer"
        timed(["make"], ours)
        write_peer(ours, TOPIC, peer)
        bare = shutil.copytree(ours / "build/qmd", folder / "bare")
        print(f"Medians of {RUNS} runs on {os.cpu_count()} cores, with peak memory.\n")
        print(
            "| Case | deckproof | Against | Time ratio | Target, at most |\n|---|---|---|--:|--:|"
        )
        report(builds(ours, peer, bare, quarto))
        report(plain_decks(folder, quarto))
        report(previews(ours, peer, quarto))
        report(whole_course(ours))
        report(scaling(folder))
        report(large_table(folder))


if __name__ == "__main__":
    main()

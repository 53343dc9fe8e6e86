"""`deckproof check`: look at every built page in a browser, as the back row would."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from playwright.sync_api import Browser, Page, ViewportSize

from deckproof.cache import Cache, cache_key
from deckproof.commands.rebuild import building
from deckproof.course.paths import FRONT, REVIEW, REVIEW_FOLDER, STUDENT_INDEX, DeckFiles
from deckproof.errors import Problem, Say, counted
from deckproof.files import digest, file_digest
from deckproof.tools.browser import Tab, chromium, new_window, opened
from deckproof.writers.assets import script
from deckproof.writers.pages import render_page
from deckproof.writers.review.pages import topic_page

T = TypeVar("T")
PHONE = ViewportSize(width=390, height=844)
NO_MOTION = "* { transition: none !important }"


@dataclass
class Report:
    page: list[str] = field(default_factory=list)
    slides: dict[str, list[str]] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)


def check(root: Path, say: Say) -> str:
    with building(root, say, keep_edited=True) as build:
        decks = {deck.name: DeckFiles.of(deck.name) for deck in build.edition.decks}
        pages = [
            REVIEW,
            *(topic_page(topic.name) for topic in build.edition.topics),
            *(f.instructor for f in decks.values()),
            *(decks[name].student for name in build.edition.published),
        ]
        pages += [*(decks[name].reading for name in build.edition.published), FRONT, STUDENT_INDEX]
        say(f"Checking {len(pages)} pages in a browser")
        with chromium(say) as browser:
            inspector = _Inspector(browser, root, build.edition.cache)
            reports = {page: inspector.report(page) for page in pages}
        build.add({f.contact_sheet: _sheet(n, reports[f.instructor]) for n, f in decks.items()})
    in_sources = sorted(build.edition.findings, key=lambda problem: problem.place or ())
    findings = list(dict.fromkeys(map(str, in_sources)))
    findings += [
        f"{page}: {where}{text}"
        for page, report in reports.items()
        for where, texts in [
            ("", report.page),
            *((f"slide {s}: ", t) for s, t in report.slides.items()),
        ]
        for text in texts
    ]
    if findings:
        raise Problem("\n".join([f"{counted(len(findings), 'finding')}.", *findings]))
    slides = sum(len(report.slides) for report in reports.values())
    return f"No findings on {slides} slides and {len(pages)} pages. Contact sheets: {FRONT}"


class _Inspector:
    """It keeps what it finds of each page and each slide, and looks only at those that are new."""

    def __init__(self, browser: Browser, root: Path, cache: Cache) -> None:
        self._window, self._root, self._cache = new_window(browser), root, cache
        axe = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
        self._scripts = axe, script("check")
        self._tools = digest(browser.version, axe)

    def _kept(self, about: object, find: Callable[[], T]) -> T:
        return self._cache.keep(cache_key("check", self._tools, about), find)

    def report(self, name: str) -> Report:
        return self._kept([name, file_digest(self._root / name)], lambda: self._visit(name))

    def _visit(self, name: str) -> Report:
        with opened(self._window, self._root / name) as tab:
            for text in self._scripts:
                tab.page.add_script_tag(content=text)
            report = Report(tab.take_trouble())
            if tab.page.evaluate("Boolean(window.Reveal)"):
                self._in_deck(tab, report, with_pictures=name.startswith("build/instructor/"))
            else:
                self._in_page(tab.page, report, on_phone=not name.startswith(REVIEW_FOLDER))
            report.page += tab.page.evaluate("inspect.rest()") + tab.trouble
        return report

    def _in_deck(self, tab: Tab, report: Report, with_pictures: bool) -> None:
        page = tab.page
        page.add_style_tag(content=NO_MOTION)
        devtools = page.context.new_cdp_session(page)

        def findings(index: int) -> list[str]:
            found: list[str] = page.evaluate("(index) => inspect.slide(index)", index)
            return [*found, *page.evaluate("inspect.accessibility()"), *tab.take_trouble()]

        def picture(index: int) -> str:
            page.evaluate("(index) => void inspect.open(index)", index)
            half = {"x": 0, "y": 0, "width": 1280, "height": 720, "scale": 0.5}
            shot = devtools.send("Page.captureScreenshot", {"format": "jpeg", "clip": half})
            return f"data:image/jpeg;base64,{shot['data']}"

        for index, (name, look, foot) in enumerate(page.evaluate("inspect.looks()")):
            report.slides[name] = self._kept(look, partial(findings, index))
            if with_pictures:
                report.pictures[name] = self._kept([look, foot], partial(picture, index))
                tab.take_trouble()  # which the findings have told

    def _in_page(self, page: Page, report: Report, on_phone: bool) -> None:
        report.page += page.evaluate("inspect.page()")
        if on_phone:
            page.set_viewport_size(PHONE)
            report.page += (f"on a phone: {text}" for text in page.evaluate("inspect.phone()"))
        for index, look in enumerate(page.evaluate("inspect.takeParts()")):
            inspect = partial(page.evaluate, "(index) => inspect.part(index)", index)
            report.page += self._kept(look, inspect)


def _sheet(name: str, report: Report) -> bytes:
    slides = [(slide, picture, report.slides[slide]) for slide, picture in report.pictures.items()]
    return render_page("sheet", name=name, slides=slides, style="")

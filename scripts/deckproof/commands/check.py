"""`deckproof check`: look at every built page in a browser, as the back row would."""

from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from playwright.sync_api import ViewportSize

from deckproof.commands.rebuild import building
from deckproof.course.paths import FRONT, REVIEW, REVIEW_FOLDER, STUDENT_INDEX, DeckFiles
from deckproof.errors import Problem, Say, counted
from deckproof.files import ENGINE
from deckproof.tools.browser import Tab, visit_all
from deckproof.writers.pages import render_page
from deckproof.writers.review.pages import topic_page

PHONE = ViewportSize(width=390, height=844)
NO_MOTION = "* { transition: none !important }"


@dataclass
class Report:
    page: list[str] = field(default_factory=list)
    slides: dict[str, list[str]] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)


def check(root: Path, say: Say) -> str:
    scripts = [
        (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8"),
        (ENGINE / "commands/check.js").read_text(encoding="utf-8"),
    ]
    violations: dict[str, list[str]] = {}

    def visit(tab: Tab, file: Path) -> Report:
        for script in scripts:
            tab.page.add_script_tag(content=script)
        report = Report(list(tab.trouble))
        tab.trouble.clear()
        if tab.page.evaluate("Boolean(window.Reveal)"):
            _inspect_deck(tab, report, violations, with_pictures=file.parent.name == "instructor")
        else:
            _inspect_page(tab, report, violations, on_phone=file.parent != root / REVIEW_FOLDER)
        report.page += tab.page.evaluate("inspect.rest()") + tab.trouble
        return report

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
        reports = dict(
            zip(pages, visit_all([root / page for page in pages], visit, say), strict=True)
        )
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


def _inspect_deck(
    tab: Tab, report: Report, violations: dict[str, list[str]], with_pictures: bool
) -> None:
    page = tab.page
    page.add_style_tag(content=NO_MOTION)
    devtools = page.context.new_cdp_session(page)
    for index, (name, look) in enumerate(page.evaluate("inspect.looks()")):
        found = page.evaluate("(index) => inspect.slide(index)", index)
        if with_pictures:
            half = {"x": 0, "y": 0, "width": 1280, "height": 720, "scale": 0.5}
            shot = devtools.send("Page.captureScreenshot", {"format": "jpeg", "clip": half})
            report.pictures[name] = f"data:image/jpeg;base64,{shot['data']}"
        if look not in violations:  # axe is slow, and most slides are in four decks
            violations[look] = page.evaluate("inspect.accessibility()")
        report.slides[name] = found + violations[look] + tab.trouble
        tab.trouble.clear()


def _inspect_page(
    tab: Tab, report: Report, violations: dict[str, list[str]], on_phone: bool
) -> None:
    page = tab.page
    report.page += page.evaluate("inspect.page()")
    if on_phone:
        page.set_viewport_size(PHONE)
        report.page += (f"on a phone: {text}" for text in page.evaluate("inspect.phone()"))
    for index, look in enumerate(page.evaluate("inspect.takeParts()")):
        if look not in violations:
            violations[look] = page.evaluate("(index) => inspect.part(index)", index)
        report.page += violations[look]


def _sheet(name: str, report: Report) -> bytes:
    slides = [(slide, picture, report.slides[slide]) for slide, picture in report.pictures.items()]
    return render_page("sheet", name=name, slides=slides, style="")

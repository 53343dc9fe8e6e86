"""Presenting from a file on disk, in Chromium and in Firefox: two windows, a pen and a record."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from pypdf import PdfReader

from deckproof.commands.pdf import pdf
from support import SETTINGS, Course
from windows import READY, ChromiumWindow, FirefoxWindow, eventually, firefox

FITS = """
@experiment
def fits():
    return {"frames": [{"degree": d, "key": d in (1, 2, 12, 20)} for d in (1, 2, 8, 12, 16, 20)]}

@plot
def fit(fits):
    import matplotlib.pyplot as plt
    for frame in fits["frames"]:
        figure, axes = plt.subplots()
        axes.plot(np.linspace(0, 1) ** frame["degree"])
        yield figure
"""
SLIDER = """<% call(frame) slider("fit", fits.frames, label="Degree", alt="A curve.") %>
$10^{<< frame.degree >>}$
<% endcall %>"""
TALK = f"""
## One {{#one minutes=2}}

<< stats.count >> pets.

::: notes
{"A long note. " * 400}
:::

## Fit {{#fit minutes=3}}

{SLIDER}

::: notes
{"Another note. " * 400}
:::

## Question {{#question minutes=1}}

Why?

::: answer
Because.
:::

## Fit again {{#again minutes=1}}

{SLIDER}

## End {{#end minutes=1}}

<< stats.grams >> grams.
"""
LATER = {"lecture": "again", "final": "talk"}
SLIDE = "Reveal.getCurrentSlide().id"
DEGREE = "Reveal.getCurrentSlide().querySelector('.frame.shown .katex-html').textContent.slice(2)"
LINES = "document.querySelectorAll('.ink polyline').length"
ELAPSED = "document.querySelector('.elapsed').textContent"


@pytest.fixture(scope="module")
def talk(built_once, tmp_path_factory):
    course = Course(shutil.copytree(built_once.root, tmp_path_factory.mktemp("room") / "course"))
    course.experiments(FITS)
    course.write("deck/topics/talk.qmd.j2", TALK)
    tabs = "::: panel-tabset\n### A\n\nOne\n\n### B\n\nTwo\n:::"
    long = '## Long {.scrollable visibility="uncounted"}\n\n' + "- A point\n" * 30
    course.write("deck/topics/uniform.qmd", f"## Tabs\n\n{tabs}\n\n{long}")
    later = "".join(f"\n  - {{name: {n}, minutes: 9, through: {t}}}" for n, t in LATER.items())
    course.edit(SETTINGS, "through: last", f"through: last{later}")
    course.build()
    return course


@pytest.fixture
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(params=["chromium", "firefox"])
def window(request, downloads):
    if request.param == "chromium":
        yield ChromiumWindow(request.getfixturevalue("page"), downloads)
        return
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    # Each test has its own: after one with two windows, the next page may get no input.
    with firefox(program, downloads) as driver:
        window = FirefoxWindow(driver, driver.current_window_handle)
        window.resize(1280, 805)
        yield window


@pytest.fixture
def show(window, talk, tmp_path):
    def show(slide, deck="talk"):
        alone = shutil.copy(talk.deck(deck), tmp_path / "a deck.html")
        window.visit(f"{alone.as_uri()}#/{slide}")
        return window

    return show


def slide_to(window, share):
    window.click("section.present .slider input", share)


def scribble(window, by="mouse", down=0.5):
    marks = "document.querySelectorAll('.ink > *').length"
    before = window.js(marks)
    window.drag([window.spot(".slides", across / 10, down) for across in (3, 4, 5)], by)
    window.until(f"{marks} > {before}")


def test_both_windows_show_one_slide_step_and_frame(show):
    deck = show("fit")
    speaker = deck.speaker_view()
    slide_to(deck, 0.8)
    speaker.shows(DEGREE, "16")
    eventually(lambda: speaker.in_frame(f"{READY} && {DEGREE}") == "20", "next")
    slide_to(speaker, 0.01)
    deck.shows(DEGREE, "1")
    speaker.press(*["PageDown"] * 8)
    for each in (speaker, deck):
        each.shows(f"[{SLIDE}, {DEGREE}]", ["again", "12"])
    speaker.press("b")
    deck.until("Reveal.isPaused()")


def test_the_clock_and_the_place_outlast_a_reload_of_either_window(show):
    deck = show("fit")
    speaker = deck.speaker_view()
    slide_to(speaker, 0.8)
    speaker.until(f"{ELAPSED} >= '0:02'")
    deck.reload()
    deck.shows(DEGREE, "16")
    for again in (speaker.reload, lambda: None):
        before = speaker.js(ELAPSED)
        again()
        speaker.until(f"{ELAPSED} > {before!r}")
    before = speaker.js(ELAPSED)
    speaker.close()
    speaker = deck.speaker_view()
    speaker.shows(DEGREE, "16")
    assert speaker.until(f"{ELAPSED} != '0:00' && {ELAPSED}") >= before
    speaker.press("PageDown")
    deck.shows(DEGREE, "20")
    assert speaker.js("document.querySelector('.left').textContent").startswith("4:")


def test_the_speaker_view_says_when_its_deck_is_gone(show):
    deck = show("one")
    speaker, warns = deck.speaker_view(), "document.querySelector('.alone').checkVisibility()"
    speaker.shows(warns, False)
    deck.js("setTimeout(() => location = 'about:blank'), 0")
    speaker.until(warns)


def test_new_notes_start_at_the_top_below_the_clocks(show):
    speaker = show("one").speaker_view()
    notes = "document.querySelector('.speaker-controls-notes')"
    assert speaker.js(f"{notes}.scrollTop = 300, {notes}.scrollTop") == 300
    speaker.press("PageDown")
    speaker.until(f"{notes}.textContent.includes('Another note')")
    assert speaker.js(f"{notes}.scrollTop") == 0
    assert 0 < speaker.spot(".elapsed")[1] < speaker.spot(".speaker-controls-notes", 0, 0)[1]
    assert speaker.spot(".next-label", 0, 1)[1] <= speaker.spot("#next-step", 0, 0)[1]


def test_r_in_the_speaker_view_leaves_the_projector_alone(show):
    deck = show("fit")
    speaker = deck.speaker_view()
    speaker.press("PageDown", "r")
    deck.shows(DEGREE, "2")
    speaker.reload()
    speaker.shows(DEGREE, "2")
    assert deck.js(f"[{SLIDE}, {DEGREE}, Reveal.isScrollView()]") == ["fit", "2", False]


def test_tab_keeps_to_the_open_slide(show):
    focused = "document.querySelector(':focus-visible')?.closest('section')?.id"
    deck = show("again")
    slide_to(deck, 0.01)
    deck.js("void (window.setTimeout = () => 0)")  # a busy browser takes keys before timers
    deck.press("PageUp", "PageUp", "Tab")
    deck.shows(f"[{SLIDE}, {focused}]", ["fit", "fit"])
    deck.press("Escape", "End", "t", "Tab")
    deck.shows(focused, "end")
    bar = "document.getElementById('origin').checkVisibility()"
    deck.until(bar)
    deck.press("b")
    deck.shows(bar, False)
    deck.press("b", "Shift+Tab", "Tab", "PageUp")
    deck.shows(bar, False)


def test_the_decks_keys_work_after_a_click_on_a_slider(show):
    deck = show("fit")
    for key, then, back in [
        ("b", "Reveal.isPaused()", "b"),
        ("o", "Reveal.isOverview()", "o"),
        ("t", "document.documentElement.matches('.tracing')", "t"),
        ("g", "document.activeElement.matches('.jump-to-slide-input')", "Escape"),
    ]:
        slide_to(deck, 0.5)
        deck.press(key)
        deck.until(then)
        deck.press(back)
        deck.until(f"!({then})")
    slide_to(deck, 0.5)
    deck.speaker_view()


def test_a_clicker_goes_on_from_where_the_slider_was_dragged(show):
    deck = show("fit")
    for share, key, degree in [
        (0.8, "PageDown", "20"),
        (0.8, "PageUp", "12"),
        (0.4, "PageDown", "12"),
    ]:
        slide_to(deck, share)
        deck.press(key)
        deck.shows(DEGREE, degree)
    assert deck.js("document.querySelector('.slider input').ariaValueText") == "10¹²"
    deck.press("PageDown", "PageDown")
    deck.shows(SLIDE, "question")


def test_sliders_work_after_the_scroll_view_and_on_a_turned_phone(show):
    deck = show("fit")
    deck.press("r", "r")
    deck.shows(SLIDE, "fit")
    slide_to(deck, 0.8)
    deck.shows(DEGREE, "16")
    deck.resize(390, 844)
    deck.reload()
    deck.resize(844, 475)
    deck.until("Reveal.getScale() > 0.5")
    slide_to(deck, 0.4)
    deck.shows(DEGREE, "8")


def test_a_question_that_was_passed_over_keeps_its_answer(show):
    shown = "document.querySelector('.answer').matches('.visible')"
    deck = show("one")
    deck.press("End", "o")
    assert not deck.js(shown)
    deck.press("o", "g")
    deck.until("document.activeElement.matches('input')")
    deck.press(*"question", "Enter")
    deck.shows(f"[{SLIDE}, {shown}]", ["question", False])
    deck.press("PageDown", "PageDown", "PageUp")
    deck.shows(f"[{SLIDE}, {shown}]", ["question", True])


def test_ink_is_shared_scales_outlasts_a_reload_and_can_be_undone(show):
    deck = show("one")
    speaker = deck.speaker_view()
    deck.click("[data-action=pen]")
    scribble(deck, "touch", 0.3)
    deck.shows(LINES, 1)
    scribble(deck, "pen", 0.6)
    speaker.press("2")
    scribble(speaker, down=0.8)
    deck.shows(LINES, 3)
    deck.reload()
    deck.shows(f"[{SLIDE}, {LINES}]", ["one", 3])
    for each in (deck, speaker):
        middle, right = each.spot(".ink polyline[stroke='#1668dc']"), each.spot(".slides", 0.4, 0.8)
        assert middle == pytest.approx(right, abs=4)
    deck.press("x")
    deck.drag([deck.spot(".slides", 0.45, down) for down in (0.5, 0.9)])
    speaker.shows(LINES, 1)
    speaker.press("u")
    deck.shows(LINES, 3)
    deck.press("Control+z", "q")
    speaker.shows(LINES, 2)
    scribble(deck)
    speaker.until("Boolean(document.querySelector('.ink .pointer'))")
    deck.press("Escape", "?")
    assert "Eraser" in deck.until("document.querySelector('.overlay')?.textContent")
    deck.press("Escape")
    deck.click("[data-action=discard]")
    deck.click("#notices button")
    speaker.shows(LINES, 0)
    deck.reload()
    assert deck.js(LINES) == 0


def test_an_old_class_is_neither_dropped_nor_added_to(show, downloads):
    deck = show("one")
    deck.press("d")
    deck.until("document.documentElement.dataset.tool")
    scribble(deck)
    deck.js("{ const now = Date.now; Date.now = () => now() + 86400e3; }")
    assert "This deck has a class from" in deck.until(
        "document.getElementById('notices').textContent"
    )
    deck.press("PageDown")
    deck.click("#notices button")
    record = json.loads(saved(deck, downloads / "talk.json"))
    assert (record["stopped_at"], len(record["ink"])) == ("talk/one", 1)
    assert sum(record["seconds"].values()) < 600


def test_tabs_and_scrolling_are_shared_and_leave_the_keys_working(show):
    deck = show("tabs", "uniform")
    speaker = deck.speaker_view()
    eventually(lambda: speaker.in_frame(READY), "the next step")
    speaker.press("d")
    scribble(speaker)
    speaker.click(".panel-tabset-tabby li:last-child a")
    deck.until("document.querySelector('.tab-content > :last-child').checkVisibility()")
    deck.shows(LINES, 0)
    speaker.press("PageDown")
    deck.shows(SLIDE, "long")
    speaker.js("Reveal.getCurrentSlide().scrollTop = 200")
    deck.shows("Math.round(Reveal.getCurrentSlide().scrollTop)", 200)


def saved(window, file):
    return eventually(lambda: window.js("1") and file.exists() and file.read_text(), file)


def height_of_ink(file, page):
    """As a share of the page's, if it has any red ink."""
    command = ["pdftoppm", "-f", str(page), "-l", str(page), "-scale-to", "1280", file]
    _, size, _, pixels = subprocess.run(command, capture_output=True, check=True).stdout.split(
        b"\n", 3
    )
    width = int(size.split()[0])
    places = [
        at // 3
        for at in range(0, len(pixels), 3)
        if pixels[at] > 200 and max(pixels[at + 1 : at + 3]) < 70
    ]
    return places and divmod(places[len(places) // 2], width)[0] / int(size.split()[1])


def test_a_class_from_its_first_stroke_to_the_students_pdf(show, talk, downloads, tmp_path):
    if not shutil.which("pdftoppm"):
        pytest.skip("pdftoppm is not installed")
    deck = show("one", "lecture")
    deck.press("d")
    scribble(deck, down=0.25)
    deck.press("w")
    deck.shows(LINES, 0)
    scribble(deck, down=0.5)
    deck.press("PageDown", "PageDown")
    deck.shows(SLIDE, "fit")
    slide_to(deck, 0.8)
    deck.shows(DEGREE, "16")
    scribble(deck, down=0.3)
    deck.press("PageDown", "PageDown", "PageDown")
    deck.shows(SLIDE, "question")
    scribble(deck)
    deck.click("[data-action=save]")
    course = Course(shutil.copytree(talk.root, tmp_path / "course"))
    course.write("deck/classes/lecture.json", saved(deck, downloads / "lecture.json"))

    assert "answers that are not released: `talk/question`" in course.build()
    assert list(course.slides("final"))[:3] == ["title", "question", "again"]
    slides = course.slides("lecture", "student")
    inked = [name for name, slide in slides.items() if slide.xpath(".//polyline")]
    assert inked == ["one", "one--board-1", "fit"]

    deck.visit(f"{course.deck('lecture', 'student').as_uri()}#/fit")
    shown = "document.querySelector('#fit .ink g').matches('.shown')"
    assert not deck.js(shown)
    deck.click(".to-ink")
    deck.shows(f"[{shown}, {DEGREE}]", [True, "16"])

    with ThreadPoolExecutor() as apart:  # this thread may be running Playwright already
        apart.submit(pdf, course.root, print, "lecture").result()
    handout = course.root / "build/student/lecture.pdf"
    pages = range(1, len(PdfReader(handout).pages) + 1)
    heights = {page: height for page in pages if (height := height_of_ink(handout, page))}
    first = list(slides).index("one") + 1
    assert heights == pytest.approx({first: 0.25, first + 1: 0.5, first + 3: 0.3}, abs=0.01)

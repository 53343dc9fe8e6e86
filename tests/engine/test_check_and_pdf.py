"""`check` finds each planted fault, and `pdf` prints what it should."""

import re
import shutil

import pytest
from pypdf import PdfReader

from deckproof.commands.check import check
from deckproof.errors import Problem
from deckproof.tools import browser as browsers
from support import SCRATCH, SETTINGS, TOPIC, Course

BULLETS = "- A point\n" * 14 + "\n::: fragment\n- The last\n:::"
PLANTED = {
    "bullets": (BULLETS, "px under the footer or below the slide"),
    "wide": ("$$" + "x+" * 60 + "x$$", "px off the right edge"),
    "code": ("```python\n" + "x\n" * 40 + "```", "overflow"),
    "squeezed": (
        "A line\n\n" * 12 + '<< figure("kinds", alt="Bars") >>',
        "figure too small to read: kinds",
    ),
    "shrunk": ("A line\n\n" * 4 + '<< figure("kinds", alt="Bars") >>', "the text in kinds is"),
    "tiny": ('[Small print]{style="font-size: 9px"}', "text too small to read: “Small print”"),
    "tex": ("It is \\$x^{n}\\$ here", "raw TeX"),
    "request": (
        "<script>new Image().src = 'http://127.0.0.1:9/a.png'</script>",
        "outside request: http://127.0.0.1:9/a.png",
    ),
    "contrast": ('[Pale words]{style="color: #ddd"}', "accessibility (color-contrast)"),
    "frame": (
        '<% call(frame) slider("powers", dice.frames, label="P", alt="A curve") %>\n'
        "Fine\n<% if not frame.key %>\n"
        "[Hidden]{style='font-size: 8px'}\n<% endif %>\n<% endcall %>",
        "text too small to read: “Hidden”",
    ),
}
ON_A_PHONE = {
    '<p style="font-size: 9px">Small</p>': "text is 9 px, under 14",
    '<p style="width: 30px">Generalization</p>': "“Generalization” is broken over two lines",
    f'<p style="white-space: nowrap">{"word " * 14}</p>': "text is cut off at the right edge",
}


@pytest.fixture(scope="module")
def checked(has_browser, built_once, tmp_path_factory):
    course = Course(shutil.copytree(built_once.root, tmp_path_factory.mktemp("clean") / "course"))
    done = course.run("check")
    assert done.returncode == 0, done.stderr
    return course


@pytest.fixture(scope="module")
def findings(checked, tmp_path_factory):
    course = Course(shutil.copytree(checked.root, tmp_path_factory.mktemp("planted") / "course"))
    slides = [
        f"## Planted {{#{name} minutes=1}}\n\n{text}\n\n" for name, (text, _) in PLANTED.items()
    ]
    course.write(SCRATCH, "".join(slides))
    course.build()
    course.edit("build/student/second.html", "</head>", "<script>nosuch()</script></head>")
    course.edit("build/review/index.html", ' lang="en"', "")
    course.edit("build/index.html", '<p class="links">', '<p class="links"><img src="data:,">')
    for text in ON_A_PHONE:
        course.edit("build/student/read/first.html", "</section>", f"{text}</section>")
    course.edit("build/student/index.html", "</main>", '<hr style="width: 500px"></main>')
    done = course.run("check")
    assert done.returncode == 1
    return done.stderr.split("\n")


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_reported_on_its_slide(findings, name):
    where = "build/instructor/scratch.html: " + (f"slide {name}: " if name != "request" else "")
    assert [line for line in findings if line.startswith(where) and PLANTED[name][1] in line]


@pytest.mark.parametrize("text", ON_A_PHONE.values())
def test_a_fault_at_a_phones_width_is_reported(findings, text):
    where = "build/student/read/first.html: on a phone: slide title: "
    assert [line for line in findings if line.startswith(where) and text in line]


def test_faults_in_shipped_files_are_reported_and_nothing_else(findings):
    planted = ("scratch.html", "read/first.html")
    *others, index = [line for line in findings[1:] if line and not any(p in line for p in planted)]
    assert index.startswith("build/student/index.html: on a phone: overflow")
    assert len(others) == 3
    assert others[0].startswith("build/review/index.html: accessibility (html-has-lang)")
    assert others[1] == "build/student/second.html: console error: nosuch is not defined"
    assert others[2].startswith("build/index.html: accessibility (image-alt)")


def test_a_clean_course_gets_contact_sheets_on_its_front_page(checked):
    assert checked.read("build/check/monday.html").count("data:image/jpeg") == 5
    assert 'href="check/monday.html"' in checked.read("build/index.html")


def test_a_second_check_opens_only_what_changed_and_misses_nothing(
    has_browser, course, monkeypatch
):
    file, opened, usual = "deck/topics/plain.qmd", [], browsers._open
    for name in (TOPIC, "deck/topics/second.qmd.j2"):
        (course.root / name).unlink()
    course.write(SETTINGS, "")
    course.write("deck/topics/other.qmd", "## Other\n")
    course.write(file, "<style>#tiny p { font-size: 8px }</style>\n\n## A\n\nOne\n\n## B\n\nTwo\n")
    check(course.root, print)
    course.edit(file, "## A", '## A {style="font-size: 8px"}')
    course.edit(file, "## B", "## B {#tiny}")
    monkeypatch.setattr(browsers, "_open", lambda own, at: opened.append(at.stem) or usual(own, at))
    with pytest.raises(Problem, match=r"(?s)slide a: text too small.*slide tiny: text too small"):
        check(course.root, print)
    assert set(opened) == {"plain", "index"}


def test_handouts_and_booklets(has_browser, course):
    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_answers: [first]")
    course.edit(TOPIC, "SECRET aside", "A long note. " * 900 + "THE END")
    assert course.run("pdf").returncode == 0
    text = {}
    for deck in ("first", "second", "monday", "friday"):
        for copy in ("student", "instructor"):
            pages = PdfReader(course.root / f"build/{copy}/{deck}.pdf").pages
            assert len(pages) == len(course.slides(deck))
            text[deck, copy] = " ".join(" ".join(page.extract_text() for page in pages).split())
    handout, booklet = text["monday", "student"], text["monday", "instructor"]
    for shown in ["They weigh 40,000 grams", "By definition.", "Expand.", "Collect."]:
        assert shown in handout
    for private in ["SECRET note", "THE END", "HIDDEN", "Correct", "aim to leave"]:
        assert private in booklet
        assert private not in handout
    assert "\\" not in handout
    sizes = {}
    PdfReader(course.root / "build/instructor/monday.pdf").pages[2].extract_text(
        visitor_text=lambda text, matrix, _, font, size: sizes.update({text.strip(): size})
    )
    assert sizes["3–4 min"] == 26  # short notes are printed at full size
    assert "HIDDEN" in text["first", "student"]
    assert [f"power is {n}" in text["second", "student"] for n in (1, 2, 3, 4)] == [
        True,
        False,
        True,
        True,
    ]

    course.edit(SETTINGS, "[first]", "[]")
    assert "Deleted build/student/first.pdf," in course.build()
    assert "Printing 1 PDF\n" in course.run("pdf").stdout
    course.edit(SETTINGS, "release_answers: []", "release_answers: [first]")
    course.build()
    assert not (course.root / "build/student/first.pdf").exists()
    assert 'href="student/monday.pdf"' in course.read("build/index.html")


def test_a_handout_shows_all_that_takes_turns_on_the_screen(has_browser, course):
    course.scratch(
        "::: r-stack\n[Under]{.fragment}\n\n[Over]{.fragment}\n:::\n\n"
        "::: panel-tabset\n### A\nFirst\n\n### B\nSecond\n:::\n\n"
        '```{.python code-line-numbers="1|2"}\nstepped\ntwice\n```\n\n'
        "```{python}\n#| echo: true\n#| code-fold: true\nfolded = 1\n```"
    )
    assert course.run("pdf", "scratch").returncode == 0
    lines = (
        PdfReader(course.root / "build/student/scratch.pdf")
        .pages[1]
        .extract_text(extraction_mode="layout")
    )
    assert re.search(r"Under +Over", lines)
    assert re.search(r"First +Second", lines)
    assert (lines.count("stepped"), lines.count("folded")) == (1, 1)


def test_a_handout_never_keeps_answers_released_for_one_deck_only(has_browser, course):
    course.edit(SETTINGS, "seed: 3", "seed: 3\nrelease_answers: [first]")
    course.build("first")
    course.edit(SETTINGS, "\nrelease_answers: [first]", "")
    assert course.run("pdf").returncode == 0
    pages = PdfReader(course.root / "build/student/first.pdf").pages
    assert "HIDDEN" not in "".join(page.extract_text() for page in pages)
    assert 'href="first.pdf"' in course.read("build/student/index.html")

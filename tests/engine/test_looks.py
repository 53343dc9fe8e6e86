"""Options, languages and numbering hold wherever a meeting cuts, and on paper."""

import pytest
from pypdf import PdfReader

from deckproof.writers.dom import words
from support import SCRATCH, SETTINGS, Course

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"/>'
HOUSE = """## A {#a}

![First](s.svg){#fig-one}

<style>.late { color: rgb(1, 2, 3) }</style>

## B {#b}

$$x$$ {#eq-x}

## C {#c}

![Second](s.svg){#fig-two}

[See]{.late} @fig-one, @fig-two and @eq-x.
"""
PLAIN = (
    "---\ntitle: Plain\nfooter: Own footer\nformat: {revealjs: {theme: dark, width: 900}}\n---\n\n"
    "## D {#d .scrollable}\n\n"
    + "".join(f"Line {n}\n\n" for n in range(40))
    + "::: notes\nSaid aloud\n:::\n\n"
    "## E {#e}\n\n::: panel-tabset\n### Left\nFirst tab\n\n### Right\nSecond tab\n:::\n\n"
    "{{< video https://example.org/film.mp4 >}}\n"
)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    course = Course.tiny(tmp_path_factory.mktemp("mixed"))
    for old in (course.root / "deck/topics").iterdir():
        old.unlink()
    meetings = "- {name: mon, minutes: 50, through: b}\n- {name: wed, minutes: 50, through: e}"
    course.write(SETTINGS, f"meetings:\n{meetings}")
    for name, text in {"house.qmd.j2": HOUSE, "plain.qmd": PLAIN, "s.svg": SQUARE}.items():
        course.write(f"deck/topics/{name}", text)
    course.build()
    return course


def test_numbers_and_references_are_the_topics_own_in_a_meeting(mixed):
    for deck, links in [("house", ["#/a", "#/c", "#/b"]), ("wed", ["#/c", "#/b"])]:
        slide = mixed.slides(deck, "student")["c"]
        assert "Figure 2: Second See Figure 1, Figure 2 and Equation 1." in words(slide)
        assert [link.get("href") for link in slide.iter("a")] == links
    assert "(1)" in words(mixed.slides("wed")["b"])


def test_a_meeting_wears_the_look_of_the_open_slide(mixed, page):
    def seen(slide):
        page.evaluate(
            "(id) => Reveal.slide(Reveal.getIndices(document.getElementById(id)).h)", slide
        )
        ground = page.evaluate("getComputedStyle(document.body).backgroundColor")
        footer = page.locator(".footer-default").inner_text().strip()
        return ground, page.evaluate("Reveal.getConfig().width"), footer

    page.goto(mixed.deck("wed", "student").as_uri())
    page.wait_for_selector(".reveal.ready", state="attached")
    assert seen("c") == ("rgb(251, 250, 247)", 1280, "")
    assert (
        page.evaluate("getComputedStyle(document.querySelector('.late')).color") == "rgb(1, 2, 3)"
    )
    assert seen("d") == ("rgb(25, 25, 25)", 900, "Own footer")
    assert seen("c") == ("rgb(251, 250, 247)", 1280, "")


def test_a_handout_of_quartos_look_loses_nothing(browser, mixed):
    done = mixed.run("pdf")
    assert done.returncode == 0, done.stderr
    for deck in ("plain", "wed"):
        for copy in ("student", "instructor"):
            pages = PdfReader(mixed.root / f"build/{copy}/{deck}.pdf").pages
            assert len(pages) == len(mixed.slides(deck))
            long, last = (" ".join(page.extract_text().split()) for page in pages[-2:])
            assert all(text in long for text in ("Line 0", "Line 39", "Own footer"))
            assert all(text in last for text in ("First tab", "Second tab", "example.org/film.mp4"))
            assert ("Said aloud" in long) == (copy == "instructor")


def test_words_and_numbers_follow_the_language(course):
    course.edit(SETTINGS, "seed: 3", "seed: 3\nformat: {lang: de, footer: Kurs}")
    course.scratch(
        "<< (stats.mean * 1000) | fixed(1) >>; $<< (stats.count / 10) | pct >>$; "
        '<< ["a", "b"] | series >>\n\n::: {#def-a}\nText\n:::'
    )
    course.build()
    text = words(course.slides("scratch")["scratch"])
    assert "10.000,0; 40,0 %; a und b Definition 1 Text" in text
    assert " Kurs2 " in text
    assert "Was wir zuletzt gesehen haben" in words(course.slides("friday")["recap"])
    assert '<html lang="de"' in course.read("build/student/friday.html")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("lang: klingon", "a language's code"),
        ("slide-level: two", "`slide-level` should be one of"),
        ("incremantal: true", "Did you mean `incremental`?"),
    ],
)
def test_a_bad_option_names_its_line(course, option, message):
    course.write(SCRATCH, f"---\ntitle: T\n{option}\n---\n\n## A\n")
    refusal = course.refusal("scratch")
    assert refusal.startswith(f"{SCRATCH}:3:")
    assert message in refusal

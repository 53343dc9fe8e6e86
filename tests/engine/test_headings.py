"""Slides start as they do in Quarto, and need neither an id nor their minutes."""

from deckproof.writers.dom import words
from support import SCRATCH, SETTINGS, TOPIC

LECTURE = r"""
Before any heading.

# Part one: $x$ & more

## We saw << stats.count >> pets, [all cats]{.answer}

\begin{align}
a &= b \tag{1} \\ c &= \mbox{so} << dice.sides >>
\end{align}

---

## Recap

---

No title.

## Recap

## Left out {visibility="hidden"}

SECRET

---
"""


def test_sections_rules_and_titles_make_slides_with_ids_of_their_own(course):
    course.write(SCRATCH, LECTURE)
    course.build()
    slides = course.slides("scratch")
    names = ["section", "part-one-x-more", "we-saw-pets", "recap-1", "section-1", "recap-2"]
    assert list(slides) == ["title", *names]
    assert "opener" in slides["part-one-x-more"].classes
    assert words(slides["section-1"].find_class("body")[0]) == "No title."
    assert words(slides["we-saw-pets"].find(".//math")) == "a=bc=so6"
    assert "(1)" in slides["we-saw-pets"].find_class("katex-html")[0].text_content()
    student = course.deck("scratch", "student").read_text()
    assert "SECRET" not in student and "all-cats" not in student


def test_a_slide_without_minutes_gets_an_estimate_that_is_marked(course):
    course.edit(TOPIC, "{#plot minutes=3-4}", "{#plot}")
    course.build()
    slide = course.slides("monday")["plot"]
    assert "~1.5 min · aim to leave this slide at ~4.5 min" in words(slide.find("aside"))
    assert slide.get("data-timing") == "90"
    assert "~ marks times" in course.run("plan").stdout


def test_ids_may_repeat_between_topics(course):
    second = "deck/topics/second.qmd.j2"
    course.edit(second, "{#powers ", "{#steps ")
    course.edit(second, "We drew", "[Back](#steps). We drew")
    assert "Write `first/steps` or `second/steps`" in course.refusal()
    course.edit(SETTINGS, "runway: steps", "runway: first/steps")
    course.build()
    friday = course.slides("friday")
    assert list(friday) == ["title", "recap", "ask", "steps", "second--steps", "last"]
    assert friday["last"].xpath(".//a/@href") == ["#/second--steps"]
    assert course.slides("second")["last"].xpath(".//a/@href") == ["#/steps"]


def test_a_reference_to_a_formula_with_its_own_tag_gives_that_tag(course):
    slide = course.slide_with("$$a \\tag{A}$$ {#eq-a}\n\n$$b$$ {#eq-b}\n\nSee @eq-a and @eq-b.")
    shown = [link.text_content() for link in slide.find_class("quarto-xref")]
    assert shown == ["Equation\u00a0A", "Equation\u00a01"]

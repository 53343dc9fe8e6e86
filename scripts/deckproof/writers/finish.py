"""Finish a slide that Quarto has rendered, and refuse the faults that Quarto lets through."""

import re
from copy import deepcopy
from typing import TypedDict
from urllib.parse import unquote

from lxml import html

from deckproof.course.paths import SOURCES
from deckproof.document.decks import Page
from deckproof.errors import Problem
from deckproof.tools.katex import Formula
from deckproof.writers import EMBED, layouts
from deckproof.writers.dom import Element, inner, outer, select, with_class, words

MARKED = ".//*[@data-number or @data-claim or @data-literal]"
PRIVATE_ATTRIBUTES = ("data-notes", "data-timing", "data-claim", "data-literal")


class Passage(TypedDict):
    """A sentence, a table's row or a formula, with what a reviewer has to check in it."""

    where: str
    html: str
    numbers: list[tuple[str, str]]
    claims: list[str]
    literals: list[tuple[str, str]]


class Finished(TypedDict):
    title: str
    instructor: str
    student: str
    student_with_answers: str
    numbers: list[tuple[str, str]]
    passages: list[Passage]
    figures: list[tuple[str, str]]


def prepare(section: Element, page: Page) -> None:
    """All that comes before the math is typeset."""
    section.set("id", page.slide.id)
    for junk in select(section, ".//comment() | .//aside/style"):
        junk.drop_tree()
    for anchor in select(section, ".//pre//a"):  # only there to carry a line's number
        anchor.attrib.clear()
    for element in select(section, ".//*[@id]"):
        if re.fullmatch(r"(cb|fn|fnref)[\d-]+", element.get("id", "")):  # numbered by the run
            del element.attrib["id"]
    _refuse_faults(section, page)
    layouts.arrange(section, page.slide)


def formulas(section: Element) -> list[tuple[Element, Formula]]:
    return [(m, (m.text or "", "display" in m.classes)) for m in with_class(section, "math")]


def complete(section: Element, page: Page, typeset: dict[Formula, dict[str, str]]) -> Finished:
    for element, formula in formulas(section):
        _set_math(element, formula[0], typeset[formula], page)
    for image in section.iter("img"):
        _embed_later(image, page)
    numbers = numbers_in(section)
    written = len(re.findall(r'<span data-number="|\\htmlData\{number=', page.markdown))
    if len(numbers) < written:
        raise Problem(
            "a number on this slide was lost on the way. Is it in indented code, or in a table "
            "row with more cells than the header?",
            page.slide.place(),
        )
    figures = select(section, ".//figure[@data-plot]")
    return {
        "title": words(section.findall(".//h2")[0]),
        "instructor": outer(section),
        "student": _for_students(section, answers=False),
        "student_with_answers": _for_students(section, answers=True),
        "numbers": numbers,
        "passages": _passages(section),
        "figures": [
            (f.get("data-plot", ""), f.findall(".//img")[0].get("alt", "")) for f in figures
        ],
    }


def numbers_in(tree: Element) -> list[tuple[str, str]]:
    return _marks(tree, "data-number")


def _marks(tree: Element, attribute: str) -> list[tuple[str, str]]:
    return [(e.get(attribute, ""), words(e)) for e in select(tree, f".//*[@{attribute}]")]


def _refuse_faults(section: Element, page: Page) -> None:
    place = page.slide.place
    # A fence that Pandoc took for text would put notes on the slide.
    if select(section, ".//*[not(self::code or ancestor::code)][text()[contains(., ':::')]]"):
        fences = [line for line in page.slide.lines if ":::" in line.lstrip(":")]
        where = place(fences[0] if fences else "")
        raise Problem("put each `:::` at the start of a line of its own.", where)
    for citation in with_class(section, "citation"):
        for key in citation.get("data-cites", "").split():
            if f"{key}?" in citation.text_content() or f"@{key}" in citation.text_content():
                message = f"there is no source `{key}` in {SOURCES}. For a plain @, write `\\@`."
                raise Problem(message, place(f"@{key}"))
    question = ".//div[contains(@class, 'question')]"
    if select(section, f"{question}//input[@checked]"):
        raise Problem("students would see this tick. Write `[text]{.correct}`.", place("[x]"))
    if select(section, f"{question}/p[contains(., ' a. ')][contains(., ' b. ')]"):
        raise Problem("put a blank line before the first option.", place("a. "))
    for table in select(section, ".//table[not(.//th)]"):
        first = "".join(table.text_content().split()[:1])
        raise Problem("give this table a header row, which screen readers need.", place(first))
    for element in select(section, ".//*[not(self::img)][@src or @data-src] | .//link | .//object"):
        raise Problem(
            f"a deck is one offline file, so it cannot load this <{element.tag!s}>. Link to it.",
            place(element.get("src") or element.get("data-src") or f"<{element.tag!s}"),
        )


def _set_math(element: Element, tex: str, answer: dict[str, str], page: Page) -> None:
    if "error" in answer:
        lines = [
            line.strip()
            for line in tex.removeprefix(r"\displaystyle ").removeprefix("{}").split("\n")
        ]
        line = next((line for line in lines if line and answer["near"].strip() in line), lines[0])
        raise Problem(f"bad TeX: {answer['error']}", page.slide.place(line))
    element.text = None
    element.append(html.fragment_fromstring(answer["html"]))
    for source in select(element, ".//annotation"):  # the TeX itself, comments and all
        source.drop_tree()


def _embed_later(image: Element, page: Page) -> None:
    source = unquote(image.attrib.pop("data-src", "") or image.attrib.pop("src", ""))
    copy = image.getnext()
    if copy is not None and "alt-text" in copy.classes:
        image.set("alt", words(copy))
    if not image.get("alt", "").strip():
        raise Problem("this image needs alt text: `![what it shows](…)`.", page.slide.place(source))
    image.set("data-embed", EMBED + source)


def _for_students(section: Element, answers: bool) -> str:
    section = deepcopy(section)
    for name in ("notes", "alt-text") if answers else ("notes", "alt-text", "answer"):
        for private in with_class(section, name):
            private.drop_tree()
    for option in [] if answers else with_class(section, "correct"):
        if option.tag == "span":
            option.drop_tag()
        option.classes.discard("correct")
    for attribute in PRIVATE_ATTRIBUTES:
        for element in select(section, f"descendant-or-self::*[@{attribute}]"):
            del element.attrib[attribute]
    return outer(section)


def _passages(section: Element) -> list[Passage]:
    blocks = {_block_of(element): None for element in select(section, MARKED)}
    passages: dict[str, Passage] = {}
    for block in blocks:
        around = {name for e in [block, *block.iterancestors()] for name in e.classes}
        places = {"alt-text": "alt text", "notes": "notes", "answer": "answer", "frame": "slider"}
        text = " · ".join(map(inner, block)) if block.tag == "tr" else inner(block)
        passages[text] = {
            "where": next((label for name, label in places.items() if name in around), "slide"),
            "html": text,
            "numbers": numbers_in(block),
            "claims": [name for name, _ in _marks(block, "data-claim")],
            "literals": _marks(block, "data-literal"),
        }
    return list(passages.values())


def _block_of(element: Element) -> Element:
    blocks = ("p", "li", "tr", "h2", "h3", "div", "dd", "dt", "section")
    return next(e for e in element.iterancestors() if e.tag in blocks or "alt-text" in e.classes)

"""What a reviewer is shown of a topic, slide by slide."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any, NamedTuple

from deckproof.cache import cache_key
from deckproof.compute.catalog import Cell, cells_of
from deckproof.compute.job import FigureNumber
from deckproof.document.edition import Edition
from deckproof.document.passages import Passage, passages
from deckproof.document.topic import Topic, Unchecked
from deckproof.document.tree import Node, changed, marks, plain
from deckproof.errors import Place
from deckproof.template.placeholders import Mark

# "One" is far more often a pronoun, and "second" or "third" a place in a row.
_WORDED = re.compile(
    r"(?i)\b(?:(?:two|three|four|five|six|seven|eight|nine|ten|hundred|thousand)(?:fold)?|eleven|"
    r"twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|"
    r"(?:dozen|hundred|thousand|million|billion)s?|half|halve[sd]?|twice|(?:doubl|tripl)e[sd]?|"
    r"(?<=\ba )(?:third|quarter|fifth|tenth)|thirds|quarters|fifths|tenths)\b"
)


class Ran(NamedTuple):
    cell: Cell
    output: str
    is_shown: bool


class Evidence(NamedTuple):
    id: str  # empty for the title slide
    title: str
    place: Place
    passages: list[Passage]
    numbers: list[Mark]
    worded: list[tuple[str, str, str]]  # a number in words, between those before and after it
    unchecked: list[Unchecked]
    cells: list[Ran]
    plots: list[str]

    @property
    def claims(self) -> list[tuple[Mark, str]]:
        return [claim for passage in self.passages for claim in passage.claims]

    @property
    def literals(self) -> list[Mark]:
        return [literal for passage in self.passages for literal in passage.literals]


def evidence(topic: Topic, edition: Edition) -> list[Evidence]:
    """That of the title comes first."""
    key = cache_key("evidence", topic.key)
    return edition.cache.keep(key, lambda: list(_gathered(topic, edition)))


def in_figures(slide: Evidence, edition: Edition) -> list[tuple[str, FigureNumber]]:
    return [(plot, number) for plot in slide.plots for number in edition.figure_numbers[plot]]


def _gathered(topic: Topic, edition: Edition) -> Iterator[Evidence]:
    titles = passages(topic.titles), marks(topic.titles, "number"), _worded(topic.titles)
    yield Evidence("", "The title slide", topic.look.place, *titles, [], [], [])
    result, cells = edition.results.get(cells_of(topic.name)), dict[int, list[Ran]]()
    for cell, position, index, shown in topic.cells:
        if result and position is not None and not cell.is_inline:
            ran = Ran(cell, _as_text(result.value[position]), shown != "never")
            cells.setdefault(min(index, len(topic.slides) - 1), []).append(ran)
    for index, slide in enumerate(topic.slides):
        yield Evidence(
            slide.id,
            slide.title or "(No title)",
            slide.place,
            passages(slide.nodes),
            marks(slide.nodes, "number"),
            _worded(slide.nodes),
            topic.unchecked.get(slide.id, []),
            cells.get(index, []),
            slide.plot_names,
        )


def _worded(nodes: list[Node]) -> list[tuple[str, str, str]]:
    """A claim has its test and a literal its reason, so their words are left out."""

    def unless_covered(node: Node) -> list[Node]:
        is_covered = node.mark and node.mark.kind in ("claim", "literal", "text", "plot")
        return [Node("Str", text="…")] if is_covered or node.kind == "Code" else [node]

    text = plain(changed(nodes, unless_covered))
    found = [
        (
            " ".join(text[: word.start()].split(" ")[-5:]),
            word[0],
            " ".join(text[word.end() :].split(" ")[:5]),
        )
        for word in _WORDED.finditer(text)
    ]
    return list(dict.fromkeys(found))


def _as_text(outputs: list[Any]) -> str:
    parts: list[str] = []
    for kind, content, *_ in outputs:
        if kind == "text/html":
            html = " ".join(re.sub(r"(?s)<(style|script)\b.*?</\1>", "", content).split())
            rows = (re.sub("<[^>]*>", " ", row).split() for row in re.split("</tr>|</p>", html))
            parts += (unescape("  ".join(row)) for row in rows if row)
        elif kind != "library":
            parts.append("(a picture)" if kind.startswith("image/") else content.rstrip("\n"))
    return "\n".join(parts)


class Tally(NamedTuple):
    """Of the topics, since a meeting only repeats their slides."""

    numbers: int
    claims: int
    figures: int
    literals: int
    tied: int  # the numbers in figures that show an input
    untied: int
    unchecked: int

    @classmethod
    def of(cls, slides: list[Evidence], edition: Edition) -> "Tally":
        drawn = [number for slide in slides for _, number in in_figures(slide, edition)]
        return cls(
            sum(len(slide.numbers) for slide in slides),
            sum(len(slide.claims) for slide in slides),
            sum(len(slide.plots) for slide in slides),
            sum(len(slide.literals) for slide in slides) + sum(bool(n.reason) for n in drawn),
            sum(bool(number.name) for number in drawn),
            sum(bool(number.fault) for number in drawn),
            sum(len(line.numerals) for slide in slides for line in slide.unchecked),
        )

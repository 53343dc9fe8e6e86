"""Find the numerals that an author typed in a topic, and the reasons given for them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deckproof.course.numerals import MATH, PROSE, numerals
from deckproof.document import diagrams, markup
from deckproof.document.audience import PRIVATE
from deckproof.document.positions import Source
from deckproof.document.tree import Node, headed_by, walk
from deckproof.errors import Place, Problem
from deckproof.template.placeholders import PLACEHOLDER, Mark

_READ_OUT = (
    *("alt", "fig-alt", "title", "fig-cap", "lst-cap", "tbl-cap", "code-summary", "name"),
    *("block", "aria-label", "value"),
)
_EXEMPT_IN = {
    "Superscript": re.compile(r"[-−]?\d+|\d[-−+]"),
    "Subscript": re.compile(r"\d+"),
    "Cite": re.compile(r"(,?\s?((pp?|ch|chap|sec|vol)\.\s?)?\d++([-–]\d++)?)+"),
}


class Typed(NamedTuple):
    numeral: str
    start: int  # in the filled source
    place: Place

    @property
    def shown(self) -> str:
        return self.numeral.replace("\\", "").replace("{,}", ",")


def typed_in(nodes: list[Node], source: Source, problems: list[Problem]) -> list[Typed]:
    """A span, a block or a slide that gives a reason is marked as a literal instead."""
    exempt = {
        text
        for node in walk(nodes)
        for text in (walk(node.children) if node.kind in _EXEMPT_IN else ())
        if _EXEMPT_IN[node.kind].fullmatch(text.text)
    }
    found: dict[Node, list[Typed]] = {}
    for node in (node for node in walk(nodes) if node not in exempt):
        for pattern, text in _shown(node):
            for match in numerals(pattern, text):
                at = source.find(node, match[0], text[: match.start()])
                found.setdefault(node, []).append(Typed(match[0], at, source.place(at)))
    for item, marker, place in _in_list_markers(nodes, source):
        found.setdefault(item, []).append(Typed(marker, item.start, place))
    for node, covered in reversed(list(_literals(nodes))):  # the innermost reason counts
        reason = node.attributes.pop("literal" if node.kind == "Header" else "reason", "")
        own = [typed.shown for inner in walk(covered) for typed in found.pop(inner, [])]
        node.mark = Mark("literal", ", ".join(own), reason)
        if not reason.strip() or PLACEHOLDER.search(reason):
            message = 'say in plain words why these numbers are typed: `reason="…"`.'
            problems.append(Problem(message, node.place))
    return [each for typed in found.values() for each in typed]


def refusal(typed: Typed, source: Source) -> Problem:
    place = typed.place if typed.place.column else source.exact_place(typed.start, typed.numeral)
    return _complaint(typed._replace(place=place))


def _literals(nodes: list[Node]) -> Iterator[tuple[Node, list[Node]]]:
    """Each node that gives a reason for typed numbers, with all that it covers."""
    for index, node in enumerate(nodes):
        if node.kind == "Header" and "literal" in node.attributes:
            yield node, [node, *headed_by(node, nodes[index + 1 :])]
        elif "literal" in node.classes:
            yield node, [node]
        yield from _literals(node.children)


def _in_list_markers(nodes: list[Node], source: Source) -> Iterator[tuple[Node, str, Place]]:
    """A marker must count from one, or go on from an earlier one on the slide. Pandoc drops all but
    a list's first, so they are read from the items' lines."""
    counts = {1}
    for node in walk(nodes):
        if node.kind == "Header" and node.detail <= 2:
            counts = {1}
        if node.kind == "OrderedList" and node.detail[0][1]["t"] == "Decimal":
            for index, item in enumerate(node.children):
                marker = re.match(r"[ \t>]*\(?(\d+)[.)][ \t]", source.line(item.start).text)
                number = int(marker[1]) if marker else node.detail[0][0] + index
                if number not in counts:
                    column = marker.start(1) + 1 if marker else 0
                    yield item, str(number), item.place._replace(column=column)
                counts.add(number + 1)


def _shown(node: Node) -> Iterator[tuple[re.Pattern[str], str]]:
    """Attributes are exempt, but for those that a person reads or hears."""
    if node.kind in ("Str", "Math"):
        yield PROSE if node.kind == "Str" else MATH, node.text
    if node.kind == "CodeBlock" and not set(node.classes) - {"literal", *PRIVATE}:  # typed output
        yield PROSE, node.text
    if diagrams.is_diagram(node):
        yield PROSE, diagrams.words_of(node)
    if node.kind in ("Link", "Image"):
        yield PROSE, node.detail
    parts = markup.parts(node)
    yield from ((PROSE, part.text) for part in parts if part.kind == "text")
    for attributes in markup.all_attributes(node):
        yield from ((PROSE, attributes[name]) for name in _READ_OUT if name in attributes)


def typed_in_macros(macros: str, start: Place) -> Iterator[Problem]:
    for number, line in enumerate(macros.split("\n"), start.line):
        for found in numerals(MATH, line):
            yield _complaint(Typed(found[0], 0, Place(start.file, number, found.start() + 1)))


def typed_in_title(text: str, place: Place, advice: str) -> Iterator[Problem]:
    text = re.sub(r"\b[A-Z]{2,5} ?\d{2,5}[A-Z]?\b(?![%.,]\d|%)", "", text)  # a course's code
    for found in numerals(PROSE, text):
        yield Problem(f"the number {found[0]} is typed in a title. {advice}", place)


def _complaint(typed: Typed) -> Problem:
    shown, place = typed.shown, typed.place
    return Problem(
        f"the number {shown} is typed. Quote it from a result, as in `<< experiment.field >>`, or "
        f'give a reason: `<< literal("{shown}", "why it is typed") >>`.',
        place,
    )

"""The tree that a topic is parsed into, and the ways to walk it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from html import unescape
from itertools import takewhile
from typing import Any

from deckproof.errors import Place
from deckproof.template.placeholders import Mark
from deckproof.tools.katex import Typeset

NOWHERE = Place("")


@dataclass(eq=False, slots=True)
class Node:
    """One of Pandoc's elements, with two differences. A `Str` is a whole run of text, spaces and
    quotation marks included. A `Group` is a list's item, a table's cell or a part of a citation."""

    kind: str
    children: list["Node"] = field(default_factory=list)
    text: str = ""  # of a link or an image, its target
    id: str = ""
    classes: list[str] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    detail: Any = None  # whatever else Pandoc keeps: a level, a title, a table's outline
    mark: Mark | None = None  # on a number, a literal or a claim
    typeset: Typeset = Typeset()  # noqa: RUF009
    place: Place = NOWHERE
    start: int = 0  # offsets into the filled source
    end: int = 0


BLOCK = {
    "Para",
    "Plain",
    "Header",
    "Div",
    "CodeBlock",
    "RawBlock",
    "BlockQuote",
    "HorizontalRule",
    *("BulletList", "OrderedList", "DefinitionList", "LineBlock", "Table"),
}
INLINE = {"Span", "Code", "Link", "Image", "RawInline"}  # of the kinds that can have a class


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.children:
            yield from walk(node.children)


def changed(nodes: list[Node], change: Callable[[Node], list[Node]]) -> list[Node]:
    """A copy of the tree, with each node replaced by what `change` gives for it, children first."""
    copies = (replace(node, children=changed(node.children, change)) for node in nodes)
    return [new for copy in copies for new in change(copy)]


def headed_by(heading: Node, following: Iterable[Node]) -> list[Node]:
    """The nodes up to the next heading of the same rank or a higher one."""
    return list(takewhile(lambda n: n.kind != "Header" or n.detail > heading.detail, following))


def marks(nodes: list[Node], kind: str) -> list[Mark]:
    return [node.mark for node in walk(nodes) if node.mark and node.mark.kind == kind]


def cited(node: Node) -> list[str]:
    return [citation["citationId"] for citation in node.detail[0]] if node.kind == "Cite" else []


def plain(nodes: list[Node]) -> str:
    """The text as it is read out."""

    def text(node: Node) -> str:
        if node.typeset.words:
            return unescape(node.typeset.words)
        own = node.text if node.kind in ("Str", "Code") else ""
        gap = " " if node.kind in ("LineBreak", "Para", "Plain", "Header") else ""
        return own + "".join(map(text, node.children)) + gap

    return " ".join("".join(map(text, nodes)).split())

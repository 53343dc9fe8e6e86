"""The tree that a topic is parsed into, and its form as Pandoc's JSON."""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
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


_FIELDS = {
    "Header": ("detail", "attributes", "children"),
    **dict.fromkeys(["Div", "Span"], ("attributes", "children")),
    **dict.fromkeys(["Code", "CodeBlock"], ("attributes", "text")),
    **dict.fromkeys(["Math", "RawInline", "RawBlock"], ("detail", "text")),
    **dict.fromkeys(["Link", "Image"], ("attributes", "children", "target")),
    **dict.fromkeys(["LineBreak", "HorizontalRule"], ()),
}
_GROUPED = ("BulletList", "OrderedList", "DefinitionList", "LineBlock", "Table", "Cite")
_SPACES = {"Space": " ", "SoftBreak": "\n"}
_QUOTES = {"SingleQuote": "‘’", "DoubleQuote": "“”"}
BLOCK = {
    "Para",
    "Plain",
    "Header",
    "Div",
    "CodeBlock",
    "RawBlock",
    "BlockQuote",
    "HorizontalRule",
    *_GROUPED,
} - {"Cite"}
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


def table_rows(table: Any) -> list[list[Any]]:
    """Pandoc's cells, row by row."""
    _, _, _, (_, head), bodies, (_, foot) = table
    return [cells for _, cells in head + [row for body in bodies for row in body[3]] + foot]


def _groups(kind: str, content: Any) -> list[list[Any]]:
    """The lists of elements in a container's JSON, in order. A table's caption is the last."""
    if kind == "Table":
        return [*(cell[4] for row in table_rows(content) for cell in row), content[1][1]]
    if kind == "Cite":
        return [
            cited[part] for cited in content[0] for part in ("citationPrefix", "citationSuffix")
        ]
    if kind == "DefinitionList":
        return [part for term, definitions in content for part in (term, *definitions)]
    groups: list[list[Any]] = content[1] if kind == "OrderedList" else content
    return groups


def from_pandoc(elements: list[Any]) -> list[Node]:
    nodes: list[Node] = []
    for element in _unquoted(elements):
        kind, content = element["t"], element.get("c")
        if kind != "Str" and kind not in _SPACES:
            nodes.append(_node(kind, content))
        elif nodes and nodes[-1].kind == "Str":
            nodes[-1].text += _SPACES.get(kind, content)
        else:
            nodes.append(Node("Str", text=_SPACES.get(kind, content)))
    return nodes


def _unquoted(elements: list[Any]) -> Iterator[Any]:
    for element in elements:
        if element["t"] == "Quoted":
            opening, closing = ({"t": "Str", "c": mark} for mark in _QUOTES[element["c"][0]["t"]])
            yield from [opening, *_unquoted(element["c"][1]), closing]
        else:
            yield element


def _node(kind: str, content: Any) -> Node:
    if kind in _GROUPED:
        node = Node(kind, detail=content)
        for group in _groups(kind, content):
            node.children.append(Node("Group", from_pandoc(group)))
            group.clear()
        if kind == "Cite":
            content[1].clear()  # the citation as it was typed
        fields = {"attributes": content[0]} if kind == "Table" else {}
    else:
        named = zip(_FIELDS[kind], content or (), strict=True) if kind in _FIELDS else None
        fields = dict(named or {"children": content})
        node = Node(kind, from_pandoc(fields.get("children", [])))
        node.text, node.detail = fields.get("target") or (
            fields.get("text", ""),
            fields.get("detail"),
        )
    node.id, node.classes, pairs = fields.get("attributes", ("", [], []))
    node.attributes = dict(pairs)
    return node


def to_pandoc(nodes: list[Node]) -> list[Any]:
    elements: list[Any] = []
    for node in nodes:
        if node.kind == "Str":
            spaces = {" ": {"t": "Space"}, "\n": {"t": "SoftBreak"}}
            words = filter(None, re.split("([ \n])", node.text))
            elements += (spaces.get(word) or {"t": "Str", "c": word} for word in words)
        else:
            elements.append({"t": node.kind, "c": _content(node)})
    return elements


def _content(node: Node) -> Any:
    attributes = [node.id, node.classes, list(node.attributes.items())]
    if node.kind in _GROUPED:
        content = deepcopy(node.detail)
        for group, child in zip(_groups(node.kind, content), node.children, strict=True):
            group += to_pandoc(child.children)
        return [attributes, *content[1:]] if node.kind == "Table" else content
    fields = {
        "attributes": attributes,
        "children": to_pandoc(node.children),
        "text": node.text,
        "detail": node.detail,
        "target": [node.text, node.detail],
    }
    return (
        [fields[name] for name in _FIELDS[node.kind]]
        if node.kind in _FIELDS
        else fields["children"]
    )

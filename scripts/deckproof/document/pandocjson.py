"""The tree, from and to Pandoc's JSON."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from deckproof.document.tree import Node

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
    elif kind in _FIELDS:
        fields = dict(zip(_FIELDS[kind], content or (), strict=True))
        if "target" in fields:
            fields["text"], fields["detail"] = fields["target"]
        children = from_pandoc(fields.get("children", []))
        node = Node(kind, children, fields.get("text", ""), detail=fields.get("detail"))
    else:
        return Node(kind, from_pandoc(content))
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

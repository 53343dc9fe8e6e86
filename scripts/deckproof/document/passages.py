"""A slide's numbers, claims and literals, each with the words around it, for a reviewer."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import NamedTuple

from deckproof.document.pandocjson import table_rows
from deckproof.document.tree import Node, changed, cited, marks, plain, walk
from deckproof.template.placeholders import Mark

_WHERE = {"notes": "notes", "answer": "answer", "frame": "slider"}
_TAGS = {"Strong": "strong", "Emph": "em", "Code": "code", "Superscript": "sup", "Subscript": "sub"}


class Passage(NamedTuple):
    """A paragraph, a table's row or an image's alt text."""

    where: str
    html: str
    numbers: list[Mark]
    claims: list[tuple[Mark, str]]  # each with its sentence
    literals: list[Mark]


def passages(nodes: list[Node]) -> list[Passage]:
    found = {}  # the frames of a slider repeat their alt text
    for where, stretch in _stretches(nodes, "slide"):
        own = changed(stretch, lambda node: [] if node.kind == "Image" else [node])
        numbers, literals = marks(own, "number"), marks(own, "literal")
        claims = [(n.mark, plain([n])) for n in walk(own) if n.mark and n.mark.kind == "claim"]
        traced = [*numbers, *(mark for mark, _ in claims)]
        literals += [each for mark in traced for each in mark.trace.literals]
        if traced or literals:
            html = _html(own)
            found[html or str(literals)] = Passage(where, html, numbers, claims, literals)
    return list(found.values())


def _stretches(
    nodes: list[Node], where: str, inside: bool = False
) -> Iterator[tuple[str, list[Node]]]:
    for node in nodes:
        here = next((_WHERE[name] for name in node.classes if name in _WHERE), where)
        is_stretch = node.kind in (
            "Para",
            "Plain",
            "Header",
            "RawBlock",
            "LineBlock",
            "DefinitionList",
            "Table",
        )
        if node.mark and node.kind in ("Div", "CodeBlock") and not inside:  # a literal block
            yield here, [replace(node, children=[], text="")]
        if node.kind == "Image":
            yield "alt text", node.children
        elif node.kind == "Table" and not inside:
            cells, dot = iter(node.children), Node("Str", text=" · ")
            for row in table_rows(node.detail):
                yield here, [part for _ in row for part in (dot, next(cells))][1:]
            yield here, list(cells)  # the caption
        elif is_stretch and not inside:
            yield here, [node]
        yield from _stretches(node.children, here, inside or is_stretch)


def _html(nodes: list[Node]) -> str:
    def written(node: Node) -> str:
        if node.kind == "Math":
            return node.typeset.html
        own = escape(node.text) if node.kind in ("Str", "Code") else ""
        inner = own + _html(node.children)
        if node.kind == "Span" and node.mark and node.mark.kind in ("number", "claim", "literal"):
            return f'<span data-{node.mark.kind}="{escape(node.mark.about)}">{inner}</span>'
        if tag := _TAGS.get(node.kind):
            return f"<{tag}>{inner}</{tag}>"
        if node.kind == "Cite":
            return f"[{escape('; '.join(cited(node)))}{inner}]"
        return f" {inner}" if node.kind in ("LineBreak", "Note") else inner

    return "".join(map(written, nodes))

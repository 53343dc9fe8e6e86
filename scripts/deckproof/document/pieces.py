"""A piece is what Quarto renders and the cache keeps: a slide for one audience, or its notes.

Whatever could change without it, such as a typeset formula or the deck's title, is left as a slot.
"""

import json
from dataclasses import dataclass, replace

from deckproof.document.formulas import is_displayed
from deckproof.document.marks import DECK_TITLE
from deckproof.document.tree import Node, changed, cited, marks, plain, to_pandoc, walk
from deckproof.files import digest
from deckproof.template.placeholders import Mark

SLOT = "\ufdd4"  # no text holds this character


def slot(name: str) -> str:
    return SLOT + name + SLOT


def slot_name(*content: object) -> str:
    return digest(*content)[:16]


@dataclass(frozen=True)
class Piece:
    blocks: str  # Pandoc's JSON
    private: bool
    heading: Node  # of its slide
    formulas: dict[str, str]  # the HTML for each of their slots
    images: list[Node]
    numbers: list[Mark]
    links: set[str]  # to slides, by id
    citations: list[str]
    digest: str

    @classmethod
    def of(cls, heading: Node, nodes: list[Node], private: bool) -> "Piece":
        every = list(walk(nodes))
        blocks = json.dumps(to_pandoc(changed(nodes, _for_quarto)))
        formulas = {_name(node): node.typeset.html for node in every if node.kind == "Math"}
        return cls(
            blocks,
            private,
            heading,
            formulas,
            images=[node for node in every if node.kind == "Image"],
            numbers=marks(nodes, "number"),
            links={target for node in every if (target := linked_slide(node)) is not None},
            citations=[key for node in every for key in cited(node)],
            digest=digest(blocks, formulas),
        )


def linked_slide(node: Node) -> str | None:
    return node.text.lstrip("#/") if node.kind == "Link" and node.text.startswith("#") else None


def alt_text(image: Node) -> str:
    return (
        plain(image.children) or image.attributes.get("fig-alt") or image.attributes.get("alt", "")
    )


def _name(math: Node) -> str:
    return slot_name(math.text, is_displayed(math))


def _for_quarto(node: Node) -> list[Node]:
    if node.kind == "Math":
        mode = "display" if is_displayed(node) else "inline"
        text = f'<span class="math {mode}">{slot(_name(node))}</span>'
        return [replace(node, kind="RawInline", detail="html", text=text)]
    if node.kind == "Image":
        # An attribute holds only text, so a hidden copy carries the marks on its numbers.
        copy = Node("Span", node.children, classes=["alt-text"], attributes={"hidden": "hidden"})
        kept = {name: value for name, value in node.attributes.items() if name != "fig-alt"}
        alt = alt_text(node).replace("{{<", "{\u2060{<")  # or Quarto would run it as a shortcode
        image = replace(node, children=[], attributes=kept | {"alt": alt})
        return [image, copy] if marks(node.children, "number") else [image]
    if node.kind == "Div" and node.id == "refs":
        text = f'<div class="references" role="list">{slot("sources")}</div>'
        return [Node("RawBlock", detail="html", text=text)]
    if node.kind == "RawInline" and node.text == DECK_TITLE:
        return [Node("Str", text=slot("title"))]
    if node.kind.startswith("Raw") and node.detail == "tex":  # such as `\n`
        typed = [Node("Str", text=node.text)]
        return typed if node.kind == "RawInline" else [Node("Para", typed)]
    return [node]

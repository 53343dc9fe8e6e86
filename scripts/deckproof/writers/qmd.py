"""A deck as Quarto source, values, notes and pacing included, for people to read."""

from dataclasses import replace

from deckproof.document.decks import Deck
from deckproof.document.tree import Node, to_pandoc
from deckproof.tools import pandoc, quarto
from deckproof.tools.install import Tools
from deckproof.writers.pacing import pacing


def quarto_source(deck: Deck, tools: Tools, bibliography: str) -> bytes:
    nodes = []
    for slide, paced in zip(deck.slides, pacing(deck), strict=True):
        heading, *body = slide.nodes
        timed = replace(
            heading, attributes=heading.attributes | {"data-timing": str(paced.seconds)}
        )
        note = Node("Div", [Node("RawBlock", text=paced.html, detail="html")], classes=["notes"])
        nodes += [timed, note, *body]
    front = quarto.front_matter(deck.title, bibliography, {"suppress-bibliography": True})
    return (front + pandoc.write_markdown(tools, to_pandoc(nodes))).encode()

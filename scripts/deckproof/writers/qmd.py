"""A deck as Quarto source, values, notes and pacing included, for people to read."""

from dataclasses import replace

from deckproof.cache import cache_key
from deckproof.document.decks import Deck
from deckproof.document.draft import Draft
from deckproof.document.tree import Node, to_pandoc
from deckproof.tools import pandoc, quarto
from deckproof.writers.folder import Output
from deckproof.writers.pacing import pacing


def quarto_source(deck: Deck, draft: Draft) -> Output:
    paced = pacing(deck)

    def written() -> bytes:
        nodes = []
        for slide, (seconds, html) in zip(deck.slides, paced, strict=True):
            heading, *body = slide.nodes
            timed = replace(
                heading,
                id=deck.ids[slide],
                attributes=heading.attributes | {"data-timing": str(seconds)},
            )
            note = Node("Div", [Node("RawBlock", text=html, detail="html")], classes=["notes"])
            nodes += [timed, note, *body]
        front = quarto.front_matter(deck.title, draft.bibliography, {"suppress-bibliography": True})
        return (front + pandoc.write_markdown(draft.tools, to_pandoc(nodes))).encode()

    key = cache_key("source", [slide.digest for slide in deck.slides], paced, draft.bibliography)
    return Output(key, lambda: draft.cache.keep(key, written))

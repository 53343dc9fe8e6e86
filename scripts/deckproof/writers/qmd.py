"""A deck as Quarto source, values, notes and pacing included, for people to read."""

from dataclasses import replace

from deckproof.cache import cache_key
from deckproof.course.paths import SOURCES
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.pandocjson import to_pandoc
from deckproof.document.tree import Node, changed
from deckproof.tools import pandoc, quarto
from deckproof.writers.folder import Output
from deckproof.writers.pacing import pacing

SOURCES_BESIDE = "_support/sources.bib"


def quarto_source(deck: Deck, edition: Edition) -> Output:
    paced, look = pacing(deck), deck.looks[0]
    has_own_title = bool(deck.slides[0].for_students.blocks) and not deck.slides[0].topic
    options = look.options | {"filters": [quarto.SUBHEADINGS], "title": deck.title}
    options |= {"template-partials": [quarto.NO_TITLE_SLIDE]} if has_own_title else {}
    if look.bibliography == [SOURCES]:
        options |= {"bibliography": SOURCES_BESIDE, "suppress-bibliography": True}
    for key in ("html-math-method", "crossref"):  # the build does their work
        del options[key]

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
            nodes += [timed, note, *body] if slide.for_students.blocks else []
        text = pandoc.write_markdown(edition.tools, to_pandoc(changed(nodes, _as_markdown)))
        return (quarto.front_matter(look.format, options) + text).encode()

    key = cache_key("source", [slide.digest for slide in deck.slides], paced, options)
    return Output(key, lambda: edition.cache.keep(key, written))


def _as_markdown(node: Node) -> list[Node]:
    return [replace(node, detail="markdown") if node.detail == quarto.SOURCE else node]

"""A slide as a picture in another page: its own markup, which a script sets apart and scales."""

import re
from html import escape

from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.slides import Slide
from deckproof.document.topic import Topic
from deckproof.files import digest
from deckproof.writers.assets import asset, script
from deckproof.writers.deck import DeckWriter
from deckproof.writers.pages import as_data
from deckproof.writers.renderer import Renderer

SIZES = ("width", "height", "margin")
_SCRIPT = re.compile(r"(?is)<script\b.*?</script>")


class Pictures:
    """For one page, which may show several editions."""

    def __init__(self) -> None:
        self._styles: dict[str, str] = {}

    def of(self, slides: list[Slide], edition: Edition, renderer: Renderer) -> dict[Slide, str]:
        """The slides must have been rendered."""
        decks = {deck.name: deck for deck in edition.decks}
        pictures: dict[Slide, str] = {}
        for topic in edition.topics:
            if own := [slide for slide in slides if slide.topic == topic.name]:
                pictures |= self._of_topic(own, topic, decks[topic.name], edition, renderer)
        return pictures

    def _of_topic(
        self, slides: list[Slide], topic: Topic, deck: Deck, edition: Edition, renderer: Renderer
    ) -> dict[Slide, str]:
        frame, embedded = renderer.frame(topic.look), edition.media.embedded
        css = "\n".join([*renderer.stylesheets(topic.look), topic.css])
        name = digest(css)[:8]
        if name not in self._styles:
            self._styles[name] = embedded(asset("shared.css") + css + asset("page/picture.css"))
        sizes = " ".join(f'data-{key}="{escape(str(frame.dress.sizes[key]))}"' for key in SIZES)
        writer, pictures = DeckWriter(deck, deck.instructor_pieces, edition, renderer), {}
        for slide in slides:
            section = _SCRIPT.sub("", writer.section(slide, slide.with_answers))
            pictures[slide] = (
                f'<div class="picture" data-style="{name}" {sizes}>'
                f"<template>{embedded(section)}</template></div>"
            )
        return pictures

    def script(self) -> str:
        """For the end of the page."""
        return f"{as_data('deckproof-styles', self._styles)}<script>{script('pictures')}</script>"

"""A slide as a picture in another page: its own markup, which a script sets apart and scales."""

import re
from html import escape

from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.slides import Slide
from deckproof.files import digest
from deckproof.writers.assets import asset, script
from deckproof.writers.deck import DeckWriter
from deckproof.writers.pages import as_data
from deckproof.writers.renderer import Renderer


class Pictures:
    """For one page, which may show several editions."""

    def __init__(self) -> None:
        self._writers: dict[int, DeckWriter] = {}
        self._styles: dict[str, str] = {}

    def of(self, slide: Slide, deck: Deck, edition: Edition, renderer: Renderer) -> str:
        if id(deck) not in self._writers:
            self._writers[id(deck)] = DeckWriter(deck, deck.instructor_pieces, edition, renderer)
        look, embedded = slide.look, edition.media.embedded
        dress = renderer.frame(look).dress
        own = (
            re.sub("</?style.*?>", "", t.styles) for t in edition.topics if t.name == slide.topic
        )
        css = "\n".join([*dress.styles, edition.theme if look.is_house else "", *own])
        name = digest(css)[:8]
        if name not in self._styles:
            self._styles[name] = embedded(asset("shared.css") + css + asset("page/picture.css"))
        section = self._writers[id(deck)].section(slide, slide.with_answers)
        section = embedded(re.sub(r"(?is)<script\b.*?</script>", "", section))
        sizes = (
            f'data-{key}="{escape(str(dress.sizes[key]))}"' for key in ("width", "height", "margin")
        )
        return (
            f'<div class="picture" data-style="{name}" {" ".join(sizes)}>'
            f"<template>{section}</template></div>"
        )

    def script(self) -> str:
        """For the end of the page."""
        return f"{as_data('deckproof-styles', self._styles)}<script>{script('pictures')}</script>"

"""Join a deck's finished slides, its figures and the shell into the files that people open."""

import json
from html import escape
from typing import TYPE_CHECKING

from deckproof.document.decks import Deck
from deckproof.writers import SLOT, asset
from deckproof.writers.embed import Embedder

if TYPE_CHECKING:
    from deckproof.writers.finish import Finished
    from deckproof.writers.frame import Shell


class Assembler:
    def __init__(self, shell: "Shell", embedder: Embedder) -> None:
        self._parts = [part.encode() for part in shell["parts"]]
        self._embedder = embedder
        self._theme = f"<style>{embedder.theme()}</style>"
        self._scripts = (
            f"<script>{shell['speaker_script']}</script><script>{asset('instructor.js')}</script>"
        )

    def instructor(self, deck: Deck, slides: list["Finished"], origins: dict[str, str]) -> bytes:
        """`origins` says, for each number's name, where it comes from."""
        data = json.dumps(origins).replace("<", r"\u003c")
        scripts = f'<script type="application/json" id="deckproof-origins">{data}</script>'
        return self._page(deck, [slide["instructor"] for slide in slides], scripts + self._scripts)

    def student(self, deck: Deck, slides: list["Finished"]) -> bytes:
        sections = [
            slide["student_with_answers" if page.slide.id in deck.released else "student"]
            for slide, page in zip(slides, deck.pages, strict=True)
        ]
        return self._page(deck, sections, "")

    def _page(self, deck: Deck, sections: list[str], scripts: str) -> bytes:
        title = escape(deck.title)
        slides = "\n".join(
            self._embedder.images(
                html.replace(SLOT, f"<span>{title}</span><span>{number}</span>"), page.slide
            )
            for number, (html, page) in enumerate(zip(sections, deck.pages, strict=True), 1)
        )
        fillings = [title, self._theme, slides, scripts, ""]
        return b"".join(
            b for pair in zip(self._parts, map(str.encode, fillings), strict=True) for b in pair
        )

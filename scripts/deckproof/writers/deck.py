"""Assemble a deck: its rendered pieces in the frame, with pacing, numbers, links and pictures."""

import json
import re
from html import escape
from urllib.parse import quote

from deckproof.course.media import data_uri
from deckproof.document.decks import Deck
from deckproof.document.draft import Draft
from deckproof.document.pieces import SLOT, Piece, slot_name
from deckproof.document.slides import Slide
from deckproof.writers.frame import asset
from deckproof.writers.leaks import refuse_leaks
from deckproof.writers.pacing import pacing
from deckproof.writers.renderer import Renderer


def instructor_deck(deck: Deck, draft: Draft, renderer: Renderer) -> bytes:
    page, sections = _Page(deck, deck.instructor_pieces, draft, renderer), []
    for number, (slide, paced) in enumerate(zip(deck.slides, pacing(deck), strict=True), 1):
        notes = "".join(page.piece(slide, piece, {}) for piece in slide.notes)
        added = {
            "attributes": f'id="{deck.ids[slide]}" data-timing="{paced.seconds}"',
            "notes": f'<aside class="notes">{paced.html}{notes}</aside>',
            "foot": page.foot(number),
        }
        sections.append(page.piece(slide, slide.with_answers, added))
    data = json.dumps(origins(deck, draft)).replace("<", r"\u003c")
    scripts = [
        f'<script type="application/json" id="deckproof-origins">{data}</script>',
        f"<script>{renderer.frame.speaker_script}</script>",
        f"<script>{asset('instructor.js')}</script>",
    ]
    return page.whole(sections, "".join(scripts))


def student_deck(deck: Deck, draft: Draft, renderer: Renderer) -> bytes:
    page, sections = _Page(deck, deck.student_pieces, draft, renderer), []
    for number, (slide, piece) in enumerate(zip(deck.slides, deck.student_pieces, strict=True), 1):
        refuse_leaks(renderer.html(piece), slide, slide in deck.released, draft.slides)
        added = {"attributes": f'id="{deck.ids[slide]}"', "notes": "", "foot": page.foot(number)}
        sections.append(page.piece(slide, piece, added))
    return page.whole(sections, "")


def origins(deck: Deck, draft: Draft) -> dict[str, str]:
    """For each number's name, its full value and where it is computed."""
    found = {}
    for number in (number for piece in deck.instructor_pieces for number in piece.numbers):
        lines = [
            f"{name} = {value}"
            for name, value in ({number.about: number.value} | number.trace.inputs).items()
        ]
        for task in (draft.catalog.tasks[name] for name in number.trace.experiments):
            inputs = f", from {', '.join(task.inputs)}" if task.inputs else ""
            lines.append(f"Computed by {task.name} at {task.place}{inputs}")
        found[number.about] = "\n".join(lines)
    return found


class _Page:
    def __init__(self, deck: Deck, pieces: list[Piece], draft: Draft, renderer: Renderer) -> None:
        renderer.render(pieces)
        self._draft, self._renderer = draft, renderer
        self._title = escape(deck.title)
        self._ids = {(slide.topic, slide.id): own for slide, own in deck.ids.items()}
        self._ids |= {("", own): own for own in deck.ids.values()}  # a recap is of no one topic
        cited = {key for piece in pieces for key in piece.citations}
        self._sources = "".join(
            entry for key, entry in renderer.frame.sources.items() if key in cited
        )

    def foot(self, number: int) -> str:
        return f"<span>{self._title}</span><span>{number}</span>"

    def piece(self, slide: Slide, piece: Piece, added: dict[str, str]) -> str:
        text = self._renderer.html(piece)
        for target in sorted(piece.links):
            text = _relinked(text, target, self._ids.get((slide.topic, target)))
        pictures = {
            slot_name(i.text): data_uri(i.text, self._draft.picture(i.text)) for i in piece.images
        }
        return _filled(
            text,
            {"title": self._title, "sources": self._sources, **piece.formulas, **pictures, **added},
        )

    def whole(self, sections: list[str], scripts: str) -> bytes:
        theme, slides = f"<style>{self._draft.theme}</style>", "\n".join(sections)
        added = {"title": self._title, "theme": theme, "slides": slides, "scripts": scripts}
        return _filled(self._renderer.frame.html, added).encode()


def _filled(text: str, slots: dict[str, str]) -> str:
    parts = text.split(SLOT)
    parts[1::2] = [slots[name] for name in parts[1::2]]
    return "".join(parts)


def _relinked(text: str, target: str, id_here: str | None) -> str:
    """A link to a slide that falls in another meeting becomes its plain text."""
    link = f'<a href="#/{re.escape(quote(target))}"([^>]*)>(.*?)</a>'
    new = (
        rf'<a href="#/{quote(id_here)}"\1>\2</a>'
        if id_here
        else r'<span class="elsewhere">\2</span>'
    )
    return re.sub(link, new, text, flags=re.S)

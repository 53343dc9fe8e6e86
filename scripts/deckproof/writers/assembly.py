"""Complete a deck's rendered pieces with what depends on the deck: numbers, links and sources."""

import re
from html import escape
from urllib.parse import quote, unquote

from deckproof.course.media import TOKEN
from deckproof.document.decks import Deck
from deckproof.document.look import ORDER, Look
from deckproof.document.pieces import SLOT, Piece
from deckproof.document.slides import Slide
from deckproof.writers.renderer import Renderer


class Assembly:
    """`pieces` are those of one copy of the deck. Any that is completed must be rendered."""

    def __init__(self, deck: Deck, pieces: list[Piece], renderer: Renderer) -> None:
        self._deck, self._renderer = deck, renderer
        self._ids = {(s.topic, anchor): own for s, own in deck.ids.items() for anchor in s.anchors}
        self._ids |= {(slide.topic, slide.id): own for slide, own in deck.ids.items()}
        self._ids |= {("", own): own for own in deck.ids.values()}  # a recap is of no one topic
        cited = {key for piece in pieces for key in piece.citations}
        self._sources = {look.key: self._listed(look, cited) for look in deck.looks}

    def completed(self, html: str, slide: Slide, piece: Piece, added: dict[str, str]) -> str:
        """`added` fills the slots that are not the piece's own."""
        text = _numbered(html, piece.labels)
        for target in sorted(piece.links):
            text = _relinked(text, target, self._ids.get((slide.topic, unquote(target))))
        for name in piece.decks.intersection(self._deck.withheld):
            text = _unlinked(text, name)
        slots = {"title": escape(self._deck.title), "sources": self._sources[slide.look.key]}
        return filled(text, slots | piece.formulas | added)

    def _listed(self, look: Look, cited: set[str]) -> str:
        keys = cited.union(re.findall(r"@([^\s,;]+)", str(look.given.get("nocite", ""))))
        entries = self._renderer.frame(look).sources.items()
        return "".join(html for key, html in entries if {key, "*"} & keys)


def filled(text: str, slots: dict[str, str]) -> str:
    parts = text.split(SLOT)
    parts[1::2] = [slots[name] for name in parts[1::2]]
    return "".join(parts)


def _numbered(text: str, labels: dict[str, str]) -> str:
    """Where Quarto would write a number goes that of the last thing with a label above it."""
    first, *rest = text.split(ORDER)
    for following in rest:
        ids = re.findall(r' id="([^"]*?)(?:-caption-[0-9a-f-]{36})?"', first)
        numbers = [labels[id] for id in ids if id in labels and "(" not in labels[id]]
        first += (numbers[-1] if numbers else "") + following
    return first


def _relinked(text: str, target: str, id_here: str | None) -> str:
    """A link to a slide that falls in another meeting becomes its plain text."""
    link = f'<a href="#/+{re.escape(quote(unquote(target), safe="/:"))}"([^>]*)>(.*?)</a>'
    new = rf'<a href="#/{quote(id_here)}"\1>\2</a>' if id_here else r"<span>\2</span>"
    return re.sub(link, new, text, flags=re.S)


def _unlinked(text: str, deck: str) -> str:
    """So does one to a deck that students do not have."""
    link = rf'<a [^>]*?href="(?:\./)?(?:{deck}|{quote(deck)})\.html[^>]*>(.*?)</a>'
    return re.sub(link, r"<span>\1</span>", text, flags=re.S)


def with_each_library_once(slides: str) -> str:
    seen: set[str] = set()

    def unless_seen(tag: re.Match[str]) -> str:
        is_new = tag[0] not in seen
        seen.add(tag[0])
        return tag[0] if is_new else ""

    return re.sub(f'<script src="{TOKEN.pattern}"></script>', unless_seen, slides)

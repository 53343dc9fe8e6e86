"""A students' deck as a page to read, from the same pieces."""

import re
from html import escape
from typing import NamedTuple
from urllib.parse import quote, unquote

from deckproof.course.media import TOKEN
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.pieces import slot
from deckproof.document.slides import Slide
from deckproof.writers.assembly import Assembly, with_each_library_once
from deckproof.writers.assets import asset, math_style, script, text_fonts
from deckproof.writers.ink import Ink, board_picture, published_ink
from deckproof.writers.notices import with_notices
from deckproof.writers.pages import render_page
from deckproof.writers.reflow import reflowed
from deckproof.writers.renderer import Renderer
from deckproof.writers.tints import tints

_OF_A_DECK = re.compile("|".join(map(slot, ["attributes", "notes", "foot"])))


class Part(NamedTuple):
    id: str
    number: int
    title: str
    look: str
    classes: list[str]
    html: str


def reading_page(deck: Deck, edition: Edition, renderer: Renderer) -> bytes:
    renderer.render(deck.student_pieces, deck.looks)
    assembly, parts = Assembly(deck, deck.student_pieces, renderer), []
    ink = published_ink(deck, edition)
    names = {look.key: renderer.frame(look).dress.name for look in deck.looks}
    for slide, piece in zip(deck.slides, deck.student_pieces, strict=True):
        section = _OF_A_DECK.sub("", renderer.rendered(piece).html)
        classes, html = reflowed(section, slide.look.words["deckproof-answer"])
        html = _relinked(assembly.completed(html, slide, piece, {}), edition.course.decks)
        if slide in ink:
            html += _ink(ink[slide], f"../{quote(deck.name)}.html#/{quote(deck.ids[slide])}", slide)
        title = slide.public_title if slide.topic else ""
        parts.append(
            Part(deck.ids[slide], deck.numbers[slide], title, names[slide.look.key], classes, html)
        )
    text = "".join(part.html for part in parts)
    used = set(" ".join(set(re.findall(r' class="([^"]*)"', text))).split())
    styles = [text_fonts(edition.tools), math_style(edition.tools) if "katex" in used else ""]
    styles.append(asset("reading.css"))
    for look in {names[look.key]: look for look in deck.looks}.values():
        own = [*renderer.stylesheets(look), *(topic.css for topic in deck.borrowed)]
        styles.append(tints("\n".join(own), f'[data-look="{names[look.key]}"]', used))
    page = render_page(
        "reading",
        deck=deck,
        parts=parts,
        lang=deck.looks[0].given.get("lang", "en"),
        words=deck.looks[0].words,
        style="".join(styles),
        script=script("reading"),
    )
    return edition.media.embedded(
        with_notices(with_each_library_once(page.decode()), edition.tools)
    ).encode()


def _ink(ink: Ink, address: str, slide: Slide) -> str:
    """Ink on a slide cannot reflow with it, so it gets a link. A board can be shown."""
    words = slide.look.words
    link = f'<p><a href="{address}">{escape(words["deckproof-ink"])}</a></p>' if ink.strokes else ""
    return link + "".join(board_picture(board, words["deckproof-board"]) for board in ink.boards)


def _relinked(html: str, decks: list[str]) -> str:
    """A link to a deck leads to its page. Any other file lies in the folder above."""

    def change(link: re.Match[str]) -> str:
        path, mark, fragment = link[2].partition("#")
        if not path or unquote(path).removeprefix("./").removesuffix(".html") in decks:
            return f'{link[1]}{path}{mark}{fragment.lstrip("/")}"'
        is_beside = not re.match(r"[\w+.-]+:|/", path) and not TOKEN.match(path)
        return f'{link[1]}../{link[2]}"' if is_beside else link[0]

    return re.sub(r'(<a [^<>]*?href=")([^"]*)"', change, html)

"""A students' deck as a page to read, from the same pieces."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from deckproof.course.media import TOKEN
from deckproof.document import audience
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.pieces import slot
from deckproof.document.tree import plain
from deckproof.writers.assembly import Assembly, with_each_library_once
from deckproof.writers.assets import asset, math_style, text_fonts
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
    assembly, parts = Assembly(deck, deck.student_pieces, renderer), []
    dresses = {look.key: renderer.frame(look).dress for look in deck.looks}
    names = {key: dress.name for key, dress in dresses.items()}
    for slide, piece in zip(deck.slides, deck.student_pieces, strict=True):
        section = _OF_A_DECK.sub("", renderer.rendered(piece).html)
        classes, html = reflowed(section, slide.look.words["deckproof-answer"])
        html = _relinked(assembly.completed(html, slide, piece, {}), edition.course.decks)
        title = plain(audience.for_students(slide.nodes[:1])) if slide.topic else ""
        parts.append(
            Part(deck.ids[slide], deck.numbers[slide], title, names[slide.look.key], classes, html)
        )
    text = "".join(part.html for part in parts)
    used = set(" ".join(set(re.findall(r' class="([^"]*)"', text))).split())
    styles = [text_fonts(edition.tools), math_style(edition.tools) if "katex" in used else ""]
    styles.append(asset("reading.css"))
    for look in {names[look.key]: look for look in deck.looks}.values():
        own = [*dresses[look.key].styles, edition.theme if look.is_house else ""]
        own += (re.sub(r"</?style.*?>", "", topic.styles) for topic in deck.borrowed)
        styles.append(tints("\n".join(own), f'[data-look="{names[look.key]}"]', used))
    page = render_page(
        "reading",
        deck=deck,
        parts=parts,
        lang=deck.looks[0].given.get("lang", "en"),
        words=deck.looks[0].words,
        style="".join(styles),
        script=asset("frames.js") + asset("reading.js"),
    )
    return edition.media.embedded(with_each_library_once(page.decode())).encode()


def _relinked(html: str, decks: list[str]) -> str:
    """A link to a deck leads to its page. Any other file lies in the folder above."""

    def change(link: re.Match[str]) -> str:
        path, mark, fragment = link[2].partition("#")
        if not path or unquote(path).removeprefix("./").removesuffix(".html") in decks:
            return f'{link[1]}{path}{mark}{fragment.lstrip("/")}"'
        is_beside = not re.match(r"[\w+.-]+:|/", path) and not TOKEN.match(path)
        return f'{link[1]}../{link[2]}"' if is_beside else link[0]

    return re.sub(r'(<a [^<>]*?href=")([^"]*)"', change, html)

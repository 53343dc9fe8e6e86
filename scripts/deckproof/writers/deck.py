"""Assemble a deck: its rendered pieces in the frame, with pacing, numbers, links and pictures."""

import json
import re
from html import escape
from urllib.parse import quote, unquote

from deckproof.course.media import TOKEN
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.look import ORDER, Look
from deckproof.document.pieces import SLOT, Piece
from deckproof.document.slides import Slide
from deckproof.writers.assets import asset, math_style, text_fonts
from deckproof.writers.leaks import refuse_leaks
from deckproof.writers.pacing import pacing
from deckproof.writers.renderer import Renderer


def instructor_deck(deck: Deck, edition: Edition, renderer: Renderer) -> bytes:
    page, sections = _Page(deck, deck.instructor_pieces, edition, renderer), []
    for slide, paced in zip(deck.slides, pacing(deck), strict=True):
        notes = "".join(page.notes(slide, piece) for piece in slide.for_instructor)
        aside = f'<aside class="notes">{paced.html}{notes}</aside>'
        sections.append(
            page.section(slide, slide.with_answers, f' data-timing="{paced.seconds}"', aside)
        )
    scripts = [
        _as_data("deckproof-origins", origins(deck, edition)),
        f"<script>{renderer.frame(deck.looks[0]).speaker_script}</script>",
        f"<script>{asset('instructor.js')}</script>",
    ]
    return page.whole(sections, "".join(scripts))


def student_deck(deck: Deck, edition: Edition, renderer: Renderer) -> bytes:
    page, sections = _Page(deck, deck.student_pieces, edition, renderer), []
    for slide, piece in zip(deck.slides, deck.student_pieces, strict=True):
        if piece.blocks:
            refuse_leaks(
                renderer.rendered(piece).html, slide, slide in deck.released, edition.slides
            )
        sections.append(page.section(slide, piece))
    return page.whole(sections, "")


def origins(deck: Deck, edition: Edition) -> dict[str, str]:
    """For each number's name, its full value and where it is computed."""
    found = {}
    for number in (number for piece in deck.instructor_pieces for number in piece.numbers):
        lines = [
            f"{name} = {value}"
            for name, value in ({number.about: number.value} | number.trace.inputs).items()
        ]
        for task in (edition.catalog.tasks[name] for name in number.trace.experiments):
            inputs = f", from {', '.join(task.inputs)}" if task.inputs else ""
            lines.append(f"Computed by {task.name} at {task.place}{inputs}")
        found[number.about] = "\n".join(lines)
    return found


def borrowed_styles(deck: Deck, edition: Edition) -> str:
    """A meeting may lack the slide of a topic that holds its `<style>`."""
    names = {slide.topic for slide in deck.slides} if deck.plan else set()
    return "".join(topic.styles for topic in edition.topics if topic.name in names)


class _Page:
    def __init__(
        self, deck: Deck, pieces: list[Piece], edition: Edition, renderer: Renderer
    ) -> None:
        renderer.render(pieces, deck.looks)
        self._deck, self._edition, self._renderer = deck, edition, renderer
        self._title = escape(deck.title)
        self._numbers = {slide: number for number, slide in enumerate(deck.slides, 1)}
        self._ids = {(s.topic, anchor): own for s, own in deck.ids.items() for anchor in s.anchors}
        self._ids |= {(slide.topic, slide.id): own for slide, own in deck.ids.items()}
        self._ids |= {("", own): own for own in deck.ids.values()}  # a recap is of no one topic
        cited = {key for piece in pieces for key in piece.citations}
        self._sources = {look.key: self._listed(look, cited) for look in deck.looks}
        self._dresses = {look.key: renderer.frame(look).dress for look in deck.looks}
        self._names = {key: dress.name for key, dress in self._dresses.items()}
        self._is_mixed = len(set(self._names.values())) > 1

    def section(self, slide: Slide, piece: Piece, attributes: str = "", notes: str = "") -> str:
        attributes = f'id="{escape(self._deck.ids[slide])}"{attributes}'
        attributes += f' data-look="{self._names[slide.look.key]}"' if self._is_mixed else ""
        words = re.sub("</?p>", "", self._dresses[slide.look.key].footer) or self._title
        foot = f"<span>{words}</span><span>{self._numbers[slide]}</span>"
        added = {"attributes": attributes, "notes": notes, "foot": foot}
        return self._completed(self._renderer.rendered(piece).html, slide, piece, added)

    def notes(self, slide: Slide, piece: Piece) -> str:
        return self._completed(self._renderer.rendered(piece).notes, slide, piece, {})

    def _completed(self, html: str, slide: Slide, piece: Piece, added: dict[str, str]) -> str:
        text = _numbered(html, piece.labels)
        for target in sorted(piece.links):
            text = _relinked(text, target, self._ids.get((slide.topic, unquote(target))))
        slots = {"title": self._title, "sources": self._sources[slide.look.key]}
        return _filled(text, slots | piece.formulas | added)

    def _listed(self, look: Look, cited: set[str]) -> str:
        keys = cited.union(re.findall(r"@([^\s,;]+)", str(look.given.get("nocite", ""))))
        entries = self._renderer.frame(look).sources.items()
        return "".join(html for key, html in entries if {key, "*"} & keys)

    def whole(self, sections: list[str], scripts: str) -> bytes:
        first = self._deck.looks[0]
        if self._is_mixed:
            dresses: dict[str, object] = {
                self._names[k]: d._asdict() | {"styles": []} for k, d in self._dresses.items()
            }
            scripts += (
                _as_data("deckproof-looks", dresses) + f"<script>{asset('looks.js')}</script>"
            )
        if first.given.get("navigation-mode") in ("vertical", "grid", "default"):
            sections = _stacked(sections, self._deck.slides)
        slides = _with_each_library_once("\n".join(sections))
        added = {
            "title": self._title,
            "styles": self._styles(),
            "slides": slides,
            "scripts": scripts,
        }
        return self._edition.media.embedded(
            _filled(self._renderer.frame(first).html, added)
        ).encode()

    def _styles(self) -> str:
        tools = self._edition.tools
        shared = text_fonts(tools) + math_style(tools) + asset("notes.css") + asset("shared.css")
        looks = {self._names[look.key]: look for look in self._deck.looks}
        styles: list[str] = []
        for index, (name, look) in enumerate(looks.items()):
            off = ' media="not all"' if index else ""
            sheets = [
                *self._dresses[look.key].styles,
                *([self._edition.theme] if look.is_house else []),
            ]
            styles += (f'<style data-look="{name}"{off}>{css}</style>' for css in sheets if css)
        styles.insert(0, f'<style id="deckproof-shared-style">{shared}</style>')
        return "".join(styles) + borrowed_styles(self._deck, self._edition)


def _as_data(name: str, value: object) -> str:
    text = json.dumps(value).replace("<", r"\u003c")
    return f'<script type="application/json" id="{name}">{text}</script>'


def _filled(text: str, slots: dict[str, str]) -> str:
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
    new = (
        rf'<a href="#/{quote(id_here)}"\1>\2</a>'
        if id_here
        else r'<span class="elsewhere">\2</span>'
    )
    return re.sub(link, new, text, flags=re.S)


def _stacked(sections: list[str], slides: list[Slide]) -> list[str]:
    """A section's slides go below its first one."""
    stacks: list[list[str]] = []
    is_open, top = False, min((slide.rank for slide in slides if slide.topic), default=1)
    for section, slide in zip(sections, slides, strict=True):
        opens = bool(slide.topic) and slide.rank == top < slide.look.slide_level
        if opens or not is_open:
            stacks.append([])
        is_open |= opens
        stacks[-1].append(section)
    return [f"<section>{''.join(each)}</section>" if each[1:] else each[0] for each in stacks]


def _with_each_library_once(slides: str) -> str:
    seen: set[str] = set()

    def unless_seen(tag: re.Match[str]) -> str:
        is_new = tag[0] not in seen
        seen.add(tag[0])
        return tag[0] if is_new else ""

    return re.sub(f'<script src="{TOKEN.pattern}"></script>', unless_seen, slides)

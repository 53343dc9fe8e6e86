"""A deck as one file: its slides in Quarto's page, with styles, scripts and pictures inside."""

import re
from html import escape

from deckproof.course.classes import COLOURS, FORMAT, Sheet
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.pieces import Piece
from deckproof.document.slides import Slide
from deckproof.writers.assembly import Assembly, filled, with_each_library_once
from deckproof.writers.assets import asset, math_style, script, text_fonts
from deckproof.writers.fingerprint import fingerprint
from deckproof.writers.ink import board_picture, over_slide, published_ink
from deckproof.writers.leaks import refuse_leaks
from deckproof.writers.notices import with_notices
from deckproof.writers.pacing import Pacing, pacing
from deckproof.writers.pages import as_data, render_page
from deckproof.writers.renderer import Renderer


class InstructorsDeck:
    def __init__(self, deck: Deck, edition: Edition, renderer: Renderer) -> None:
        self._deck, self._edition = deck, edition
        renderer.render(deck.instructor_pieces, deck.looks)
        self._writer = DeckWriter(deck, deck.instructor_pieces, edition, renderer)
        self.sections = [
            self._section(*each) for each in zip(deck.slides, pacing(deck), strict=True)
        ]

    def _section(self, slide: Slide, paced: Pacing) -> str:
        notes = "".join(self._writer.notes(slide, piece) for piece in slide.for_instructor)
        aside = f'<aside class="notes">{paced.html}{notes}</aside>'
        given = f' data-timing="{paced.seconds}" data-slide="{escape(slide.name)}"'
        given += f' data-print="{fingerprint(slide, self._edition)}"'
        return self._writer.section(slide, slide.with_answers, given, aside)

    def page(self) -> bytes:
        deck = self._deck
        room = {
            "deck": deck.name,
            "isMeeting": bool(deck.plan),
            "format": FORMAT,
            "colours": COLOURS,
        }
        added = [
            as_data("deckproof-origins", origins(deck, self._edition)),
            as_data("deckproof-room", room),
            render_page("room", style=asset("room/room.css"), colours=COLOURS).decode(),
            f"<script>{script('instructor')}</script>",
        ]
        return self._writer.whole(self.sections, "".join(added))


def student_deck(deck: Deck, edition: Edition, renderer: Renderer) -> bytes:
    renderer.render(deck.student_pieces, deck.looks)
    page, sections = DeckWriter(deck, deck.student_pieces, edition, renderer), []
    ink = published_ink(deck, edition)
    for slide, piece in zip(deck.slides, deck.student_pieces, strict=True):
        if piece.blocks:
            html = renderer.rendered(piece).html
            refuse_leaks(html, slide, slide in deck.released, edition.slides)
        strokes, boards = ink.get(slide, ([], []))
        section = page.section(slide, piece, "", over_slide(strokes))
        sections.append(section + "".join(page.board(slide, board) for board in boards))
    ways = render_page("ways", name=deck.name, words=deck.looks[0].words).decode()
    return page.whole(sections, f"{ways}<script>{script('student')}</script>")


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


class DeckWriter:
    def __init__(
        self, deck: Deck, pieces: list[Piece], edition: Edition, renderer: Renderer
    ) -> None:
        self._assembly = Assembly(deck, pieces, renderer)
        self._deck, self._edition, self._renderer = deck, edition, renderer
        self._title = escape(deck.title)
        self._dresses = {look.key: renderer.frame(look).dress for look in deck.looks}
        self._names = {key: dress.name for key, dress in self._dresses.items()}
        self._is_mixed = len(set(self._names.values())) > 1

    def section(self, slide: Slide, piece: Piece, attributes: str = "", notes: str = "") -> str:
        attributes = f'id="{escape(self._deck.ids[slide])}"{attributes}{self._look_of(slide)}'
        words = re.sub("</?p>", "", self._dresses[slide.look.key].footer) or self._title
        foot = f"<span>{words}</span><span>{self._deck.numbers[slide]}</span>"
        added = {"attributes": attributes, "notes": notes, "foot": foot}
        return self._assembly.completed(self._renderer.rendered(piece).html, slide, piece, added)

    def board(self, slide: Slide, board: Sheet) -> str:
        """It has no number, so that the slides keep those that the class saw."""
        given = f'id="{escape(self._deck.ids[slide])}--board-{board.board}"{self._look_of(slide)}'
        classes = "blank page" if slide.look.is_house else "blank"
        picture = board_picture(board, slide.look.words["deckproof-board"])
        return (
            f'<section {given} class="slide level2 board" data-visibility="uncounted">'
            f'<div class="{classes}" style="height: {board.size[1]:g}px">{picture}</div></section>'
        )

    def _look_of(self, slide: Slide) -> str:
        return f' data-look="{self._names[slide.look.key]}"' if self._is_mixed else ""

    def notes(self, slide: Slide, piece: Piece) -> str:
        return self._assembly.completed(self._renderer.rendered(piece).notes, slide, piece, {})

    def whole(self, sections: list[str], scripts: str) -> bytes:
        first = self._deck.looks[0]
        if self._is_mixed:
            dresses: dict[str, object] = {
                self._names[k]: d._asdict() | {"styles": []} for k, d in self._dresses.items()
            }
            scripts += as_data("deckproof-looks", dresses) + f"<script>{script('looks')}</script>"
        if first.given.get("navigation-mode") in ("vertical", "grid", "default"):
            sections = _stacked(sections, self._deck.slides)
        slides = with_each_library_once("\n".join(sections))
        added = {
            "title": self._title,
            "styles": self._styles(),
            "slides": slides,
            "scripts": scripts,
        }
        page = with_notices(filled(self._renderer.frame(first).html, added), self._edition.tools)
        return self._edition.media.embedded(page).encode()

    def _styles(self) -> str:
        tools = self._edition.tools
        shared = text_fonts(tools) + math_style(tools) + asset("notes.css") + asset("shared.css")
        looks = {self._names[look.key]: look for look in self._deck.looks}
        styles: list[str] = []
        for index, (name, look) in enumerate(looks.items()):
            off = ' media="not all"' if index else ""
            sheets = self._renderer.stylesheets(look)
            styles += (f'<style data-look="{name}"{off}>{css}</style>' for css in sheets if css)
        styles.insert(0, f'<style id="deckproof-shared-style">{shared}</style>')
        return "".join(styles) + "".join(topic.styles for topic in self._deck.borrowed)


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

"""The ink and the boards of a recorded class, for the students' copy of its deck."""

import json
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import NamedTuple

from deckproof.course.classes import COLOURS, Sheet, Stroke
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.slides import Slide
from deckproof.writers.fingerprint import fingerprint


class Ink(NamedTuple):
    strokes: list[Stroke]  # on the slide itself
    boards: list[Sheet]


def _sheets(deck: Deck, edition: Edition) -> list[Sheet]:
    found = edition.course.classes.get(deck.name)
    return [sheet for sheet in found[1].ink if sheet.strokes] if found else []


def _waits(slide: Slide, deck: Deck) -> bool:
    """Whatever was written at a question may give its answer away, a board too."""
    return slide.has_answers and slide not in deck.released


def published_ink(deck: Deck, edition: Edition) -> dict[Slide, Ink]:
    """`deck` is the students' copy."""
    sheets, found = _sheets(deck, edition), {}
    for slide in (slide for slide in deck.slides if not _waits(slide, deck)):
        if own := [sheet for sheet in sheets if sheet.slide == slide.name]:
            now = fingerprint(slide, edition)
            fitting = (sheet for sheet in own if not sheet.board and sheet.print == now)
            boards = sorted((sheet for sheet in own if sheet.board), key=lambda sheet: sheet.board)
            found[slide] = Ink([stroke for sheet in fitting for stroke in sheet.strokes], boards)
    return found


def ink_left_out(deck: Deck, edition: Edition) -> Iterator[str]:
    """A remark for each reason. `deck` is the instructor's copy."""
    slides, reasons = {slide.name: slide for slide in deck.slides}, dict[str, dict[str, None]]()
    for sheet in _sheets(deck, edition):
        if not (slide := slides.get(sheet.slide)):
            reason = "is no longer in the deck"
        elif not sheet.board and sheet.print != fingerprint(slide, edition):
            reason = "has changed since"
        elif _waits(slide, deck):
            reason = "has answers that are not released"
        else:
            continue
        reasons.setdefault(reason, {})[f"`{sheet.slide}`"] = None
    for reason, names in reasons.items():
        file = edition.course.classes[deck.name][0]
        yield f"{file}: students do not get the ink where the slide {reason}: {', '.join(names)}."


def lines(strokes: list[Stroke]) -> str:
    """Only numbers and our own colours go into the page."""
    drawn = ((COLOURS[each.colour], " ".join(f"{n:g}" for n in each.points)) for each in strokes)
    return "".join(f'<polyline stroke="{colour}" points="{points}"/>' for colour, points in drawn)


def over_slide(strokes: list[Stroke]) -> str:
    """In groups by what the slide showed as they were drawn."""

    def shown(stroke: Stroke) -> tuple[list[int], int]:
        return stroke.view, stroke.step

    groups = (
        f'<g data-view="{json.dumps(view)}" data-step="{step}">{lines(list(group))}</g>'
        for (view, step), group in groupby(sorted(strokes, key=shown), shown)
    )
    return f'<svg class="ink" aria-hidden="true">{"".join(groups)}</svg>' if strokes else ""


def board_picture(board: Sheet, label: str) -> str:
    """The pen also reaches the margins around a slide, so the picture takes in all of its ink."""
    xs = [0, board.size[0], *(x for stroke in board.strokes for x in stroke.points[::2])]
    ys = [0, board.size[1], *(y for stroke in board.strokes for y in stroke.points[1::2])]
    box = f"{min(xs):g} {min(ys):g} {max(xs) - min(xs):g} {max(ys) - min(ys):g}"
    return (
        f'<svg class="board-ink" viewBox="{box}" role="img" aria-label="{escape(label)}">'
        f"{lines(board.strokes)}</svg>"
    )

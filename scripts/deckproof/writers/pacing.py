"""The pacing of a deck: each slide's time on the clock, and the note that says so."""

import re
from html import escape
from itertools import accumulate, pairwise
from typing import NamedTuple

from deckproof.document.decks import Deck
from deckproof.document.headings import Minutes
from deckproof.document.plans import BLOCK_HEADINGS, Plan
from deckproof.document.slides import Slide, total


class Pacing(NamedTuple):
    seconds: int
    html: str


def pacing(deck: Deck) -> list[Pacing]:
    entries = _of_meeting(deck.plan) if deck.plan else _of_topic(deck.slides)
    # Rounding the clock, not each slide, keeps the seconds from drifting.
    clock = [round(60 * time) for time in accumulate((m for m, _ in entries), initial=0.0)]
    return [
        Pacing(end - start, f'<div class="pacing">\n{note}\n</div>')
        for (start, end), (_, note) in zip(pairwise(clock), entries, strict=True)
    ]


def _of_topic(slides: list[Slide]) -> list[tuple[float, str]]:
    whole = f"<p>The whole topic takes {_time(total(slides))}, extra slides included.</p>"
    times = zip(slides, accumulate(slide.minutes for slide in slides), strict=True)
    extra = "Extra: no meeting shows this slide."
    return [
        _budget(slide, elapsed, extra if slide.extra else "") if slide.topic else (0, whole)
        for slide, elapsed in times
    ]


def _of_meeting(plan: Plan) -> list[tuple[float, str]]:
    aim = f"aim to leave slide {plan.numbers[0]} at {_time(plan.opening)}"
    opening = f"<p><strong>Opening</strong> · {aim}."
    notes = [f"{opening}</p>\n{_plan(plan)}"]
    if plan.recap:
        notes.append(f"{opening} Ask what the class remembers, then show the points in turn.</p>")
    if plan.repeated:
        notes.append(f"{opening} The last meeting stopped here.</p>")
    first, *others = ((plan.lead_in.most / len(notes), note) for note in notes)
    own = (
        (s.minutes.most, f"{opening} This slide takes {_time(s.minutes)}.</p>") for s in plan.own
    )
    marks = dict.fromkeys(plan.runway, "Runway: only if time allows.")
    marks |= dict.fromkeys(plan.runway[-1:], "End of the runway.")
    if plan.fallback:
        marks[plan.fallback] = "Fallback stop: a sound place to end early."
    marks |= dict.fromkeys(plan.planned[-1:], "Planned stop.")
    times = zip(plan.slides, plan.elapsed[1:], strict=True)
    rest = (_budget(slide, elapsed, marks.get(slide, "")) for slide, elapsed in times)
    return [first, *own, *others, *rest]


def _budget(slide: Slide, elapsed: Minutes, mark: str) -> tuple[float, str]:
    text = f"{_time(slide.minutes)} · aim to leave this slide at {_time(elapsed)}."
    stop = f' <span class="stop">{mark}</span>' if mark else ""
    return slide.minutes.most, f"<p>{text}{stop}</p>"


def _time(minutes: Minutes) -> str:
    return f"<strong>{minutes} min</strong>"


def _plan(plan: Plan) -> str:
    def row(tag: str, cells: tuple[str, ...]) -> str:
        return "<tr>" + " ".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    def prose(text: str) -> str:
        return re.sub("`(.*?)`", r"<code>\1</code>", escape(text))

    lines = ["<table><thead>", row("th", BLOCK_HEADINGS), "</thead><tbody>"]
    lines += [*(row("td", block.cells) for block in plan.blocks), "</tbody></table><ul>"]
    lines += [
        *(f"<li><strong>{name}:</strong> {prose(text)}.</li>" for name, text in plan.summary),
        "</ul>",
    ]
    if plan.overrun:
        lines.append(f'<p class="stop">This meeting {prose(plan.overrun)}</p>')
    return "\n".join(lines)

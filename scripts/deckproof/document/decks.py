"""Lay out each deck as Quarto source: a topic whole, or a meeting with its opening and pacing."""

import re
from dataclasses import dataclass

from deckproof.course.folder import Course
from deckproof.course.paths import SETTINGS
from deckproof.document import numerals
from deckproof.document.markdown import segments
from deckproof.document.meetings import Minutes, Plan
from deckproof.document.slides import Slide
from deckproof.document.topics import Topic
from deckproof.errors import Place, Problem
from deckproof.files import MAX_SLIDES
from deckproof.template.placeholders import markdown_text


@dataclass(frozen=True)
class Page:
    """A slide as one deck shows it."""

    slide: Slide
    markdown: str


@dataclass(frozen=True)
class Deck:
    name: str
    title: str
    pages: list[Page]
    released: set[str]  # the slides whose answers students get


def topic_deck(course: Course, topic: Topic) -> Deck:
    title = _title_slide(course, topic.title, topic.subtitle, course.settings.date)
    total = Minutes.of(topic.slides)
    entries = [(title, 0.0, f"The whole topic takes **{total} min**, extra slides included.")]
    elapsed = Minutes()
    for slide in topic.slides:
        elapsed += Minutes(*slide.minutes)
        mark = "Extra: no meeting shows this slide." if slide.extra else ""
        entries.append((slide, slide.minutes[1], _budget(slide, elapsed, mark)))
    return _deck(course, topic.name, topic.title, entries, topic.slides)


def meeting_deck(course: Course, plan: Plan) -> Deck:
    meeting, settings = plan.meeting, course.settings
    index = settings.meetings.index(meeting)
    numerals.refuse_in_setting(
        meeting.title, course.settings_file.place("meetings", index, "title")
    )
    share = plan.opening.most / plan.opening_slides
    opening = f"**Opening** · aim to leave slide {plan.opening_slides} at **{plan.opening} min**."
    subtitle = " · ".join(topic for topic in plan.topics if topic != plan.title)
    title = _title_slide(course, plan.title, subtitle, meeting.date or settings.date)
    entries = [(title, share, f"{opening}\n\n{_plan_notes(plan)}")]
    if plan.recap:
        advice = "Ask the class to finish each sentence before you read it."
        entries.append((_recap_slide(plan.recap), share, f"{opening} {advice}"))
    if plan.repeated:
        entries.append((plan.repeated, share, f"{opening} The last meeting stopped here."))
    for place, (slide, elapsed) in enumerate(zip(plan.slides, plan.elapsed[1:], strict=True)):
        mark = ""
        if place == len(plan.planned) - 1:
            mark = "Planned stop."
        elif place == plan.fallback:
            mark = "Fallback stop: a sound place to end early."
        elif place >= len(plan.planned):
            mark = (
                "End of the runway."
                if place == len(plan.slides) - 1
                else "Runway: only if time allows."
            )
        entries.append((slide, slide.minutes[1], _budget(slide, elapsed, mark)))
    return _deck(course, meeting.name, plan.title, entries, plan.covered)


def _deck(
    course: Course,
    name: str,
    title: str,
    entries: list[tuple[Slide, float, str]],
    covered: list[Slide],
) -> Deck:
    """Each entry is a slide, its minutes on the pacing clock, and its pacing note."""
    if len(entries) > MAX_SLIDES + 1:
        raise Problem(f"`{name}` has over {MAX_SLIDES:,} slides, the limit.", Place(SETTINGS))
    ids = {slide.id for slide, _, _ in entries}
    pages, clock = [], 0.0
    for slide, minutes, pacing in entries:
        seconds = round((clock + minutes) * 60) - round(clock * 60)
        clock += minutes
        attributes = " ".join([f"#{slide.id}", *slide.attributes, f'data-timing="{seconds}"'])
        body = _unlink_absent("\n".join(slide.lines).strip("\n"), ids)
        notes = f"::: notes\n::: pacing\n{pacing}\n:::\n:::"
        pages.append(Page(slide, f"## {slide.title} {{{attributes}}}\n\n{notes}\n\n{body}\n\n"))
    released = covered if name in course.settings.release_answers else []
    return Deck(name, title, pages, {slide.id for slide in released})


def _unlink_absent(body: str, ids: set[str]) -> str:
    """A link to a slide that falls in another meeting becomes its plain text."""
    if "](#" not in body:
        return body

    def written(kind: str, text: str) -> str:
        link = re.match(r"\(#/?([^)\s]*)", text) if kind == "structure" else None
        return "{.elsewhere}" if link and link[1] not in ids else text

    return "".join(written(part.kind, part.text) for part in segments(body))


def _budget(slide: Slide, elapsed: Minutes, mark: str) -> str:
    text = f"**{Minutes(*slide.minutes)} min** · aim to leave this slide at **{elapsed} min**."
    return f"{text} [{mark}]{{.stop}}" if mark else text


def _plan_notes(plan: Plan) -> str:
    rows = [f"| {' | '.join(map(markdown_text, block.cells))} |" for block in plan.blocks]
    table = ["| Block | Slides | Minutes | Elapsed |", "|:--|--:|--:|--:|", *rows, ""]
    facts = [f"- **{name}:** {text}." for name, text in plan.summary]
    warning = ["", f"[This meeting {plan.warning}]{{.stop}}"] if plan.warning else []
    return "\n".join(table + facts + warning)


def _made_slide(name: str, title: str, lines: list[str]) -> Slide:
    places = [Place(SETTINGS)] * (len(lines) + 1)
    return Slide(name, title, attributes=[f".{name}-page"], lines=lines, places=places)


def _title_slide(course: Course, title: str, subtitle: str, date: str) -> Slide:
    settings = course.settings
    byline = " · ".join(filter(None, [settings.instructor, date]))
    parts = {"course": settings.course, "subtitle": subtitle, "byline": byline}
    lines = [f"[{markdown_text(text)}]{{.{name}}}\n" for name, text in parts.items() if text]
    return _made_slide("title", markdown_text(title), lines)


def _recap_slide(takeaways: list[str]) -> Slide:
    items = [f"::: recalled\n{text}:::\n" for text in takeaways]
    return _made_slide("recap", "What we found last time", items)

"""Cut the decks: a topic whole, or a meeting with its opening."""

from dataclasses import dataclass
from functools import cached_property

from deckproof.course.folder import Course
from deckproof.course.paths import SETTINGS
from deckproof.document.headings import Minutes
from deckproof.document.meetings import Plan
from deckproof.document.pieces import Piece
from deckproof.document.reading import Topic
from deckproof.document.slides import Slide
from deckproof.document.tree import Node
from deckproof.errors import Place, Problem
from deckproof.files import MAX_SLIDES


@dataclass(frozen=True)
class Deck:
    name: str
    title: str
    slides: list[Slide]
    released: list[Slide]  # those whose answers students get
    plan: Plan | None = None

    @cached_property
    def ids(self) -> dict[Slide, str]:
        return unique_ids(self.slides)

    @property
    def student_pieces(self) -> list[Piece]:
        return [s.with_answers if s in self.released else s.for_students for s in self.slides]

    @property
    def instructor_pieces(self) -> list[Piece]:
        return [piece for slide in self.slides for piece in slide.for_instructor]


def unique_ids(slides: list[Slide]) -> dict[Slide, str]:
    """On one page, an id that an earlier topic has used gets its own topic's name in front."""
    first = {slide.id: slide for slide in reversed(slides)}
    return {s: s.id if first[s.id] is s else f"{s.topic}--{s.id}" for s in slides}


def topic_deck(course: Course, topic: Topic) -> Deck:
    title = _title_slide(
        course, topic.front["title"], topic.front["subtitle"], course.settings.date
    )
    released = topic.slides if topic.name in course.settings.release_answers else []
    return Deck(topic.name, topic.title, [title, *topic.slides], released)


def meeting_deck(course: Course, plan: Plan) -> Deck:
    meeting, settings = plan.meeting, course.settings
    subtitle = " · ".join(topic for topic in plan.topics if topic != plan.title)
    date = meeting.date or settings.date
    slides = [_title_slide(course, _text(plan.title), _text(subtitle), date)]
    if plan.recap:
        items = [Node("Div", takeaway.children, classes=["recalled"]) for takeaway in plan.recap]
        slides.append(_made_slide("recap", _text("What we found last time"), items))
    if plan.repeated:
        slides.append(plan.repeated)
    slides += plan.slides
    if len(slides) > MAX_SLIDES + 1:
        message = f"`{meeting.name}` has over {MAX_SLIDES:,} slides, the limit."
        raise Problem(message, Place(SETTINGS))
    released = plan.covered if meeting.name in settings.release_answers else []
    return Deck(meeting.name, plan.title, slides, released, plan)


def _title_slide(course: Course, title: list[Node], subtitle: list[Node], date: str) -> Slide:
    byline = " · ".join(filter(None, [course.settings.instructor, date]))
    parts = {"course": _text(course.settings.course), "subtitle": subtitle, "byline": _text(byline)}
    lines = [Node("Span", text, classes=[name]) for name, text in parts.items() if text]
    return _made_slide("title", title, [Node("Para", [line]) for line in lines])


def _made_slide(name: str, title: list[Node], body: list[Node]) -> Slide:
    heading = Node(
        "Header", title, id=name, classes=[f"{name}-page"], detail=2, place=Place(SETTINGS)
    )
    return Slide(heading, body, Minutes())


def _text(text: str) -> list[Node]:
    return [Node("Str", text=" ".join(text.split()))] if text else []

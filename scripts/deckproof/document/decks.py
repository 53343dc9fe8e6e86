"""Cut the decks: a topic whole, or a meeting with its opening."""

import posixpath
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, takewhile
from urllib.parse import quote

from deckproof.course import addresses
from deckproof.course.folder import Course
from deckproof.course.paths import PLOTS, SETTINGS
from deckproof.document import audience
from deckproof.document.audience import NOTE_KEYS
from deckproof.document.headings import rank
from deckproof.document.look import Look
from deckproof.document.pieces import Piece, readdressed
from deckproof.document.plans import Plan
from deckproof.document.slides import Slide
from deckproof.document.topic import Topic
from deckproof.document.tree import Node, changed
from deckproof.errors import Place, Problem
from deckproof.files import MAX_SLIDES


@dataclass(frozen=True)
class Deck:
    name: str
    title: str
    slides: list[Slide]
    released: list[Slide]  # those whose answers students get
    plan: Plan | None = None
    borrowed: list[Topic] = field(default_factory=list)  # whose `<style>` may be on other slides
    withheld: list[str] = field(default_factory=list)  # the decks that it must not link to

    @cached_property
    def ids(self) -> dict[Slide, str]:
        return unique_ids(self.slides)

    @cached_property
    def numbers(self) -> dict[Slide, int]:
        """As the footers give them."""
        return dict(
            zip(self.slides, accumulate(int(s.is_counted) for s in self.slides), strict=True)
        )

    @property
    def count(self) -> int:
        return self.numbers[self.slides[-1]]

    @cached_property
    def looks(self) -> list[Look]:
        """The first gives the page its scripts."""
        found: dict[str, Look] = {}
        for slide in self.slides:
            found.setdefault(slide.look.key, slide.look)
        return list(found.values())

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


def topic_deck(course: Course, topic: Topic, slides: list[Slide]) -> Deck:
    """`slides` are all of the topic's, or its first ones."""
    look, given = topic.look, topic.look.given
    opening = []
    is_filled = look.is_checked and any(re.search("<[<%#]", str(given.get(k))) for k in topic.front)
    if look.is_house or is_filled or not (topic.slides or "title" in look.options):
        date = look.date or course.settings.date
        opening.append(
            _title_slide(course, look, topic.front["title"], topic.front["subtitle"], date)
        )
    elif "title" in look.options:
        opening.append(_quartos_title_slide(topic))
    if given.get("toc") is True:
        opening.append(_contents(look, slides))
    released = slides if topic.name in course.settings.release_answers else []
    borrowed = [topic] if slides != topic.slides else []
    return Deck(topic.name, topic.title, [*opening, *slides], released, borrowed=borrowed)


def meeting_deck(course: Course, plan: Plan) -> Deck:
    meeting, settings, look = plan.meeting, course.settings, plan.host.look
    titles = {slide.topic: plan.used[slide.topic].title for slide in plan.planned}
    subtitle = " · ".join(title for title in titles.values() if title != plan.title)
    date = meeting.date or settings.date
    slides = [_title_slide(course, look, _text(plan.title), _text(subtitle), date), *plan.own]
    if plan.recap:
        items = [_recalled(takeaway, slide.look, look) for slide, takeaway in plan.recap]
        slides.append(_made_slide("recap", look, _text(look.words["deckproof-recap"]), items))
    if plan.repeated:
        slides.append(plan.repeated)
    slides += plan.slides
    if len(slides) > MAX_SLIDES + 1:
        message = f"`{meeting.name}` has over {MAX_SLIDES:,} slides, the limit."
        raise Problem(message, Place(SETTINGS))
    released = plan.own + plan.covered if meeting.name in settings.release_answers else []
    shown = {slide.topic for slide in slides}
    borrowed = [topic for name, topic in plan.used.items() if name in shown]
    return Deck(meeting.name, plan.title, slides, released, plan, borrowed)


def _recalled(takeaway: Node, source: Look, look: Look) -> Node:
    """For a slide whose topic may lie in another folder, and have other sources."""

    def moved(address: str, _: bool) -> str:
        path = addresses.resolved(address, source.folder, source.project)
        stays = addresses.is_remote(path) or path.startswith(f"{PLOTS}/")
        return path if stays else quote(posixpath.relpath(path, look.folder))

    def change(node: Node) -> list[Node]:
        is_lost = node.kind == "Cite" and source.citation_key != look.citation_key
        return [] if is_lost else [readdressed(node, moved)]

    return Node("Div", changed(takeaway.children, change), classes=["recalled", "fragment"])


def _title_slide(
    course: Course, look: Look, title: list[Node], subtitle: list[Node], date: str
) -> Slide:
    author = look.given.get("author")
    names = author if isinstance(author, str) else course.settings.instructor
    byline = " · ".join(filter(None, [names, date]))
    parts = {"course": _text(course.settings.course), "subtitle": subtitle, "byline": _text(byline)}
    lines = [Node("Span", text, classes=[name]) for name, text in parts.items() if text]
    if look.is_house:
        return _made_slide("title", look, title, [Node("Para", [line]) for line in lines])
    given = look.options.get("title-slide-attributes", {})
    heading = Node("Header", title, id="title-slide", detail=1, place=Place(SETTINGS))
    heading.classes = ["quarto-title-block"]
    heading.attributes = {key: str(value) for key, value in given.items()}
    return Slide([heading, *(Node("Para", [line]) for line in lines)], look)


def _quartos_title_slide(topic: Topic) -> Slide:
    """It comes with the page. Only its notes are ours."""
    given = topic.look.given.get("title-slide-attributes", {})
    texts = (str(given[key]) for key in NOTE_KEYS if key in given)
    notes = [Node("Div", [Node("Para", _text(text))], classes=["notes"]) for text in texts]
    heading = Node("Header", topic.front["title"], id="title-slide", detail=1)
    slide = Slide([heading, *notes], topic.look)
    slide.for_students = slide.with_answers = replace(slide.for_students, blocks="", files=[])
    return slide


def _contents(look: Look, slides: list[Slide]) -> Slide:
    depth = look.given.get("toc-depth", 3)
    listed = [
        replace(node, id=slide.id)
        for slide in slides
        for node in audience.for_students(slide.nodes)
        if node.kind == "Header" and node.children and "unlisted" not in node.classes
    ]
    title = _text(str(look.given.get("toc-title", look.words["toc-title-document"])))
    return _made_slide("TOC", look, title, _outline([n for n in listed if rank(n) <= depth]))


def _outline(headings: list[Node]) -> list[Node]:
    """A list of links, in which each section holds its slides."""
    items = []
    while headings:
        first, *headings = headings
        below = list(takewhile(lambda node: rank(node) > rank(first), headings))  # noqa: B023
        link = Node("Link", first.children, f"#{first.id}", detail="")
        items.append(Node("Group", [Node("Plain", [link]), *_outline(below)]))
        headings = headings[len(below) :]
    return [Node("BulletList", items, detail=[[] for _ in items])] if items else []


def _made_slide(name: str, look: Look, title: list[Node], body: list[Node]) -> Slide:
    heading = Node("Header", title, id=name, classes=[f"{name}-page"], detail=look.slide_level)
    heading.place = Place(SETTINGS)
    return Slide([heading, *body], look)


def _text(text: str) -> list[Node]:
    return [Node("Str", text=" ".join(text.split()))] if text else []

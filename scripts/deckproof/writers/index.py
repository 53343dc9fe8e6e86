"""The students' index. It is made from their copies of the decks, and from nothing else."""

from typing import NamedTuple
from urllib.parse import quote

from deckproof.compute.outline import statements
from deckproof.course.paths import SOURCES, DeckFiles
from deckproof.course.settings import Dataset
from deckproof.document import audience
from deckproof.document.decks import Deck
from deckproof.document.edition import Edition
from deckproof.document.pieces import alt_text
from deckproof.document.plans import Plan
from deckproof.document.slides import Slide
from deckproof.document.tree import Node, changed, marks, plain, walk
from deckproof.writers.assets import script, text_fonts
from deckproof.writers.notebooks.modules import given_names
from deckproof.writers.notices import with_notices
from deckproof.writers.pages import as_data, render_page
from deckproof.writers.renderer import Renderer


class Found(NamedTuple):
    """A slide, as the search knows it."""

    address: str
    deck: str
    title: str
    text: str


def student_index(edition: Edition, renderer: Renderer, files: set[str]) -> bytes:
    """`files` are those in `build/` to link to."""

    def links(deck: Deck) -> dict[str, str]:
        own = DeckFiles.of(deck.name)
        labels = {
            own.student: "Slides",
            own.reading: "Read as a page",
            own.handout: "PDF handout",
            own.notebook: "Notebook",
        }
        return {t: f.removeprefix("build/student/") for f, t in labels.items() if f in files}

    decks = list(edition.published.values())
    meetings = [deck for deck in decks if deck.plan]
    topics = {topic.name: topic for topic in edition.topics}
    page = render_page(
        "students",
        settings=edition.course.settings,
        style=text_fonts(edition.tools),
        meetings=[(edition.course.meetings.index(deck.name) + 1, deck) for deck in meetings],
        topics=[(deck, topics[deck.name].subtitle) for deck in decks if not deck.plan],
        links=links,
        coverage=_coverage,
        datasets=_datasets(edition),
        sources="\n".join(_sources(edition, renderer)),
        slides=as_data("slides", _searched([*meetings, *decks])),
        script=script("search"),
    )
    return with_notices(page.decode(), edition.tools).encode()


def _address(deck: Deck, slide: Slide) -> str:
    return f"read/{quote(deck.name)}.html#{quote(deck.ids[slide])}"


def _coverage(deck: Deck, plan: Plan) -> dict[str, list[tuple[str, str]]]:
    """For each topic that a meeting covers, the title and address of its slides there."""
    found: dict[str, dict[str, str]] = {}
    for slide in plan.covered:
        if slide.public_title:
            topic = found.setdefault(plan.used[slide.topic].title, {})
            topic.setdefault(slide.public_title, _address(deck, slide))
    return {topic: list(slides.items()) for topic, slides in found.items()}


def _searched(decks: list[Deck]) -> list[Found]:
    """Each slide once, in the first deck that covers it. Answers are left out, released or not."""
    found: dict[Slide, Found] = {}
    for deck in decks:
        for slide in deck.plan.own + deck.plan.covered if deck.plan else deck.slides:
            if slide.topic and slide not in found:
                body = changed(audience.for_students(slide.nodes)[1:], _unless_hidden)
                texts = [plain(body), *(n.text for n in walk(body) if n.kind == "CodeBlock")]
                texts += (alt_text(n) for n in walk(body) if n.kind == "Image" and not n.children)
                text = " ".join(" ".join(texts).split())
                found[slide] = Found(_address(deck, slide), deck.title, slide.public_title, text)
    return list(found.values())


def _unless_hidden(node: Node) -> list[Node]:
    return [] if "hidden" in node.classes else [node]


def _holds_back(edition: Edition) -> bool:
    course = edition.course
    return bool(course.settings.publish_through) or any(f.is_draft for f in course.files.values())


def _sources(edition: Edition, renderer: Renderer) -> list[str]:
    """Every entry or, while some slides are held back, those that students see cited."""
    decks = edition.published.values()
    looks = [look for deck in decks for look in deck.looks if look.bibliography == [SOURCES]]
    entries = renderer.frame(looks[0]).sources if looks else {}
    pieces = (p for deck in decks for p in deck.student_pieces if p.look.bibliography == [SOURCES])
    cited = {key for piece in pieces for key in piece.citations}
    listed = cited if _holds_back(edition) else entries
    return [html for key, html in entries.items() if key in listed]


def _datasets(edition: Edition) -> list[Dataset]:
    """Likewise: all, or those behind what students see."""
    slides = {slide for deck in edition.published.values() for slide in deck.slides}
    tasks: set[str] = set()
    for topic in edition.topics:
        cells = (c for c in topic.cells if c.shown == "always")
        codes = (c.cell.code for c in cells if slides & set(topic.slides[c.slide : c.slide + 1]))
        tasks |= given_names([statement for code in codes for statement in statements(code)])
    for nodes in (audience.for_students(slide.nodes) for slide in slides):
        tasks.update(plot.about for plot in marks(nodes, "plot"))
        for mark in marks(nodes, "number") + marks(nodes, "claim"):
            tasks.update(mark.trace.experiments)
    used = edition.catalog.upstream(tasks) if _holds_back(edition) else edition.sources
    return [
        spec for name, spec in edition.course.datasets.items() if name in used and spec.citation
    ]

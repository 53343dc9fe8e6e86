"""Split a topic's tree into slides. Each stands alone, since a meeting may cut between any two."""

from collections.abc import Iterator
from dataclasses import replace

from deckproof.document import audience, markup
from deckproof.document.headings import UNTITLED, Minutes, minutes_of, with_ids
from deckproof.document.pieces import Piece, alt_text, linked_slide
from deckproof.document.positions import Source
from deckproof.document.tree import Node, changed, plain, to_pandoc, walk
from deckproof.errors import Problem, nearest, noting
from deckproof.files import MAX_SLIDES, digest


class Slide:
    def __init__(self, heading: Node, body: list[Node], minutes: Minutes, topic: str = "") -> None:
        self.topic = topic
        self.id, self.place, self.minutes = heading.id, heading.place, minutes
        self.title = plain(heading.children)
        section = (
            plain(audience.for_students(heading.children))
            if "starts-block" in heading.classes
            else ""
        )
        self.block = heading.attributes.get("block", section)
        self.extra = "extra" in heading.classes
        self.nodes = [heading, *body]
        self.digest = digest(to_pandoc(self.nodes))
        # What a deck does with the slide is no part of its pieces.
        shown = {k: v for k, v in heading.attributes.items() if k not in ("minutes", "block")}
        nodes = [replace(heading, id="", attributes=shown), *changed(body, _unwrapped)]
        public = audience.for_students(nodes)
        self.takeaways = [node for node in public if "takeaway" in node.classes]
        self.for_students = Piece.of(heading, public, private=False)
        self.with_answers = Piece.of(heading, audience.with_answers(nodes), private=True)
        if self.with_answers.digest == self.for_students.digest:
            self.with_answers = self.for_students
        notes = audience.notes(nodes)
        self.notes = (
            [Piece.of(heading, [Node("Header", detail=2), *notes], private=True)] if notes else []
        )

    @property
    def for_instructor(self) -> list[Piece]:
        return [self.with_answers, *self.notes]

    @property
    def plots(self) -> list[Node]:
        return [node for node in walk(self.nodes) if "data-plot" in node.attributes]


def _unwrapped(node: Node) -> list[Node]:
    """A block that only gives a reason for its numbers takes no part in the layout."""
    is_bare = node.kind == "Div" and node.classes == ["literal"] and not node.attributes
    return node.children if is_bare else [node]


def total(slides: list[Slide]) -> Minutes:
    return sum((slide.minutes for slide in slides), Minutes())


def split(nodes: list[Node], topic: str, source: Source, problems: list[Problem]) -> list[Slide]:
    groups: list[list[Node]] = []
    for node in nodes:
        if node.kind == "Header" and node.detail == 2:
            groups.append([])
        groups[-1].append(node)
    groups = [group for group in groups if group[1:] or UNTITLED not in group[0].classes]
    for heading, *_ in groups[MAX_SLIDES:]:
        raise Problem(f"a deck can have at most {MAX_SLIDES:,} slides.", heading.place)
    problems += with_ids([heading for heading, *_ in groups])
    slides = []
    for heading, *body in groups:
        minutes, body = Minutes(), audience.with_private_sections(body)
        with noting(problems):
            minutes = minutes_of(heading, body)
        problems += markup.unbalanced([heading, *body], source)
        if heading.attributes.get("visibility") != "hidden":
            slides.append(Slide(heading, body, minutes, topic))
    shown = [node for slide in slides for node in slide.nodes]
    problems += _unusable_links_and_images(shown, [slide.id for slide in slides])
    return slides


def _unusable_links_and_images(nodes: list[Node], ids: list[str]) -> Iterator[Problem]:
    for node in walk(nodes):
        if (target := linked_slide(node)) is not None and target not in ids:
            yield Problem(f"this topic has no slide `{target}`. {nearest(target, ids)}", node.place)
        if node.kind == "Image" and not alt_text(node).strip():
            yield Problem(
                "this image needs alt text: `![what it shows](…)`, or in a cell `#| fig-alt:`.",
                node.place,
            )

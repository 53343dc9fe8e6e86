"""Split a topic's tree into slides. Each stands alone, since a meeting may cut between any two."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from deckproof.document import audience, markup
from deckproof.document.pieces import Piece, alt_text, linked_slide
from deckproof.document.positions import Source
from deckproof.document.tree import Node, changed, plain, to_pandoc, walk
from deckproof.errors import Problem, nearest, noting
from deckproof.files import MAX_SLIDES, digest

RESERVED_IDS = ("title", "recap")
_HEADING = "`## Title {#id minutes=3}`"


@dataclass(frozen=True)
class Minutes:
    least: float = 0
    most: float = 0

    def __add__(self, other: "Minutes") -> "Minutes":
        return Minutes(round(self.least + other.least, 6), round(self.most + other.most, 6))

    @classmethod
    def of(cls, slides: list["Slide"]) -> "Minutes":
        return sum((slide.minutes for slide in slides), cls())

    def __str__(self) -> str:
        least, most = f"{round(self.least, 1):g}", f"{round(self.most, 1):g}"
        return least if least == most else f"{least}–{most}"


class Slide:
    def __init__(self, heading: Node, body: list[Node], minutes: Minutes) -> None:
        self.id, self.place, self.minutes = heading.id, heading.place, minutes
        self.title = plain(heading.children)
        self.block = heading.attributes.get("block", "")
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


def split(nodes: list[Node], source: Source, problems: list[Problem]) -> list[Slide]:
    groups: list[list[Node]] = []
    for node in nodes:
        if node.kind == "Header" and node.detail == 2:
            groups.append([node])
            if len(groups) > MAX_SLIDES:
                raise Problem(f"a deck can have at most {MAX_SLIDES:,} slides.", node.place)
        elif node.kind == "HorizontalRule" or (node.kind == "Header" and node.detail == 1):
            problems.append(Problem(f"start every slide with {_HEADING}.", node.place))
        elif groups:
            groups[-1].append(node)
        else:
            problems.append(Problem(f"this comes before the first {_HEADING}.", node.place))
    slides = []
    for heading, *body in groups:
        minutes = Minutes()
        with noting(problems):
            minutes = _read_heading(heading)
        body = audience.with_private_sections(body)
        problems += markup.unbalanced([heading, *body], source)
        slides.append(Slide(heading, body, minutes))
    problems += _unusable_links_and_images(nodes, [slide.id for slide in slides])
    return slides


def _read_heading(heading: Node) -> Minutes:
    def problem(message: str) -> Problem:
        return Problem(message, heading.place)

    if not re.fullmatch(r"[^\W\d_][\w-]*", heading.id) or heading.id in RESERVED_IDS:
        raise problem(
            f"give this slide an id and its minutes: {_HEADING}. An id starts with a letter, and "
            "is not `title` or `recap`."
        )
    for name in audience.PRIVATE & set(heading.classes):
        raise problem(f"a whole slide cannot be private. Use `::: {name}` on it.")
    for key in heading.attributes:
        if not re.fullmatch(r"minutes|block|(data-)?(transition|auto-animate)", key):
            hint = nearest(key, ["minutes", "block"])
            raise problem(f"unknown key `{key}` in this heading. {hint}")
    text = heading.attributes.get("minutes")
    if found := re.fullmatch(r"(\d*\.?\d+)(?:[-–](\d*\.?\d+))?", text or ""):
        minutes = Minutes(float(found[1]), float(found[2] or found[1]))
        if minutes.least <= minutes.most:
            return minutes
    fault = "has no minutes" if text is None else f"has `minutes={text}`"
    raise problem(f"the slide `{heading.id}` {fault}. Write `minutes=3` or `minutes=5-6`.")


def _unusable_links_and_images(nodes: list[Node], ids: list[str]) -> Iterator[Problem]:
    for node in walk(nodes):
        if (target := linked_slide(node)) is not None and target not in ids:
            yield Problem(f"this topic has no slide `{target}`. {nearest(target, ids)}", node.place)
        if node.kind == "Image" and not alt_text(node).strip():
            yield Problem(
                "this image needs alt text: `![what it shows](…)`, or in a cell `#| fig-alt:`.",
                node.place,
            )

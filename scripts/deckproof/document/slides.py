"""A slide and its pieces. Each stands alone, since a meeting may cut between any two."""

from dataclasses import replace

from deckproof.document import audience, headings
from deckproof.document.headings import Minutes
from deckproof.document.look import Look
from deckproof.document.pandocjson import to_pandoc
from deckproof.document.pieces import Piece
from deckproof.document.tree import Node, changed, plain, walk
from deckproof.files import digest


class Slide:
    def __init__(
        self,
        nodes: list[Node],
        look: Look,
        minutes: Minutes = Minutes(),  # noqa: B008
        topic: str = "",
        labels: dict[str, str] | None = None,
    ) -> None:
        heading, *body = self.nodes = nodes
        self.topic, self.look = topic, look
        self.id, self.place, self.minutes = heading.id, heading.place, minutes
        self.title = plain(heading.children)
        self.public_title = plain(audience.for_students(heading.children))
        section = self.public_title if "starts-block" in heading.classes else ""
        self.block = heading.attributes.get("block", section)
        self.rank = headings.rank(heading)
        self.extra = "extra" in heading.classes
        self.is_counted = look.is_house or visibility(heading) != "uncounted"
        self.anchors = [node.id for node in walk(nodes) if node.id]
        self.plots = [node for node in walk(nodes) if "data-plot" in node.attributes]
        self.digest = digest(to_pandoc(nodes))

        def piece(nodes: list[Node], private: bool) -> Piece:
            return Piece.of(heading, nodes, look, labels or {}, private)

        nodes = [
            replace(heading, id="", attributes=shown_attributes(heading)),
            *changed(body, _unwrapped),
        ]
        public = audience.for_students(nodes)
        self.takeaways = [node for node in public if "takeaway" in node.classes]
        self.for_students = self.with_answers = piece(public, private=False)
        if any({"answer", "correct"} & set(node.classes) for node in walk(nodes)):
            answered = piece(audience.with_answers(nodes), private=True)
            if answered.digest != self.for_students.digest:
                self.with_answers = answered
        notes = audience.notes(nodes)
        opening = Node("Header", detail=look.slide_level)
        self.notes = [piece([opening, *notes], private=True)] if notes else []

    @property
    def name(self) -> str:
        """The same in every deck that shows it."""
        return f"{self.topic}/{self.id}" if self.topic else self.id

    @property
    def plot_names(self) -> list[str]:
        return [figure.attributes["data-plot"] for figure in self.plots]

    @property
    def has_answers(self) -> bool:
        return self.with_answers is not self.for_students

    @property
    def for_instructor(self) -> list[Piece]:
        return [self.with_answers, *self.notes]


def visibility(heading: Node) -> str | None:
    return heading.attributes.get("visibility") or heading.attributes.get("data-visibility")


def shown_attributes(heading: Node) -> dict[str, str]:
    """Less those that say what a deck does with the slide."""
    return {k: v for k, v in heading.attributes.items() if k not in ("minutes", "block")}


def _unwrapped(node: Node) -> list[Node]:
    """A block that only gives a reason for its numbers takes no part in the layout."""
    is_bare = node.kind == "Div" and node.classes == ["literal"] and not node.attributes
    return node.children if is_bare else [node]


def total(slides: list[Slide]) -> Minutes:
    return sum((slide.minutes for slide in slides), Minutes())

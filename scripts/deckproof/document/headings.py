"""What a slide's heading says, or leaves to be worked out: its id and its minutes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, takewhile

from deckproof.document import audience
from deckproof.document.look import Look
from deckproof.document.parse import UNCLOSED
from deckproof.document.tree import Node, changed, plain, walk
from deckproof.errors import Problem, nearest

RESERVED_IDS = ("title", "recap")
UNTITLED = "untitled"  # the class of a slide that no heading starts
WORDS_A_MINUTE = 60  # on the slide, as they are talked through
_KEYS = re.compile(
    "minutes|block|visibility|footer|style|(data-)?(transition(-speed)?|auto-animate(-.+)?|"
    "menu-title|background(-.+)?|chalkboard-buttons|state|autoslide|preload)"
)
# These blocks take their first heading as a title.
_TITLED = re.compile(
    r"\b(callout(?!-)|callout-(note|tip|warning|caution|important)|panel-|notes\b|answer\b|proof\b|remark\b|solution\b|"
    r"(thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg)-)"
)


@dataclass(frozen=True)
class Minutes:
    least: float = 0
    most: float = 0
    is_estimate: bool = False

    def __add__(self, other: "Minutes") -> "Minutes":
        least, most = round(self.least + other.least, 6), round(self.most + other.most, 6)
        return Minutes(least, most, self.is_estimate or other.is_estimate)

    def __str__(self) -> str:
        least, most = f"{round(self.least, 1):g}", f"{round(self.most, 1):g}"
        text = least if least == most else f"{least}–{most}"
        return f"~{text}" if self.is_estimate else text


def starts_slide(node: Node, look: Look) -> bool:
    return node.kind == "Header" and node.detail <= look.slide_level


def rank(heading: Node) -> int:
    """Its level as it was typed."""
    return 1 if {"opener", "starts-block"} <= set(heading.classes) else int(heading.detail)


def with_slide_headings(nodes: list[Node], look: Look) -> list[Node]:
    """Every slide starts with a heading. A rule, or the top of the topic, gets one with no title.
    In the house style they are all of the second level."""
    done: list[Node] = []
    if nodes and not starts_slide(nodes[0], look):
        nodes = [Node("HorizontalRule", place=nodes[0].place), *nodes]
    for node in nodes if look.is_house else _lifted(nodes, look):
        if node.kind == "HorizontalRule":
            node = replace(node, kind="Header", classes=[UNTITLED], detail=look.slide_level)
        elif node.kind == "Header" and node.detail == 1 and UNTITLED not in node.classes:
            if look.is_house:
                node.detail, node.classes = 2, [*node.classes, "opener", "starts-block"]
            elif look.given.get("slide-level") == 0:  # only rules start slides
                node.detail = 2
            elif look.slide_level > 1 and "starts-block" not in node.classes:
                node.classes = [*node.classes, "starts-block"]
        done.append(node)
    return done


def _lifted(nodes: list[Node], look: Look) -> Iterator[Node]:
    """A block that opens with a slide's heading is that slide, and one that is never closed ends
    where the next slide starts."""
    for node in nodes:
        is_titled = _TITLED.search(" ".join([node.id, *node.classes]))
        if node.kind != "Div" or not node.children:
            yield node
        elif starts_slide(first := node.children[0], look) and not is_titled:
            first.classes = [*first.classes, *node.classes]
            first.attributes = node.attributes | first.attributes
            yield from _lifted(node.children, look)
        elif node.detail == UNCLOSED:
            first, *rest = _lifted(node.children, look)
            own = list(
                takewhile(lambda n: n.kind != "HorizontalRule" and not starts_slide(n, look), rest)
            )
            yield replace(node, children=[first, *own], detail=None)
            yield from rest[len(own) :]
        else:
            yield node


def with_ids(headings: list[Node], is_checked: bool) -> Iterator[Problem]:
    """Give each heading an id of its own: as written, or made from its title as Quarto would."""
    taken: dict[str, Node] = {}
    for heading in (heading for heading in headings if heading.id):
        is_unfit = heading.id in RESERVED_IDS or not re.fullmatch(r"[^\W\d_][\w.-]*", heading.id)
        if heading.id in taken:
            message = f"the id `{heading.id}` is already used at {taken[heading.id].place}."
            yield Problem(f"{message} Choose another.", heading.place)
            heading.id = ""
        elif is_unfit and is_checked:
            yield Problem(
                "an id starts with a letter, and is not `title` or `recap`.", heading.place
            )
        taken.setdefault(heading.id, heading)
    for heading in (heading for heading in headings if not heading.id):
        # A value would move the id with the data, and an answer would be given away.
        words = changed(audience.for_students(heading.children), _unless_value)
        stem = id_from(plain(words))
        names = (f"{stem}-{number}" if number else stem for number in count())
        heading.id = next(name for name in names if name not in taken and name not in RESERVED_IDS)
        taken[heading.id] = heading


def id_from(title: str) -> str:
    words = re.sub(r"[^\w\s.-]", "", title.lower()).split()
    return re.sub(r"^[\W\d_]+", "", "-".join(words)) or "section"


def _unless_value(node: Node) -> list[Node]:
    is_number = node.mark and node.mark.kind == "number"
    return [] if is_number or "header-section-number" in node.classes else [node]


def unknown_keys(heading: Node) -> Iterator[Problem]:
    for key in (key for key in heading.attributes if not _KEYS.fullmatch(key)):
        hint = nearest(
            key, ["minutes", "block", "visibility", "background-image", "background-color"]
        )
        yield Problem(f"unknown key `{key}` in this heading. {hint}", heading.place)
    if heading.attributes.get("visibility", "hidden") not in ("hidden", "uncounted"):
        yield Problem('write `visibility="hidden"` or `visibility="uncounted"`.', heading.place)


def minutes_of(heading: Node, body: list[Node]) -> Minutes:
    if (text := heading.attributes.get("minutes")) is None:
        return _estimate(audience.with_answers(body))
    if found := re.fullmatch(r"(\d*\.?\d+)(?:[-–](\d*\.?\d+))?", text):
        minutes = Minutes(float(found[1]), float(found[2] or found[1]))
        if minutes.least <= minutes.most:
            return minutes
    message = f"the slide `{heading.id}` has `minutes={text}`. Write `minutes=3` or `minutes=5-6`."
    raise Problem(message, heading.place)


def _estimate(body: list[Node]) -> Minutes:
    """Half a minute, the time for its words, and a minute for each thing to explain."""
    shown = changed(
        body, lambda node: [Node("Image")] if "data-plot" in node.attributes else [node]
    )
    things = [node for node in walk(shown) if node.kind in ("Image", "Table", "CodeBlock")]
    things += [
        n
        for n in walk(shown)
        if n.detail == {"t": "DisplayMath"} or {"question", "reason"} & set(n.classes)
    ]
    minutes = round(2 * (0.5 + len(plain(shown).split()) / WORDS_A_MINUTE + len(things))) / 2
    return Minutes(minutes, minutes, is_estimate=True)

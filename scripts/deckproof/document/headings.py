"""What a slide's heading says, or leaves to be worked out: its id and its minutes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from deckproof.document import audience
from deckproof.document.tree import Node, changed, plain, walk
from deckproof.errors import Problem, nearest

RESERVED_IDS = ("title", "recap")
UNTITLED = "untitled"  # the class of a slide that no heading starts
WORDS_A_MINUTE = 60  # on the slide, as they are talked through
_KEYS = r"minutes|block|visibility|(data-)?(transition(-speed)?|auto-animate(-\w+)?|menu-title)"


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


def with_slide_headings(nodes: list[Node]) -> list[Node]:
    """Every slide starts with a heading of the second level. `#` opens a section, and a rule, or
    the top of the topic, a slide with no title."""
    done = []
    for node in [Node("HorizontalRule", place=nodes[0].place), *nodes] if nodes else []:
        if node.kind == "HorizontalRule":
            node = Node("Header", classes=[UNTITLED], detail=2, place=node.place, start=node.start)
        elif node.kind == "Header" and node.detail == 1:
            node.detail, node.classes = 2, [*node.classes, "opener", "starts-block"]
        done.append(node)
    return done


def with_ids(headings: list[Node]) -> Iterator[Problem]:
    """Give each heading an id of its own: as written, or made from its title as Quarto would."""
    taken: dict[str, Node] = {}
    for heading in (heading for heading in headings if heading.id):
        if heading.id in taken:
            first = taken[heading.id].place
            yield Problem(
                f"the id `{heading.id}` is already used at {first}. Choose another.", heading.place
            )
        elif heading.id in RESERVED_IDS or not re.fullmatch(r"[^\W\d_][\w.-]*", heading.id):
            yield Problem(
                "an id starts with a letter, and is not `title` or `recap`.", heading.place
            )
        taken.setdefault(heading.id, heading)
    for heading in (heading for heading in headings if not heading.id):
        # A value would move the id with the data, and an answer would be given away.
        words = changed(audience.for_students(heading.children), _unless_value)
        stem = "-".join(re.sub(r"[^\w\s.-]", "", plain(words).lower()).split())
        stem = re.sub(r"^[\W\d_]+", "", stem) or "section"
        names = (f"{stem}-{number}" if number else stem for number in count())
        heading.id = next(name for name in names if name not in taken and name not in RESERVED_IDS)
        taken[heading.id] = heading


def _unless_value(node: Node) -> list[Node]:
    return [] if node.mark and node.mark.kind == "number" else [node]


def minutes_of(heading: Node, body: list[Node]) -> Minutes:
    """This also refuses what else a heading may not say."""
    for name in audience.PRIVATE & set(heading.classes):
        raise Problem(f"a whole slide cannot be private. Use `::: {name}` on it.", heading.place)
    for key in (key for key in heading.attributes if not re.fullmatch(_KEYS, key)):
        hint = nearest(key, ["minutes", "block", "visibility"])
        raise Problem(f"unknown key `{key}` in this heading. {hint}", heading.place)
    if heading.attributes.get("visibility", "hidden") != "hidden":
        raise Problem('the only visibility is `visibility="hidden"`.', heading.place)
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

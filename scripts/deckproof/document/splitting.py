"""Split a topic's tree into slides."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from deckproof.document import audience, headings, markup
from deckproof.document.cellblocks import ON_NEXT_SLIDE
from deckproof.document.headings import UNTITLED, Minutes
from deckproof.document.look import Look
from deckproof.document.pieces import alt_text, linked_slide
from deckproof.document.positions import Source
from deckproof.document.slides import Slide, shown_attributes, visibility
from deckproof.document.tree import Node, walk
from deckproof.errors import Problem, nearest, noting
from deckproof.files import MAX_SLIDES


def split(
    nodes: list[Node],
    topic: str,
    look: Look,
    labels: dict[str, str],
    source: Source,
    problems: list[Problem],
    faults: list[Problem],
) -> list[Slide]:
    """`problems` stop any topic, and `faults` only a checked one."""
    groups = _shown(grouped(nodes, look), look)
    if len(groups) > MAX_SLIDES:
        raise Problem(
            f"a deck can have at most {MAX_SLIDES:,} slides.", groups[MAX_SLIDES][0].place
        )
    faults += headings.with_ids([heading for heading, *_ in groups], look.is_checked)
    slides = []
    for heading, *body in (each for group in groups for each in _with_output_slides(group)):
        minutes, group = Minutes(), [heading, *audience.with_private_sections(body)]
        for name in audience.PRIVATE & set(heading.classes):
            message = f"a whole slide cannot be private. Use `::: {name}` on it."
            problems.append(Problem(message, heading.place))
        problems += headings.unknown_keys(heading) if look.is_checked else []
        with noting(problems):
            minutes = headings.minutes_of(heading, group[1:])
        faults += markup.balance(group, source)
        if not look.is_house and any(node.id == "refs" for node in walk(group)):
            heading.classes = [*heading.classes, "smaller", "scrollable"]
        if not look.is_house and any(map(_is_lost_to_stretching, walk(group))):
            heading.classes = [*heading.classes, "nostretch"]
        if visibility(heading) != "hidden":
            slides.append(Slide(group, look, minutes, topic, labels))
    faults += _unusable_links_and_images(slides)
    return slides


def _is_lost_to_stretching(node: Node) -> bool:
    """As it stretches a slide's one image, Quarto removes the first numbered block on the slide."""
    is_numbered = node.id.startswith(("tbl-", "lst-", "fig-")) or "tbl-cap" in node.attributes
    return is_numbered and not any(inner.kind == "Image" for inner in walk([node]))


def grouped(nodes: list[Node], look: Look) -> list[list[Node]]:
    groups: list[list[Node]] = []
    for node in nodes:
        if headings.starts_slide(node, look):
            groups.append([])
        groups[-1].append(node)
    return groups


def _shown(groups: list[list[Node]], look: Look) -> list[list[Node]]:
    def is_shown(group: list[Node], following: list[Node] | None) -> bool:
        """As in Quarto, a rule makes a slide, however empty, unless a slide's title follows."""
        if group[1:] or UNTITLED not in group[0].classes:
            return True
        is_titled = following and UNTITLED not in following[0].classes
        is_absorbed = is_titled and following and following[0].detail == look.slide_level
        return not (look.is_checked or group is groups[0] or is_absorbed)

    return [group for group, after in zip_longest(groups, groups[1:]) if is_shown(group, after)]


def _with_output_slides(group: list[Node]) -> Iterator[list[Node]]:
    """A cell's output may have a slide of its own, under the same title."""
    heading, outputs = group[0], [node for node in group if ON_NEXT_SLIDE in node.classes]
    yield [node for node in group if node not in outputs]
    for index, output in enumerate(outputs, 1):
        name = f"{heading.id}-output" + (f"-{index}" if index > 1 else "")
        output.classes = [each for each in output.classes if each != ON_NEXT_SLIDE]
        yield [replace(heading, id=name, attributes=shown_attributes(heading), mark=None), output]


def _unusable_links_and_images(slides: list[Slide]) -> Iterator[Problem]:
    ids = [anchor for slide in slides for anchor in slide.anchors]
    for node in walk(node for slide in slides for node in slide.nodes):
        if (target := linked_slide(node)) and target not in ids:
            yield Problem(f"this topic has no slide `{target}`. {nearest(target, ids)}", node.place)
        if node.kind == "Image" and not alt_text(node).strip():
            yield Problem(
                "this image needs alt text: `![what it shows](…)`, or in a cell `#| fig-alt:`.",
                node.place,
            )

"""The slide that each cell stands on, and who may see its code. A notebook is made from these."""

from bisect import bisect_left
from typing import Literal, NamedTuple

from deckproof.compute.catalog import Cell
from deckproof.document import audience
from deckproof.document.cells import Cells
from deckproof.document.look import Look
from deckproof.document.slides import Slide, visibility
from deckproof.document.splitting import grouped
from deckproof.document.tree import Node, walk
from deckproof.template.placeholders import PLACEHOLDER


class Placed(NamedTuple):
    cell: Cell
    position: int | None  # among the outputs of the topic's task, if it runs
    slide: int  # its index, or that of the next one if the cell is on none
    shown: Literal["always", "with answers", "never"]


def placed(cells: Cells, nodes: list[Node], look: Look, slides: list[Slide]) -> list[Placed]:
    """`nodes` is a copy of the tree before values go in. What it lacks is never shown."""
    starts = [slide.nodes[0].start for slide in slides]
    running = [index for index, found in enumerate(cells.found) if found.options["eval"]]
    inline = {text: running[position] for position, text in cells.placeholders.items()}

    def cells_in(part: list[Node]) -> set[int]:
        found = {n.detail for n in walk(part) if n.kind == "CodeBlock" and n.detail is not None}
        texts = (text for node in walk(part) for text in PLACEHOLDER.findall(node.text))
        return found | {inline[text] for text in texts if text in inline}

    homes: dict[int, int] = {}
    public, answered = set[int](), set[int]()
    for heading, *body in grouped(nodes, look):
        group = [heading, *audience.with_private_sections(body)]
        homes |= dict.fromkeys(cells_in(group), bisect_left(starts, heading.start))
        if visibility(heading) != "hidden":
            public |= cells_in(audience.for_students(group))
            answered |= cells_in(audience.with_answers(group))
    return [
        Placed(
            cell,
            running.index(index) if options["eval"] else None,
            homes.get(index, 0),
            "always" if index in public else "with answers" if index in answered else "never",
        )
        for index, (_, cell, options) in enumerate(cells.found)
        if options["eval"] or options["echo"]
    ]

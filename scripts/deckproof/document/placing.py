"""The slide that each cell stands on, and who may see its code. A notebook is made from these."""

from bisect import bisect_left
from typing import Literal, NamedTuple

from deckproof.compute.catalog import Cell
from deckproof.document import audience
from deckproof.document.cells import Cells
from deckproof.document.look import Look
from deckproof.document.slides import Slide, grouped, visibility
from deckproof.document.tree import Node, changed, walk


class Placed(NamedTuple):
    cell: Cell
    position: int | None  # among the outputs of the topic's task, if it runs
    slide: int  # its index, or that of the next one if the cell is on none
    shown: Literal["always", "with answers", "never"]


def placed(cells: Cells, nodes: list[Node], look: Look, slides: list[Slide]) -> list[Placed]:
    """`nodes` is the tree before the cells' outputs go in. What it lacks is never shown."""
    starts = [slide.nodes[0].start for slide in slides]
    homes: dict[int, int] = {}
    public, answered = set[int](), set[int]()
    for heading, *body in grouped(nodes, look) if cells.found else ():
        body = audience.with_private_sections(changed(body, lambda node: [node]))
        homes |= dict.fromkeys(_cells_in(body), bisect_left(starts, heading.start))
        if visibility(heading) != "hidden":
            public |= _cells_in(audience.for_students(body))
            answered |= _cells_in(audience.with_answers(body))
    running = [index for index, found in enumerate(cells.found) if found.options["eval"]]
    return [
        Placed(
            cell,
            running.index(index) if options["eval"] else None,
            homes.get(index, 0),
            "always" if index in public else "with answers" if index in answered else "never",
        )
        for index, (_, cell, options) in enumerate(cells.found)
        if not cell.is_inline and (options["eval"] or options["echo"])
    ]


def _cells_in(nodes: list[Node]) -> set[int]:
    return {n.detail for n in walk(nodes) if n.kind == "CodeBlock" and n.detail is not None}

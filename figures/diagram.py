"""Boxes and arrows, on axes whose units are the slide's pixels, counted from the top left."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from figures.style import INK, QUIET, SMALL, arrow, canvas, label, panel, tint


def board(width: int, height: int) -> tuple[Figure, Axes]:
    figure = canvas(width, height)
    axes = panel(figure, (0, 0, width, height), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    def at(self, across: float, down: float) -> tuple[float, float]:
        """A point of the box, by fractions of its width and height."""
        return self.left + across * self.width, self.top + down * self.height


def box(
    axes: Axes,
    place: Box,
    title: str = "",
    detail: str = "",
    colour: str = QUIET,
    look: str = "tint",
) -> Box:
    """`look` is tint, solid, or dashed for an outline alone."""
    face = {"tint": tint(colour, 0.13), "solid": colour, "dashed": "none"}[look]
    axes.add_patch(
        FancyBboxPatch(
            (place.left + 7, place.top + 7),
            place.width - 14,
            place.height - 14,
            "round,pad=6",
            facecolor=face,
            edgecolor=colour,
            linewidth=1.5,
            linestyle="--" if look == "dashed" else "-",
        )
    )
    ink = "white" if look == "solid" else INK
    x, y = place.at(0.5, 0.5)
    lift = 15 * (detail.count("\n") + 1) if detail else 0
    label(axes, x, y - lift, title, ink, fontsize=19, fontweight=600)
    if detail:
        label(axes, x, y + 16, detail, ink, fontsize=SMALL + 1)
    return place


def link(axes: Axes, start: Box, end: Box, text: str = "") -> None:
    """A level arrow from one box's right side to the next one's left."""
    y = start.at(1, 0.5)[1] if start.height <= end.height else end.at(0, 0.5)[1]
    x0, x1 = start.left + start.width + 4, end.left - 4
    arrow(axes, (x0, y), (x1, y), QUIET)
    label(axes, (x0 + x1) / 2, y, text, QUIET, dy=8, fontsize=SMALL)


def bar(axes: Axes, place: Box, parts: list[tuple[int, str, str, str]]) -> list[Box]:
    """Rows split in proportion. Each part is its number of rows, a title, a colour and a look."""
    boxes, left = [], place.left
    for rows, title, colour, look in parts:
        width = place.width * rows / sum(part[0] for part in parts)
        part = Box(left, place.top, width - 4, place.height)
        boxes.append(box(axes, part, title, f"{rows:,} clients", colour, look))
        left += width
    return boxes

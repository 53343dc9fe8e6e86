"""What every plot shares. Sizes are in the slide's pixels; type and lines are in style.mplstyle."""

from collections.abc import Sequence
from typing import Any, SupportsFloat

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter
from numpy.typing import ArrayLike

from figures.arrays import Floats, Ints

FIT = "#2f6b8a"  # one fit; so also training rows, and variance
MEAN = "#3f7f6b"  # the mean fit; so also bias
TARGET = "#8f6415"  # the truth or its stand-in; so also noise
HELD = "#a8402e"  # held-out rows, and error measured on them
LEAK = "#7a3b86"  # information that a model should not have had
INK, QUIET, GREY, FAINT, PAPER = "#1d2733", "#56616d", "#8b949c", "#b9bfc5", "#fbfaf7"
SMALL = 15  # points; nothing smaller can be read from the back row

WIDE, BESIDE = 1152, 760  # the widths of a figure alone, and next to words
PIXELS_PER_INCH = 96
POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH

TRUTH_LINE: dict[str, Any] = {
    "color": TARGET,
    "linestyle": (0, (0.1, 1.9)),
    "dash_capstyle": "round",
    "linewidth": 4,
}
DASHED: dict[str, Any] = {"linestyle": (0, (4, 2.5)), "linewidth": 2}
DIAMOND: dict[str, Any] = {
    "marker": "D",
    "color": MEAN,
    "markersize": 10,
    "linestyle": "",
    "markeredgecolor": PAPER,
}
RING: dict[str, Any] = {
    "marker": "o",
    "color": TARGET,
    "markersize": 19,
    "linestyle": "",
    "fillstyle": "none",
    "markeredgewidth": 2.6,
}


def but(look: dict[str, Any], **changes: Any) -> dict[str, Any]:
    return look | changes


def tint(colour: str, strength: float = 0.16) -> str:
    mixed = strength * np.array(to_rgb(colour)) + (1 - strength) * np.array(to_rgb(PAPER))
    return to_hex(tuple(mixed))


def canvas(width: int, height: int) -> Figure:
    return Figure(figsize=(width / PIXELS_PER_INCH, height / PIXELS_PER_INCH))


def panel(figure: Figure, place: tuple[float, float, float, float], **settings: Any) -> Axes:
    """Axes at a fixed left, bottom, width and height. The settings go to `Axes.set`."""
    left, bottom, width, height = place
    across, up = figure.get_size_inches() * PIXELS_PER_INCH
    axes = figure.add_axes((left / across, bottom / up, width / across, height / up))
    axes.set(**settings)
    return axes


def chart(width: int, height: int, right: int = 20, **settings: Any) -> tuple[Figure, Axes]:
    """One panel with room for both axis labels, and `right` pixels for labels at the line ends."""
    figure = canvas(width, height)
    return figure, panel(figure, (86, 64, width - 86 - right, height - 78), **settings)


def label(
    axes: Axes,
    x: SupportsFloat,
    y: SupportsFloat,
    text: str,
    colour: str = INK,
    dx: float = 0,
    dy: float = 0,
    **style: Any,
) -> None:
    """Text on the side of a point that the offset, in pixels, leads to.

    Lines are placed by their baselines, so that neighbours align whatever their letters.
    """
    size, lines = style.get("fontsize", rcParams["font.size"]), text.split("\n")
    pitch, extra = 1.2 * size, len(lines) - 1
    first = {0: extra * pitch / 2 - 0.32 * size, 1: extra * pitch + 0.25 * size, -1: -0.75 * size}
    style.setdefault("ha", ["center", "left", "right"][int(np.sign(dx))])
    for index, line in enumerate(lines):
        up = dy * POINTS_PER_PIXEL + first[int(np.sign(dy))] - index * pitch
        axes.annotate(
            line,
            (float(x), float(y)),
            (dx * POINTS_PER_PIXEL, up),
            textcoords="offset points",
            color=colour,
            annotation_clip=False,
            **style,
        )


def arrow(
    axes: Axes, start: Sequence[float], end: Sequence[float], colour: str = QUIET, **style: Any
) -> None:
    look = {
        "arrowstyle": "-|>",
        "color": colour,
        "linewidth": 2,
        "shrinkA": 0,
        "shrinkB": 0,
    } | style
    axes.annotate(
        "", (end[0], end[1]), (start[0], start[1]), arrowprops=look, annotation_clip=False
    )


def percent(axis: Axis, ticks: ArrayLike, decimals: int = 0) -> None:
    axis.set_ticks(ticks)
    axis.set_major_formatter(PercentFormatter(1, decimals))


def plain_ticks(axis: Axis, ticks: Sequence[float]) -> None:
    """For a log axis: ordinary numerals, and no minor ticks."""
    axis.set_minor_locator(NullLocator())
    axis.set_ticks(ticks, [f"{tick:,.10f}".rstrip("0").rstrip(".") for tick in ticks])


def only_x_axis(axes: Axes) -> None:
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)


def framed(axes: Axes) -> None:
    """A map of two inputs, whose units do not matter."""
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=FAINT)


def yes_and_no(
    axes: Axes, points: Floats, outcome: Ints, colour: str = INK, size: float = 7
) -> None:
    """A yes is a filled dot and a no is a hollow one, in every figure."""
    for value, face in ((0, PAPER), (1, colour)):
        x, y = points[outcome == value].T
        axes.plot(
            x, y, "o", color=colour, markerfacecolor=face, markersize=size, markeredgewidth=size / 6
        )


def stack(values: Floats, width: float) -> Ints:
    """For each value, the lowest level at which its dot overlaps no other."""
    levels = np.zeros(len(values), dtype=np.int64)
    last: list[float] = []
    for index in np.argsort(values, kind="stable"):
        level = next((i for i, x in enumerate(last) if values[index] - x >= width), len(last))
        last[level : level + 1] = [values[index]]
        levels[index] = level
    return levels

"""One estimate from each disjoint training set. Read across a row for variance, and from the
diamond to the dotted line for bias; the bar on the diamond shows how far luck could take it."""

import numpy as np
from matplotlib.figure import Figure

from deckproof import formats, plot
from figures.experiments.subsets import AtOneAge, Subsets
from figures.style import (
    BESIDE,
    DIAMOND,
    FAINT,
    FIT,
    RING,
    TARGET,
    TRUTH_LINE,
    but,
    canvas,
    label,
    only_x_axis,
    panel,
    percent,
    stack,
)

HEIGHT, MARKER_LANE, DOT = 440, 46, 10.5


def _rows(result: AtOneAge, sets: int) -> Figure:
    highest = max(result.rate, *(float(row.estimates.max()) for row in result.rows))
    right = np.ceil(highest * 10 - 1e-9) / 10
    figure = canvas(BESIDE, HEIGHT + 110)
    axes = panel(
        figure,
        (104, 64, 630, HEIGHT),
        xlim=(-0.04 * right, 1.02 * right),
        ylim=(0, HEIGHT),
        xlabel=f"Estimated chance of yes at age {result.age}",
    )
    only_x_axis(axes)
    percent(axes.xaxis, np.arange(0, right + 0.01, 0.1 if right < 0.7 else 0.2))
    levels = [stack(row.estimates, DOT / 630 * right) for row in result.rows]
    depths = np.array([max(level.max() + 1, 4) for level in levels])
    room = HEIGHT - MARKER_LANE * len(levels)
    pitch, top = min(DOT, room / depths.sum()), float(HEIGHT)
    for row, level, depth in zip(result.rows, levels, depths, strict=True):
        height = MARKER_LANE + room * depth / depths.sum()
        floor = top - height
        axes.axhline(top, color=FAINT, linewidth=0.8, xmin=-0.16, clip_on=False)
        axes.plot(
            row.estimates,
            floor + 42 + pitch * level,
            "o",
            color=FIT,
            markersize=7.5,
            markeredgecolor="white",
            markeredgewidth=0.5,
        )
        axes.plot(row.ring, floor + 19, **RING)
        axes.errorbar(row.mean, floor + 19, xerr=2 * row.standard_error, capsize=5, **DIAMOND)
        label(
            axes,
            axes.get_xlim()[0],
            floor + height / 2,
            f"$k={row.k}$",
            dx=-100,
            ha="left",
            fontsize=19,
        )
        top = floor
    axes.axvline(result.rate, **but(TRUTH_LINE, linewidth=3, zorder=0))
    clear = HEIGHT - 24 if result.rate < right / 2 else 100  # of the dots
    name = f"the file’s rate, {formats.pct(result.rate)}"
    label(axes, result.rate, clear, name, TARGET, dx=12, fontweight=600)
    key = panel(figure, (0, HEIGHT + 68, BESIDE, 40), xlim=(0, BESIDE), ylim=(-1, 1))
    key.set_axis_off()
    marks = [
        ({"marker": "o", "color": FIT, "markersize": 8}, "one set’s fit", 14),
        (DIAMOND, formats.literal("mean ± 2 standard errors", "the usual error bar"), 166),
        (RING, f"all clients, {sets}$k$ neighbours", 462),
    ]
    for look, text, x in marks:
        key.plot(x, 0, **look)
        label(key, x, 0, text, look["color"], dx=22 if look is RING else 15)
    return figure


@plot
def subset_estimates(subsets: Subsets) -> Figure:
    return _rows(subsets.query, subsets.count)


@plot
def subset_estimates_rare(subsets: Subsets) -> Figure:
    return _rows(subsets.rare, subsets.count)

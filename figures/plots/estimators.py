"""Where estimators land, and how that changes with n."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from deckproof import plot
from figures.curves import FRAME
from figures.diagram import board
from figures.experiments.estimators import Dartboard, Efficiency, GaussianVariance
from figures.style import (
    BESIDE,
    DASHED,
    DIAMOND,
    FIT,
    INK,
    MEAN,
    QUIET,
    RING,
    TARGET,
    TRUTH_LINE,
    but,
    chart,
    label,
    plain_ticks,
    tint,
)

PIXELS_PER_UNIT, RADIUS = 33, 105


@plot
def dartboards(dartboard: Dartboard) -> Iterator[Figure]:
    figure, axes = board(*FRAME)
    centres = np.array([[340, 148], [630, 148], [340, 378], [630, 378]])
    marks = []
    for centre in centres:
        middle = float(centre[0]), float(centre[1])
        for ring, strength in [(1, 0.08), (2 / 3, 0.16), (1 / 3, 0.26)]:
            axes.add_patch(Circle(middle, RADIUS * ring, color=tint(TARGET, strength), linewidth=0))
        darts = axes.plot([], [], "o", color=FIT, markersize=6.5, alpha=0.8, markeredgewidth=0)[0]
        zero = centre - dartboard.target * [PIXELS_PER_UNIT, -PIXELS_PER_UNIT]
        axes.plot(*zero, "+", color=INK, markersize=12, markeredgewidth=2)
        axes.plot(*centre, **but(RING, markersize=15))
        marks.append((darts, axes.plot([], [], **but(DIAMOND, markersize=8))[0]))
    label(axes, 340, 14, "As it is: no bias", fontsize=18, fontweight=600)
    label(axes, 630, 14, "Shrunk toward zero: biased", fontsize=18, fontweight=600)
    label(axes, 0, 484, "+ marks zero", dx=2)
    for y, name, detail in [
        (148, "Mean of all $n$", f"factor $n/(n+{dartboard.prior_draws})$"),
        (378, "First draw alone", f"factor {dartboard.first_draw_share}"),
    ]:
        label(axes, 0, y, name, dx=2, dy=1, fontsize=18, fontweight=600)
        label(axes, 0, y, detail, QUIET, dx=2, dy=-3)
    for frame in dartboard.frames:
        results = [frame.mean, frame.shrunk_mean, frame.first, frame.shrunk_first]
        for centre, result, (darts, mean) in zip(centres, results, marks, strict=True):
            points = centre + (result.darts - dartboard.target) * [
                PIXELS_PER_UNIT,
                -PIXELS_PER_UNIT,
            ]
            darts.set_data(*points.T)
            mean.set_data(*points.mean(axis=0)[:, None])
        yield figure


@plot
def variance_against_n(efficiency: Efficiency) -> Figure:
    sizes = efficiency.sizes
    figure, axes = chart(
        560,
        470,
        xscale="log",
        yscale="log",
        xlabel="Sample size $n$",
        ylabel="Variance of the estimate",
        ylim=(0.002, 2.5),
    )
    label(axes, sizes[0], 0.004, "Three unbiased estimates\nof a Gaussian’s centre", QUIET, dx=1)
    axes.plot(sizes, efficiency.first, "^-", color=QUIET)
    axes.plot(sizes, efficiency.median, marker="s", color=INK, **DASHED)
    axes.plot(sizes, efficiency.mean, "o-", color=FIT, linewidth=3)
    label(axes, sizes[-1], efficiency.first[-1], "first draw alone", QUIET, dx=-1, dy=10)
    label(axes, sizes[2], efficiency.median[2], "median", INK, dx=10, dy=4)
    label(axes, sizes[2], efficiency.mean[2], "mean", FIT, dx=-10, dy=-4, fontweight=600)
    plain_ticks(axes.xaxis, [3, 10, 30, 100, 300])
    plain_ticks(axes.yaxis, [0.01, 0.1, 1])
    return figure


@plot
def variance_estimates(gaussian_variance: GaussianVariance) -> Figure:
    result, sizes = gaussian_variance, gaussian_variance.sizes
    figure, axes = chart(
        BESIDE,
        470,
        xscale="log",
        xlabel="Sample size $n$",
        ylabel=f"Mean of {result.repeats:,} estimates",
        ylim=(0.44, 1.14),
    )
    axes.axhline(1, **but(TRUTH_LINE, linewidth=3))
    axes.plot(sizes, result.theory, color=MEAN, linewidth=1.5)
    axes.plot(sizes, result.maximum_likelihood, **DIAMOND)
    axes.plot(
        sizes,
        result.corrected,
        "s",
        color=INK,
        markersize=13,
        fillstyle="none",
        markeredgewidth=1.6,
    )
    axes.plot(sizes, result.known_mean, "o", color=QUIET, markersize=6)
    label(
        axes, sizes[0], 1, "dots: known mean      squares: divide by $n-1$", dx=-8, dy=18, ha="left"
    )
    label(
        axes, sizes[2], result.theory[2], "maximum likelihood", MEAN, dx=14, dy=-4, fontweight=600
    )
    label(axes, sizes[2], result.theory[2], r"line: $\sigma^2\,(n-1)\,/\,n$", MEAN, dx=14, dy=-34)
    plain_ticks(axes.xaxis, [2, 3, 5, 10, 30])
    axes.set_yticks([0.5, 0.75, 1], ["0.5", "0.75", r"$\sigma^2=1$"])
    axes.yaxis.set_label_coords(-0.1, 0.42)
    return figure

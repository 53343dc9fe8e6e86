"""The error terms of KNN on age, with the recorded clients as the whole population."""

import numpy as np
from matplotlib.figure import Figure

from deckproof import formats, plot
from figures.experiments.bank import AgeTable
from figures.experiments.decomposition import Decomposition
from figures.style import (
    DASHED,
    FIT,
    HELD,
    INK,
    MEAN,
    QUIET,
    TARGET,
    TRUTH_LINE,
    WIDE,
    but,
    canvas,
    label,
    panel,
    percent,
    plain_ticks,
    tint,
)

LAST_AGE = 85  # beyond it a handful of clients give rates that would set the scale


@plot
def weighted_bias(ages: AgeTable, decomposition: Decomposition) -> Figure:
    shown = ages.age <= LAST_AGE
    result, figure = decomposition.middle, canvas(WIDE, 340)
    edges = np.append(ages.age[shown], ages.age[shown][-1] + 1) - 0.5
    shared = {"xlabel": "Age", "xlim": (15, LAST_AGE + 2), "xticks": [20, 40, 60, 80]}
    bias = panel(
        figure, (52, 62, 560, 240), title=f"Squared bias at each age, $k={result.k}$", **shared
    )
    bias.stairs(result.squared_bias_by_age[shown], edges, fill=True, color=tint(MEAN, 0.8))
    bias.axhline(result.squared_bias, color=INK, linewidth=1.5)
    label(
        bias,
        41,
        result.squared_bias,
        f"weighted mean\n{formats.fixed(result.squared_bias, 4)}",
        dy=8,
    )
    plain_ticks(bias.yaxis, [0, 0.05, 0.1, 0.15])
    weights = panel(figure, (700, 62, 446, 240), title="Its weight, $P(x)$", **shared)
    weights.stairs(ages.share[shown], edges, fill=True, color=tint(QUIET, 0.7))
    percent(weights.yaxis, [0, 0.02, 0.04])
    label(
        weights, LAST_AGE + 2, 0.042, "taking the recorded clients\nas the population", QUIET, dx=-1
    )
    return figure


@plot
def terms_against_k(decomposition: Decomposition) -> Figure:
    result, ks, figure = decomposition, decomposition.ks, canvas(WIDE, 480)
    terms = panel(
        figure,
        (76, 64, 400, 376),
        title="The three terms",
        xscale="log",
        yscale="log",
        xlabel="Neighbours $k$",
        ylim=(3e-5, 0.3),
    )
    terms.plot(ks, np.full(len(ks), result.noise), **TRUTH_LINE)
    terms.plot(ks, result.squared_bias, color=MEAN, linewidth=3)
    terms.plot(ks, result.variance, color=FIT, **but(DASHED, linewidth=3))
    label(terms, ks[-1], result.noise, "noise", TARGET, dx=10)
    label(terms, ks[-1], result.squared_bias[-1], "squared\nbias", MEAN, dx=10)
    label(terms, ks[-1], result.variance[-1], "variance", FIT, dx=10)
    plain_ticks(terms.xaxis, [1, 10, 100, 1000])
    plain_ticks(terms.yaxis, [0.0001, 0.001, 0.01, 0.1])
    near = ks >= result.small.k
    total = panel(
        figure,
        (690, 64, 450, 376),
        title="Their sum, close up",
        xscale="log",
        xlabel="Neighbours $k$",
        ylim=(0.095, 0.107),
    )
    total.plot(ks[near], result.total[near], color=INK)
    total.plot(
        ks[near],
        result.measured[near],
        "o",
        color=HELD,
        markersize=9,
        fillstyle="none",
        markeredgewidth=2,
    )
    total.axhline(result.noise, **TRUTH_LINE)
    label(total, ks[near][0], 0.105, "line: the three terms added", dx=64)
    label(total, ks[near][0], 0.1037, "circles: error on new clients", HELD, dx=64)
    label(total, ks[-1], result.noise, "noise", TARGET, dx=-1, dy=6)
    plain_ticks(total.xaxis, [10, 100, 1000])
    total.set_yticks([0.096, 0.1, 0.104])
    return figure


@plot
def small_and_large_k(ages: AgeTable, decomposition: Decomposition) -> Figure:
    figure, shown = canvas(WIDE, 350), ages.age <= LAST_AGE
    for index, (result, size) in enumerate(
        [(decomposition.small, "Small"), (decomposition.large, "Large")]
    ):
        axes = panel(
            figure,
            (56 + 590 * index, 32, 500, 282),
            title=f"{size} $k={result.k}$",
            ylim=(-0.03, 1.02),
        )
        axes.set_xticks([20, 40, 60, 80], ["20", "age 40", "60", "80"])
        axes.plot(ages.age[shown], result.fits[:, shown].T, color=FIT, alpha=0.45, linewidth=1.2)
        axes.plot(ages.age[shown], ages.rate[shown], **TRUTH_LINE)
        percent(axes.yaxis, [0, 0.5, 1])
    label(axes, 58, 0.5, "the truth, if these clients\nare the population", TARGET, dx=-6)
    label(axes, 74, 0.14, f"{len(result.fits)} refits", FIT, dy=6)
    return figure

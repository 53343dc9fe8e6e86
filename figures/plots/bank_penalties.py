"""Penalised logistic regression on the calls: the coefficients' paths, and the choice of λ."""

import numpy as np
from matplotlib.figure import Figure

from deckproof import plot
from figures.experiments.bank_penalties import LambdaChoice, Paths
from figures.style import (
    BESIDE,
    DASHED,
    FIT,
    GREY,
    HELD,
    INK,
    QUIET,
    WIDE,
    but,
    canvas,
    chart,
    label,
    panel,
    plain_ticks,
)

NAMED = 4


@plot
def coefficient_paths(paths: Paths) -> Figure:
    figure, start = canvas(WIDE, 410), paths.l2.weights[0]
    named = np.argsort(-abs(start))[:NAMED]
    reach = np.array([start.min() - 0.08, start.max() + 0.08])
    titles = ["Ridge: none reaches zero", "Lasso: a dot marks a zero"]
    for index, (path, title) in enumerate(zip((paths.l2, paths.l1), titles, strict=True)):
        axes = panel(
            figure,
            (180 + 534 * index, 64, 430, 310),
            title=title,
            xscale="log",
            xlabel=r"Penalty $\lambda$",
            ylim=reach,
            xlim=path.strengths[[0, -1]],
        )
        axes.axhline(0, color=INK, linewidth=0.8)
        for column, weights in enumerate(path.weights.T):
            colour = FIT if column in named else GREY
            axes.plot(
                path.strengths, weights, color=colour, linewidth=2.8 if column in named else 1.4
            )
            if weights[-1] == 0:
                gone = len(np.trim_zeros(weights, "b"))
                axes.plot(
                    path.strengths[gone],
                    0,
                    "o",
                    color=colour,
                    markersize=8,
                    zorder=3,
                    clip_on=False,
                )
        plain_ticks(
            axes.xaxis,
            [s for s in (1, 10, 100, 1000, 10_000)[:: 2 - index] if s <= path.strengths[-1]],
        )
        axes.set_yticks(
            [tick for tick in (-1, -0.5, 0, 0.5) if reach[0] < tick < reach[1]] if index else [0]
        )
        axes.set_ylabel("Coefficient" if index else "")
    first, height, gap = figure.axes[0], -np.inf, np.ptp(reach) * 0.08
    for column in named[np.argsort(start[named])]:
        height = max(start[column], height + gap)
        label(first, paths.l2.strengths[0], height, paths.names[column], FIT, dx=-10)
    return figure


@plot
def loss_against_lambda(lambda_choice: LambdaChoice) -> Figure:
    result, strengths = lambda_choice, lambda_choice.strengths
    figure, axes = chart(
        BESIDE,
        470,
        right=34,
        xscale="log",
        xlabel=r"Penalty $\lambda$",
        ylabel=r"Log loss: mean of $-\log \hat p(y)$",
    )
    axes.axhline(result.validated.constant, color=QUIET, linewidth=1.2)
    axes.plot(strengths, result.training, color=FIT, **but(DASHED, linewidth=2.5))
    axes.plot(strengths, result.held_out, color=HELD, linewidth=3)
    axes.plot(result.best_strength, result.validated.chosen, "o", color=HELD, markersize=12)
    label(
        axes, strengths[1], result.held_out[1], "cross-validated", HELD, dx=12, dy=2, fontweight=600
    )
    label(axes, strengths[1], result.training[1], "training", FIT, dy=8, fontweight=600)
    label(
        axes, strengths[-1], result.validated.constant, "a constant prediction", QUIET, dx=-1, dy=6
    )
    label(axes, result.best_strength, result.validated.chosen, "lowest", HELD, dy=12)
    plain_ticks(axes.xaxis, [0.001, 0.1, 10, 1000])
    axes.locator_params(axis="y", nbins=5)
    return figure

"""Penalized fits to the clients: the coefficients' paths, and the choice of λ."""

import numpy as np
from matplotlib.figure import Figure

from deckproof import plot
from figures.experiments.bank_penalties import Contours, LambdaChoice, Paths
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
    framed,
    label,
    panel,
    plain_ticks,
)

NAMED = 4


@plot
def coefficient_paths(paths: Paths) -> Figure:
    figure, start = canvas(WIDE, 410), paths.l2.iloc[0]
    named = start.abs().nlargest(NAMED).index
    reach = np.array([start.min() - 0.01, start.max() + 0.01])
    titles = ["Ridge: none reaches zero", "Lasso: a dot marks a zero"]
    for index, (path, title) in enumerate(zip((paths.l2, paths.l1), titles, strict=True)):
        place = (180 + 534 * index, 64, 410, 310)
        axes = panel(figure, place, title=title, xscale="log", xlabel=r"Penalty $\lambda$")
        axes.set(ylim=reach, xlim=path.index[[0, -1]], ylabel="Coefficient" if index else "")
        axes.axhline(0, color=INK, linewidth=0.8)
        for name, weights in path.items():
            colour, width = (FIT, 2.8) if name in named else (GREY, 1.4)
            axes.plot(weights, color=colour, linewidth=width)
            if weights.iloc[-1] == 0:
                gone = path.index[len(np.trim_zeros(weights.to_numpy(), "b"))]
                axes.plot(gone, 0, "o", color=colour, markersize=8, zorder=3, clip_on=False)
        plain_ticks(axes.xaxis, [1, 10, 100] if index else [10, 1000, 100_000])
        axes.set_yticks([t for t in (-0.05, 0, 0.05) if reach[0] < t < reach[1]] if index else [0])
    first, height, gap = figure.axes[0], -np.inf, np.ptp(reach) * 0.08
    for name, weight in start[named].sort_values().items():
        height = max(weight, height + gap)
        label(first, paths.l2.index[0], height, str(name), FIT, dx=-10)
    return figure


@plot
def penalty_shapes(contours: Contours) -> Figure:
    figure, best, budget = canvas(WIDE, 400), contours.best, contours.budget
    angles = np.radians(np.arange(361))
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    to_ellipse = np.linalg.inv(np.linalg.cholesky(contours.curvature))
    shapes = [
        (2, contours.l2, r"Ridge: a budget on $\theta_1^2+\theta_2^2$"),
        (1, contours.l1, r"Lasso: a budget on $|\theta_1|+|\theta_2|$"),
    ]
    for index, (order, chosen, title) in enumerate(shapes):
        axes = panel(figure, (6 + 590 * index, 4, 550, 356), title=title, aspect="equal")
        axes.set(xlim=(-3.1 * budget, 1.7 * budget), ylim=(-1.35 * budget, 1.75 * budget))
        framed(axes)
        axes.axhline(0, color=GREY, linewidth=1)
        axes.axvline(0, color=GREY, linewidth=1)
        edge = budget * circle / np.linalg.norm(circle, order, axis=1, keepdims=True)
        axes.fill(*edge.T, color=FIT, alpha=0.2, linewidth=0)
        touching = np.sqrt((chosen - best) @ contours.curvature @ (chosen - best))
        for share, width in [(1 / 3, 1), (2 / 3, 1), (1, 2.5)]:
            axes.plot(
                *(best + share * touching * circle @ to_ellipse).T, color=QUIET, linewidth=width
            )
        axes.plot(*best, "x", color=INK, markersize=10, markeredgewidth=2.5)
        axes.plot(*chosen, "o", color=FIT, markersize=14)
        label(axes, 1.7 * budget, 0, r"$\theta_1$", dx=-8, dy=6, fontsize=19)
        label(axes, 0, 1.75 * budget, r"$\theta_2$", dx=8, dy=-8, fontsize=19)
        label(
            axes,
            chosen[0],
            chosen[1],
            r"$\theta_2\ne0$" if chosen[1] else r"$\theta_2=0$",
            FIT,
            dx=34,
            dy=6,
            fontsize=19,
        )
    return figure


@plot
def loss_against_lambda(lambda_choice: LambdaChoice) -> Figure:
    result, strengths = lambda_choice, lambda_choice.strengths
    figure, axes = chart(
        BESIDE, 470, right=34, xscale="log", xlabel=r"Penalty $\lambda$", ylabel="Log loss"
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

"""Scores of KNN on the bank's inputs: on training rows, on held-out rows, and on the test."""

import numpy as np
from matplotlib.figure import Figure

from deckproof import formats, plot
from figures.experiments.optimism import Optimism
from figures.experiments.selection import CrossValidation, FinalTest, ValidationCurve
from figures.style import (
    BESIDE,
    DASHED,
    FIT,
    HELD,
    INK,
    QUIET,
    WIDE,
    but,
    canvas,
    chart,
    label,
    only_x_axis,
    panel,
    percent,
    plain_ticks,
    tint,
)

K_TICKS = [1, 5, 25, 100, 500, 2000]


@plot
def seen_and_unseen(validation_curve: ValidationCurve) -> Figure:
    figure = canvas(640, 440)
    axes = panel(figure, (8, 10, 560, 420), xlim=(0, 0.16), ylim=(5.7, -1.2), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    for top, candidate in zip((0, 4), validation_curve.short_list[::2], strict=True):
        label(
            axes,
            0,
            top - 0.45,
            f"Error of KNN with $k={candidate.k}$",
            dx=1,
            dy=6,
            fontsize=19,
            fontweight=600,
        )
        axes.barh(
            [top, top + 1.1], [candidate.training, candidate.validation], 0.9, color=[FIT, HELD]
        )
        for y, value, text, colour in [
            (top, candidate.training, "on training rows", FIT),
            (top + 1.1, candidate.validation, "on unseen rows", HELD),
        ]:
            inside = value > 0.06
            label(
                axes,
                0 if inside else value,
                y,
                text,
                "white" if inside else colour,
                dx=14 if inside else 76,
                fontsize=18,
            )
            label(axes, value, y, formats.pct(value), colour, dx=10, fontsize=20, fontweight=600)
    return figure


@plot
def error_against_k(validation_curve: ValidationCurve) -> Figure:
    curve, best = validation_curve, validation_curve.best
    figure, axes = chart(
        BESIDE,
        470,
        right=30,
        xscale="log",
        ylim=(0, 0.16),
        xlabel="Neighbours $k$",
        ylabel="Share of clients wrong",
    )
    axes.axhline(curve.always_no, color=QUIET, linewidth=1.2)
    axes.plot(curve.ks, curve.training, color=FIT, **but(DASHED, linewidth=2.5))
    axes.plot(curve.ks, curve.validation, color=HELD, linewidth=3)
    axes.plot(best.k, best.validation, "o", color=HELD, markersize=12)
    label(axes, 100, curve.always_no, "always no", QUIET, dy=5)
    label(axes, 1, 0.158, "← overfitting", dx=1)
    label(axes, curve.ks[-1], 0.158, "underfitting →", dx=-1)
    label(axes, 1.4, curve.validation[0] - 0.005, "validation", HELD, dx=18, fontweight=600)
    label(axes, 2, 0.04, "training", FIT, dx=14, fontweight=600)
    axes.plot([best.k, best.k], [best.validation, 0.068], color=HELD, linewidth=1)
    label(axes, best.k, 0.068, f"lowest: $k={best.k}$", HELD, dy=-4)
    plain_ticks(axes.xaxis, K_TICKS)
    percent(axes.yaxis, [0, 0.05, 0.1, 0.15])
    return figure


@plot
def winners_gap(optimism: Optimism) -> Figure:
    sizes, most, figure = optimism.sizes, optimism.contests[-1], canvas(WIDE, 450)
    shared = {"xscale": "log", "xlabel": "Rows drawn to pick the winner"}
    both = panel(
        figure,
        (64, 64, 470, 340),
        title=f"The winner among {most.candidates} values of $k$",
        **shared,
    )
    both.fill_between(sizes, most.score, most.error, color=tint(HELD), linewidth=0)
    both.plot(sizes, most.error, "s-", color=INK)
    both.plot(sizes, most.score, "o-", color=HELD)
    label(both, sizes[1], most.error[1], "its error on all validation rows", dx=4, dy=10)
    label(both, sizes[1], most.score[1], "the score it won with", HELD, dx=12, dy=-4)
    low, high = np.floor(most.score.min() * 200) / 200, np.ceil(most.error.max() * 200 + 0.3) / 200
    percent(both.yaxis, np.arange(low, high + 1e-9, 0.005), decimals=1)
    gaps = panel(figure, (664, 64, 470, 340), title="The gap, in percentage points", **shared)
    for contest, marker, colour in zip(
        optimism.contests, "^so", (QUIET, tint(HELD, 0.8), HELD), strict=True
    ):
        gaps.plot(sizes, 100 * contest.gap, marker=marker, color=colour)
        name = f"{contest.candidates} candidate{'s' * (contest.candidates > 1)}"
        label(gaps, sizes[0], 100 * contest.gap[0], name, colour, dx=-10)
    gaps.set_xlim(10, sizes[-1] * 1.3)
    for axes in (both, gaps):
        plain_ticks(axes.xaxis, [100, 1000, int(sizes[-1])])
    return figure


@plot
def fold_curves(cross_validation: CrossValidation) -> Figure:
    result, shown = cross_validation, cross_validation.ks > 1
    figure, axes = chart(
        BESIDE,
        530,
        right=50,
        xscale="log",
        xlabel="Neighbours $k$",
        ylabel="Share of clients wrong",
        ylim=(0.085, 0.13),
    )
    axes.plot(result.ks[shown], result.errors[:, shown].T, color=tint(HELD, 0.45), linewidth=1.3)
    axes.plot(result.ks[shown], result.mean[shown], color=HELD, linewidth=4)
    axes.plot(result.best_k, result.best_error, "o", color=HELD, markersize=13)
    axes.plot([result.best_k] * 2, [result.best_error, 0.114], color=HELD, linewidth=1)
    label(
        axes, result.best_k, 0.114, f"lowest mean: $k={result.best_k}$", HELD, dy=4, fontweight=600
    )
    for y, text, weight in [
        (result.mean[-1], "mean", 600),
        (result.errors[:, -1].max(), "a fold", 400),
    ]:
        label(axes, result.ks[-1], y, text, HELD, dx=8, fontweight=weight)
    plain_ticks(axes.xaxis, [3, 10, 25, 100, 500])
    percent(axes.yaxis, [0.09, 0.1, 0.11, 0.12, 0.13])
    return figure


@plot
def final_scores(final_test: FinalTest, cross_validation: CrossValidation) -> Figure:
    figure = canvas(BESIDE, 420)
    axes = panel(
        figure,
        (24, 64, 712, 346),
        xlim=(0.08, 0.135),
        ylim=(-0.6, 1.75),
        xlabel="Share of test clients wrong, with its "
        f"{formats.pct(final_test.confidence, 0)} interval",
    )
    only_x_axis(axes)
    rows = [
        (final_test.always_no, "Always no", QUIET),
        (final_test.model, f"KNN, $k={cross_validation.best_k}$", INK),
    ]
    for y, (score, name, colour) in enumerate(rows):
        axes.plot([score.low, score.high], [y, y], color=colour, linewidth=4)
        axes.plot(score.value, y, "o", color=colour, markersize=16)
        label(
            axes,
            score.value,
            y,
            f"{name}: {formats.pct(score.value, 2)}",
            colour,
            dy=20,
            fontsize=20,
            fontweight=600,
        )
        label(axes, score.low, y, formats.pct(score.low, 2), colour, dx=-12)
        label(axes, score.high, y, formats.pct(score.high, 2), colour, dx=12)
    percent(axes.xaxis, np.arange(0.08, 0.131, 0.01))
    return figure

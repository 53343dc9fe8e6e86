"""How scores behave when rows are used again."""

import numpy as np
from matplotlib.figure import Figure

from deckproof import formats, plot
from figures.experiments.resampling import Bootstrap, Holdouts, WearingOut
from figures.style import (
    BESIDE,
    DASHED,
    FAINT,
    FIT,
    HELD,
    INK,
    QUIET,
    TARGET,
    TRUTH_LINE,
    canvas,
    chart,
    label,
    only_x_axis,
    panel,
    percent,
    plain_ticks,
    tint,
)


@plot
def best_of_coins(wearing_out: WearingOut) -> Figure:
    result = wearing_out
    figure, axes = chart(
        BESIDE,
        470,
        right=30,
        xscale="log",
        ylim=(0.36, 0.53),
        xlabel="Coin-flip classifiers tried",
        ylabel="Error of the best one so far",
    )
    axes.plot(result.tried, result.fresh, marker="s", color=INK, **DASHED)
    axes.plot(result.tried, result.reused, "o-", color=HELD, linewidth=3)
    label(axes, result.tried[-1], 0.5, "on fresh cases", dx=-1, dy=14, fontweight=600)
    label(
        axes,
        result.tried[4],
        result.reused[4],
        "on the reused\nvalidation set",
        HELD,
        dx=-12,
        dy=-6,
        fontweight=600,
    )
    plain_ticks(axes.xaxis, [1, 10, 100, 1000])
    percent(axes.yaxis, [0.4, 0.45, 0.5])
    return figure


@plot
def estimate_spreads(holdouts: Holdouts) -> Figure:
    methods = [
        (holdouts.leave_one_out, "Leave-one-out"),
        (holdouts.k_fold, f"{holdouts.folds}-fold"),
        (holdouts.holdout, "One holdout"),
    ]
    right = np.ceil(max(method.estimates.max() for method, _ in methods) * 20) / 20
    edges = np.arange(0, right + 0.005, 0.01)
    counts = np.array([np.histogram(method.estimates, edges)[0] for method, _ in methods])
    figure = canvas(BESIDE, 530)
    axes = panel(
        figure,
        (24, 64, 712, 430),
        xlim=(0, right),
        ylim=(0, 3),
        xlabel=f"Estimated squared error, in {holdouts.samples} samples",
    )
    only_x_axis(axes)
    for row, (method, name) in enumerate(methods):
        axes.stairs(
            row + 0.86 * counts[row] / counts.max(),
            edges,
            baseline=row,
            fill=True,
            color=tint(HELD, 0.6),
        )
        axes.axhline(row, color=FAINT, linewidth=0.8)
        label(axes, right, row + 0.6, name, dx=-1, dy=1, fontsize=18, fontweight=600)
        label(axes, right, row + 0.6, f"SD {formats.fixed(method.sd, 3)}", QUIET, dx=-1, dy=-3)
    axes.axvline(holdouts.true_error, **TRUTH_LINE)
    label(axes, holdouts.true_error, 3, "mean error on all clients", TARGET, dy=6)
    return figure


@plot
def resampled_rates(bootstrap: Bootstrap) -> Figure:
    result, figure = bootstrap, canvas(BESIDE, 460)
    top = result.counts.max()
    axes = panel(
        figure,
        (24, 64, 712, 390),
        ylim=(0, 1.32 * top),
        xlabel=f"Share who said yes, in {result.resamples:,} resamples",
    )
    only_x_axis(axes)
    inside = (result.rates >= result.low) & (result.rates <= result.high)
    for part, colour in [(inside, tint(FIT, 0.8)), (~inside, FAINT)]:
        axes.vlines(result.rates[part], 0, result.counts[part], color=colour, linewidth=4.5)
    axes.plot(
        [result.low, result.low, result.high, result.high],
        np.array([0.25, 1.12, 1.12, 0.25]) * top,
        color=INK,
        linewidth=1.3,
    )
    label(
        axes,
        result.rate,
        1.12 * top,
        f"the middle {formats.pct(result.confidence, 0)}",
        dy=6,
        fontsize=18,
        fontweight=600,
    )
    label(axes, result.low, top, formats.pct(result.low), dx=-10, fontsize=18)
    label(axes, result.high, top, formats.pct(result.high), dx=10, fontsize=18)
    percent(axes.xaxis, [0.4, 0.45, 0.5, 0.55])
    return figure

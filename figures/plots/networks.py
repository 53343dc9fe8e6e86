"""One network's two errors against its penalty, its training time and its width."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deckproof import plot
from figures.experiments.networks import Restraints
from figures.style import BESIDE, DASHED, FIT, HELD, INK, QUIET, but, chart, label, plain_ticks


def _two_errors(errors: pd.DataFrame, constant: float, name: str) -> tuple[Figure, Axes]:
    figure, axes = chart(BESIDE, 470, right=44, xscale="log", xlabel=name, ylabel="Squared error")
    axes.axhline(constant, color=QUIET, linewidth=1.2)
    axes.plot(errors["training"], color=FIT, **but(DASHED, linewidth=2.5))
    axes.plot(errors["new"], color=HELD, linewidth=3)
    return figure, axes


def _with_best(
    errors: pd.DataFrame, constant: float, name: str, free_end: int
) -> tuple[Figure, Axes]:
    """`free_end` is the place of the setting that restrains least."""
    figure, axes = _two_errors(errors, constant, name)
    axes.plot(errors["new"].nsmallest(1), "o", color=HELD, markersize=12)
    setting, (training, new), side = errors.index[free_end], errors.iloc[free_end], 1 + 2 * free_end
    label(axes, setting, new, "validation", HELD, dx=side, dy=10, fontweight=600)
    label(axes, setting, training, "training", FIT, dx=side, dy=12, fontweight=600)
    label(axes, setting, constant, "a constant prediction", QUIET, dx=side, dy=5)
    axes.set_ylim(-0.005, 1.15 * errors["new"].max())
    axes.locator_params(axis="y", nbins=5)
    return figure, axes


@plot
def error_against_decay(restraints: Restraints) -> Figure:
    figure, axes = _with_best(
        restraints.by_strength, restraints.constant, r"Weight decay $\lambda$", 0
    )
    plain_ticks(axes.xaxis, [0.001, 0.1, 10, 1000])
    return figure


@plot
def error_against_steps(restraints: Restraints) -> Figure:
    figure, axes = _with_best(
        restraints.by_steps, restraints.constant, "Steps of gradient descent", -1
    )
    plain_ticks(axes.xaxis, [1, 100, 10_000, 1_000_000])
    return figure


@plot
def error_against_width(restraints: Restraints) -> Figure:
    errors, size = restraints.by_width, restraints.size
    figure, axes = _two_errors(errors, restraints.constant, "Hidden units")
    axes.set(yscale="log", ylim=(0.01, 2 * errors["new"].max()))
    axes.axvline(size, color=INK, linewidth=1)
    label(axes, size, errors["new"].max(), "as many units as clients", dx=-16)
    label(
        axes,
        errors.index[-3],
        errors["new"].iloc[-3],
        "validation",
        HELD,
        dx=8,
        dy=8,
        fontweight=600,
    )
    label(axes, 50, 0.025, "training", FIT, dx=-1, fontweight=600)
    label(axes, errors.index[-1], restraints.constant, "a constant prediction", QUIET, dx=-1, dy=-6)
    plain_ticks(axes.xaxis, [2, 20, size, 2000])
    plain_ticks(axes.yaxis, [tick for tick in (0.01, 0.1, 1, 10, 100) if tick < axes.get_ylim()[1]])
    return figure

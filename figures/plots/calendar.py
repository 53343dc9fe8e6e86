"""The date of the call, behind the pattern in age and behind the model's ranking."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deckproof import formats, plot
from figures.diagram import Box, board, box
from figures.experiments.calendar import Forward, Ranking, Roc, Years
from figures.style import (
    BESIDE,
    DASHED,
    FAINT,
    FIT,
    HELD,
    INK,
    LEAK,
    QUIET,
    WIDE,
    but,
    canvas,
    chart,
    label,
    only_x_axis,
    panel,
    percent,
)


@plot
def rate_by_age_and_year(years: Years) -> Figure:
    figure, axes = chart(
        BESIDE,
        470,
        right=110,
        ylim=(0, 0.62),
        ylabel="Share who said yes",
        xlabel="Age of the client",
    )
    for (name, rates), marker in zip(years.by_age.items(), "o^sD", strict=True):
        is_pooled = marker == "o"
        colour = FIT if is_pooled else QUIET
        axes.plot(
            rates.index, rates, marker=marker, color=colour, linewidth=4.5 if is_pooled else 1.6
        )
        last = rates.dropna()
        label(axes, len(last) - 1, last.iloc[-1], str(name), colour, dx=14, fontweight=600)
    percent(axes.yaxis, [0, 0.2, 0.4, 0.6])
    return figure


def _roc_chart(knn: Roc) -> tuple[Figure, Axes]:
    figure, axes = chart(
        720,
        470,
        xlim=(0, 1),
        ylim=(0, 1.01),
        xlabel="False positive rate: share of the noes that we call",
        ylabel="Recall: share of the yeses that we call",
        right=30,
    )
    axes.plot([0, 1], [0, 1], color=FAINT, linewidth=1.5)
    axes.plot(knn.false_alarms, knn.recall, color=HELD, linewidth=3)
    label(axes, 0.5, 0.46, "calling at random", QUIET, dx=6)
    for axis in (axes.xaxis, axes.yaxis):
        percent(axis, [0, 0.5, 1])
    return figure, axes


@plot
def roc_curve(ranking: Ranking) -> Figure:
    knn = ranking.knn
    figure, axes = _roc_chart(knn)
    axes.fill_between(knn.false_alarms, knn.recall, color=HELD, alpha=0.08, linewidth=0)
    label(axes, 0.3, 0.8, f"KNN, $k={ranking.k}$", HELD, fontweight=600)
    label(axes, 0.04, 0.36, "high threshold", HELD, dx=10)
    label(axes, 0.88, 1, "low threshold", HELD, dx=-22)
    return figure


@plot
def roc_curves(ranking: Ranking, duration_leak: Roc) -> Figure:
    figure, axes = _roc_chart(ranking.knn)
    leaky = duration_leak.false_alarms, duration_leak.recall
    axes.plot(*leaky, color=LEAK, **but(DASHED, linewidth=3))
    label(axes, 0.2, 0.9, "with duration", LEAK, dx=6, fontweight=600)
    label(axes, 0.2, 0.6, "without", HELD, dx=6, fontweight=600)
    return figure


@plot
def learned_calendar(ranking: Ranking) -> Figure:
    figure, months = canvas(WIDE, 400), ranking.by_month
    dates = panel(
        figure, (56, 40, 590, 320), title="Validation clients, month by month", ylim=(0, 0.8)
    )
    dates.bar(months.index, months["yes"], 0.07, color=FAINT)
    dates.plot(months.index, months["estimate"], "o", color=FIT, markersize=10)
    years = np.unique(months.index.astype(int))
    dates.set_xticks(years + 0.5, map(str, years))
    dates.set_xticks(years[1:], minor=True)
    dates.tick_params(axis="x", length=0)
    dates.tick_params(axis="x", which="minor", length=18)
    percent(dates.yaxis, [0, 0.2, 0.4, 0.6])
    label(dates, months.index[0], 0.66, "bars: share who said yes", QUIET, dx=-4, ha="left")
    label(
        dates,
        months.index[0],
        0.59,
        "dots: KNN’s mean estimate",
        FIT,
        dx=-4,
        ha="left",
        fontweight=600,
    )
    areas = panel(
        figure,
        (730, 40, 400, 320),
        title="AUC on validation clients",
        xlim=(0.5, 0.86),
        ylim=(2.5, -0.75),
    )
    only_x_axis(areas)
    areas.set_xticks([0.5, 0.6, 0.7, 0.8], ["chance", "0.6", "0.7", "0.8"])
    rows = [
        ("KNN, on all inputs", ranking.knn.auc),
        ("The month’s yes-rate alone", ranking.month_alone),
        ("KNN, within a month", ranking.within_months),
    ]
    for y, (name, area) in enumerate(rows):
        areas.barh(y, area - 0.5, 0.42, left=0.5, color=HELD)
        label(areas, 0.5, y - 0.21, name, dx=1, dy=4, fontsize=18)
        label(areas, area, y, formats.fixed(area, 2), HELD, dx=10, fontsize=20, fontweight=600)
    return figure


@plot
def forward_rounds(forward: Forward) -> Figure:
    figure, axes = board(BESIDE, 440)
    scale = 660 / (forward.fitted[-1] + forward.scored)
    label(axes, 0, 18, "Development clients, in date order →", QUIET, dx=2)
    label(axes, 720, 18, "AUC", QUIET)
    for index, (fitted, area) in enumerate(zip(forward.fitted, forward.areas, strict=True)):
        top = 44 + 68 * index
        box(axes, Box(0, top, fitted * scale - 4, 58), "fit", colour=FIT)
        box(
            axes,
            Box(fitted * scale, top, forward.scored * scale - 4, 58),
            "score",
            "",
            HELD,
            "solid",
        )
        label(axes, 720, top + 29, formats.fixed(area, 2), HELD, fontsize=19)
    axes.plot([684, 756], [388, 388], color=INK, linewidth=1)
    label(axes, 656, 414, "Mean", dx=-1)
    label(axes, 720, 414, formats.fixed(forward.mean, 2), HELD, fontsize=19, fontweight=600)
    return figure

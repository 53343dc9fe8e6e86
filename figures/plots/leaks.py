"""Held-out scores that mislead, each beside the honest one."""

import numpy as np
from matplotlib.figure import Figure

from deckproof import formats, plot
from figures.diagram import Box, board, box, link
from figures.experiments.leaks import NoiseSelection, TimeSplit
from figures.style import (
    DASHED,
    FIT,
    HELD,
    INK,
    LEAK,
    QUIET,
    TARGET,
    TRUTH_LINE,
    WIDE,
    but,
    canvas,
    label,
    only_x_axis,
    panel,
    percent,
    stack,
)


@plot
def two_pipelines(noise_selection: NoiseSelection) -> Figure:
    result = noise_selection
    figure, flow = board(WIDE, 400)
    dots = panel(
        figure,
        (690, 62, 440, 334),
        xlim=(0, 0.75),
        ylim=(0, 334),
        xlabel=f"Held-out error in {result.repeats} repeats",
    )
    only_x_axis(dots)
    dots.axvline(0.5, **but(TRUTH_LINE, linewidth=3, zorder=0))
    label(dots, 0.5, 316, "a coin’s error", TARGET, dx=10)
    percent(dots.xaxis, [0, 0.25, 0.5, 0.75])
    picking, splitting, fitting = (
        f"Pick {result.kept} inputs",
        ("Split", "the rows", QUIET),
        ("Fit, score", "", QUIET),
    )
    rows = [
        (
            "Wrong order",
            LEAK,
            result.before_split,
            [(picking, "using all rows", LEAK), splitting, fitting],
        ),
        (
            "Right order",
            HELD,
            result.after_split,
            [splitting, (picking, "using training rows", FIT), fitting],
        ),
    ]
    for index, (verdict, colour, errors, steps) in enumerate(rows):
        top, left, boxes = 52 + 176 * index, 0, []
        label(flow, 0, top, verdict, dx=2, dy=8, fontsize=20, fontweight=600)
        for title, detail, shade in steps:
            width = 230 if title == picking else 150
            boxes.append(box(flow, Box(left, top, width, 96), title, detail, shade))
            left += width + 48
        link(flow, boxes[0], boxes[1])
        link(flow, boxes[1], boxes[2])
        levels = stack(errors, 0.02)
        pitch = min(12, 130 / (levels.max() + 1))
        dots.plot(errors, 190 - 176 * index + pitch * levels, "o", color=colour, markersize=8)
    return figure


@plot
def drift(time_split: TimeSplit) -> Figure:
    result, figure = time_split, canvas(WIDE, 450)
    rates = panel(
        figure,
        (56, 64, 600, 346),
        title="Share who said yes",
        xlim=(0, 1),
        ylim=(0, 0.6),
        xlabel="Clients in date order",
    )
    edges = np.linspace(0, 1, len(result.rate_by_period) + 1)
    middles = (edges[1:] + edges[:-1]) / 2
    rates.bar(
        middles,
        result.rate_by_period,
        edges[1] * 0.88,
        color=np.where(middles < result.earlier_share, FIT, HELD).tolist(),
    )
    rates.axvline(result.earlier_share, color=INK, **DASHED)
    label(rates, result.earlier_share, 0.57, "fit on earlier clients", FIT, dx=-12, fontweight=600)
    label(rates, result.earlier_share, 0.57, "score later", HELD, dx=12, fontweight=600)
    rates.set_xticks(middles[[0, -1]], ["first", "last"])
    percent(rates.yaxis, [0, 0.2, 0.4])
    errors = panel(
        figure,
        (780, 64, 360, 346),
        title=f"Held-out error, $k={result.k}$",
        ylim=(0, 0.36),
        xlim=(-0.6, 1.6),
    )
    only_x_axis(errors)
    values = [result.at_random.error, result.by_time.error]
    errors.bar(["random split", "split by time"], values, 0.62, color=HELD)
    errors.tick_params(length=0, pad=10, labelsize=18, labelcolor=INK)
    for x, trial in enumerate([result.at_random, result.by_time]):
        label(errors, x, 0, formats.pct(trial.error), "white", dy=24, fontsize=22, fontweight=600)
        errors.plot([x - 0.4, x + 0.4], [trial.scored_rate] * 2, color=QUIET, linewidth=1.5)
        label(
            errors,
            x,
            trial.scored_rate,
            f"always no: {formats.pct(trial.scored_rate)}",
            QUIET,
            dy=4,
        )
    return figure

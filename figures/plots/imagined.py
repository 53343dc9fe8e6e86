"""Simulated clients: sampling, flexibility, bias, and what moves a neighbourhood."""

from collections.abc import Iterator

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

from deckproof import plot
from figures import knn
from figures.diagram import Box, board, box
from figures.experiments.imagined import Draws, Flexibility, ImaginedRefits, Levers
from figures.style import (
    BESIDE,
    DASHED,
    DIAMOND,
    FIT,
    GREY,
    HELD,
    INK,
    MEAN,
    PAPER,
    QUIET,
    TARGET,
    TRUTH_LINE,
    WIDE,
    arrow,
    but,
    canvas,
    framed,
    label,
    panel,
    percent,
    plain_ticks,
    stack,
    tint,
    yes_and_no,
)


@plot
def sampling(draws: Draws) -> Figure:
    figure, axes = board(WIDE, 324)
    source = box(axes, Box(376, 44, 400, 274), colour=TARGET)
    yes_and_no(
        axes, draws.population * [364, 238] + [394, 62], draws.population_outcome, TARGET, 7.5
    )
    label(
        axes,
        *source.at(0.5, 0),
        "One population of clients",
        TARGET,
        dy=10,
        fontsize=18,
        fontweight=600,
    )
    for left, chosen, title, colour in [
        (0, draws.past, r"Past clients: $\mathcal{D}$", FIT),
        (912, draws.future, "Future clients", HELD),
    ]:
        place = box(axes, Box(left, 96, 240, 170), colour=colour)
        columns = len(chosen) // 4 if len(chosen) > 12 else len(chosen) // 2
        row, column = np.divmod(np.arange(len(chosen)), columns)
        points = np.column_stack([column - column.mean(), row - row.mean()]) * 35 + place.at(
            0.5, 0.5
        )
        yes_and_no(axes, points, draws.population_outcome[chosen], colour, 14)
        label(axes, *place.at(0.5, 0), title, colour, dy=10, fontsize=18, fontweight=600)
    for start, end, text, place_below in [
        (370, 246, "the training set", 120),
        (782, 906, "we are judged on these", 1032),
    ]:
        arrow(axes, (start, 181), (end, 181))
        label(axes, (start + end) / 2, 181, "draw", QUIET, dy=8)
        label(axes, place_below, 266, text, QUIET, dy=-10)
    return figure


@plot
def surfaces(flexibility: Flexibility) -> Iterator[Figure]:
    ks, side = [frame.k for frame in flexibility.frames], 210
    centres = (np.arange(side) + 0.5) / side
    pixels = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
    estimates = knn.estimates(flexibility.points, flexibility.outcome, pixels, ks)
    shades = LinearSegmentedColormap.from_list("yes", [PAPER, tint(FIT, 0.75)], N=26)
    figure = canvas(780, 500)
    surface = panel(
        figure,
        (36, 36, 420, 428),
        title="Estimated chance of yes: darker is higher",
        xlabel="age",
        ylabel="interest rate",
    )
    image = surface.imshow(
        np.zeros((side, side)),
        shades,
        vmin=0,
        vmax=1,
        extent=(0, 1, 0, 1),
        origin="lower",
        interpolation="none",
        aspect="auto",
    )
    yes_and_no(surface, flexibility.points, flexibility.outcome, INK, 6)
    framed(surface)
    errors = panel(
        figure, (530, 64, 240, 400), title="Error", xscale="log", ylim=(-0.01, 0.5), xlabel="$k$"
    )
    held_out = [frame.held_out_error for frame in flexibility.frames]
    training = [frame.training_error for frame in flexibility.frames]
    errors.plot(ks, held_out, color=HELD)
    errors.plot(ks, training, color=FIT, **DASHED)
    label(errors, ks[0], held_out[0], "held out", HELD, dx=1, dy=12)
    label(errors, ks[1], 0.04, "training", FIT, dx=6)
    plain_ticks(errors.xaxis, [1, 10, 100])
    percent(errors.yaxis, [0, 0.2, 0.4])
    now = errors.scatter([1, 1], [0, 0], 130, [HELD, FIT], zorder=3, clip_on=False)
    for index, k in enumerate(ks):
        image.set_data(estimates[:, index].reshape(side, side))
        now.set_offsets([[k, held_out[index]], [k, training[index]]])
        yield figure


@plot
def bias_at_one_input(imagined_refits: ImaginedRefits) -> Figure:
    refits, figure = imagined_refits, canvas(BESIDE, 460)
    x = refits.inputs[refits.at]
    curves = panel(
        figure,
        (80, 40, 400, 384),
        xlim=(0, 1),
        ylim=(0, 0.9),
        title=f"{refits.count} refits",
        ylabel="Chance of yes",
    )
    curves.plot(refits.inputs, refits.fits.T, color=FIT, alpha=0.22, linewidth=1.2)
    curves.plot(refits.inputs, refits.fits.mean(axis=0), color=MEAN, linewidth=4)
    curves.plot(refits.inputs, refits.truth, **TRUTH_LINE)
    curves.axvline(x, color=QUIET, linewidth=1)
    curves.set_xticks([x], ["$x$"], fontsize=20, color=INK)
    percent(curves.yaxis, [0, 0.4, 0.8])
    label(curves, 0.6, 0.72, "truth", TARGET, dx=6)
    label(curves, 0.7, 0.43, "mean fit", MEAN, dx=12, fontweight=600)
    dots = panel(
        figure, (505, 40, 250, 384), xlim=(0, 250), ylim=(0, 0.9), title="The slice at $x$"
    )
    dots.set_axis_off()
    values = refits.fits[:, refits.at]
    dots.plot(8 + 10 * stack(values, 0.023), values, "o", color=FIT, markersize=6.5)
    dots.plot([0, 150], [refits.true_value] * 2, **TRUTH_LINE)
    dots.plot(136, refits.mean, **but(DIAMOND, markersize=13))
    arrow(dots, (136, refits.true_value - 0.01), (136, refits.mean + 0.03), MEAN)
    label(dots, 136, refits.true_value, r"$\eta(x)$", TARGET, dx=24, fontsize=20)
    label(
        dots,
        136,
        (refits.true_value + refits.mean) / 2,
        "bias",
        MEAN,
        dx=24,
        fontweight=600,
        fontsize=18,
    )
    label(dots, 136, refits.mean, r"$\mu(x)$", MEAN, dx=24, fontsize=20)
    label(dots, 0, values.min(), "a dot is one fit", FIT, dx=1, dy=-14)
    return figure


@plot
def lever_panels(levers: Levers) -> Figure:
    figure = canvas(WIDE, 380)
    shades = LinearSegmentedColormap.from_list("truth", [PAPER, tint(TARGET, 0.4)])
    panels = [
        (levers.start, "As it is", "The true chance peaks\ndown the middle"),
        (levers.more_data, "More data", "Same $k$, closer in:\nless bias"),
        (levers.rescaled, "Better scaling", "Narrow where it matters:\nless bias"),
        (levers.larger_k, "Larger $k$", "More outcomes averaged:\nless variance, more bias"),
    ]
    for index, (lever, title, effect) in enumerate(panels):
        axes = panel(figure, (2 + 294 * index, 72, 266, 266), title=title)
        axes.imshow(
            np.exp(-(np.linspace(-2, 2, 128)[None] ** 2)),
            shades,
            extent=(0, 1, 0, 1),
            interpolation="none",
        )
        axes.plot(*lever.points[lever.is_neighbour == 0].T, "o", color=GREY, markersize=4)
        axes.plot(*lever.points[lever.is_neighbour == 1].T, "o", color=FIT, markersize=7)
        axes.plot(0.5, 0.5, "+", color=INK, markersize=13, markeredgewidth=2)
        axes.add_patch(
            Ellipse(
                (0.5, 0.5),
                2 * lever.half_width,
                2 * lever.half_height,
                fill=False,
                edgecolor=FIT,
                linewidth=2.5,
            )
        )
        framed(axes)
        label(axes, 0, 0, effect, INK if index else QUIET, dx=1, dy=-12, fontsize=18)
    return figure

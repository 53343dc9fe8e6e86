"""Fits with too little freedom, enough, and too much."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from deckproof import formats, plot
from figures import polynomials as poly
from figures.curves import FRAME, X, fit_panel, sample_dots, stepping_fits
from figures.experiments.capacity import (
    Boundaries,
    MoreData,
    Networks,
    PolyFits,
    square,
    surface_features,
    true_boundary,
)
from figures.penalized import log_odds
from figures.style import (
    FIT,
    INK,
    QUIET,
    TARGET,
    TRUTH_LINE,
    WIDE,
    canvas,
    framed,
    label,
    panel,
    tint,
    yes_and_no,
)


@plot
def network_fits(networks: Networks) -> Figure:
    figure = canvas(WIDE, 350)
    for index, network in enumerate(networks.networks):
        axes = panel(
            figure,
            (2 + 392 * index, 40, 364, 270),
            title=f"{network.units} hidden units",
            ylim=(-0.6, 1.7),
        )
        axes.plot(networks.inputs, network.fit, color=FIT, linewidth=3)
        axes.plot(networks.inputs, networks.target, **TRUTH_LINE)
        framed(axes)
        label(axes, 0.5, -0.6, f"largest gap {formats.fixed(network.worst_gap, 2)}", QUIET, dy=-8)
        if not index:
            label(axes, 0.27, 1.2, "target", TARGET, dy=4)
            label(axes, 0.03, network.fit[4], "fit", FIT, dy=8)
    return figure


@plot
def degree_frames(poly_fits: PolyFits) -> Iterator[Figure]:
    fits = poly_fits.frames
    steps = [
        (f.degree, poly.curves(f.coefficients, X), f.training_error, f.new_error) for f in fits
    ]
    yield from stepping_fits(
        poly_fits.x, poly_fits.y, steps, "Degree", {d: str(d) for d in (1, 10, 20)}
    )


@plot
def boundary_panels(boundaries: Boundaries) -> Figure:
    figure, side = canvas(WIDE, 400), 130
    pixels, verdicts = square(side), ["underfits", "about right", "overfits"]
    for index, fit in enumerate(boundaries.fits):
        axes = panel(
            figure,
            (2 + 392 * index, 40, 364, 322),
            title=f"Degree {fit.degree}: {verdicts[index]}",
            xlim=(-1.05, 1.05),
            ylim=(-1.05, 1.05),
        )
        score = log_odds(fit.theta, surface_features(pixels, fit.degree)).reshape(side, side)
        axes.contourf(
            poly.grid(side), poly.grid(side), score, [0, np.inf], colors=[tint(FIT, 0.35)]
        )
        axes.plot(X, true_boundary(X), **TRUTH_LINE)
        yes_and_no(axes, boundaries.points, boundaries.outcome, INK, 6)
        framed(axes)
        seen, new = formats.pct(fit.training_error, 0), formats.pct(fit.new_error, 0)
        label(axes, 0, -1.05, f"wrong: {seen} training, {new} new", dy=-8, fontsize=17)
    return figure


@plot
def size_frames(more_data: MoreData) -> Iterator[Figure]:
    figure = canvas(*FRAME)
    axes = fit_panel(
        figure,
        725,
        title=f"Degree {more_data.degree}: one sample and its fit, with other refits behind",
    )
    dots = sample_dots(axes, X[:0], X[:0])
    lines = axes.plot(
        X, poly.curves(more_data.frames[0].coefficients, X).T, color=FIT, alpha=0.25, linewidth=1.2
    )
    lines[0].set(alpha=1, linewidth=3, zorder=5)
    for frame in more_data.frames:
        dots.set(
            data=(poly.grid(frame.size), frame.y),
            markersize=np.clip(45 / frame.size**0.5, 2.2, 5.5),
            zorder=1,
        )
        for line, curve in zip(lines, poly.curves(frame.coefficients, X), strict=True):
            line.set_ydata(curve)
        yield figure

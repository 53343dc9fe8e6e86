"""From one fit, to many refits, to the whole trade-off."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from deckproof import plot
from figures import polynomials as poly
from figures.curves import FRAME, fit_panel, sample_dots
from figures.experiments.repeats import BothAtOnce, DegreeCurve, Refits
from figures.style import (
    BESIDE,
    DASHED,
    FAINT,
    FIT,
    HELD,
    INK,
    MEAN,
    QUIET,
    TARGET,
    TRUTH_LINE,
    arrow,
    but,
    canvas,
    chart,
    framed,
    label,
    only_x_axis,
    panel,
    plain_ticks,
    tint,
)


@plot
def refit_frames(refits: Refits) -> Iterator[Figure]:
    ends, truth = poly.grid(2), refits.true_value
    lines = poly.curves(refits.coefficients, ends)
    jitter = (
        np.arange(len(lines)) * 0.618 + 0.5
    ) % 1 * 0.56 - 0.28  # spreads dots evenly at any count
    for frame in refits.frames:
        figure, count = canvas(*FRAME), frame.count
        axes = fit_panel(figure, 430, title="Every line so far")
        axes.plot(
            ends,
            lines[:count].T,
            color=FIT,
            alpha=max(0.14, count**-0.5),
            linewidth=3 if count == 1 else 1.4,
        )
        axes.axvline(refits.at, color=QUIET, linewidth=1)
        label(axes, refits.at, 1.8, "slice", QUIET, dx=6)
        sample_dots(axes, refits.x, frame.y)
        cut = panel(
            figure,
            (500, 64, 276, 402),
            title="The slice, enlarged",
            xlim=(-0.5, 2.6),
            ylim=(truth - 0.45, truth + 1.05),
        )
        only_x_axis(cut)
        cut.set_xticks([0, 1, 2], ["noise", "bias", "variance"], fontsize=17, fontweight=600)
        for text, colour in zip(cut.get_xticklabels(), (TARGET, MEAN, FIT), strict=True):
            text.set_color(colour)
        cut.bar(0, 2 * refits.noise_sd, 0.5, truth - refits.noise_sd, color=tint(TARGET, 0.3))
        cut.plot([-0.4, 1.3], [truth, truth], **TRUTH_LINE)
        label(cut, 0, truth + refits.noise_sd, r"$\pm\sigma$", TARGET, dy=4, fontsize=18)
        label(cut, 1.3, truth, "$f(x)$", TARGET, dx=8, fontsize=18)
        values = refits.values[:count]
        cut.plot(
            2 + jitter[:count],
            values,
            "o",
            color=FIT,
            markersize=6,
            alpha=max(0.5, count**-0.3),
            markeredgewidth=0,
        )
        if frame.several:
            axes.plot(ends, lines[:count].mean(axis=0), color=MEAN, linewidth=4)
            cut.plot([0.7, 2.45], [values.mean()] * 2, color=MEAN, linewidth=3)
            arrow(cut, (1, truth), (1, float(values.mean())), MEAN)
            label(cut, 1, values.mean(), "mean", MEAN, dy=6)
        yield figure


@plot
def terms_against_degree(degree_curve: DegreeCurve) -> Figure:
    result, degrees = degree_curve, degree_curve.degrees
    figure, axes = chart(
        BESIDE,
        470,
        right=80,
        xlabel="Degree",
        ylabel="Squared error",
        xticks=[1, 5, 10, 15, 20],
        yscale="log",
        ylim=(0.0005, 4),
    )
    axes.plot(degrees, np.full(len(degrees), result.noise), **TRUTH_LINE)
    axes.plot(degrees, result.squared_bias, color=MEAN, linewidth=3)
    axes.plot(degrees, result.variance, color=FIT, **but(DASHED, linewidth=3))
    axes.plot(degrees, result.total, color=INK, linewidth=2.5)
    axes.plot(
        degrees,
        result.measured,
        "o",
        color=HELD,
        markersize=8,
        fillstyle="none",
        markeredgewidth=1.8,
    )
    label(axes, 1.6, 0.0012, "squared bias", MEAN, dx=50, fontweight=600)
    label(axes, 11, result.variance[10], "variance", FIT, dx=6, dy=-8, fontweight=600)
    label(axes, degrees[-1], result.noise, "noise", TARGET, dx=14, fontweight=600)
    label(axes, degrees[-1], result.total[-1], "sum", INK, dx=14, fontweight=600)
    label(axes, 9, result.total[8], "circles: error measured on new outcomes", HELD, dy=52)
    plain_ticks(axes.yaxis, [0.001, 0.01, 0.1, 1])
    return figure


@plot
def both_faults(both_at_once: BothAtOnce) -> Figure:
    result, figure = both_at_once, canvas(700, 260)
    axes = panel(figure, (2, 2, 696, 256), xlim=(-1, 1), ylim=(-1.3, 1.8))
    axes.plot(result.inputs, result.fits.T, color=FIT, alpha=0.45, linewidth=1.3)
    axes.plot(result.inputs, result.truth, **but(TRUTH_LINE, linewidth=3.2))
    axes.axvline(0, color=FAINT, linewidth=1)
    framed(axes)
    label(axes, -0.5, 1.5, "refits chase noise", FIT, fontweight=600)
    label(axes, 0.5, 1.5, "and miss the truth", TARGET, fontweight=600)
    return figure

"""Large coefficients, the penalty that shrinks them, and the prior behind that penalty."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial import polynomial

from deckproof import plot
from figures.curves import X, fit_panel, sample_dots, stepping_fits
from figures.experiments.capacity import PolyFits
from figures.experiments.shrinkage import Coefficients, Posterior, Priors, RidgePath
from figures.style import (
    BESIDE,
    DASHED,
    FAINT,
    FIT,
    INK,
    QUIET,
    WIDE,
    but,
    canvas,
    framed,
    label,
    only_x_axis,
    panel,
    plain_ticks,
    tint,
)


@plot
def coefficient_sizes(coefficients: Coefficients, poly_fits: PolyFits) -> Figure:
    tame, wild, figure = coefficients.tame, coefficients.wild, canvas(WIDE, 460)
    fits = fit_panel(figure, 450, 360, "Two fits to the same sample")
    sample_dots(fits, poly_fits.x, poly_fits.y)
    fits.plot(
        X, polynomial.polyval(X, tame.coefficients), color=QUIET, **but(DASHED, linewidth=2.5)
    )
    fits.plot(X, polynomial.polyval(X, wild.coefficients), color=FIT)
    label(fits, -0.96, 1.7, f"degree {wild.degree}", FIT, dx=8, fontweight=600)
    label(fits, -1, -1.5, f"degree {tame.degree}", QUIET, dx=4, fontweight=600)
    sizes = panel(
        figure,
        (630, 64, 516, 360),
        title="Size of each coefficient",
        yscale="log",
        xlabel="Power of $x$",
        xticks=[0, 5, 10, 15, 20],
        ylim=(0.1, max(3e6, 3 * wild.largest)),
    )
    sizes.bar(np.arange(wild.degree + 1), abs(wild.coefficients), 0.7, color=FIT)
    sizes.plot(
        abs(tame.coefficients),
        marker="s",
        color=QUIET,
        markeredgecolor="white",
        markersize=10,
        linestyle="",
    )
    label(sizes, 0, 6e5, f"bars: degree {wild.degree}", FIT, dx=-8, ha="left", fontweight=600)
    label(sizes, 0, 9e4, f"squares: degree {tame.degree}", QUIET, dx=-8, ha="left", fontweight=600)
    plain_ticks(sizes.yaxis, [1, 1000, 1_000_000])
    return figure


@plot
def ridge_frames(ridge_path: RidgePath, poly_fits: PolyFits) -> Iterator[Figure]:
    steps = [
        (f.power, polynomial.polyval(X, f.coefficients), f.training_error, f.new_error)
        for f in ridge_path.frames
    ]
    ticks = {power: f"${ridge_path.base}^{{{power}}}$" for power in (-5, 1)}
    ticks[ridge_path.frames[0].power] = "$0$"
    yield from stepping_fits(poly_fits.x, poly_fits.y, steps, r"$\lambda$", ticks, height=440)


@plot
def prior_times_likelihood(posterior: Posterior) -> Figure:
    result, theta, figure = posterior, posterior.theta, canvas(BESIDE, 460)
    top = result.product.max()
    axes = panel(figure, (8, 40, 744, 410), xlim=(theta[0], theta[-1]), ylim=(0, 1.16 * top))
    only_x_axis(axes)
    axes.plot(theta, result.prior, color=QUIET, **but(DASHED, linewidth=2.5))
    axes.plot(theta, result.likelihood, color=INK)
    axes.fill_between(theta, result.product, color=FIT, alpha=0.16, linewidth=0)
    axes.plot(theta, result.product, color=FIT, linewidth=4)
    peaks = [0, result.mode, result.maximum_likelihood]
    axes.vlines(
        peaks, 0, [result.prior.max(), top, result.likelihood.max()], [QUIET, FIT, INK], linewidth=1
    )
    label(axes, -0.4, result.prior.max(), "prior", QUIET, dx=-8, fontsize=18, fontweight=600)
    label(
        axes,
        result.maximum_likelihood + 0.4,
        result.likelihood.max(),
        "likelihood",
        dx=8,
        fontsize=18,
        fontweight=600,
    )
    label(
        axes,
        result.mode,
        top,
        "posterior: their product, rescaled",
        FIT,
        dy=8,
        fontsize=18,
        fontweight=600,
    )
    axes.set_xticks(
        peaks,
        ["$0$", r"$\hat\theta_\mathrm{MAP}$", r"$\hat\theta_\mathrm{ML}$"],
        fontsize=20,
        color=INK,
    )
    return figure


@plot
def prior_gallery(priors: Priors) -> Figure:
    figure, theta = canvas(WIDE, 450), priors.theta
    columns = [
        (priors.flat, "Flat", "no penalty"),
        (priors.wide, "Wide Gaussian", r"ridge, small $\lambda$"),
        (priors.narrow, "Narrow Gaussian", r"ridge, large $\lambda$"),
        (priors.laplace, "Laplace", "lasso: exact zeros"),
    ]
    for index, (prior, name, penalty) in enumerate(columns):
        left = 44 + 282 * index
        shape = panel(
            figure, (left, 314, 256, 100), title=name, xlim=(-3, 3), ylim=(0, 0.7), xticks=[]
        )
        only_x_axis(shape)
        shape.fill_between(theta, prior.density, color=tint(QUIET, 0.25), linewidth=0)
        shape.plot(theta, prior.density, color=QUIET)
        effect = panel(
            figure,
            (left, 40, 256, 224),
            title=penalty,
            xlim=(-3, 3),
            ylim=(-3, 3),
            xlabel=r"$\hat\theta_\mathrm{ML}$",
        )
        framed(effect)
        effect.axhline(0, color=FAINT, linewidth=0.8)
        effect.plot(theta, theta, color=FAINT, **DASHED)
        effect.plot(theta, prior.mode, color=FIT, linewidth=4)
        effect.set_title(penalty, color=FIT)
        if not index:
            shape.set_ylabel("prior")
            effect.set_ylabel(r"$\hat\theta_\mathrm{MAP}$")
    return figure

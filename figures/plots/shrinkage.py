"""Large coefficients, the penalty that shrinks them, and the prior behind that penalty."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial import polynomial

from deckproof import formats, plot
from figures.curves import X, fit_panel, sample_dots, stepping_fits
from figures.experiments.capacity import PolyFits
from figures.experiments.shrinkage import Coefficients, Posterior, Predictive, Priors, RidgePath
from figures.style import (
    BESIDE,
    DASHED,
    FAINT,
    FIT,
    INK,
    MEAN,
    QUIET,
    TRUTH_LINE,
    WIDE,
    but,
    canvas,
    chart,
    label,
    only_x_axis,
    panel,
    plain_ticks,
    tint,
)


@plot
def coefficient_sizes(coefficients: Coefficients, poly_fits: PolyFits) -> Figure:
    middle, high, figure = coefficients.middle, coefficients.high, canvas(WIDE, 460)
    fits = fit_panel(figure, 450, 360, "Two fits to the same sample")
    sample_dots(fits, poly_fits.x, poly_fits.y)
    fits.plot(
        X, polynomial.polyval(X, middle.coefficients), color=QUIET, **but(DASHED, linewidth=2.5)
    )
    fits.plot(X, polynomial.polyval(X, high.coefficients), color=FIT)
    label(fits, -0.96, 1.7, f"degree {high.degree}", FIT, dx=8, fontweight=600)
    label(fits, -1, -1.5, f"degree {middle.degree}", QUIET, dx=4, fontweight=600)
    sizes = panel(
        figure,
        (630, 64, 516, 360),
        title="Size of each coefficient",
        yscale="log",
        xlabel="Power of $x$",
        xticks=[0, 5, 10, 15, 20],
        ylim=(0.1, max(3e6, 3 * high.largest)),
    )
    sizes.bar(np.arange(high.degree + 1), abs(high.coefficients), 0.7, color=FIT)
    sizes.plot(
        abs(middle.coefficients),
        marker="s",
        color=QUIET,
        markeredgecolor="white",
        markersize=10,
        linestyle="",
    )
    label(sizes, 0, 6e5, f"bars: degree {high.degree}", FIT, dx=-8, ha="left", fontweight=600)
    label(
        sizes, 0, 9e4, f"squares: degree {middle.degree}", QUIET, dx=-8, ha="left", fontweight=600
    )
    plain_ticks(sizes.yaxis, [1, 1000, 1_000_000])
    return figure


@plot
def ridge_frames(ridge_path: RidgePath, poly_fits: PolyFits) -> Iterator[Figure]:
    steps = [
        (f.power, polynomial.polyval(X, f.coefficients), f.mean.training_error, f.mean.new_error)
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
    figure, theta = canvas(WIDE, 440), priors.theta
    shapes = panel(figure, (8, 64, 480, 340), title="The prior", xlabel=r"$\theta$", xticks=[0])
    only_x_axis(shapes)
    effects = panel(
        figure,
        (610, 64, 400, 340),
        title="What it does to an estimate",
        xlabel=r"$\hat\theta_\mathrm{ML}$, from the data alone",
        ylabel=r"$\hat\theta_\mathrm{MAP}$",
        xticks=[0],
        yticks=[0],
    )
    effects.plot(theta, theta, color=FAINT, linewidth=1.5)
    label(effects, theta[-1], theta[-1], "unchanged", QUIET, dx=10)
    looks = [
        (priors.gaussian, "Gaussian", "ridge", but(DASHED, color=QUIET, linewidth=3), 1.2, -6),
        (priors.laplace, "Laplace", "lasso", {"color": FIT, "linewidth": 3.5}, 0.2, 2),
    ]
    for prior, name, penalty, look, at, lift in looks:
        shapes.plot(theta, prior.density, **look)
        label(
            shapes,
            at,
            float(np.interp(at, theta, prior.density)),
            name,
            look["color"],
            dx=16,
            fontweight=600,
        )
        effects.plot(theta, prior.mode, **look)
        label(
            effects,
            theta[-1],
            prior.mode[-1],
            penalty,
            look["color"],
            dx=10,
            dy=lift,
            fontweight=600,
        )
    return figure


@plot
def terms_against_lambda(ridge_path: RidgePath) -> Figure:
    powers = [frame.power for frame in ridge_path.frames[1:]]
    squared_bias, variance, total, _ = np.array([frame.mean for frame in ridge_path.frames[1:]]).T
    figure, axes = chart(
        BESIDE,
        470,
        right=140,
        yscale="log",
        ylim=(0.0001, 2),
        xlabel=r"Penalty $\lambda$",
        ylabel="Squared error",
    )
    lines = [
        (total - squared_bias - variance, "noise", TRUTH_LINE, 0),
        (squared_bias, "squared bias", {"color": MEAN, "linewidth": 3}, -2),
        (variance, "variance", but(DASHED, color=FIT, linewidth=3), 0),
        (total, "sum", {"color": INK}, 4),
    ]
    for values, name, look, lift in lines:
        axes.plot(powers, values, **look)
        label(axes, powers[-1], values[-1], name, look["color"], dx=12, dy=lift, fontweight=600)
    axes.plot(ridge_path.best_power, total.min(), "o", color=INK, markersize=12)
    ticks = powers[0], -6, -3, 0, 3
    axes.set_xticks(ticks, [f"${ridge_path.base}^{{{power}}}$" for power in ticks])
    plain_ticks(axes.yaxis, [0.001, 0.01, 0.1, 1])
    return figure


@plot
def predictive_band(predictive: Predictive, poly_fits: PolyFits) -> Figure:
    x, mean, figure = predictive.inputs, predictive.mean, canvas(WIDE, 330)
    axes = panel(
        figure,
        (8, 62, 860, 264),
        xlim=(x[0], x[-1]),
        ylim=(-2.6, 2.2),
        xticks=[-1, 0, 1],
        xlabel="$x$",
    )
    only_x_axis(axes)
    axes.fill_between(x, mean - 2 * predictive.sd, mean + 2 * predictive.sd, color=tint(FIT, 0.22))
    axes.plot(x, mean, color=FIT, linewidth=3)
    for side in (-2, 2):
        axes.plot(x, mean + side * predictive.noise_sd, color=QUIET, **but(DASHED, linewidth=1.5))
    sample_dots(axes, poly_fits.x, poly_fits.y)
    band = formats.literal("± 2 SD", "the usual width of a band")
    label(
        axes, x[-1], 1.4, f"shaded: the posterior\npredictive, {band}", FIT, dx=20, fontweight=600
    )
    label(axes, x[-1], -1.2, f"dashed: the MAP fit,\n{band} of the noise", QUIET, dx=20)
    return figure

"""Penalties on simulated data: what ridge does to a wild polynomial, and a prior to an estimate."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre, polynomial

from deckproof import experiment
from figures import polynomials as poly
from figures.arrays import Floats
from figures.experiments.capacity import PolyFits
from figures.penalized import ridge

BASE, POWERS, KEY_POWERS = 10, [-10, -8, -6, -4, -3, -2, -1, 0, 1, 2, 3], [-1, 3]
OBSERVED, NOISE_SD, PRIOR_SD = np.array([0.9, 3.1, 1.4, 2.6]), 1.5, 0.8
WIDE_SD, NARROW_SD, LAPLACE_SCALE = 1.5, 0.6, 0.8


@dataclass(frozen=True)
class Monomials:
    degree: int
    coefficients: Floats
    largest: float


@dataclass(frozen=True)
class Coefficients:
    tame: Monomials
    wild: Monomials
    wild_is_huge: bool


@experiment
def coefficients(poly_fits: PolyFits) -> Coefficients:
    def monomials(series: Floats) -> Monomials:
        converted = np.asarray(legendre.leg2poly(series))
        return Monomials(len(series) - 1, converted, abs(converted).max())

    tame, wild = monomials(poly_fits.right.coefficients), monomials(poly_fits.loose.coefficients)
    return Coefficients(tame, wild, wild_is_huge=wild.largest > 1000 * tame.largest)


@dataclass(frozen=True)
class RidgeFit:
    power: int  # λ is the base to this power; for λ = 0, only its place on the axis
    is_zero: bool
    key: bool
    coefficients: Floats  # of the monomials, the intercept first
    largest: float
    training_error: float
    new_error: float


@dataclass(frozen=True)
class RidgePath:
    degree: int
    base: int
    frames: list[RidgeFit]
    middle_wins: bool
    training_error_rises: bool


@experiment
def ridge_path(poly_fits: PolyFits, coefficients: Coefficients) -> RidgePath:
    """On monomials: penalizing Legendre coefficients would leave the fit wiggly."""
    x, y, degree = poly_fits.x, poly_fits.y, poly_fits.loose.degree

    def frame(power: int, theta: Floats, is_zero: bool = False) -> RidgeFit:
        training = np.mean((polynomial.polyval(x, theta) - y) ** 2)
        new = poly.error_on_new_cases(polynomial.polyval(poly.NEW_INPUTS, theta))
        key = is_zero or power in KEY_POWERS
        return RidgeFit(power, is_zero, key, theta, abs(theta[1:]).max(), float(training), new)

    frames = [frame(POWERS[0] - 2, coefficients.wild.coefficients, is_zero=True)]
    for power in POWERS:
        model = ridge(float(BASE) ** power).fit(polynomial.polyvander(x, degree)[:, 1:], y)
        frames.append(frame(power, np.append(model.intercept_, model.coef_)))
    weak, middle, strong = (fit.new_error for fit in frames if fit.key)
    return RidgePath(
        degree,
        BASE,
        frames,
        middle_wins=1.05 * middle < min(weak, strong),
        training_error_rises=bool(np.all(np.diff([f.training_error for f in frames]) > 0)),
    )


def gaussian_mode(estimate: Floats | float, error_sd: float, prior_sd: float) -> Floats:
    """The posterior's mode, given a Gaussian likelihood about `estimate` and a prior about zero."""
    return np.asarray(estimate * prior_sd**2 / (prior_sd**2 + error_sd**2))


def laplace_mode(estimate: Floats, error_sd: float, scale: float) -> Floats:
    return np.asarray(np.sign(estimate) * np.maximum(abs(estimate) - error_sd**2 / scale, 0))


def bell(theta: Floats, centre: float, sd: float) -> Floats:
    return np.asarray(np.exp(-(((theta - centre) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi)))


@dataclass(frozen=True)
class Posterior:
    size: int
    theta: Floats
    prior: Floats
    likelihood: Floats
    product: Floats
    maximum_likelihood: float
    mode: float
    mode_is_between: bool


@experiment
def posterior() -> Posterior:
    """The mean of a Gaussian, from a few made-up observations. Each curve has area one."""
    theta = np.linspace(-2.5, 4.5, 141)
    estimate, error_sd = float(OBSERVED.mean()), NOISE_SD / np.sqrt(len(OBSERVED))
    prior, likelihood = bell(theta, 0, PRIOR_SD), bell(theta, estimate, error_sd)
    product = prior * likelihood / np.trapezoid(prior * likelihood, theta)
    mode = float(gaussian_mode(estimate, error_sd, PRIOR_SD))
    between = 0.2 < theta[product.argmax()] < estimate - 0.2
    return Posterior(len(OBSERVED), theta, prior, likelihood, product, estimate, mode, between)


@dataclass(frozen=True)
class Prior:
    density: Floats
    mode: Floats  # for each maximum-likelihood estimate in `theta`


@dataclass(frozen=True)
class Priors:
    theta: Floats
    flat: Prior
    wide: Prior
    narrow: Prior
    laplace: Prior
    narrower_shrinks_more: bool
    only_laplace_gives_zeros: bool


@experiment
def priors() -> Priors:
    theta = np.linspace(-3, 3, 121)
    wide, narrow = (
        Prior(bell(theta, 0, sd), gaussian_mode(theta, 1, sd)) for sd in (WIDE_SD, NARROW_SD)
    )
    peaked = np.exp(-abs(theta) / LAPLACE_SCALE) / (2 * LAPLACE_SCALE)
    laplace = Prior(peaked, laplace_mode(theta, 1, LAPLACE_SCALE))
    return Priors(
        theta=theta,
        flat=Prior(np.full_like(theta, 1 / np.ptp(theta)), theta),
        wide=wide,
        narrow=narrow,
        laplace=laplace,
        narrower_shrinks_more=narrow.mode[-1] + 0.5 < wide.mode[-1] < theta[-1] - 0.5,
        only_laplace_gives_zeros=np.sum(laplace.mode == 0) > 10
        and all(np.sum(mode == 0) <= 1 for mode in (theta, wide.mode, narrow.mode)),
    )

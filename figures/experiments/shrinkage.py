"""On simulated data: what ridge does to an overfitted polynomial, and a prior to an estimate."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.polynomial import legendre, polynomial

from deckproof import experiment
from figures import polynomials as poly
from figures.arrays import Floats, Ints
from figures.experiments.capacity import PolyFits
from figures.penalized import ridge
from figures.polynomials import NOISE_SD

BASE, POWERS, KEY_POWERS = 10, [-10, -8, -6, -4, -3, -2, -1, 0, 1, 2, 3], [-1, 3]
OBSERVED, OBSERVED_SD, PRIOR_SD = np.array([0, 4, 1, 3]), 2, 1
LAPLACE_SCALE = 0.8


@dataclass(frozen=True)
class Monomials:
    degree: int
    coefficients: Floats
    largest: float


@dataclass(frozen=True)
class Coefficients:
    middle: Monomials
    high: Monomials
    high_is_huge: bool


@experiment
def coefficients(poly_fits: PolyFits) -> Coefficients:
    def monomials(series: Floats) -> Monomials:
        converted = np.asarray(legendre.leg2poly(series))
        return Monomials(len(series) - 1, converted, float(abs(converted).max()))

    middle, high = monomials(poly_fits.middle.coefficients), monomials(poly_fits.high.coefficients)
    return Coefficients(middle, high, high_is_huge=high.largest > 1000 * middle.largest)


@dataclass(frozen=True)
class RidgeFit:
    power: int  # λ is the base to this power; for λ = 0, only its place on the axis
    is_zero: bool
    key: bool
    coefficients: Floats  # of the monomials, the intercept first
    largest: float
    mean: poly.Expected


@dataclass(frozen=True)
class RidgePath:
    degree: int
    base: int
    frames: list[RidgeFit]
    middle_wins: bool
    training_error_rises: bool
    best_power: int
    terms_trade: bool


@experiment
def ridge_path(poly_fits: PolyFits, coefficients: Coefficients) -> RidgePath:
    """On monomials: penalizing Legendre coefficients would leave the fit wiggly."""
    x, y, degree = poly_fits.x, poly_fits.y, poly_fits.high.degree

    def fit(power: int, outcomes: Floats) -> Floats:
        model = ridge(float(BASE) ** power).fit(polynomial.polyvander(x, degree)[:, 1:], outcomes.T)
        return np.column_stack([model.intercept_, np.atleast_2d(model.coef_)])

    def predict(power: int, outcomes: Floats, at: Floats) -> Floats:
        return np.asarray(polynomial.polyval(at, fit(power, outcomes).T))

    def frame(power: int, theta: Floats, mean: poly.Expected) -> RidgeFit:
        is_zero = power not in POWERS
        key = is_zero or power in KEY_POWERS
        return RidgeFit(power, is_zero, key, theta, float(abs(theta[1:]).max()), mean)

    unpenalized = poly.expected(partial(poly.least_squares, degree))
    frames = [frame(POWERS[0] - 2, coefficients.high.coefficients, unpenalized)]
    frames += (frame(p, fit(p, y)[0], poly.expected(partial(predict, p))) for p in POWERS)
    weak, middle, strong = (each.mean for each in frames if each.key)
    return RidgePath(
        degree,
        BASE,
        frames,
        middle_wins=2 * middle.new_error < min(weak.new_error, strong.new_error),
        training_error_rises=bool(np.all(np.diff([f.mean.training_error for f in frames]) > 0)),
        best_power=min(frames, key=lambda each: each.mean.new_error).power,
        terms_trade=bool(np.all(np.diff([f.mean.variance for f in frames]) < 0))
        and weak.squared_bias < middle.squared_bias < strong.squared_bias / 10,
    )


@dataclass(frozen=True)
class Predictive:
    inputs: Floats
    mean: Floats
    sd: Floats
    noise_sd: float
    widens_beyond_the_data: bool


@experiment
def predictive(poly_fits: PolyFits, ridge_path: RidgePath) -> Predictive:
    """With the Gaussian prior that gives ridge its best λ, and a flat one on the intercept."""
    inputs, degree = np.linspace(-1.1, 1.1, 111), ridge_path.degree
    seen, asked = (polynomial.polyvander(x, degree) for x in (poly_fits.x, inputs))
    penalty = np.diag([0, *[float(BASE) ** ridge_path.best_power] * degree])
    inverse = np.linalg.inv(seen.T @ seen + penalty)
    sd = NOISE_SD * np.sqrt(1 + (asked @ inverse * asked).sum(axis=1))
    widens = sd[len(sd) // 2] < 1.1 * NOISE_SD and min(sd[0], sd[-1]) > 2 * NOISE_SD
    return Predictive(inputs, asked @ inverse @ seen.T @ poly_fits.y, sd, NOISE_SD, widens)


def gaussian_mode(estimate: Floats | float, error_sd: float, prior_sd: float) -> Floats:
    """The posterior's mode, given a Gaussian likelihood about `estimate` and a prior about zero."""
    return np.asarray(estimate * prior_sd**2 / (prior_sd**2 + error_sd**2))


def laplace_mode(estimate: Floats, error_sd: float, scale: float) -> Floats:
    return np.asarray(np.sign(estimate) * np.maximum(abs(estimate) - error_sd**2 / scale, 0))


def bell(theta: Floats, centre: float, sd: float) -> Floats:
    return np.asarray(np.exp(-(((theta - centre) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi)))


@dataclass(frozen=True)
class Posterior:
    observed: Ints
    noise_sd: int
    prior_sd: int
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
    theta = np.linspace(-3, 5, 161)
    estimate, error_sd = float(OBSERVED.mean()), OBSERVED_SD / np.sqrt(len(OBSERVED))
    prior, likelihood = bell(theta, 0, PRIOR_SD), bell(theta, estimate, error_sd)
    product = prior * likelihood / np.trapezoid(prior * likelihood, theta)
    mode = float(gaussian_mode(estimate, error_sd, PRIOR_SD))
    between = 0.2 < theta[product.argmax()] < estimate - 0.2
    given = OBSERVED, OBSERVED_SD, PRIOR_SD
    return Posterior(*given, theta, prior, likelihood, product, estimate, mode, between)


@dataclass(frozen=True)
class Prior:
    density: Floats
    mode: Floats  # for each maximum-likelihood estimate in `theta`


@dataclass(frozen=True)
class Priors:
    theta: Floats
    gaussian: Prior
    laplace: Prior
    only_laplace_gives_zeros: bool


@experiment
def priors() -> Priors:
    theta = np.linspace(-3, 3, 121)
    gaussian = Prior(bell(theta, 0, PRIOR_SD), gaussian_mode(theta, 1, PRIOR_SD))
    peaked = np.exp(-abs(theta) / LAPLACE_SCALE) / (2 * LAPLACE_SCALE)
    laplace = Prior(peaked, laplace_mode(theta, 1, LAPLACE_SCALE))
    only = np.sum(laplace.mode == 0) > 10 and np.sum(gaussian.mode == 0) <= 1
    return Priors(theta, gaussian, laplace, bool(only))

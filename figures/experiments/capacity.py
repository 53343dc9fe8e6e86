"""What more freedom, and more data, do to one fit."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre
from numpy.random import Generator
from sklearn.linear_model import LinearRegression

from deckproof import experiment
from figures import polynomials as poly
from figures.arrays import Floats, Ints
from figures.penalized import logistic_l2

UNITS = [3, 8, 30]
SIZE = 30
DEGREES = [1, 2, 3, 4, 6, 8, 10, 12, 14, 16, 18, 20]
STIFF, RIGHT, LOOSE = 1, 2, 20
SIDE, LIGHT_PENALTY = 13, 1e-3
SIZES, KEY_SIZES = [SIZE, 40, 60, 100, 200, 400, 1000], [SIZE, 100, 1000]
REFITS, FITS_SHOWN = 500, 10


@dataclass(frozen=True)
class Network:
    units: int
    fit: Floats
    worst_gap: float


@dataclass(frozen=True)
class Networks:
    inputs: Floats
    target: Floats
    networks: list[Network]
    gap_closes: bool


@experiment
def networks() -> Networks:
    """One hidden layer of ReLU units with evenly spaced kinks; only the output layer is fitted."""
    x = np.linspace(0, 1, 121)
    target = np.sin(11 * x**1.5) * (1 - 0.5 * x) + x
    fits = []
    for units in UNITS:
        hidden = np.maximum(0, x[:, None] - np.arange(units) / units)
        fit = LinearRegression().fit(hidden, target).predict(hidden)
        fits.append(Network(units, fit, abs(fit - target).max()))
    gaps = np.array([network.worst_gap for network in fits])
    return Networks(x, target, fits, gap_closes=bool(np.all(gaps[1:] < gaps[:-1] / 1.5)))


@dataclass(frozen=True)
class Fit:
    degree: int
    key: bool
    coefficients: Floats
    training_error: float
    new_error: float


@dataclass(frozen=True)
class PolyFits:
    size: int
    noise_variance: float
    x: Floats
    y: Floats
    frames: list[Fit]
    stiff: Fit
    right: Fit
    loose: Fit
    training_error_falls: bool
    middle_wins: bool


@experiment
def poly_fits(rng: Generator) -> PolyFits:
    x = poly.grid(SIZE)
    y = poly.noisy(poly.truth(x), 1, rng)[0]
    fits = {}
    for degree in DEGREES:
        coefficients = poly.fit(x, y, degree)
        training = float(np.mean((poly.curves(coefficients, x) - y) ** 2))
        new = poly.error_on_new_cases(poly.curves(coefficients, poly.NEW_INPUTS))
        fits[degree] = Fit(degree, degree in (STIFF, RIGHT, LOOSE), coefficients, training, new)
    stiff, right, loose = fits[STIFF], fits[RIGHT], fits[LOOSE]
    return PolyFits(
        size=SIZE,
        noise_variance=poly.NOISE_SD**2,
        x=x,
        y=y,
        frames=list(fits.values()),
        stiff=stiff,
        right=right,
        loose=loose,
        training_error_falls=bool(
            np.all(np.diff([f.training_error for f in fits.values()]) < 1e-12)
        ),
        middle_wins=1.2 * right.new_error < min(stiff.new_error, loose.new_error),
    )


@dataclass(frozen=True)
class Boundary:
    degree: int
    intercept: float
    weights: Floats
    training_error: float
    new_error: float


@dataclass(frozen=True)
class Boundaries:
    size: int
    penalty: float
    points: Floats
    outcome: Ints
    fits: list[Boundary]
    middle_wins: bool
    loosest_fits_sample_best: bool


def square(side: int) -> Floats:
    return np.stack(np.meshgrid(poly.grid(side), poly.grid(side)), axis=-1).reshape(-1, 2)


def true_boundary(x: Floats) -> Floats:
    return 1.5 * x**2 - 0.55


def surface_features(points: Floats, degree: int) -> Floats:
    """Every product of Legendre polynomials up to a total degree, but for the constant."""
    totals = np.add.outer(np.arange(degree + 1), np.arange(degree + 1)).ravel()
    products = legendre.legvander2d(points[:, 0], points[:, 1], [degree, degree])
    return np.asarray(products[:, (totals > 0) & (totals <= degree)])


@experiment
def boundaries(rng: Generator) -> Boundaries:
    def chance(points: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(-4 * (points[:, 1] - true_boundary(points[:, 0])))))

    points, everywhere = square(SIDE), square(80)
    outcome, fits = rng.binomial(1, chance(points)), []
    for degree in (STIFF, RIGHT, LOOSE):
        features = surface_features(points, degree)
        model = logistic_l2(LIGHT_PENALTY).fit(features, outcome)
        new = abs(model.predict(surface_features(everywhere, degree)) - chance(everywhere)).mean()
        training = np.mean(model.predict(features) != outcome)
        fits.append(Boundary(degree, model.intercept_[0], model.coef_[0], training, new))
    stiff, right, loose = fits
    return Boundaries(
        size=len(points),
        penalty=LIGHT_PENALTY,
        points=points,
        outcome=outcome,
        fits=fits,
        middle_wins=right.new_error + 0.02 < min(stiff.new_error, loose.new_error),
        loosest_fits_sample_best=loose.training_error + 0.02 < right.training_error,
    )


@dataclass(frozen=True)
class Sample:
    size: int
    key: bool
    y: Floats
    coefficients: Floats  # a row a refit; the first is the fit to y
    new_error: float


@dataclass(frozen=True)
class MoreData:
    degree: int
    refits: int
    noise_variance: float
    frames: list[Sample]
    error_nears_noise: bool


@experiment
def more_data(rng: Generator) -> MoreData:
    frames = []
    for size in SIZES:
        samples = poly.noisy(poly.truth(poly.grid(size)), REFITS, rng)
        fits = poly.fit(poly.grid(size), samples, LOOSE)
        error = poly.error_on_new_cases(poly.curves(fits, poly.NEW_INPUTS))
        frames.append(Sample(size, size in KEY_SIZES, samples[0], fits[:FITS_SHOWN], error))
    errors, noise = [frame.new_error for frame in frames], poly.NOISE_SD**2
    falls = bool(np.all(np.diff(errors) < 0))
    return MoreData(
        LOOSE, REFITS, noise, frames, error_nears_noise=falls and errors[-1] < 1.05 * noise
    )

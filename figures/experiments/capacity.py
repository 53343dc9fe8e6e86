"""What more freedom, and more data, do to one fit."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.polynomial import legendre
from numpy.random import Generator
from sklearn.linear_model import LinearRegression

from deckproof import experiment
from figures import polynomials as poly
from figures.arrays import Floats, Ints
from figures.coins import flips
from figures.penalized import log_odds, logistic
from figures.polynomials import NOISE_SD, SIZE

UNITS = [3, 8, 30]
DEGREES = [1, 2, 3, 4, 6, 8, 10, 12, 14, 16, 18, 20]
LOW, MIDDLE, HIGH = 1, 2, 20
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
    low: Fit
    middle: Fit
    high: Fit
    training_error_falls: bool
    middle_wins: bool


@experiment
def poly_fits(rng: Generator) -> PolyFits:
    """The curves are of one sample. The errors are means over all samples."""
    x = poly.grid(SIZE)
    y = poly.noisy(poly.truth(x), 1, rng)[0]
    fits = {}
    for degree in DEGREES:
        mean = poly.expected(partial(poly.least_squares, degree))
        is_key = degree in (LOW, MIDDLE, HIGH)
        fits[degree] = Fit(
            degree, is_key, poly.fit(x, y, degree), mean.training_error, mean.new_error
        )
    low, middle, high = fits[LOW], fits[MIDDLE], fits[HIGH]
    return PolyFits(
        size=SIZE,
        noise_variance=NOISE_SD**2,
        x=x,
        y=y,
        frames=list(fits.values()),
        low=low,
        middle=middle,
        high=high,
        training_error_falls=bool(
            np.all(np.diff([f.training_error for f in fits.values()]) < 1e-12)
        ),
        middle_wins=1.2 * middle.new_error < min(low.new_error, high.new_error),
    )


@dataclass(frozen=True)
class Boundary:
    degree: int
    theta: Floats
    training_error: float
    new_error: float


@dataclass(frozen=True)
class Boundaries:
    size: int
    points: Floats
    outcome: Ints
    fits: list[Boundary]
    middle_wins: bool
    highest_fits_sample_best: bool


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
    outcome, fits = flips(chance(points), rng), []
    for degree in (LOW, MIDDLE, HIGH):
        features = surface_features(points, degree)
        theta = logistic(features, outcome, LIGHT_PENALTY)
        says_yes = log_odds(theta, surface_features(everywhere, degree)) > 0
        training = np.mean((log_odds(theta, features) > 0) != outcome)
        new = float(abs(says_yes - chance(everywhere)).mean())
        fits.append(Boundary(degree, theta, training, new))
    low, middle, high = fits
    return Boundaries(
        size=len(points),
        points=points,
        outcome=outcome,
        fits=fits,
        middle_wins=middle.new_error + 0.02 < min(low.new_error, high.new_error),
        highest_fits_sample_best=high.training_error + 0.02 < middle.training_error,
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
    variance_falls: bool


@experiment
def more_data(rng: Generator) -> MoreData:
    frames, variances = [], []
    for size in SIZES:
        samples = poly.noisy(poly.truth(poly.grid(size)), REFITS, rng)
        fits = poly.fit(poly.grid(size), samples, HIGH)
        error = poly.error_on_new_cases(poly.curves(fits, poly.NEW_INPUTS))
        variances.append(poly.curves(fits, poly.NEW_INPUTS).var(axis=0).mean())
        frames.append(Sample(size, size in KEY_SIZES, samples[0], fits[:FITS_SHOWN], error))
    errors, noise = [frame.new_error for frame in frames], NOISE_SD**2
    falls = bool(np.all(np.diff(errors) < 0))
    nears, steadies = falls and errors[-1] < 1.05 * noise, bool(np.all(np.diff(variances) < 0))
    return MoreData(HIGH, REFITS, noise, frames, nears, steadies)

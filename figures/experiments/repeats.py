"""Repeat a whole regression on fresh noise, to see its bias and its variance apart."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from deckproof import experiment
from figures import polynomials as poly
from figures.arrays import Floats, Ints
from figures.polynomials import NOISE_SD, SIZE
from figures.terms import pointwise_terms

LINE_SIZE, LINE_DEGREE, SLICE_INPUT = 10, 1, -0.85
COUNTS, KEY_COUNTS = [1, 2, 3, 5, 10, 20, 50, 100], [1, 10, 100]
DEGREES, REFITS = range(1, 21), 2000
MIXED_SIZE, MIXED_DEGREE, MIXED_SHOWN = 28, 14, 12


def refit(
    x: Floats, clean: Floats, degree: int, at: Floats, count: int, rng: Generator
) -> tuple[Floats, Floats]:
    """Many fits at the inputs `at`, and their exact mean: least squares is linear in the outcomes,
    so that is the fit to outcomes without noise."""
    fits = poly.curves(poly.fit(x, poly.noisy(clean, count, rng), degree), at)
    return fits, poly.curves(poly.fit(x, clean, degree), at)


@dataclass(frozen=True)
class SoFar:
    count: int
    key: bool
    several: bool
    y: Floats  # the newest sample
    squared_bias: float
    variance: float


@dataclass(frozen=True)
class Refits:
    size: int
    x: Floats
    at: float
    true_value: float
    noise_sd: float
    noise_variance: float
    coefficients: Floats
    values: Floats
    frames: list[SoFar]
    bias_dominates: bool


@experiment
def refits(rng: Generator) -> Refits:
    x, at = poly.grid(LINE_SIZE), np.array([SLICE_INPUT])
    samples = poly.noisy(poly.truth(x), max(COUNTS), rng)
    coefficients = poly.fit(x, samples, LINE_DEGREE)
    values, true_value = poly.curves(coefficients, at), poly.truth(at)
    frames = []
    for count in COUNTS:
        bias, variance = pointwise_terms(values[:count], values[:count].mean(axis=0), true_value)
        frames.append(
            SoFar(count, count in KEY_COUNTS, count > 1, samples[count - 1], bias[0], variance[0])
        )
    return Refits(
        size=LINE_SIZE,
        x=x,
        at=SLICE_INPUT,
        true_value=true_value[0],
        noise_sd=NOISE_SD,
        noise_variance=NOISE_SD**2,
        coefficients=coefficients,
        values=values[:, 0],
        frames=frames,
        bias_dominates=frames[-1].squared_bias > 2 * frames[-1].variance,
    )


@dataclass(frozen=True)
class DegreeCurve:
    size: int
    refits: int
    degrees: Ints
    noise: float
    squared_bias: Floats
    variance: Floats
    total: Floats
    measured: Floats
    measured_se: Floats
    best_degree: int
    terms_trade: bool
    terms_add_up: bool


@experiment
def degree_curve(rng: Generator) -> DegreeCurve:
    """The terms are exact. The measured error is that of real refits, on new outcomes."""
    x, rows = poly.grid(SIZE), []
    for degree in DEGREES:
        exact = poly.expected(partial(poly.least_squares, degree))
        fits, _ = refit(x, poly.truth(x), degree, poly.NEW_INPUTS, REFITS, rng)
        errors = np.mean((poly.noisy(poly.truth(poly.NEW_INPUTS), REFITS, rng) - fits) ** 2, axis=1)
        se = errors.std(ddof=1) / np.sqrt(REFITS)
        rows.append([exact.squared_bias, exact.variance, errors.mean(), se])
    squared_bias, variance, measured, se = np.array(rows).T
    total = squared_bias + variance + NOISE_SD**2
    best = int(total.argmin())
    return DegreeCurve(
        size=SIZE,
        refits=REFITS,
        degrees=np.array(DEGREES),
        noise=NOISE_SD**2,
        squared_bias=squared_bias,
        variance=variance,
        total=total,
        measured=measured,
        measured_se=se,
        best_degree=DEGREES[best],
        terms_trade=squared_bias[0] > 10 * variance[0]
        and variance[-1] > 10 * max(squared_bias[-1], variance[best]),
        terms_add_up=bool(np.all(abs(total - measured) < 4.5 * se)),
    )


@dataclass(frozen=True)
class Region:
    squared_bias: float
    variance: float


@dataclass(frozen=True)
class BothAtOnce:
    degree: int
    inputs: Floats
    truth: Floats
    fits: Floats
    calm: Region
    busy: Region
    noise: float
    does_both: bool


@experiment
def both_at_once(rng: Generator) -> BothAtOnce:
    def truth(x: Floats) -> Floats:
        return np.asarray(1.2 * np.sin(26 * x) * np.exp(-(((x - 0.5) / 0.28) ** 2)))

    x, inputs = poly.grid(MIXED_SIZE), poly.grid(161)
    fits, mean = refit(x, truth(x), MIXED_DEGREE, inputs, REFITS, rng)
    bias, variance = pointwise_terms(fits, mean, truth(inputs))
    calm, busy = (
        Region(float(bias[part].mean()), float(variance[part].mean()))
        for part in (inputs < 0, inputs >= 0)
    )
    return BothAtOnce(
        degree=MIXED_DEGREE,
        inputs=inputs,
        truth=truth(inputs),
        fits=fits[:MIXED_SHOWN],
        calm=calm,
        busy=busy,
        noise=NOISE_SD**2,
        does_both=calm.variance > max(2 * calm.squared_bias, NOISE_SD**2 / 2)
        and busy.squared_bias > max(2 * busy.variance, NOISE_SD**2),
    )

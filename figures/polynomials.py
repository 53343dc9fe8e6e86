"""The one simulated regression problem of the second lecture, and least squares on it.

Inputs are a fixed, even grid on [-1, 1], and a repeat redraws only the noise. With random inputs
a high degree has no usable variance.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre
from numpy.random import Generator
from sklearn.linear_model import LinearRegression

from figures.arrays import Floats

SIZE, NOISE_SD = 30, 0.3
# Between a grid's points too. Each end has the share that it has of the grid, or a straight line
# would seem to do better on new cases than on its own sample.
NEW_INPUTS = np.linspace(-SIZE / (SIZE - 1), SIZE / (SIZE - 1), 401).clip(-1, 1)


def truth(x: Floats) -> Floats:
    return np.asarray(1.2 * np.cos(1.9 * (x - 0.2)) - 0.3)


def grid(n: int) -> Floats:
    return np.linspace(-1, 1, n)


def noisy(clean: Floats, repeats: int, rng: Generator) -> Floats:
    """A row of outcomes for each repeat."""
    return clean + rng.normal(0, NOISE_SD, (repeats, len(clean)))


def fit(x: Floats, y: Floats, degree: int) -> Floats:
    """Legendre coefficients, a row for each row of `y`. Monomials would lose precision."""
    model = LinearRegression(fit_intercept=False).fit(legendre.legvander(x, degree), y.T)
    return np.asarray(model.coef_)


def curves(coefficients: Floats, x: Floats) -> Floats:
    return np.asarray(legendre.legval(x, coefficients.T))


def least_squares(degree: int, y: Floats, at: Floats) -> Floats:
    return curves(fit(grid(SIZE), y, degree), at)


def error_on_new_cases(predicted: Floats) -> float:
    """Expected squared error of predictions at NEW_INPUTS. The truth is known, so it is exact."""
    return float(np.mean((predicted - truth(NEW_INPUTS)) ** 2) + NOISE_SD**2)


class Expected(NamedTuple):
    """Averages over all samples."""

    squared_bias: float
    variance: float
    new_error: float
    training_error: float


def expected(predict: Callable[[Floats, Floats], Floats]) -> Expected:
    """Exact, for a fit that is linear in its outcomes. `predict(y, at)` fits each row of `y` on the
    grid, and gives its curve at the inputs `at`."""
    x, unit = grid(SIZE), np.eye(SIZE)
    weights, misses = predict(unit, NEW_INPUTS), unit - predict(unit, x)
    squared_bias = float(np.mean((truth(x) @ weights - truth(NEW_INPUTS)) ** 2))
    variance = float(NOISE_SD**2 * np.mean((weights**2).sum(axis=0)))
    training = np.mean((truth(x) @ misses) ** 2 + NOISE_SD**2 * (misses**2).sum(axis=0))
    return Expected(squared_bias, variance, squared_bias + variance + NOISE_SD**2, float(training))

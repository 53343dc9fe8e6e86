"""The one simulated regression problem of the second lecture, and least squares on it.

Inputs are a fixed, even grid on [-1, 1], and a repeat redraws only the noise. With random inputs
a high degree has no usable variance.
"""

import numpy as np
from numpy.polynomial import legendre
from numpy.random import Generator
from sklearn.linear_model import LinearRegression

from figures.arrays import Floats

NOISE_SD = 0.3
NEW_INPUTS = np.linspace(-1, 1, 401)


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


def error_on_new_cases(predicted: Floats) -> float:
    """Expected squared error of predictions at NEW_INPUTS. The truth is known, so it is exact."""
    return float(np.mean((predicted - truth(NEW_INPUTS)) ** 2) + NOISE_SD**2)

"""Outcomes drawn from their chances."""

import numpy as np
from numpy.random import Generator

from figures.arrays import Floats, Ints


def flips(chances: Floats, rng: Generator) -> Ints:
    """From uniform numbers, since `rng.binomial` gives other draws in other releases of NumPy."""
    return (rng.random(chances.shape) < chances).astype(np.int64)

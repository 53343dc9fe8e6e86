"""The terms of the bias–variance identity, as both lectures write them."""

import numpy as np

from figures.arrays import Floats


def pointwise_terms(fits: Floats, mean: Floats, truth: Floats) -> tuple[Floats, Floats]:
    """Squared bias and variance at each input. `fits` has a row a refit, and `mean` is μ."""
    return (mean - truth) ** 2, np.mean((fits - mean) ** 2, axis=0)

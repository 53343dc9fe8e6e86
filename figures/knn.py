"""K nearest neighbours with a stated tie rule, and one search for every k.

The rule: of rows equally far from the query, the earlier training row is taken first. Every
training set here is in a seeded random order, so ties fall at random and not by date.
scikit-learn leaves ties to its search algorithm, which on these data changes the answer.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from figures.arrays import Floats, Ints

GRID = 1024  # inputs are rounded to this fraction of a unit, which makes all distances exact
QUERIES_AT_ONCE = 128
THRESHOLD = 0.5


def estimates(
    inputs: ArrayLike, outcomes: ArrayLike, queries: ArrayLike, ks: Sequence[int]
) -> Floats:
    """The mean 0-or-1 outcome of each query's k neighbours: a row a query, a column a k."""
    rows, asked = _on_grid(inputs), _on_grid(queries)
    count, most = len(rows), max(ks)
    if not 1 <= min(ks) <= most <= count:
        raise ValueError(f"k must lie between 1 and the {count} training rows")
    # One whole number holds a row's squared distance (less the query's own square), then its
    # position, then its outcome. Sorting those numbers applies the tie rule, and whole numbers
    # come out the same under every BLAS.
    room = 2 * count
    squares = (rows**2).sum(axis=1)
    if 3 * max(squares.max(), (asked**2).sum(axis=1).max()) * room >= 2**53:
        raise ValueError("inputs are too large for exact distances; scale them first")
    own = squares * room + 2 * np.arange(count) + np.asarray(outcomes)
    weights = np.vstack([-2 * room * rows.T, own])
    asked = np.column_stack([asked, np.ones(len(asked))])
    yeses = []
    for start in range(0, len(asked), QUERIES_AT_ONCE):
        keys = asked[start : start + QUERIES_AT_ONCE] @ weights
        keys.partition(most - 1, axis=1)
        nearest = np.sort(keys[:, :most], axis=1).astype(np.int64) & 1
        yeses.append(nearest.cumsum(axis=1)[:, np.subtract(ks, 1)])
    return np.asarray(np.concatenate(yeses) / ks)


def mistakes(estimated: Floats, outcomes: ArrayLike) -> Ints:
    """One where answering yes above the threshold is wrong, in the shape of `estimated`."""
    wrong = (estimated > THRESHOLD) != np.asarray(outcomes)[:, None]
    return np.asarray(wrong, dtype=np.int64)


def _on_grid(values: ArrayLike) -> Floats:
    array = np.asarray(values, dtype=float)
    return np.asarray(np.rint(array.reshape(len(array), -1) * GRID))

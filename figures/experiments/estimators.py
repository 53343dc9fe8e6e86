"""Sampling distributions of simple estimators, from Gaussian draws of variance one."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from deckproof import experiment
from figures.arrays import Floats, Ints

TARGET = np.array([1.6, 1.2])
DARTS, BOARD_SIZES, KEY_SIZES = 30, [5, 10, 20, 50, 100, 500], [5, 50, 500]
PRIOR_DRAWS, FIRST_DRAW_SHARE = 5, 0.6
SIZES, REPEATS = [3, 9, 31, 101, 301], 4000
VARIANCE_SIZES, VARIANCE_REPEATS = [2, 3, 4, 5, 7, 10, 15, 20, 30], 20_000


@dataclass(frozen=True)
class Board:
    darts: Floats
    squared_error: float


@dataclass(frozen=True)
class Boards:
    size: int
    key: bool
    mean: Board
    shrunk_mean: Board
    first: Board
    shrunk_first: Board


@dataclass(frozen=True)
class Dartboard:
    darts: int
    target: Floats
    prior_draws: int
    first_draw_share: float
    frames: list[Boards]
    only_means_close_in: bool
    shrinking_helps_only_the_first_draw: bool


@experiment
def dartboard(rng: Generator) -> Dartboard:
    """Each dart is a whole experiment; a larger n goes on drawing within the same experiments."""
    draws = TARGET + rng.normal(size=(DARTS, max(BOARD_SIZES), 2))

    def board(count: int, share: float) -> Board:
        """For `share` times the mean of `count` draws. Its expected squared error is exact."""
        squared_bias, variance = (1 - share) ** 2 * (TARGET**2).sum(), 2 * share**2 / count
        return Board(share * draws[:, :count].mean(axis=1), squared_bias + variance)

    frames = [
        Boards(
            size=n,
            key=n in KEY_SIZES,
            mean=board(n, 1),
            shrunk_mean=board(n, n / (n + PRIOR_DRAWS)),
            first=board(1, 1),
            shrunk_first=board(1, FIRST_DRAW_SHARE),
        )
        for n in BOARD_SIZES
    ]
    last = frames[-1]
    means, firsts = (last.mean, last.shrunk_mean), (last.first, last.shrunk_first)
    closes_in = 20 * max(b.squared_error for b in means) < min(b.squared_error for b in firsts)
    helps = all(
        each.shrunk_first.squared_error < 0.9 * each.first.squared_error
        and each.shrunk_mean.squared_error > each.mean.squared_error
        for each in frames
    )
    return Dartboard(DARTS, TARGET, PRIOR_DRAWS, FIRST_DRAW_SHARE, frames, closes_in, helps)


@dataclass(frozen=True)
class Efficiency:
    sizes: Ints
    mean: Floats
    median: Floats
    first: Floats
    median_ratio: float
    mean_is_most_efficient: bool
    only_the_first_stays_level: bool


@experiment
def efficiency(rng: Generator) -> Efficiency:
    samples = [rng.normal(size=(REPEATS, n)) for n in SIZES]
    variances = [
        [np.var(e, ddof=1) for e in (s.mean(axis=1), np.median(s, axis=1), s[:, 0])]
        for s in samples
    ]
    mean, median, first = np.array(variances).T
    return Efficiency(
        sizes=np.array(SIZES),
        mean=mean,
        median=median,
        first=first,
        median_ratio=median[-1] / mean[-1],
        mean_is_most_efficient=bool(np.all(1.15 * mean < median) and np.all(1.5 * median < first)),
        only_the_first_stays_level=bool(np.ptp(first) < 0.2 and np.diff([mean, median]).max() < 0),
    )


@dataclass(frozen=True)
class GaussianVariance:
    repeats: int
    sizes: Ints
    known_mean: Floats
    maximum_likelihood: Floats
    corrected: Floats
    theory: Floats
    likelihood_runs_low: bool
    others_are_unbiased: bool


@experiment
def gaussian_variance(rng: Generator) -> GaussianVariance:
    """The average of each estimate of σ², which is one, over many samples."""
    sizes = np.array(VARIANCE_SIZES)
    samples = (rng.normal(size=(VARIANCE_REPEATS, n)) for n in sizes)
    averages = [
        [np.mean(s**2), s.var(axis=1).mean(), s.var(axis=1, ddof=1).mean()] for s in samples
    ]
    known, likelihood, corrected = np.array(averages).T
    theory = (sizes - 1) / sizes
    return GaussianVariance(
        repeats=VARIANCE_REPEATS,
        sizes=sizes,
        known_mean=known,
        maximum_likelihood=likelihood,
        corrected=corrected,
        theory=theory,
        likelihood_runs_low=bool(
            np.all(abs(likelihood - theory) < 0.025) and np.all(likelihood < 0.99)
        ),
        others_are_unbiased=bool(np.all(abs(np.array([known, corrected]) - 1) < 0.05)),
    )

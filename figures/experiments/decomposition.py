"""Treat the recorded clients as the whole population. Then η is known, and so is each term."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import bdtrc

from deckproof import experiment
from figures import knn
from figures.arrays import Floats, Ints
from figures.experiments.bank import AgeTable
from figures.terms import pointwise_terms

SIZE = 1647
KS = [1, 2, 5, 10, 25, 50, 75, 100, 150, 250, 500, 1000, SIZE]
REFITS = 400
NEW_CLIENTS = 20_000  # drawn afresh to score each refit
SMALL_K, MIDDLE_K, LARGE_K = 10, 100, 500
FITS_SHOWN = 8
OLD = 62


@dataclass(frozen=True)
class AtOneK:
    k: int
    squared_bias: float
    variance: float
    squared_bias_by_age: Floats
    fits: Floats


@dataclass(frozen=True)
class Decomposition:
    size: int
    refits: int
    ks: Ints
    noise: float
    squared_bias: Floats
    variance: Floats
    total: Floats
    measured: Floats
    measured_se: Floats
    best_k: int
    small: AtOneK
    middle: AtOneK
    large: AtOneK
    old_age: int
    old_share: float
    terms_add_up: bool
    noise_is_largest: bool
    best_is_inside: bool
    terms_trade: bool
    rare_ages_are_biased: bool


def mean_fit(ages: AgeTable, size: int, k: int) -> Floats:
    """μ at each age, exactly. A squared bias taken from R refits is too high by variance / R.

    The number of draws within a distance is binomial, which gives the expected number of
    neighbours at each distance; each of them says yes at that distance's rate.
    """
    means = []
    for age in ages.age:
        distance = abs(ages.age - age)
        share, yes = (np.bincount(distance, w) for w in (ages.share, ages.share * ages.rate))
        within = np.minimum(share.cumsum(), 1)
        # E min(B, k) for a binomial B, split at k.
        taken = size * within
        if k < size:
            taken = taken * (1 - bdtrc(k - 1, size - 1, within)) + k * bdtrc(k, size, within)
        rate = np.divide(yes, share, out=np.zeros_like(yes), where=share > 0)
        means.append(np.diff(taken, prepend=0) @ rate / k)
    return np.array(means)


@experiment
def decomposition(ages: AgeTable, rng: Generator) -> Decomposition:
    age, outcome = ages.rows()
    draws = rng.integers(len(age), size=(REFITS, SIZE))
    fits = np.array([knn.estimates(age[d], outcome[d], ages.age, KS).T for d in draws])
    means = np.array([mean_fit(ages, SIZE, k) for k in KS])
    bias_by_age, variance_by_age = pointwise_terms(fits, means, ages.rate)
    squared_bias, variance = bias_by_age @ ages.share, variance_by_age @ ages.share
    noise = float(ages.share @ (ages.rate * (1 - ages.rate)))
    total = squared_bias + variance + noise

    new = rng.integers(len(age), size=(REFITS, NEW_CLIENTS))
    place = np.searchsorted(ages.age, age)
    clients = np.array([[np.bincount(place[n], minlength=len(ages.age))] for n in new])
    yeses = np.array([[np.bincount(place[n], outcome[n], len(ages.age))] for n in new])
    errors = (yeses * (1 - fits) ** 2 + (clients - yeses) * fits**2).sum(axis=2) / NEW_CLIENTS
    measured, se = errors.mean(axis=0), errors.std(axis=0, ddof=1) / np.sqrt(REFITS)

    def at(k: int) -> AtOneK:
        i = KS.index(k)
        return AtOneK(k, squared_bias[i], variance[i], bias_by_age[i], fits[:FITS_SHOWN, i])

    small, middle, large = at(SMALL_K), at(MIDDLE_K), at(LARGE_K)
    monotone = bool(np.all(np.diff(variance) < 0) and np.all(np.diff(squared_bias) > 0))
    old = ages.age >= OLD
    bias_when_old = float(np.median(middle.squared_bias_by_age[old]))
    return Decomposition(
        size=SIZE,
        refits=REFITS,
        ks=np.array(KS),
        noise=noise,
        squared_bias=squared_bias,
        variance=variance,
        total=total,
        measured=measured,
        measured_se=se,
        best_k=KS[total.argmin()],
        small=small,
        middle=middle,
        large=large,
        old_age=OLD,
        old_share=float(ages.share[old].sum()),
        terms_add_up=bool(np.all(abs(total - measured) < 4 * se)),
        noise_is_largest=noise > 0.9 * total.min(),
        best_is_inside=min(total[0], total[-1]) > total.min() + 0.001,
        terms_trade=monotone
        and small.variance > 5 * large.variance
        and large.squared_bias > 5 * small.squared_bias,
        rare_ages_are_biased=bool(
            bias_when_old > 20 * middle.squared_bias and ages.share[old].sum() < 0.05
        ),
    )

"""Split the clients into disjoint training sets, and watch one estimate move from set to set."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from deckproof import experiment
from figures import knn
from figures.arrays import Floats
from figures.experiments.bank import AgeTable
from figures.settings import QUERY_AGE, RARE_AGE, SET_KS, SETS


@dataclass(frozen=True)
class Row:
    k: int
    estimates: Floats
    mean: float
    sd: float
    standard_error: float
    ring: float


@dataclass(frozen=True)
class AtOneAge:
    age: int
    clients: int
    yeses: int
    rate: float
    rows: list[Row]


@dataclass(frozen=True)
class Subsets:
    count: int
    smallest: int
    largest: int
    query: AtOneAge
    rare: AtOneAge
    spread_shrinks: bool
    proxy_fails: bool


def averaged_over_ties(ages: AgeTable, age: int, k: int) -> float:
    """KNN on all the clients, averaged over every order of the ties.

    The clients at the last distance reached fill the remaining places at their own yes-rate.
    """
    distance = abs(ages.age - age)
    clients, yeses = (np.bincount(distance, weights) for weights in (ages.clients, ages.yeses))
    taken = np.diff(np.minimum(clients.cumsum(), k), prepend=0)
    return float(taken @ (yeses / np.maximum(clients, 1)) / k)


@experiment
def subsets(ages: AgeTable, rng: Generator) -> Subsets:
    age, outcome = ages.rows()
    sets = np.array_split(rng.permutation(len(age)), SETS)

    def at(query_age: int) -> AtOneAge:
        fits = np.array([knn.estimates(age[s], outcome[s], [query_age], SET_KS)[0] for s in sets])
        rows = [
            Row(
                k,
                fit,
                fit.mean(),
                fit.std(ddof=1),
                fit.std(ddof=1) / np.sqrt(SETS),
                averaged_over_ties(ages, query_age, SETS * k),
            )
            for k, fit in zip(SET_KS, fits.T, strict=True)
        ]
        (here,) = np.flatnonzero(ages.age == query_age)
        return AtOneAge(query_age, ages.clients[here], ages.yeses[here], ages.rate[here], rows)

    query, rare = at(QUERY_AGE), at(RARE_AGE)
    sds = np.array([row.sd for row in query.rows])
    return Subsets(
        count=SETS,
        smallest=min(map(len, sets)),
        largest=max(map(len, sets)),
        query=query,
        rare=rare,
        spread_shrinks=bool(np.all(sds[1:] < sds[:-1] / 1.2)),
        proxy_fails=all(
            abs(row.mean - row.ring) < 0.04 and max(row.mean, row.ring) < rare.rate - 0.15
            for row in rare.rows[1:]
        ),
    )

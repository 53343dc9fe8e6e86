"""What age alone says about the answer: observed rates, one neighbourhood, and simple rules."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from deckproof import experiment
from figures import knn
from figures.arrays import Floats, Ints
from figures.experiments.bank import AgeTable
from figures.settings import NEIGHBOURHOOD_AGE, NEIGHBOURS

CLIENTS_PER_DOT = 100
YOUNG, OLD = 22, 61
FEW_CLIENTS = 10
SAMPLE = 120


@dataclass(frozen=True)
class AgeRates:
    clients_per_dot: int
    dots: int
    yes_dots: int
    busiest_age: int
    busiest_clients: int
    few_clients: int
    ends_say_yes_more: bool
    extremes_are_thin: bool


@experiment
def age_rates(ages: AgeTable) -> AgeRates:
    young, old = ages.age <= YOUNG, ages.age >= OLD
    rates = [
        ages.yeses[group].sum() / ages.clients[group].sum()
        for group in (young, ~(young | old), old)
    ]
    thin = ages.clients < FEW_CLIENTS
    return AgeRates(
        clients_per_dot=CLIENTS_PER_DOT,
        dots=round(ages.clients.sum() / CLIENTS_PER_DOT),
        yes_dots=round(ages.yeses.sum() / CLIENTS_PER_DOT),
        busiest_age=ages.age[ages.clients.argmax()],
        busiest_clients=int(ages.clients.max()),
        few_clients=FEW_CLIENTS,
        ends_say_yes_more=bool(min(rates[0], rates[2]) > 2 * rates[1]),
        extremes_are_thin=bool(thin[(ages.rate == 0) | (ages.rate == 1)].all()),
    )


@dataclass(frozen=True)
class Neighbourhood:
    size: int
    k: int
    query_age: int
    age: Ints
    outcome: Ints
    is_neighbour: Ints
    yeses: int
    estimate: float


@experiment
def neighbourhood(ages: AgeTable, rng: Generator) -> Neighbourhood:
    all_ages, all_outcomes = ages.rows()
    chosen = rng.choice(len(all_ages), SAMPLE, replace=False)
    age, outcome = all_ages[chosen], all_outcomes[chosen]
    nearest = np.argsort(abs(age - NEIGHBOURHOOD_AGE), kind="stable")[:NEIGHBOURS]
    return Neighbourhood(
        size=SAMPLE,
        k=NEIGHBOURS,
        query_age=NEIGHBOURHOOD_AGE,
        age=age,
        outcome=outcome,
        is_neighbour=np.isin(np.arange(SAMPLE), nearest).astype(int),
        yeses=int(outcome[nearest].sum()),
        estimate=knn.estimates(age, outcome, [NEIGHBOURHOOD_AGE], [NEIGHBOURS])[0, 0],
    )


@dataclass(frozen=True)
class Score:
    wrong: float
    squared: float
    recall: float


@dataclass(frozen=True)
class Baselines:
    always_no: Score
    overall_rate: Score
    rate_by_age: Score
    no_is_hard_to_beat: bool
    squared_error_improves: bool


def score(ages: AgeTable, estimate: Floats) -> Score:
    """Of a rule that gives one estimate at each age, over all the clients."""
    noes, says_yes = ages.clients - ages.yeses, estimate > knn.THRESHOLD
    return Score(
        wrong=np.where(says_yes, noes, ages.yeses).sum() / ages.clients.sum(),
        squared=(ages.yeses @ (1 - estimate) ** 2 + noes @ estimate**2) / ages.clients.sum(),
        recall=ages.yeses[says_yes].sum() / ages.yeses.sum(),
    )


@experiment
def baselines(ages: AgeTable) -> Baselines:
    no = score(ages, np.zeros(len(ages.age)))
    overall = score(ages, np.full(len(ages.age), ages.share @ ages.rate))
    by_age = score(ages, ages.rate)
    return Baselines(
        always_no=no,
        overall_rate=overall,
        rate_by_age=by_age,
        no_is_hard_to_beat=min(overall.wrong, by_age.wrong) > 0.97 * no.wrong,
        squared_error_improves=by_age.squared < 0.98 * overall.squared < 0.95 * no.squared,
    )

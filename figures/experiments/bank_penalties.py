"""Penalized linear and logistic regression, on samples of the development rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold

from deckproof import experiment
from figures.arrays import Floats, Ints
from figures.experiments.split import Split
from figures.features import encoder, outcomes
from figures.penalized import lasso, log_odds, logistic, ridge

PATH_SIZE, QUOTED_STRENGTH = 2000, 100
L2_STRENGTHS, L1_STRENGTHS = np.logspace(1, 5.5, 19), np.logspace(0, 2.75, 45)
PAIR, BUDGET_SHARE = ["interest rate", "mobile phone"], 0.6
SIZE, OTHER_CLIENTS, FOLDS = 400, 10_000, 5
STRENGTHS = np.logspace(-3, 4, 15)


def named_inputs(clients: pd.DataFrame) -> tuple[pd.DataFrame, Ints]:
    """A few inputs that a class can name, standardized, and the outcomes."""
    columns = {
        "earlier success": clients["poutcome"] == "success",
        "interest rate": clients["euribor3m"],
        "called in May": clients["month"] == "may",
        "mobile phone": clients["contact"] == "cellular",
        "confidence index": clients["cons.conf.idx"],
        "calls so far": clients["campaign"],
        "age": clients["age"],
        "housing loan": clients["housing"] == "yes",
        "personal loan": clients["loan"] == "yes",
        "married": clients["marital"] == "married",
    }
    inputs = pd.DataFrame(columns, dtype=float)
    return (inputs - inputs.mean()) / inputs.std(ddof=0), outcomes(clients)


@dataclass(frozen=True)
class Paths:
    size: int
    l2: pd.DataFrame  # a row a strength, a column an input
    l1: pd.DataFrame
    quoted_strength: int
    quoted_kept: int
    only_l1_reaches_zero: bool


@experiment
def paths(bank: pd.DataFrame, split: Split) -> Paths:
    x, y = named_inputs(split.development_rows(bank).head(PATH_SIZE))
    l2 = pd.DataFrame([ridge(s).fit(x, y).coef_ for s in L2_STRENGTHS], L2_STRENGTHS, x.columns)
    sparse = [lasso(s, len(y)).fit(x, y).coef_ for s in L1_STRENGTHS]
    l1 = pd.DataFrame(sparse, L1_STRENGTHS, x.columns)
    kept = int(np.count_nonzero(lasso(QUOTED_STRENGTH, len(y)).fit(x, y).coef_))
    in_turn = len(set(np.count_nonzero(l1, axis=1))) > 4
    return Paths(PATH_SIZE, l2, l1, QUOTED_STRENGTH, kept, bool(np.all(l2 != 0)) and in_turn)


@dataclass(frozen=True)
class Contours:
    names: list[str]
    curvature: Floats  # the squared error is (θ - best)ᵀ curvature (θ - best), and a constant
    best: Floats
    budget: float
    l2: Floats  # the best θ within the budget, by each norm
    l1: Floats
    only_l1_meets_an_axis: bool


@experiment
def contours(bank: pd.DataFrame, split: Split) -> Contours:
    inputs, y = named_inputs(split.development_rows(bank))
    x = inputs[PAIR].to_numpy()
    curvature = x.T @ x / len(x)
    best = np.linalg.solve(curvature, x.T @ y / len(x))
    angles, budget = np.radians(np.arange(0, 360, 0.25)), BUDGET_SHARE * abs(best).max()
    around = np.column_stack([np.cos(angles), np.sin(angles)]).round(12)

    def within(order: int) -> Floats:
        edge = budget * around / np.linalg.norm(around, order, axis=1, keepdims=True)
        return np.asarray(edge[((edge - best) @ curvature * (edge - best)).sum(axis=1).argmin()])

    l2, l1 = within(2), within(1)
    return Contours(PAIR, curvature, best, budget, l2, l1, bool(l2.all() and not l1.all()))


@dataclass(frozen=True)
class Losses:
    weakest: float
    chosen: float
    constant: float


@dataclass(frozen=True)
class LambdaChoice:
    size: int
    folds: int
    columns: int
    other_clients: int
    strengths: Floats
    training: Floats
    held_out: Floats
    best_strength: float
    validated: Losses
    on_other_clients: Losses
    best_is_inside: bool
    training_prefers_weakest: bool
    choice_holds_up: bool


def losses(fitting: pd.DataFrame, scored: list[pd.DataFrame], strengths: Floats) -> Floats:
    """Mean log loss, a row for each set of scored clients: at each strength, then of a constant."""
    encode = encoder(fitting).transform
    x, y = encode(fitting), outcomes(fitting)
    fits = [logistic(x, y, strength) for strength in strengths]
    rows = []
    for clients in scored:
        inputs = encode(clients)
        chances = [*(expit(log_odds(f, inputs)) for f in fits), np.full(len(clients), y.mean())]
        rows.append([log_loss(outcomes(clients), chance) for chance in chances])
    return np.array(rows)


@experiment
def lambda_choice(bank: pd.DataFrame, split: Split) -> LambdaChoice:
    drawn = split.development_rows(bank).head(SIZE + OTHER_CLIENTS)
    clients, others = drawn.iloc[:SIZE], drawn.iloc[SIZE:]
    folds = [
        (clients.iloc[a], clients.iloc[b])
        for a, b in StratifiedKFold(FOLDS).split(clients, clients["y"])
    ]
    training, held_out = np.mean([losses(a, [a, b], STRENGTHS) for a, b in folds], axis=0)
    best = held_out[:-1].argmin()
    validated = Losses(held_out[0], held_out[best], held_out[-1])
    elsewhere = Losses(*losses(clients, [others], STRENGTHS[[0, best]])[0])
    return LambdaChoice(
        size=SIZE,
        folds=FOLDS,
        columns=len(encoder(clients).get_feature_names_out()),
        other_clients=OTHER_CLIENTS,
        strengths=STRENGTHS,
        training=training[:-1],
        held_out=held_out[:-1],
        best_strength=STRENGTHS[best],
        validated=validated,
        on_other_clients=elsewhere,
        best_is_inside=validated.chosen + 0.005 < min(validated.weakest, held_out[-2]),
        training_prefers_weakest=bool(np.all(np.diff(training[:-1]) > 0)),
        choice_holds_up=elsewhere.chosen + 0.01 < min(elsewhere.weakest, elsewhere.constant),
    )

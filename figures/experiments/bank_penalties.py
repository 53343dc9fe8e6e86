"""Penalised logistic regression on samples of the calls."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import scale

from deckproof import experiment
from figures.arrays import Floats
from figures.features import encoder, outcomes
from figures.penalized import logistic_l1, logistic_l2

PATH_SIZE = 2000
L2_STRENGTHS, L1_STRENGTHS, QUOTED_STRENGTH = (
    np.logspace(-0.5, 4, 19),
    np.logspace(-0.5, 2.5, 25),
    31.6,
)
SIZE, OTHER_CALLS, FOLDS = 400, 10_000, 5
STRENGTHS = np.logspace(-3, 4, 15)


def readable_inputs(calls: pd.DataFrame) -> dict[str, pd.Series]:
    """A few inputs that a class can name, so that each path can be told apart."""
    return {
        "earlier success": calls["poutcome"] == "success",
        "interest rate": calls["euribor3m"],
        "called in May": calls["month"] == "may",
        "mobile phone": calls["contact"] == "cellular",
        "confidence index": calls["cons.conf.idx"],
        "calls so far": calls["campaign"],
        "age": calls["age"],
        "housing loan": calls["housing"] == "yes",
        "personal loan": calls["loan"] == "yes",
        "married": calls["marital"] == "married",
    }


@dataclass(frozen=True)
class Path:
    strengths: Floats
    weights: Floats  # a row a strength, a column an input


@dataclass(frozen=True)
class Paths:
    size: int
    inputs: int
    names: list[str]
    l2: Path
    l1: Path
    quoted_strength: float
    quoted_kept: int
    only_l1_reaches_zero: bool


@experiment
def paths(bank: pd.DataFrame, rng: Generator) -> Paths:
    calls = bank.sample(PATH_SIZE, random_state=rng)
    inputs = pd.DataFrame(readable_inputs(calls), dtype=float)
    x, y = scale(inputs), outcomes(calls)

    def path(model: Callable[[float], LogisticRegression], strengths: Floats) -> Path:
        return Path(strengths, np.array([model(s).fit(x, y).coef_[0] for s in strengths]))

    l2, l1 = path(logistic_l2, L2_STRENGTHS), path(logistic_l1, L1_STRENGTHS)
    quoted = abs(L1_STRENGTHS - QUOTED_STRENGTH).argmin()
    kept = int(np.count_nonzero(l1.weights[quoted]))
    return Paths(
        size=PATH_SIZE,
        inputs=inputs.shape[1],
        names=list(inputs.columns),
        l2=l2,
        l1=l1,
        quoted_strength=L1_STRENGTHS[quoted],
        quoted_kept=kept,
        only_l1_reaches_zero=bool(np.all(l2.weights != 0))
        and 0 < kept < inputs.shape[1] - 1
        and len(set(np.count_nonzero(l1.weights, axis=1))) > 4,
    )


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
    other_calls: int
    strengths: Floats
    training: Floats
    held_out: Floats
    best_strength: float
    best_c: float
    validated: Losses
    on_other_calls: Losses
    best_is_inside: bool
    training_prefers_weakest: bool
    choice_holds_up: bool


def losses(fitting: pd.DataFrame, scored: list[pd.DataFrame], strengths: Floats) -> Floats:
    """Mean log loss, a row for each set of scored calls: at each strength, then of a constant."""
    encode = encoder(fitting).transform
    x, y = encode(fitting), outcomes(fitting)
    models = [logistic_l2(strength).fit(x, y) for strength in strengths]
    rows = []
    for calls in scored:
        inputs = encode(calls)
        chances = [*(m.predict_proba(inputs)[:, 1] for m in models), np.full(len(calls), y.mean())]
        rows.append([log_loss(outcomes(calls), chance) for chance in chances])
    return np.array(rows)


@experiment
def lambda_choice(bank: pd.DataFrame, rng: Generator) -> LambdaChoice:
    drawn = bank.sample(SIZE + OTHER_CALLS, random_state=rng)
    calls, others = drawn.iloc[:SIZE], drawn.iloc[SIZE:]
    folds = [
        (calls.iloc[a], calls.iloc[b]) for a, b in StratifiedKFold(FOLDS).split(calls, calls["y"])
    ]
    training, held_out = np.mean([losses(a, [a, b], STRENGTHS) for a, b in folds], axis=0)
    best = held_out[:-1].argmin()
    validated = Losses(held_out[0], held_out[best], held_out[-1])
    elsewhere = Losses(*losses(calls, [others], STRENGTHS[[0, best]])[0])
    return LambdaChoice(
        size=SIZE,
        folds=FOLDS,
        columns=len(encoder(calls).get_feature_names_out()),
        other_calls=OTHER_CALLS,
        strengths=STRENGTHS,
        training=training[:-1],
        held_out=held_out[:-1],
        best_strength=STRENGTHS[best],
        best_c=logistic_l2(STRENGTHS[best]).C,
        validated=validated,
        on_other_calls=elsewhere,
        best_is_inside=validated.chosen + 0.005 < min(validated.weakest, held_out[-2]),
        training_prefers_weakest=bool(np.all(np.diff(training[:-1]) > 0)),
        choice_holds_up=elsewhere.chosen + 0.01 < min(elsewhere.weakest, elsewhere.constant),
    )

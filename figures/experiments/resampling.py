"""Using the same rows again: a worn validation set, three kinds of holdout, and the bootstrap."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import bdtrc, ndtri
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold

from deckproof import experiment
from figures.arrays import Floats, Ints
from figures.experiments.bank import AgeTable
from figures.features import outcomes

CASES, TRIED, QUOTED, CONTESTS = 200, [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000], 100, 200
SAMPLE, SAMPLES, FOLDS = 100, 200, 5
INPUTS = ["age", "campaign", "euribor3m", "cons.conf.idx"]
OLDEST_FROM, RESAMPLES, CONFIDENCE = 70, 4000, 0.95


@dataclass(frozen=True)
class WearingOut:
    cases: int
    contests: int
    tried: Ints
    reused: Floats
    fresh: Floats
    quoted: int
    quoted_reused: float
    quoted_fresh: float
    quoted_theory: float
    only_reused_improves: bool


def expected_best(classifiers: int, cases: int) -> float:
    """The least of several binomial error counts is above j only if all of them are."""
    return float((bdtrc(np.arange(cases), cases, 0.5) ** classifiers).sum() / cases)


@experiment
def wearing_out(rng: Generator) -> WearingOut:
    scores = []
    for _ in range(CONTESTS):
        labels = rng.integers(2, size=(2, 1, CASES), dtype=bool)
        guesses = rng.integers(2, size=(2, max(TRIED), CASES), dtype=bool)
        errors = np.count_nonzero(guesses != labels, axis=2) / CASES
        scores.append(errors[:, [errors[0, :count].argmin() for count in TRIED]])
    reused, fresh = np.mean(scores, axis=0)
    at = TRIED.index(QUOTED)
    return WearingOut(
        cases=CASES,
        contests=CONTESTS,
        tried=np.array(TRIED),
        reused=reused,
        fresh=fresh,
        quoted=QUOTED,
        quoted_reused=reused[at],
        quoted_fresh=fresh[at],
        quoted_theory=expected_best(QUOTED, CASES),
        only_reused_improves=bool(np.all(np.diff(reused) < 0))
        and reused[-1] < 0.42
        and abs(fresh - 0.5).max() < 0.012,
    )


@dataclass(frozen=True)
class Method:
    estimates: Floats
    sd: float


@dataclass(frozen=True)
class Holdouts:
    size: int
    samples: int
    folds: int
    inputs: int
    holdout: Method
    k_fold: Method
    leave_one_out: Method
    true_error: float
    folds_are_steadier: bool
    leave_one_out_adds_little: bool


def leave_one_out_error(x: Floats, y: Ints) -> float:
    """For least squares, leaving a row out divides its residual by one less its leverage."""
    basis, _ = np.linalg.qr(np.column_stack([np.ones(len(x)), x]))
    residuals = y - basis @ (basis.T @ y)
    return float(np.mean((residuals / (1 - (basis**2).sum(axis=1))) ** 2))


@experiment
def holdouts(bank: pd.DataFrame, rng: Generator) -> Holdouts:
    """Three estimates of one linear model's squared error, on each of many small samples."""
    all_x, all_y = bank[INPUTS].to_numpy(dtype=float), outcomes(bank)
    rows = []
    for chosen in rng.integers(len(bank), size=(SAMPLES, SAMPLE)):
        x, y = all_x[chosen], all_y[chosen]
        folds = [
            np.mean((y[b] - LinearRegression().fit(x[a], y[a]).predict(x[b])) ** 2)
            for a, b in KFold(FOLDS).split(x)
        ]
        on_all_clients = np.mean((all_y - LinearRegression().fit(x, y).predict(all_x)) ** 2)
        rows.append([folds[0], np.mean(folds), leave_one_out_error(x, y), on_all_clients])
    *estimates, true_errors = np.array(rows).T
    holdout, k_fold, leave_one_out = (Method(e, e.std(ddof=1)) for e in estimates)
    return Holdouts(
        size=SAMPLE,
        samples=SAMPLES,
        folds=FOLDS,
        inputs=len(INPUTS),
        holdout=holdout,
        k_fold=k_fold,
        leave_one_out=leave_one_out,
        true_error=true_errors.mean(),
        folds_are_steadier=holdout.sd > 1.5 * k_fold.sd,
        leave_one_out_adds_little=abs(leave_one_out.sd / k_fold.sd - 1) < 0.15,
    )


@dataclass(frozen=True)
class Bootstrap:
    from_age: int
    clients: int
    rate: float
    resamples: int
    confidence: float
    rates: Floats
    counts: Ints  # of resamples with each rate
    low: float
    high: float
    formula_low: float
    formula_high: float
    matches_formula: bool


@experiment
def bootstrap(ages: AgeTable, rng: Generator) -> Bootstrap:
    age, outcome = ages.rows()
    group = outcome[age >= OLDEST_FROM]
    resampled = rng.choice(group, (RESAMPLES, len(group))).mean(axis=1)
    low, high = np.quantile(resampled, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    margin = ndtri((1 + CONFIDENCE) / 2) * group.std() / np.sqrt(len(group))
    rate = group.mean()
    rates, counts = np.unique(resampled, return_counts=True)
    return Bootstrap(
        from_age=OLDEST_FROM,
        clients=len(group),
        rate=rate,
        resamples=RESAMPLES,
        confidence=CONFIDENCE,
        rates=rates,
        counts=counts,
        low=low,
        high=high,
        formula_low=rate - margin,
        formula_high=rate + margin,
        matches_formula=max(abs(low - rate + margin), abs(high - rate - margin)) < 0.01,
    )

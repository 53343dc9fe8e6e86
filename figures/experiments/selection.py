"""Choose k on every input but `duration`, by validation and by cross-validation; then test once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.model_selection import KFold

from deckproof import experiment
from figures.arrays import Floats, Ints
from figures.experiments.split import Split
from figures.features import knn_mistakes, outcomes

KS = [1, 3, 5, 7, 9, 11, 15, 19, 25, 31, 41, 51, 65, 81, 101, 131, 165, 201, 251, 321, 401, 501]
BEYOND = [701, 1001, 1401, 2000]  # no candidates: they show where the curve goes
SHORT_LIST = [1, 5, 25]
FLOOR_FROM = 19
FOLDS = 5
CONFIDENCE = 0.95
Z = ndtri((1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Candidate:
    k: int
    training: float
    validation: float


@dataclass(frozen=True)
class ValidationCurve:
    candidates: int
    ks: Ints
    scored: int
    training: Floats
    validation: Floats
    always_no: float
    best: Candidate
    short_list: list[Candidate]
    short_list_best: Candidate
    standard_error: float
    floor_from: int
    floor_to: int
    floor_range: float
    patterns: Ints  # bit i is set where the i-th k is wrong
    pattern_counts: Ints  # validation rows with each pattern
    smallest_k_flatters: bool
    smallest_k_misses_repeats: bool
    ranking_flips: bool
    smallest_k_loses_to_no: bool
    floor_is_flat: bool
    largest_k_always_says_no: bool
    is_u_shaped: bool


@experiment
def validation_curve(bank: pd.DataFrame, split: Split) -> ValidationCurve:
    fitting, held_out = split.training_and_validation(bank)
    # Training error is taken on as many rows as validation has; they are in random order.
    scored = pd.concat([fitting.iloc[: len(held_out)], held_out])
    on_training, on_validation = np.split(knn_mistakes(fitting, scored, KS + BEYOND), 2)
    training, validation = on_training.mean(axis=0), on_validation.mean(axis=0)
    everyone = [
        Candidate(*values) for values in zip(KS + BEYOND, training, validation, strict=True)
    ]
    short_list = [candidate for candidate in everyone if candidate.k in SHORT_LIST]
    best, first, last = everyone[validation.argmin()], short_list[0], short_list[-1]
    always_no = outcomes(held_out).mean()
    floor_range = np.ptp(validation[KS.index(FLOOR_FROM) : len(KS)])
    is_flat = floor_range < (first.validation - best.validation) / 5
    bits = on_validation[:, : len(KS)] @ 2 ** np.arange(len(KS))
    patterns, counts = np.unique(bits, return_counts=True)
    return ValidationCurve(
        candidates=len(KS),
        ks=np.array(KS + BEYOND),
        scored=len(held_out),
        training=training,
        validation=validation,
        always_no=always_no,
        best=best,
        short_list=short_list,
        short_list_best=min(short_list, key=lambda candidate: candidate.validation),
        standard_error=np.sqrt(best.validation * (1 - best.validation) / len(held_out)),
        floor_from=FLOOR_FROM,
        floor_to=KS[-1],
        floor_range=floor_range,
        patterns=patterns,
        pattern_counts=counts,
        smallest_k_flatters=first.validation > 4 * first.training,
        smallest_k_misses_repeats=first.training > 0.0003,
        ranking_flips=first.training < last.training - 0.02
        and first.validation > last.validation + 0.02,
        smallest_k_loses_to_no=bool(first.validation > always_no + 0.01),
        floor_is_flat=bool(is_flat and best.validation + floor_range < always_no),
        largest_k_always_says_no=abs(validation[-1] - always_no) < 0.0005,
        is_u_shaped=bool(is_flat and validation[-1] > best.validation + floor_range + 0.002),
    )


@dataclass(frozen=True)
class CrossValidation:
    folds: int
    fitted_rows: int
    scored_rows: int
    ks: Ints
    errors: Floats  # a row a fold, a column a k
    mean: Floats
    best_k: int
    best_error: float
    example_k: int
    example_errors: Floats
    example_mean: float
    folds_differ_more_than_floor: bool


@experiment
def cross_validation(bank: pd.DataFrame, split: Split) -> CrossValidation:
    rows = split.development_rows(bank)
    folds = list(KFold(FOLDS).split(rows))
    errors = np.array([knn_mistakes(rows.iloc[a], rows.iloc[b], KS).mean(axis=0) for a, b in folds])
    mean, example = errors.mean(axis=0), errors[:, KS.index(SHORT_LIST[-1])]
    best = int(mean.round(12).argmin())
    return CrossValidation(
        folds=FOLDS,
        fitted_rows=len(folds[0][0]),
        scored_rows=len(folds[0][1]),
        ks=np.array(KS),
        errors=errors,
        mean=mean,
        best_k=KS[best],
        best_error=mean[best],
        example_k=SHORT_LIST[-1],
        example_errors=example,
        example_mean=example.mean(),
        folds_differ_more_than_floor=np.ptp(errors[:, best]) > 2 * (np.sort(mean)[2] - mean[best]),
    )


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class FinalTest:
    confidence: float
    model: Interval
    always_no: Interval
    gain: Interval
    recall: float
    beats_baseline_narrowly: bool
    misses_most_yeses: bool


def interval(values: Ints) -> Interval:
    """The normal interval for a mean, which is sound for thousands of independent rows."""
    mean, margin = values.mean(), Z * values.std(ddof=1) / np.sqrt(len(values))
    return Interval(mean, mean - margin, mean + margin)


@experiment
def final_test(bank: pd.DataFrame, split: Split, cross_validation: CrossValidation) -> FinalTest:
    """The only experiment that scores the test rows."""
    test = split.test_rows(bank)
    wrong = knn_mistakes(split.development_rows(bank), test, [cross_validation.best_k])[:, 0]
    yes = outcomes(test)
    gain, found = interval(yes - wrong), 1 - wrong[yes == 1].mean()
    return FinalTest(
        confidence=CONFIDENCE,
        model=interval(wrong),
        always_no=interval(yes),
        gain=gain,
        recall=found,
        beats_baseline_narrowly=gain.low > 0.001 and gain.high < 0.03,
        misses_most_yeses=bool(found < 0.4),
    )

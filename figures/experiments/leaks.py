"""Three ways for a held-out score to mislead. None of them reads the test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.feature_selection import SelectKBest
from sklearn.neighbors import KNeighborsClassifier

from deckproof import experiment
from figures.arrays import Floats
from figures.experiments.calendar import Ranking, Roc
from figures.experiments.split import Split
from figures.features import knn_estimates, knn_mistakes, outcomes

CASES, NOISE_INPUTS, KEPT, REPEATS = 80, 2000, 25, 40
TIME_K, EARLIER_SHARE, PERIODS = 25, 0.8, 20


@dataclass(frozen=True)
class NoiseSelection:
    cases: int
    inputs: int
    kept: int
    repeats: int
    before_split: Floats
    after_split: Floats
    before_mean: float
    after_mean: float
    only_the_leak_predicts: bool


@experiment
def noise_selection(rng: Generator) -> NoiseSelection:
    """Outcomes are unrelated to the inputs, so no rule can do better than a coin."""
    y, half = np.arange(CASES) % 2, CASES // 2

    def held_out_error(x: Floats, rows_for_picking: int) -> float:
        picker = SelectKBest(k=KEPT).fit(x[:rows_for_picking], y[:rows_for_picking])
        kept = x[:, picker.get_support()]
        return float(
            1 - KNeighborsClassifier().fit(kept[:half], y[:half]).score(kept[half:], y[half:])
        )

    samples = (rng.normal(size=(CASES, NOISE_INPUTS)) for _ in range(REPEATS))
    before, after = np.array(
        [[held_out_error(x, CASES), held_out_error(x, half)] for x in samples]
    ).T
    return NoiseSelection(
        cases=CASES,
        inputs=NOISE_INPUTS,
        kept=KEPT,
        repeats=REPEATS,
        before_split=before,
        after_split=after,
        before_mean=before.mean(),
        after_mean=after.mean(),
        only_the_leak_predicts=bool(before.mean() < 0.3 and abs(after.mean() - 0.5) < 0.06),
    )


@experiment
def duration_leak(bank: pd.DataFrame, split: Split, ranking: Ranking) -> Roc:
    fitting, held_out = split.training_and_validation(bank)
    estimate = knn_estimates(fitting, held_out, [ranking.k], with_duration=True)
    return Roc.of(outcomes(held_out), estimate[:, 0])


@dataclass(frozen=True)
class Trial:
    fitted_rate: float
    scored_rate: float
    error: float


@dataclass(frozen=True)
class TimeSplit:
    k: int
    earlier_share: float
    rate_by_period: Floats
    at_random: Trial
    by_time: Trial
    later_clients_differ: bool
    later_error_is_far_higher: bool


@experiment
def time_split(bank: pd.DataFrame, split: Split) -> TimeSplit:
    """The file is in date order, so a row's index is its time. Rows stay shuffled, for the ties."""
    rows = split.development_rows(bank)
    cut = round(len(rows) * EARLIER_SHARE)
    earlier = rows.index < np.sort(rows.index)[cut]

    def trial(fitting: pd.DataFrame, scoring: pd.DataFrame) -> Trial:
        error = knn_mistakes(fitting, scoring, [TIME_K]).mean()
        return Trial(outcomes(fitting).mean(), outcomes(scoring).mean(), error)

    at_random, by_time = (
        trial(rows.iloc[:cut], rows.iloc[cut:]),
        trial(rows[earlier], rows[~earlier]),
    )
    periods = np.array_split(outcomes(rows.sort_index()), PERIODS)
    return TimeSplit(
        k=TIME_K,
        earlier_share=EARLIER_SHARE,
        rate_by_period=np.array([period.mean() for period in periods]),
        at_random=at_random,
        by_time=by_time,
        later_clients_differ=by_time.scored_rate > 3 * by_time.fitted_rate,
        later_error_is_far_higher=by_time.error > 2 * at_random.error,
    )

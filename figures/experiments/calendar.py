"""What the date of the call explains. No column holds it, but the rows are in date order."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import TimeSeriesSplit

from deckproof import experiment
from figures.arrays import Floats, Ints
from figures.experiments.split import Split
from figures.features import knn_estimates, outcomes

FIRST_YEAR = 2008
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
OLD, AGE_EDGES, ENOUGH = 60, [0, 25, 35, 45], 30
K, ROUNDS = 100, 5


def months_since_start(bank: pd.DataFrame) -> "pd.Series[int]":
    """Counted from January of the first year. A new year begins where the month steps back."""
    month = bank["month"].map(MONTHS.index).astype(int)
    return month + len(MONTHS) * (month.diff() < 0).cumsum()


@dataclass(frozen=True)
class Years:
    totals: pd.DataFrame  # clients and their yes-rate, a row a year
    by_age: pd.DataFrame  # yes-rates, a row an age group; a column for all years, and for each
    old_age: int
    old: int
    old_in_first_year: int
    gap: float  # between the yes-rates of the old and of the others
    gap_within_years: float
    gap_within_months: float
    year_explains_most: bool
    years_rise: bool


@experiment
def years(bank: pd.DataFrame) -> Years:
    month = months_since_start(bank)
    year = FIRST_YEAR + month // len(MONTHS)
    yes, old = pd.Series(outcomes(bank)), bank["age"] > OLD
    names = [f"to {AGE_EDGES[1]}", *(f"{a + 1}–{b}" for a, b in pairwise([*AGE_EDGES[1:], OLD]))]
    group = pd.cut(bank["age"], [*AGE_EDGES, OLD, np.inf], labels=[*names, f"over {OLD}"])
    cells = yes.groupby([group, year])
    by_age = cells.mean().where(cells.size() >= ENOUGH).unstack().rename(columns=str)
    by_age.insert(0, "all years", yes.groupby(group).mean())
    gap = yes[old].mean() - yes[~old].mean()
    # Each old client is compared with the younger ones who were called in the same period.
    within, closer = (
        (yes[old] - p[old].map(yes[~old].groupby(p).mean())).mean() for p in (year, month)
    )
    return Years(
        totals=pd.DataFrame({"clients": year.value_counts(), "rate": yes.groupby(year).mean()}),
        by_age=by_age.set_axis(by_age.index.astype(str)),
        old_age=OLD,
        old=int(old.sum()),
        old_in_first_year=int((old & (year == FIRST_YEAR)).sum()),
        gap=gap,
        gap_within_years=within,
        gap_within_months=closer,
        year_explains_most=0 < closer < within < gap / 2,
        years_rise=bool((by_age.iloc[:, 1:].diff(axis=1).min() > 0).iloc[1:].all()),
    )


@dataclass(frozen=True)
class Roc:
    false_alarms: Floats
    recall: Floats
    auc: float

    @classmethod
    def of(cls, outcome: Ints, estimate: Floats) -> "Roc":
        false_alarms, recall, _ = roc_curve(outcome, estimate)
        return cls(false_alarms, recall, roc_auc_score(outcome, estimate))


@dataclass(frozen=True)
class Ranking:
    k: int
    knn: Roc
    month_alone: float  # these two are areas under the curve
    within_months: float
    within_months_by_year: dict[int, float]
    by_month: pd.DataFrame  # the validation rows' yes-rate and mean estimate, by the date in years
    beats_chance: bool
    month_ranks_as_well: bool
    near_chance_within_months: bool
    better_in_the_last_year: bool
    follows_most_months: bool


def auc_within(scored: pd.DataFrame, month: "pd.Series[int]") -> float:
    """Over all pairs of a yes and a no from one month: how often is the yes ranked higher?"""
    mixed = [rows for _, rows in scored.groupby(month) if rows["yes"].nunique() == 2]
    areas = [roc_auc_score(rows["yes"], rows["estimate"]) for rows in mixed]
    return float(np.average(areas, weights=[r["yes"].sum() * (1 - r["yes"]).sum() for r in mixed]))


@experiment
def ranking(bank: pd.DataFrame, split: Split) -> Ranking:
    fitting, held_out = split.training_and_validation(bank)
    month = months_since_start(bank)
    rates = pd.Series(outcomes(fitting), fitting.index).groupby(month).mean()
    estimate = knn_estimates(fitting, held_out, [K])[:, 0]
    scored = pd.DataFrame({"yes": outcomes(held_out), "estimate": estimate}, held_out.index)
    knn = Roc.of(outcomes(held_out), estimate)
    its_rate = month[scored.index].map(rates).fillna(outcomes(fitting).mean())
    month_alone = roc_auc_score(scored["yes"], its_rate)
    within = auc_within(scored, month)
    year = FIRST_YEAR + month[scored.index] // len(MONTHS)
    by_year = {int(each): auc_within(scored[year == each], month) for each in np.unique(year)}
    first, *_, last = by_year.values()
    months = scored.groupby(FIRST_YEAR + (month + 0.5) / len(MONTHS))
    return Ranking(
        k=K,
        knn=knn,
        month_alone=month_alone,
        within_months=within,
        within_months_by_year=by_year,
        by_month=months.mean()[months.size() >= ENOUGH // 2],
        beats_chance=knn.auc > 0.7,
        month_ranks_as_well=abs(month_alone - knn.auc) < 0.03,
        near_chance_within_months=bool(abs(within - 0.5) < (knn.auc - 0.5) / 3),
        better_in_the_last_year=abs(first - 0.5) < 0.06 and last > first + 0.1,
        follows_most_months=(months["yes"].mean() - months["estimate"].mean()).abs().median()
        < 0.08,
    )


@dataclass(frozen=True)
class Forward:
    fitted: list[int]  # the number of earliest rows in each round
    scored: int
    areas: Floats
    mean: float
    is_far_below_shuffled: bool


@experiment
def forward(bank: pd.DataFrame, split: Split, ranking: Ranking) -> Forward:
    """Cross-validation in time order. The fitted rows stay shuffled, for the ties."""
    rows = split.development_rows(bank)
    by_date = np.argsort(rows.index)
    rounds = [(np.sort(by_date[a]), by_date[b]) for a, b in TimeSeriesSplit(ROUNDS).split(rows)]
    areas = [
        roc_auc_score(outcomes(rows.iloc[b]), knn_estimates(rows.iloc[a], rows.iloc[b], [K])[:, 0])
        for a, b in rounds
    ]
    mean = float(np.mean(areas))
    fitted, scored = [len(a) for a, _ in rounds], len(rounds[0][1])
    return Forward(fitted, scored, np.array(areas), mean, mean < ranking.knn.auc - 0.15)

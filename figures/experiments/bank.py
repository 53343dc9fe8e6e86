"""First facts about the calls. `ages` is all that the experiments on age alone ever read."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deckproof import experiment
from figures.arrays import Floats, Ints


@dataclass(frozen=True)
class AgeTable:
    age: Ints
    calls: Ints
    yeses: Ints

    @property
    def rate(self) -> Floats:
        return self.yeses / self.calls

    @property
    def share(self) -> Floats:
        return np.asarray(self.calls / self.calls.sum())

    def rows(self) -> tuple[Ints, Ints]:
        """One age and one outcome for each call, in order of age."""
        counts = np.column_stack([self.yeses, self.calls - self.yeses]).ravel()
        return np.repeat(self.age, self.calls), np.repeat(np.tile([1, 0], len(self.age)), counts)


@experiment
def ages(bank: pd.DataFrame) -> AgeTable:
    said_yes = (bank["y"] == "yes").groupby(bank["age"])
    calls = said_yes.size()
    return AgeTable(calls.index.to_numpy(), calls.to_numpy(), np.asarray(said_yes.sum()))


@dataclass(frozen=True)
class Summary:
    calls: int
    yeses: int
    yes_rate: float
    inputs: int
    median_seconds_yes: float
    median_seconds_no: float
    yes_is_rare: bool
    yes_calls_are_longer: bool


@experiment
def bank_summary(bank: pd.DataFrame) -> Summary:
    yes = bank["y"] == "yes"
    seconds_yes, seconds_no = bank["duration"][yes].median(), bank["duration"][~yes].median()
    return Summary(
        calls=len(bank),
        yeses=int(yes.sum()),
        yes_rate=yes.mean(),
        inputs=bank.shape[1] - 1,
        median_seconds_yes=seconds_yes,
        median_seconds_no=seconds_no,
        yes_is_rare=yes.mean() < 0.2,
        yes_calls_are_longer=seconds_yes > 2 * seconds_no,
    )

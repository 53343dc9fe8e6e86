"""First facts about the clients. `ages` is all that the experiments on age alone ever read."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deckproof import experiment
from figures.arrays import Floats, Ints


@dataclass(frozen=True)
class AgeTable:
    age: Ints
    clients: Ints
    yeses: Ints

    @property
    def rate(self) -> Floats:
        return self.yeses / self.clients

    @property
    def share(self) -> Floats:
        return np.asarray(self.clients / self.clients.sum())

    def rows(self) -> tuple[Ints, Ints]:
        """One age and one outcome for each client, in order of age."""
        counts = np.column_stack([self.yeses, self.clients - self.yeses]).ravel()
        return np.repeat(self.age, self.clients), np.repeat(np.tile([1, 0], len(self.age)), counts)


@experiment
def ages(bank: pd.DataFrame) -> AgeTable:
    said_yes = (bank["y"] == "yes").groupby(bank["age"])
    clients = said_yes.size()
    return AgeTable(clients.index.to_numpy(), clients.to_numpy(), np.asarray(said_yes.sum()))


@dataclass(frozen=True)
class Summary:
    clients: int
    yeses: int
    yes_rate: float
    calls: int  # of the whole campaign; a row is of a client's last one
    called_again: float
    inputs: int
    age_sd: float
    interest_sd: float
    median_seconds_yes: float
    median_seconds_no: float


@experiment
def bank_summary(bank: pd.DataFrame) -> Summary:
    yes = bank["y"] == "yes"
    seconds_yes, seconds_no = bank["duration"][yes].median(), bank["duration"][~yes].median()
    return Summary(
        clients=len(bank),
        yeses=int(yes.sum()),
        yes_rate=yes.mean(),
        calls=int(bank["campaign"].sum()),
        called_again=(bank["campaign"] > 1).mean(),
        inputs=bank.shape[1] - 1,
        age_sd=bank["age"].std(),
        interest_sd=bank["euribor3m"].std(),
        median_seconds_yes=seconds_yes,
        median_seconds_no=seconds_no,
    )

"""The one split of the clients into training, validation and test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from deckproof import experiment
from figures.experiments.bank import Summary

HELD_OUT_SHARE = 0.2  # for validation, and again for the test


@dataclass(frozen=True)
class Split:
    shuffle: int
    training: int
    validation: int
    development: int
    test: int

    def development_rows(self, bank: pd.DataFrame) -> pd.DataFrame:
        """In a random order, training rows first. Every choice is made from these alone."""
        return self._shuffled(bank).iloc[: self.development]

    def training_and_validation(self, bank: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        rows = self.development_rows(bank)
        return rows.iloc[: self.training], rows.iloc[self.training :]

    def test_rows(self, bank: pd.DataFrame) -> pd.DataFrame:
        return self._shuffled(bank).iloc[self.development :]

    def _shuffled(self, bank: pd.DataFrame) -> pd.DataFrame:
        return bank.iloc[np.random.default_rng(self.shuffle).permutation(len(bank))]


@experiment
def split(bank_summary: Summary, rng: Generator) -> Split:
    clients, held_out = bank_summary.clients, round(bank_summary.clients * HELD_OUT_SHARE)
    return Split(
        int(rng.integers(2**32)), clients - 2 * held_out, held_out, clients - held_out, held_out
    )

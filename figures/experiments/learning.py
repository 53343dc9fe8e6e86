"""Learning curves: the two errors of a linear model, as its training set grows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.linear_model import Ridge

from deckproof import experiment
from figures.arrays import Floats, Ints
from figures.experiments.split import Split
from figures.features import encoder, outcomes

SIZES, SAMPLES = [100, 200, 500, 1000, 2000, 5000, 10_000], 30


@dataclass(frozen=True)
class Learning:
    columns: int
    samples: int
    age_alone: pd.DataFrame  # squared errors on training and on unseen rows, a row a size
    all_inputs: pd.DataFrame
    age_alone_underfits: bool
    all_inputs_overfit_at_first: bool


@experiment
def learning(bank: pd.DataFrame, split: Split, rng: Generator) -> Learning:
    """Each sample is drawn from the development rows, and its fit is scored on all the others."""
    rows = split.development_rows(bank)
    y, orders = outcomes(rows), [rng.permutation(len(rows)) for _ in range(SAMPLES)]

    def curve(x: Floats) -> pd.DataFrame:
        def errors(size: int, order: Ints) -> list[float]:
            misses = (Ridge().fit(x[order[:size]], y[order[:size]]).predict(x) - y)[order] ** 2
            return [misses[:size].mean(), misses[size:].mean()]

        means = [np.mean([errors(size, order) for order in orders], axis=0) for size in SIZES]
        return pd.DataFrame(means, SIZES, ["training", "validation"])

    inputs = encoder(rows).transform(rows)
    poor, rich = curve(rows[["age"]].to_numpy(dtype=float)), curve(inputs)
    gaps = (rich["validation"] - rich["training"]).to_numpy()
    late = poor.loc[SIZES[3] :].to_numpy()
    return Learning(
        columns=inputs.shape[1],
        samples=SAMPLES,
        age_alone=poor,
        all_inputs=rich,
        age_alone_underfits=np.ptp(late) < 0.006 and late.min() > rich["validation"].min() + 0.01,
        all_inputs_overfit_at_first=gaps[0] > 0.05 and abs(gaps[-1]) < gaps[0] / 20,
    )

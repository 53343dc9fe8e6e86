"""A network on a few clients, restrained in three ways: by a penalty, by stopping, and by width.

Its hidden ReLU units are drawn at random and stay fixed, so the output layer is a linear fit. Each
way then only rescales the singular directions of the hidden layer, and is computed exactly.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.model_selection import train_test_split

from deckproof import experiment
from figures.arrays import Floats
from figures.experiments.split import Split
from figures.features import encoder, outcomes

SIZE, SCORED, SAMPLES = 200, 2000, 9
WIDTHS, WIDE = [2, 5, 10, 20, 50, 100, 150, 180, SIZE, 220, 270, 400, 1000, 3000], 400
STRENGTHS, STEPS = np.logspace(-3, 3, 13), np.logspace(0, 6, 19).round()


class Layer:
    def __init__(self, hidden: Floats, y: Floats) -> None:
        """Of the training rows and then the scored ones. The mean outcome is the intercept."""
        self._y = y - y[:SIZE].mean()
        left, sizes, right = np.linalg.svd(hidden[:SIZE], full_matrices=False)
        real = sizes > 1e-9 * sizes[0]  # clients with the same inputs leave some directions empty
        self.sizes = sizes[real]
        self._parts = hidden @ right[real].T * (self._y[:SIZE] @ left[:, real] / self.sizes)

    def errors(self, kept: Floats) -> list[float]:
        """On training and on new rows, where `kept` is the fitted share of each direction."""
        misses = (self._parts @ kept - self._y) ** 2
        return [misses[:SIZE].mean(), misses[SIZE:].mean()]

    def decayed(self, strength: float) -> list[float]:
        return self.errors(self.sizes**2 / (self.sizes**2 + strength))

    def stopped(self, steps: float) -> list[float]:
        """Gradient descent from zero, at half the largest rate that converges."""
        return self.errors(1 - (1 - (self.sizes / self.sizes[0]) ** 2) ** steps)


@dataclass(frozen=True)
class Restraints:
    size: int
    samples: int
    width: int
    constant: float  # the error of always giving the training rows' yes-rate
    by_strength: pd.DataFrame  # median squared errors on training and on new rows
    by_steps: pd.DataFrame
    by_width: pd.DataFrame
    best_decayed: float
    best_stopped: float
    unrestrained: float
    widest: float
    decay_helps: bool
    stopping_does_as_well: bool
    error_peaks_then_falls: bool


def _with_the_usual_share(rows: pd.DataFrame, rng: Generator) -> list[pd.DataFrame]:
    """Training and scored rows. With more yeses in one by luck, its error would be the higher."""
    seed = int(rng.integers(2**32))
    return list(
        train_test_split(
            rows, train_size=SIZE, test_size=SCORED, stratify=rows["y"], random_state=seed
        )
    )


@experiment
def restraints(bank: pd.DataFrame, split: Split, rng: Generator) -> Restraints:
    rows, decayed, stopped, widened, constants = split.development_rows(bank), [], [], [], []
    for _ in range(SAMPLES):
        drawn = pd.concat(_with_the_usual_share(rows, rng))
        x, y = encoder(drawn.iloc[:SIZE]).transform(drawn), outcomes(drawn).astype(float)
        hidden = np.maximum(0, x @ rng.normal(size=(x.shape[1], max(WIDTHS))))
        layers = {w: Layer(hidden[:, :w] / np.sqrt(w), y) for w in WIDTHS}
        widened.append([layer.decayed(0) for layer in layers.values()])
        decayed.append([layers[WIDE].decayed(strength) for strength in STRENGTHS])
        stopped.append([layers[WIDE].stopped(steps) for steps in STEPS])
        constants.append(np.mean((y[SIZE:] - y[:SIZE].mean()) ** 2))
    by_strength, by_steps, by_width = (
        pd.DataFrame(np.median(errors, axis=0), np.array(settings), ["training", "new"])
        for errors, settings in [(decayed, STRENGTHS), (stopped, STEPS), (widened, WIDTHS)]
    )
    new, constant = by_width["new"], float(np.median(constants))
    best_decayed, best_stopped = by_strength["new"].min(), by_steps["new"].min()
    return Restraints(
        size=SIZE,
        samples=SAMPLES,
        width=WIDE,
        constant=constant,
        by_strength=by_strength,
        by_steps=by_steps,
        by_width=by_width,
        best_decayed=best_decayed,
        best_stopped=best_stopped,
        unrestrained=new[WIDE],
        widest=new.iloc[-1],
        decay_helps=best_decayed < min(new[WIDE] / 1.5, 0.95 * constant)
        and by_strength["training"].is_monotonic_increasing,
        stopping_does_as_well=abs(best_stopped / best_decayed - 1) < 0.05
        and by_steps["training"].round(9).is_monotonic_decreasing
        and best_stopped < by_steps["new"].iloc[[0, -1]].min(),
        error_peaks_then_falls=new.idxmax() == SIZE
        and constant < new.iloc[-1] < new[WIDE] < new[SIZE] / 10,
    )

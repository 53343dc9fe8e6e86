"""How far the winner's validation score flatters it."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from deckproof import experiment
from figures.arrays import Floats, Ints
from figures.experiments.selection import ValidationCurve

SIZES = [100, 200, 500, 1000, 3000, 8000]
FEW = 4
REPEATS = 2000


@dataclass(frozen=True)
class Contest:
    candidates: int
    score: Floats  # the winner's, on the small set, for each size
    error: Floats  # the winner's, on all the validation rows
    gap: Floats


@dataclass(frozen=True)
class Optimism:
    repeats: int
    sizes: Ints
    contests: list[Contest]
    winner_flatters: bool
    grows_with_candidates: bool
    shrinks_with_rows: bool
    lone_candidate_is_fair: bool


@experiment
def optimism(validation_curve: ValidationCurve, rng: Generator) -> Optimism:
    """The validation rows play the population; small sets are drawn from it with replacement."""
    curve = validation_curve
    wrong = (curve.patterns[:, None] >> np.arange(curve.candidates) & 1).astype(float)
    pattern_of = np.repeat(np.arange(len(wrong)), curve.pattern_counts)

    def drawn(size: int) -> Ints:
        return np.bincount(rng.choice(pattern_of, size), minlength=len(wrong))

    scores = np.array([[drawn(size) for _ in range(REPEATS)] @ wrong / size for size in SIZES])
    # Each repeat enters a fresh random few of the values of k, and a tie goes to the first entered.
    entered = rng.permuted(np.broadcast_to(np.arange(curve.candidates), scores.shape), axis=2)
    entered_scores = np.take_along_axis(scores, entered, axis=2)
    contests = []
    for count in (1, FEW, curve.candidates):
        winner = np.take_along_axis(
            entered, entered_scores[..., :count].argmin(axis=2)[..., None], axis=2
        )
        score = entered_scores[..., :count].min(axis=2).mean(axis=1)
        error = curve.validation[winner[..., 0]].mean(axis=1)
        contests.append(Contest(count, score, error, error - score))
    lone, few, many = (contest.gap for contest in contests)
    return Optimism(
        repeats=REPEATS,
        sizes=np.array(SIZES),
        contests=contests,
        winner_flatters=many[0] > 0.01,
        grows_with_candidates=many[0] > few[0] + 0.003 and few[0] > lone[0] + 0.003,
        shrinks_with_rows=many[-1] < many[0] / 5,
        lone_candidate_is_fair=bool(abs(lone).max() < 0.003),
    )

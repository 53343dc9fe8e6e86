"""Simulated clients, for the points that need the true probability to be known."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from deckproof import experiment
from figures import knn
from figures.arrays import Floats, Ints
from figures.coins import flips

SKETCH_RATE = 0.15
SIZE, HELD_OUT, SAMPLES = 300, 1000, 100
KS = [1, 3, 5, 9, 15, 25, 51, 101, 201, SIZE]
KEY_KS = [1, 25, SIZE]
REFITS, REFIT_K, REFIT_INPUT = 40, 120, 0.5
LEVER_SIZE, LEVER_K, LEVER_FACTOR, STRETCH = 50, 8, 4, 3


def chance(points: Floats) -> Floats:
    """η on the unit square: the young and the old say yes more, and more when rates are low."""
    age, rate = points.T
    return np.asarray(1 / (1 + np.exp(-(18 * (age - 0.5) ** 2 - 7 * rate + 1.3))))


def clients(count: int, rng: Generator) -> tuple[Floats, Ints]:
    points = rng.random((count, 2))
    return points, flips(chance(points), rng)


@dataclass(frozen=True)
class Draws:
    population: Floats
    population_outcome: Ints
    past: Ints
    future: Ints


@experiment
def draws(rng: Generator) -> Draws:
    points, outcome = rng.random((160, 2)), flips(np.full(160, SKETCH_RATE), rng)
    return Draws(
        points, outcome, rng.integers(len(points), size=24), rng.integers(len(points), size=8)
    )


@dataclass(frozen=True)
class Frame:
    k: int
    key: bool
    training_error: float
    held_out_error: float


@dataclass(frozen=True)
class Flexibility:
    size: int
    samples: int
    points: Floats
    outcome: Ints
    frames: list[Frame]
    middle_k: int
    middle_wins: bool


@experiment
def flexibility(rng: Generator) -> Flexibility:
    """The map is of one sample. The errors are means over many."""
    samples = [clients(SIZE, rng) for _ in range(SAMPLES)]

    def errors(sample: tuple[Floats, Ints], scored: tuple[Floats, Ints]) -> Floats:
        return np.asarray(knn.mistakes(knn.estimates(*sample, scored[0], KS), scored[1]).mean(0))

    training = np.mean([errors(sample, sample) for sample in samples], axis=0)
    held_out = np.mean([errors(sample, clients(HELD_OUT, rng)) for sample in samples], axis=0)
    points, outcome = samples[0]
    least, middle, most = (held_out[KS.index(k)] for k in KEY_KS)
    return Flexibility(
        size=SIZE,
        samples=SAMPLES,
        points=points,
        outcome=outcome,
        frames=[Frame(k, k in KEY_KS, training[i], held_out[i]) for i, k in enumerate(KS)],
        middle_k=KEY_KS[1],
        middle_wins=middle < min(least, most) - 0.01,
    )


@dataclass(frozen=True)
class ImaginedRefits:
    count: int
    size: int
    k: int
    inputs: Floats
    truth: Floats
    fits: Floats
    at: int
    true_value: float
    mean: float
    bias: float
    mean_is_too_low: bool


@experiment
def imagined_refits(rng: Generator) -> ImaginedRefits:
    def hill(x: Floats) -> Floats:
        return np.asarray(0.15 + 0.65 * np.exp(-(((x - REFIT_INPUT) / 0.16) ** 2)))

    inputs, samples = np.linspace(0, 1, 61), rng.random((REFITS, SIZE))
    fits = np.array(
        [knn.estimates(x, flips(hill(x), rng), inputs, [REFIT_K])[:, 0] for x in samples]
    )
    at = int(abs(inputs - REFIT_INPUT).argmin())
    true_value, mean = hill(inputs)[at], fits[:, at].mean()
    return ImaginedRefits(
        count=REFITS,
        size=SIZE,
        k=REFIT_K,
        inputs=inputs,
        truth=hill(inputs),
        fits=fits,
        at=at,
        true_value=true_value,
        mean=float(mean),
        bias=mean - true_value,
        mean_is_too_low=mean < true_value - 0.1 and fits[:, at].max() < true_value,
    )


@dataclass(frozen=True)
class Lever:
    points: Floats
    is_neighbour: Ints
    half_width: float
    half_height: float


@dataclass(frozen=True)
class Levers:
    factor: int
    start: Lever
    more_data: Lever
    rescaled: Lever
    larger_k: Lever


@experiment
def levers(rng: Generator) -> Levers:
    """The neighbourhood of the square's centre, where only the horizontal input matters."""
    more = rng.random((LEVER_SIZE * LEVER_FACTOR, 2))

    def around(points: Floats, k: int, stretch: float = 1) -> Lever:
        distance = np.hypot(*((points - 0.5) * [stretch, 1]).T)
        reach = np.sort(distance)[k - 1]
        return Lever(points, (distance <= reach).astype(int), reach / stretch, reach)

    few = more[:LEVER_SIZE]
    return Levers(
        factor=LEVER_FACTOR,
        start=around(few, LEVER_K),
        more_data=around(more, LEVER_K),
        rescaled=around(few, LEVER_K, STRETCH),
        larger_k=around(few, LEVER_K * 3),
    )

from dataclasses import dataclass

from deckproof import experiment

SIDES = 6


@dataclass(frozen=True)
class Frame:
    power: int
    key: bool


@dataclass(frozen=True)
class Dice:
    sides: int
    draw: float
    frames: list[Frame]


@experiment
def dice(rng) -> Dice:
    return Dice(SIDES, rng.random(), [Frame(power, power != 2) for power in (1, 2, 3, 4)])

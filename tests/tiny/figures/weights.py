from dataclasses import dataclass

from figures.units import grams

from deckproof import experiment


@dataclass(frozen=True)
class Stats:
    count: int
    mean: float
    grams: int
    happy_share: float
    kinds: list[str]
    mostly_happy: bool
    nothing: None = None
    undefined: float = float("nan")


@experiment
def stats(pets) -> Stats:
    share = (pets["happy"] == "yes").mean()
    total = int(grams(pets["weight"].sum()))
    return Stats(len(pets), pets["weight"].mean(), total, share, list(pets["kind"]), share > 0.6)

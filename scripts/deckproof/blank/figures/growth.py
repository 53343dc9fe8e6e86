"""An experiment computes numbers, and a plot draws them. Any file in figures/ can hold both."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from deckproof import experiment, plot


@experiment
def growth(seedlings: pd.DataFrame) -> dict[str, float]:
    """Arguments are filled by name: a data set, another experiment, or `rng` for randomness."""
    slope, intercept = np.polyfit(seedlings["light_hours"], seedlings["height_cm"], deg=1)
    return {"slope": slope, "intercept": intercept}


@plot
def growth_line(seedlings: pd.DataFrame, growth: dict[str, float]) -> Axes:
    axes = seedlings.plot.scatter("light_hours", "height_cm", s=60)
    axes.axline((0, growth["intercept"]), slope=growth["slope"])
    axes.set(xlabel="Hours of light a day", ylabel="Height (cm)")
    return axes

"""An experiment computes numbers, and a plot draws them. Any file in figures/ can hold both."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deckproof import experiment, plot


@dataclass(frozen=True)
class Growth:
    """Slides can quote each field, as in `<< growth.count >>`."""

    count: int
    light: list[float]
    height: list[float]
    slope: float
    intercept: float
    light_helps: bool


@experiment
def growth(seedlings: pd.DataFrame) -> Growth:
    """Arguments are filled by name: a data set, another experiment, or `rng` for randomness."""
    light, height = seedlings["light_hours"], seedlings["height_cm"]
    slope, intercept = np.polyfit(light, height, deg=1)
    return Growth(
        count=len(seedlings),
        light=light.tolist(),
        height=height.tolist(),
        slope=slope,
        intercept=intercept,
        light_helps=slope > 0.1,  # a claim needs a margin, so that noise cannot flip it
    )


@plot
def growth_line(growth: Growth) -> Figure:
    figure = Figure()
    axes = figure.subplots()
    axes.plot(growth.light, growth.height, "o")
    axes.axline(
        (growth.light[0], growth.intercept + growth.slope * growth.light[0]), slope=growth.slope
    )
    axes.set(xlabel="Hours of light a day", ylabel="Height (cm)")
    return figure

from matplotlib.figure import Figure

from deckproof import plot


@plot
def kinds(stats):
    figure = Figure()
    figure.subplots().barh(stats.kinds, range(stats.count), color="teal")
    return figure


@plot
def powers(dice):
    for frame in dice.frames:
        figure = Figure(figsize=(6, 4))
        axes = figure.subplots()
        axes.plot([x**frame.power for x in (0, 0.5, 1)])
        axes.set(xlim=(0, 2), ylim=(0, 1))
        yield figure

"""Learning curves. Read the gap for variance, and the height at which they meet for the rest."""

from matplotlib.figure import Figure

from deckproof import plot
from figures.experiments.learning import Learning
from figures.style import DASHED, FIT, HELD, WIDE, but, canvas, label, panel, plain_ticks


@plot
def learning_curves(learning: Learning) -> Figure:
    figure = canvas(WIDE, 400)
    panels = {
        "Age alone: the curves meet early, and high": learning.age_alone,
        "All inputs: a wide gap, which data close": learning.all_inputs,
    }
    for index, (title, errors) in enumerate(panels.items()):
        axes = panel(
            figure,
            (86 + 560 * index, 64, 476, 300),
            title=title,
            xscale="log",
            xlabel="Training rows $n$",
            ylabel="" if index else "Squared error",
            ylim=(0.03, 0.15),
            yticks=[0.05, 0.1, 0.15],
        )
        axes.plot(errors["training"], color=FIT, **but(DASHED, linewidth=2.5))
        axes.plot(errors["validation"], color=HELD, linewidth=3)
        size, (training, validation) = errors.index[1], errors.iloc[1]
        label(axes, size, validation, "validation", HELD, dx=8, dy=8, fontweight=600)
        label(axes, size, training, "training", FIT, dx=8, dy=-10, fontweight=600)
        plain_ticks(axes.xaxis, [100, 1000, 10_000])
    return figure

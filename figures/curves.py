"""The picture that the regression slides share: a sample, the dotted truth, and fitted curves."""

from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from figures import polynomials as poly
from figures.arrays import Floats
from figures.style import (
    DASHED,
    FIT,
    HELD,
    INK,
    TARGET,
    TRUTH_LINE,
    canvas,
    label,
    panel,
    plain_ticks,
)

X = poly.grid(241)
FRAME = 780, 500  # the size of a slider's frame


def fit_panel(figure: Figure, width: int, height: int = 402, title: str = "") -> Axes:
    axes = panel(
        figure,
        (40, 64, width, height),
        xlim=(-1.04, 1.04),
        ylim=(-2, 2),
        xticks=[-1, 0, 1],
        yticks=[-2, 0, 2],
        title=title,
        xlabel="$x$",
    )
    axes.plot(X, poly.truth(X), **TRUTH_LINE, zorder=3)
    axes.plot([-0.2, 0], [-1.7, -1.7], **TRUTH_LINE)
    label(axes, 0, -1.7, "the truth $f$", TARGET, dx=10)
    return axes


def sample_dots(axes: Axes, x: Floats, y: Floats) -> Line2D:
    return axes.plot(x, y, "o", color=INK, markersize=5.5, markeredgewidth=0, zorder=4)[0]


def stepping_fits(
    x: Floats,
    y: Floats,
    steps: list[tuple[int, Floats, float, float]],
    name: str,
    ticks: dict[int, str],
    height: int = FRAME[1],
) -> Iterator[Figure]:
    """A frame for each step: its setting, its curve at X, its training error and its new error."""
    settings, curves, training, new = zip(*steps, strict=True)
    figure = canvas(FRAME[0], height)
    axes = fit_panel(figure, 430, height - 98, title=f"One sample of {len(x)} and its fit")
    sample_dots(axes, x, y)
    (line,) = axes.plot(X, curves[0], color=FIT, linewidth=3)
    errors = panel(
        figure, (545, 64, 215, height - 98), title="Mean over samples", xlabel=name, yscale="log"
    )
    errors.plot(settings, new, color=HELD)
    errors.plot(settings, training, color=FIT, **DASHED)
    errors.set_xticks(list(ticks), list(ticks.values()))
    plain_ticks(errors.yaxis, [0.01, 0.1, 1])
    errors.set_ylim(min(0.007, *training), max(2, 1.3 * max(new)))
    middle = len(steps) // 2
    centre = (settings[0] + settings[-1]) / 2
    label(errors, centre, max(new[middle - 3 : middle + 2]), "new cases", HELD, dy=22)
    label(errors, centre, min(training[middle - 3 : middle + 2]), "training", FIT, dy=-36)
    now = errors.scatter(settings[:2], new[:2], 130, [HELD, FIT], zorder=3, clip_on=False)
    for setting, curve, on_training, on_new in steps:
        line.set_ydata(curve)
        now.set_offsets([[setting, on_new], [setting, on_training]])
        yield figure

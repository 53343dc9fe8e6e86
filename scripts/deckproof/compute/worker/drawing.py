"""Turn figures into small SVGs that have the same bytes on every run."""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.backends.backend_svg  # noqa: F401 (so that workers are forked with it)
import numpy as np
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotParams

from deckproof.course.paths import STYLE
from deckproof.errors import Problem


def svg_frames(drawn: Any, after_each: Callable[[Figure], None]) -> list[str]:
    frames, layouts = [], []
    is_one = hasattr(drawn, "figure") or not isinstance(drawn, Iterable)
    for item in [drawn] if is_one or isinstance(drawn, np.ndarray) else drawn:
        # pandas and seaborn give back axes, or a grid of them.
        figure = getattr(item.flat[0] if isinstance(item, np.ndarray) else item, "figure", item)
        if not isinstance(figure, Figure):
            raise Problem(f"a plot must give Figures or Axes, not a {type(figure).__name__}.")
        frames.append(as_svg(figure))
        after_each(figure)
        layouts.append(
            [
                [round(v, 6) for v in (*a.get_xlim(), *a.get_ylim(), *a.get_position().bounds)]
                for a in figure.axes
            ]
        )
        if figure.canvas.manager:
            from matplotlib import pyplot

            pyplot.close(figure)
        if layouts[-1] != layouts[0]:
            raise Problem(
                f"the axes move in frame {len(frames)}. Give every frame of a slider the same "
                "limits and margins."
            )
    return frames


def _make_room(figure: Figure) -> None:
    """Matplotlib's default margins would cut off type that is large enough for a slide."""
    untouched = vars(figure.subplotpars) == vars(SubplotParams())
    on_a_grid = all(axes.get_subplotspec() for axes in figure.axes)
    if untouched and on_a_grid and not figure.get_layout_engine():
        figure.tight_layout()


@contextmanager
def needing_every_glyph(advice: str) -> Iterator[None]:
    """Matplotlib would draw a box for a character that its fonts lack, and carry on."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", r"Glyph \d+ .* missing from")
        try:
            yield
        except UserWarning as missing:
            if not (glyph := re.match(r"Glyph (\d+)", str(missing))):
                raise
            raise Problem(
                f"no font of this plot has the character {chr(int(glyph[1]))!r}. Add an installed "
                f"one that has to {advice}."
            ) from None


def as_svg(figure: Figure) -> str:
    out = io.StringIO()
    with needing_every_glyph(f"`font.family` in {STYLE}"):
        _make_room(figure)
        figure.savefig(
            out, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    text = out.getvalue()
    text = re.sub(r"\s+", " ", text[text.index("<svg") :]).replace("> <", "><")
    # A hundredth of a point cannot be seen; dropping the rest also drops float noise.
    return re.sub(
        r' (?:d|x|y)="[^"]*\.[^"]*"',
        lambda found: re.sub(r"-?\d+\.\d+", lambda n: f"{round(float(n[0]), 2) + 0.0:g}", found[0]),
        text,
    )

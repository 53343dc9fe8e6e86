"""Turn figures into small SVGs that have the same bytes on every run."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotParams

from deckproof.course.paths import STYLE
from deckproof.errors import Place, Problem

FIXED = {"svg.hashsalt": "deckproof", "svg.fonttype": "path", "svg.image_inline": True}
TYPEFACE = {
    "font.family": ["Source Sans Pro", "DejaVu Sans"],
    "mathtext.fontset": "custom",
    "mathtext.rm": "KaTeX_Main",
    "mathtext.bf": "KaTeX_Main:bold",
    "mathtext.it": "KaTeX_Math:italic",
    "mathtext.cal": "KaTeX_Caligraphic",
    "mathtext.fallback": "cm",
}

# The second typeface only fills in rare characters, so its lack of a semibold is no news.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda record: "font weight" not in record.getMessage()
)


@cache
def _register(font: Path) -> None:
    """Ahead of any installed font of the same name, which could be another release."""
    fonts = font_manager.fontManager
    known = len(fonts.ttflist)
    fonts.addfont(font)
    fonts.ttflist = fonts.ttflist[known:] + fonts.ttflist[:known]


@contextmanager
def styled(style: str, fonts: list[Path]) -> Iterator[None]:
    """Matplotlib's own defaults and the course's style, whatever matplotlibrc lies about."""
    for font in fonts:
        _register(font)
    with mpl.rc_context():
        settings: Any = mpl.rcParams
        mpl.rcdefaults()
        settings.update(TYPEFACE)
        for number, line in enumerate(style.splitlines(), 1):
            key, _, value = re.sub(r'("[^"]*")|#.*', r"\1", line).partition(":")
            try:
                if key.strip():
                    settings[key.strip()] = value.strip().strip('"')
            except (KeyError, ValueError) as error:
                raise Problem(str(error.args[0]), Place(STYLE, number)) from None
        settings.update(FIXED)
        yield


def as_text(value: Any) -> Any:
    """Escape the dollar signs in a result's text, which matplotlib would take for math."""
    if isinstance(value, dict):
        return {as_text(key): as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_text(item) for item in value]
    return value.replace("$", r"\$") if isinstance(value, str) else value


def svg_frames(drawn: object) -> list[str]:
    frames, layouts = [], []
    for figure in drawn if isinstance(drawn, Iterable) else [drawn]:
        if not isinstance(figure, Figure):
            raise Problem(f"a plot must give Figures, not a {type(figure).__name__}.")
        frames.append(_svg(figure))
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


def _svg(figure: Figure) -> str:
    _make_room(figure)
    out = io.StringIO()
    figure.savefig(out, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    text = out.getvalue()
    text = re.sub(r"\s+", " ", text[text.index("<svg") :]).replace("> <", "><")
    # A hundredth of a point cannot be seen; dropping the rest also drops float noise.
    return re.sub(
        r' (?:d|x|y)="[^"]*\.[^"]*"',
        lambda found: re.sub(r"-?\d+\.\d+", lambda n: f"{round(float(n[0]), 2) + 0.0:g}", found[0]),
        text,
    )

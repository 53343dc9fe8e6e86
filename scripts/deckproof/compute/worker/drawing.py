"""Turn figures into small SVGs that have the same bytes on every run."""

import io
import logging
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.backends.backend_svg
import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotParams
from matplotlib.text import Text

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


def set_style(style: str, fonts: list[Path], quartos: dict[str, Any] | None) -> None:
    """Matplotlib's own defaults, whatever matplotlibrc lies about, and then the course's style or
    Quarto's options for figures."""
    settings: Any = mpl.rcParams
    mpl.rcdefaults()
    if quartos:
        size = quartos["fig-width"], quartos["fig-height"]
        settings.update(FIXED | {"figure.figsize": size, "figure.dpi": quartos["fig-dpi"]})
        mpl.use("agg")
        return
    manager = font_manager.fontManager
    # Ours go ahead of any installed font of the same name, which could be another release.
    for font in fonts:
        known = len(manager.ttflist)
        manager.addfont(font)
        manager.ttflist = manager.ttflist[known:] + manager.ttflist[:known]
    settings.update(TYPEFACE)
    for number, line in enumerate(style.splitlines(), 1):
        key, _, value = re.sub(r'("[^"]*")|#.*', r"\1", line).partition(":")
        try:
            if key.strip():
                settings[key.strip()] = value.strip().strip('"')
        except (KeyError, ValueError) as error:
            raise Problem(str(error.args[0]), Place(STYLE, number)) from None
    settings.update(FIXED)


def keep_as_text(results: list[Any], tables: list[pd.DataFrame]) -> None:
    """Matplotlib takes a pair of dollar signs for math. Not so in inputs, or in prices."""
    cells = (
        column.unique().tolist()
        for table in tables
        for _, column in table.select_dtypes(["str", "category"]).items()
    )
    given = _with_dollars([results, *cells, *(list(table) for table in tables)])
    longest_first = sorted(set(given) - {"$"}, key=len, reverse=True)
    text: Any = Text
    interpret = text._preprocess_math

    def interpreted(artist: Text, label: str) -> Any:
        if "$" in label and not re.search(r"\$(?!\d)", label):
            label = re.sub(r"(?<!\\)\$", r"\\$", label)
        for data in longest_first if "$" in label else ():
            label = re.sub(
                rf"(?<!\\){re.escape(data)}", lambda found: found[0].replace("$", r"\$"), label
            )
        return interpret(artist, label)

    text._preprocess_math = interpreted


def _with_dollars(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _with_dollars(part)
    elif isinstance(value, str) and "$" in value:
        yield value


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

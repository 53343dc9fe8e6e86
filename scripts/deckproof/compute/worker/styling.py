"""Set matplotlib up for a task: its fonts, the course's style, and what counts as math."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib import font_manager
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
        if "$" not in label:
            return interpret(artist, label)
        if not re.search(r"\$(?!\d)", label):
            label = re.sub(r"(?<!\\)\$", r"\\$", label)
        for data in longest_first:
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

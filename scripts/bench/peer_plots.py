"""What the peer's cells call to draw the course's plots as deckproof does."""

from collections.abc import Callable
from pathlib import Path

from deckproof.compute.worker import drawing, styling
from deckproof.course.paths import STYLE
from deckproof.tools.install import find_tools


def set_style() -> None:
    styling.set_style(Path(STYLE).read_text(encoding="utf-8"), find_tools(print).plot_fonts, None)


def draw(plot: Callable[..., object], *results: object) -> None:
    for index, svg in enumerate(drawing.svg_frames(plot(*results), lambda _: None)):
        Path(f"_plots/{plot.__name__}-{index}.svg").write_text(svg, encoding="utf-8")

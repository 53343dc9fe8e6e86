"""Run a topic's cells on IPython, and gather what each one shows."""

import io
import os
import re
import sys
import traceback
from base64 import b64encode
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, cast

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import retina_figure
from matplotlib import pyplot
from matplotlib.figure import Figure
from traitlets.config import Config

from deckproof.compute.catalog import Cell, Task
from deckproof.compute.worker.drawing import as_svg, needing_every_glyph
from deckproof.errors import Problem
from deckproof.files import digest

# The richest that a slide can show comes first.
KINDS = (
    "application/vnd.plotly.v1+json",
    "text/html",
    "text/markdown",
    "image/svg+xml",
    "image/png",
    "image/jpeg",
    "image/gif",
    "text/latex",
    "text/plain",
)
# What a cell's last line gives back when it only meant to draw.
_OF_DRAWING = re.compile(r"\[?<(matplotlib|seaborn\.|ggplot:)")
_BESIDE_A_PICTURE = re.compile(r"[<(\[].*[>)\]]")
_OF_A_LABEL = re.compile(r"[\[(]*(array\(\[*)?(<(Axes|Figure|\w+Container)|Text\()")


class _Stream(io.TextIOBase):
    def __init__(self, kind: str, outputs: list[list[Any]]) -> None:
        self._kind, self._outputs = kind, outputs

    def write(self, text: str) -> int:
        if self._outputs and self._outputs[-1][0] == self._kind:
            self._outputs[-1][1] += text
        elif text:
            self._outputs.append([self._kind, text])
        return len(text)


class Notebook:
    def __init__(self, task: Task, scratch: Path) -> None:
        os.environ["IPYTHONDIR"] = str(scratch)
        os.environ.update(task.setup.environment, PLOTLY_RENDERER="plotly_mimetype")
        self._path = task.setup.python_path
        self._task, self._outputs = task, list[list[Any]]()
        self._charts = count()
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cast(Any, InteractiveShell.instance(config=config, colors="nocolor"))
        self._shell, formats = shell, shell.display_formatter
        formats.mimebundle_formatter.for_type(Figure, self._drawn)
        formats.active_types = list(KINDS)
        shell.display_pub.publish = self._show
        shell.displayhook.write_format_data = partial(self._show, is_result=True)
        shell.displayhook.write_output_prompt = shell.displayhook.finish_displayhook = _nothing
        shell.showtraceback = shell.showsyntaxerror = _nothing
        shell.enable_matplotlib = lambda *_: (None, "inline")
        setattr(pyplot, "show", lambda *_, **__: self._show_figures())  # noqa: B010

    def run(self, **given: Any) -> list[Any]:
        """A cell's outputs, each a kind and its content; or an expression's text and value."""
        os.chdir(self._task.setup.folder)
        sys.path[:0] = [os.path.abspath(folder) for folder in (".", *self._path)]
        self._shell.user_ns.update(given)
        return [
            self._evaluate(cell) if cell.is_inline else self._run(cell) for cell in self._task.cells
        ]

    def _evaluate(self, cell: Cell) -> list[Any]:
        try:
            value = self._shell.ev(cell.code)
        except Exception as error:
            raise Problem(f"{type(error).__name__}: {error}", cell.place) from None
        text = value._repr_markdown_() if hasattr(value, "_repr_markdown_") else str(value)
        number = value.item() if getattr(value, "shape", None) == () else value
        return [text, number if type(number) in (int, float) else text]

    def _run(self, cell: Cell) -> list[list[Any]]:
        self._outputs = []
        streams = _Stream("stdout", self._outputs), _Stream("stderr", self._outputs)
        with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
            result = self._shell.run_cell(cell.code, store_history=True)
            error = result.error_before_exec or result.error_in_exec
            try:
                self._show_figures()
            except Exception as failure:
                error = error or failure
        if isinstance(error, Problem):
            raise Problem(error.message, cell.place)
        if error:
            text = (
                f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
            )
            if not cell.may_fail:
                raise Problem(
                    text, cell.place._replace(line=cell.place.line + _line(error, cell) - 1)
                )
            self._outputs.append(["error", text])
        return [
            [kind if kind != "result" else "text/plain", _repeatable(kind, content), *size]
            for kind, content, *size in self._outputs
            if kind != "result" or not self._is_beside_the_point(content)
        ]

    def _is_beside_the_point(self, result: str) -> bool:
        """Quarto's own rule. The house style also hides a label that was just set."""
        has_picture = any(output[0].startswith("image/") for output in self._outputs)
        if has_picture and not self._task.setup.figures and _OF_A_LABEL.match(result):
            return True
        if has_picture and "\n" not in result:
            return bool(_BESIDE_A_PICTURE.fullmatch(result.strip()))
        return bool(_OF_DRAWING.match(result))

    def _show(
        self, data: dict[str, Any], *more: Any, is_result: bool = False, **named: Any
    ) -> None:
        if not (kind := next((kind for kind in KINDS if kind in data), None)):
            return
        content, facts = data[kind], named.get("metadata") or next(iter(more), None) or {}
        if "plotly" in kind:
            from plotly.io import to_html

            name = f"{self._task.name}-chart-{next(self._charts)}"
            html = to_html(
                content, include_plotlyjs=False, full_html=False, div_id=name, validate=False
            )
            self._outputs += [["library", "plotly/package_data/plotly.min.js"], ["text/html", html]]
        elif kind.startswith("image/"):
            size = {
                key: value
                for key, value in facts.get(kind, {}).items()
                if key in ("width", "height")
            }
            content = b64encode(content).decode() if isinstance(content, bytes) else content
            self._outputs.append([kind, content, size] if size else [kind, content])
        else:
            self._outputs.append(
                ["result" if is_result and kind == "text/plain" else kind, content]
            )

    def _drawn(self, figure: Figure) -> tuple[dict[str, Any], dict[str, Any]]:
        pyplot.close(figure)  # or it would be shown again at the end of the cell
        given = self._task.setup.figures
        if not given or given["fig-format"] == "svg":
            return {"image/svg+xml": as_svg(figure)}, {}
        with needing_every_glyph('`plt.rcParams["font.family"]`'):
            drawn = cast(Any, retina_figure)(figure)
        return ({"image/png": drawn[0]}, {"image/png": drawn[1]}) if drawn else ({}, {})

    def _show_figures(self) -> None:
        for figure in [pyplot.figure(number) for number in pyplot.get_fignums()]:
            self._show(*self._drawn(figure))


def _nothing(*_: object, **__: object) -> None:
    """In place of what IPython would print to a terminal."""


def _line(error: BaseException, cell: Cell) -> int:
    """Of the cell's own lines, from one. IPython drops blank ones from the top."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename.startswith("<ipython-input")]
    line = lines[0] if lines else getattr(error, "lineno", None)
    return (line or 1) + len(cell.code) - len(cell.code.lstrip("\n"))


def _repeatable(kind: str, content: str) -> str:
    """Less what differs from run to run or from machine to machine, and a terminal's controls."""
    if kind == "text/html":  # pandas gives a styled table a random id
        return re.sub(r"\bT_[0-9a-f]{5}(?![0-9a-f])", "T_" + _steady_id(content), content)
    if kind == "stderr":
        content = re.sub(r"(?m)^.*?(?:\.py|>):\d+: (?=\w*Warning)", "", content)
    if kind in ("stdout", "stderr", "text/plain", "result", "error"):
        content = content.replace("\r\n", "\n")
        return re.sub(r"(?m) at 0x[0-9a-fA-F]+(?=>)|\x1b\[[\d;]*\w|^.*\r(?!\n)", "", content)
    return content


def _steady_id(html: str) -> str:
    return digest(re.sub(r"\bT_[0-9a-f]{5}", "", html))[:5]

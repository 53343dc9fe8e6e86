"""Run a topic's cells on IPython, and gather what each one shows."""

import io
import os
import re
import sys
import traceback
from base64 import b64encode
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, cast

from IPython.core.interactiveshell import InteractiveShell
from matplotlib import pyplot
from matplotlib.figure import Figure
from traitlets.config import Config

from deckproof.compute.catalog import Cell, Task
from deckproof.compute.worker.drawing import as_svg
from deckproof.course.paths import TOPICS
from deckproof.errors import Problem
from deckproof.files import digest

# The richest that a slide can show comes first.
KINDS = (
    "text/html",
    "image/svg+xml",
    "image/png",
    "image/jpeg",
    "text/markdown",
    "text/latex",
    "text/plain",
)
_OF_DRAWING = re.compile(
    r"[\[(]*(array\(\[*)?(<(matplotlib|seaborn|Axes|Figure|\w+Container)|Text\()"
)


class _Stream(io.TextIOBase):
    def __init__(self, kind: str, outputs: list[list[str]]) -> None:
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
        self._task, self._outputs = task, list[list[str]]()
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cast(Any, InteractiveShell.instance(config=config, colors="nocolor"))
        self._shell, formats = shell, shell.display_formatter
        formats.active_types = list(KINDS)
        formats.formatters["image/svg+xml"].for_type(Figure, self._drawn)
        shell.display_pub.publish = shell.displayhook.write_format_data = self._show
        shell.displayhook.write_output_prompt = shell.displayhook.finish_displayhook = _nothing
        shell.showtraceback = shell.showsyntaxerror = _nothing
        shell.enable_matplotlib = lambda *_: (None, "inline")
        setattr(pyplot, "show", lambda *_, **__: self._show_figures())  # noqa: B010

    def run(self, **given: Any) -> list[Any]:
        """A cell's outputs, each a kind and its content; or an expression's text and value."""
        os.chdir(TOPICS)
        sys.path.insert(0, os.getcwd())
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

    def _run(self, cell: Cell) -> list[list[str]]:
        self._outputs = []
        streams = _Stream("stdout", self._outputs), _Stream("stderr", self._outputs)
        with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
            result = self._shell.run_cell(cell.code, store_history=True)
            self._show_figures()
        if error := result.error_before_exec or result.error_in_exec:
            text = (
                f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
            )
            if not cell.may_fail:
                raise Problem(
                    text, cell.place._replace(line=cell.place.line + _line(error, cell) - 1)
                )
            self._outputs.append(["error", text])
        has_picture = any(kind.startswith("image/") for kind, _ in self._outputs)
        return [
            [kind, _repeatable(kind, content)]
            for kind, content in self._outputs
            if not (has_picture and kind == "text/plain" and _OF_DRAWING.match(content))
        ]

    def _show(self, data: dict[str, Any], *_: object, **__: object) -> None:
        if kind := next((kind for kind in KINDS if kind in data), None):
            content = data[kind]
            self._outputs.append(
                [kind, b64encode(content).decode() if isinstance(content, bytes) else content]
            )

    def _drawn(self, figure: Figure) -> str:
        pyplot.close(figure)  # or it would be shown again at the end of the cell
        return as_svg(figure)

    def _show_figures(self) -> None:
        for figure in [pyplot.figure(number) for number in pyplot.get_fignums()]:
            self._show({"image/svg+xml": self._drawn(figure)})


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
        content = re.sub(r"(?m)^\S*(?:\.py|>):\d+: (?=\w*Warning)", "", content)
    if kind in ("stdout", "stderr", "text/plain", "error"):
        return re.sub(r"(?m) at 0x[0-9a-f]+(?=>)|\x1b\[[\d;]*\w|^.*\r(?!\n)", "", content)
    return content


def _steady_id(html: str) -> str:
    return digest(re.sub(r"\bT_[0-9a-f]{5}", "", html))[:5]

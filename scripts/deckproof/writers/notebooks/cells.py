"""Cells in Jupyter's format, and text that stays text in them."""

import re
from typing import Any

JupyterCell = dict[str, Any]


def escaped(text: str) -> str:
    return re.sub(r"([\\`*_<>\[\]$&#~])", r"\\\1", " ".join(text.split()))


def quoted(name: str) -> str:
    return escaped(name) if "`" in name else f"`{name}`"


def text_cell(markdown: str) -> JupyterCell:
    return {"cell_type": "markdown", "metadata": {}, "source": markdown.splitlines(keepends=True)}


def code_cell(code: str, tags: list[str] | None = None) -> JupyterCell:
    own = {"cell_type": "code", "metadata": {"tags": tags} if tags else {}}
    return text_cell(code) | own | {"execution_count": None, "outputs": []}

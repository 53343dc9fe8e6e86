"""Cells in Jupyter's format."""

from typing import Any

JupyterCell = dict[str, Any]


def text_cell(markdown: str) -> JupyterCell:
    return {"cell_type": "markdown", "metadata": {}, "source": markdown.splitlines(keepends=True)}


def code_cell(code: str, tags: list[str] | None = None) -> JupyterCell:
    own = {"cell_type": "code", "metadata": {"tags": tags} if tags else {}}
    return text_cell(code) | own | {"execution_count": None, "outputs": []}

"""The same lecture as an instructor would write it today: one `.qmd` with Jupyter cells.

Its cells call the course's own experiments and plots, and inline expressions give its numbers.
It skips what deckproof does besides: typesetting, embedding, student copies and every check.
"""

import json
import re
import shutil
from pathlib import Path

from deckproof.cache import FOLDER, Cache
from deckproof.compute.catalog import RNG, Catalog
from deckproof.compute.data.datasets import path_of
from deckproof.compute.job import generator_seed
from deckproof.course.folder import Course

LECTURE = "lecture.qmd"
# The kernel stays up this long after a render, so that the next one skips its imports.
KERNEL_SECONDS = 30
SETUP = """\
import numpy as np
import pandas as pd
from IPython.display import Markdown
from bench.peer_plots import draw, set_style

set_style()
"""


def write_peer(built: Path, topic: str, folder: Path) -> None:
    """`built` is a course whose topic has been built."""
    course = Course(built)
    catalog = Catalog(course, Cache(built / FOLDER))
    text = (built / f"build/qmd/{topic}.qmd").read_text(encoding="utf-8")
    values = {
        n["name"]: n["value"] for n in json.loads((built / "build/numbers.json").read_bytes())
    }
    used = re.findall(r"\w+", (built / course.topics[topic].file).read_text(encoding="utf-8"))
    cells = [SETUP]
    for name in catalog.upstream(name for name in used if name in catalog.tasks):
        if name in course.datasets:
            path = path_of(course, course.datasets[name])
            cells.append(f"{name} = pd.read_csv({str(path)!r}, sep=';')")
        elif task := catalog.tasks.get(name):
            rng = f"np.random.default_rng({generator_seed(course.settings.seed, name)})"
            inputs = [rng if given == RNG else given for given in task.inputs]
            function = f"{task.module}.{name}"
            call = f"{name} = {function}(" if task.kind == "experiment" else f"draw({function}, "
            cells.append(f"import {task.module}\n{call}{', '.join(inputs)})")
    source = (built / course.topics[topic].file).read_text(encoding="utf-8")
    cells.append("rng = np.random.default_rng(0)")
    cells += re.findall(r"(?ms)^```\{python\}\n(?:#\|[^\n]*\n)*(.*?)\n```$", source)

    def expression(found: re.Match[str]) -> str:
        name, shown = found[1], found[2].replace("{,}", ",").replace("−", "-")
        if not re.fullmatch(r"[\w.]+", name) or name.endswith(".key") or name not in values:
            return found[2]  # the few that are no field of a result stay as text
        number = float(re.sub(r"[^\d.-]", "", shown))
        is_percent = abs(values[name] * 100 - number) < abs(values[name] - number)
        field = re.sub(r"\.(\d+)", r"[\1]", name) + (" * 100" if is_percent else "")
        places = len(re.sub(r"\D", "", shown.partition(".")[2]))
        return f'`{{python}} Markdown(f"{{{field}:,.{places}f}}")`' + (
            "%" if shown.endswith("%") else ""
        )

    text = re.sub(r'<span data-number="([^"]*)">(.*?)</span>', expression, text)
    text = re.sub(r"\\htmlData\{number=([^}]*)\}\{((?:\{,\}|[^}])*)\}", expression, text)
    engine = (
        f"jupyter: python3\nexecute: {{include: false, freeze: auto, daemon: {KERNEL_SECONDS}}}"
    )
    code = "".join(f"```{{python}}\n{cell}\n```\n\n" for cell in cells)
    text = text.replace('engine: "markdown"', engine).replace("\n## ", f"\n{code}## ", 1)
    shutil.copytree(built / "build/qmd/_support", folder / "_support")
    shutil.copytree(built / "figures", folder / "figures")
    (folder / "_plots").mkdir()
    (folder / "_quarto.yml").write_text("project: {type: default}\n")
    (folder / LECTURE).write_text(text, encoding="utf-8")

"""The cells that stand in for the build: they load the data, and compute the results anew."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from deckproof.cache import cache_key
from deckproof.compute.catalog import RNG, Task, cells_of
from deckproof.compute.data import datasets
from deckproof.compute.job import generator_seed, global_seed
from deckproof.compute.outline import statements
from deckproof.course.paths import joined
from deckproof.document.edition import Edition
from deckproof.document.placing import Placed
from deckproof.document.topic import Topic
from deckproof.errors import Place, Problem
from deckproof.writers.markdown import escaped, quoted
from deckproof.writers.notebooks.cells import JupyterCell, code_cell, text_cell
from deckproof.writers.notebooks.modules import given_names, modules_for

_MODULE_MAGIC = '''\
import sys, types
from IPython.core.magic import register_cell_magic


@register_cell_magic
def module(line, code):
    """A cell that starts with `%%module NAME FILE` can be imported as NAME."""
    name, file = line.split(maxsplit=1)
    parts, made = name.split("."), None
    for end, part in enumerate(parts, 1):
        parent, own = made, ".".join(parts[:end])
        made = sys.modules.setdefault(own, types.ModuleType(own))
        made.__path__ = []
        if parent:
            setattr(parent, part, made)
    package = name if file.endswith("__init__.py") else name.rpartition(".")[0]
    vars(made).update(__file__=file, __package__=package)
    exec(code, vars(made))'''


class SetUp:
    def __init__(self, topic: Topic, chosen: list[Placed], edition: Edition) -> None:
        self._edition, self._seed = edition, edition.course.settings.seed
        self._codes = [each.cell.code for each in chosen if each.position is not None]
        self._task = edition.catalog.tasks.get(cells_of(topic.name))

    def cells(self) -> Iterator[JupyterCell]:
        edition, task = self._edition, self._task
        if not (task and self._codes):
            return
        code = [statement for text in self._codes for statement in statements(text)]
        given = [name for name in task.inputs if name in given_names(code)]
        needed, tasks = edition.catalog.upstream(given), edition.catalog.tasks
        data = [name for name in needed if name in edition.sources]
        calls = [self._call(tasks[name]) for name in needed if name in tasks]
        folders = [joined(task.setup.folder, folder) for folder in (".", *task.setup.python_path)]
        code += statements("\n".join(calls))
        modules = modules_for(code, edition.course.root, [*folders, "."])
        everything = "\n".join([*self._codes, *(module.source for module in modules)])
        if wanted := [*map(self._where_to_get, data), *self._other_files(task, everything)]:
            yield text_cell("## Data\n\n" + "\n".join(f"- {line}" for line in wanted))
        if data:
            yield code_cell("\n\n".join(["import pandas as pd", *map(self._loading, data)]))
        if modules:
            yield text_cell("## The course's own code")
            yield code_cell(_MODULE_MAGIC)
            yield from (code_cell(f"%%module {m.name} {m.file}\n{m.source}") for m in modules)
        seeding = self._seeding(task.name)
        seeding += [f"rng = {self._generator(task.name)}"] if RNG in given else []
        if calls or seeding:
            imports = "import random\nfrom copy import deepcopy\n\nimport numpy as np"
            yield code_cell("\n\n".join([imports, *calls, "\n".join(seeding)]).strip())

    def _call(self, task: Task) -> str:
        arguments = (
            f"{name}={self._generator(task.name) if name == RNG else f'deepcopy({name})'}"
            for name in task.inputs
        )
        call = f"{task.name} = {task.name}({', '.join(arguments)})"
        return "\n".join(
            [f"from {task.module} import {task.name}", *self._seeding(task.name), call]
        )

    def _generator(self, task: str) -> str:
        return f"np.random.default_rng({generator_seed(self._seed, task)})"

    def _seeding(self, task: str) -> list[str]:
        seed = global_seed([self._seed, task])
        is_random = any(kind == "seed" for kind, *_ in self._edition.results[task].used)
        return [f"random.seed({seed})", f"np.random.seed({seed})"] if is_random else []

    def _loading(self, name: str) -> str:
        from deckproof.writers.notebooks.loading import loading_code

        source, cache = self._edition.sources[name], self._edition.cache
        if source.absent:
            message = f"a notebook needs the raw data, and {source.absent}. {source.advice}"
            raise Problem(message, Place(source.shown))
        key = cache_key("loading", name, source.key)
        return cache.keep(key, lambda: loading_code(name, source, datasets.load(source, cache)))

    def _where_to_get(self, name: str) -> str:
        spec = self._edition.sources[name].spec
        address = re.sub(r"[\s<>]", lambda found: f"%{ord(found[0]):02X}", spec.url or "")
        where = (
            f"from <{address}> (unpack it if it is an archive)"
            if spec.url
            else "from your instructor"
        )
        credit = ". ".join(filter(None, [spec.label, spec.citation, spec.licence]))
        text = f"Get {quoted(PurePath(spec.file).name)} {where}, and put it beside this notebook."
        return f"{text} {escaped(credit)}." if credit else text

    def _other_files(self, task: Task, code: str) -> list[str]:
        """Those that the build saw it read, and that the code given here names."""
        used = self._edition.results[task.name].used
        read = [PurePath(name) for kind, name, _ in used if kind == "file"]
        folder = task.setup.folder  # the notebook stands for it, and for the top of the course
        paths = (p.relative_to(folder) if p.is_relative_to(folder) else p for p in read)
        return [
            f"Get {quoted(path.as_posix())} from your instructor, and save it under that path."
            for path in sorted(set(paths))
            if path.name in code
        ]

"""The course's own modules that some code imports, each cut down to what that code reaches.

A module may also hold next month's experiments, which students must not get.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from copy import copy
from importlib.util import resolve_name
from pathlib import Path
from symtable import symtable

from deckproof.course.paths import joined
from deckproof.files import read_source


class Module:
    def __init__(self, name: str, file: str, source: str) -> None:
        self.name, self.file, self._lines = name, file, source.split("\n")
        self.package = name if file.endswith("__init__.py") else name.rpartition(".")[0]
        self._body = ast.parse(source).body
        self._ours = {name for s in self._body if _is_of_deckproof(s) for name in _touched(s)}
        self._wanted: set[str] = set()
        self.kept: list[ast.stmt] = []

    def want(self, names: set[str]) -> bool:
        """Keep what defines them, and all that this uses. Returns whether anything is new."""
        before = len(self._wanted)
        self._wanted |= {"*", *names}
        while True:
            self.kept = [kept for each in self._body if (kept := self._cut(each))]
            if (used := names_in(self.kept)) <= self._wanted:
                return len(self._wanted) > before
            self._wanted |= used

    def _cut(self, statement: ast.stmt) -> ast.stmt | None:
        is_script = isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)
        if is_script or _is_of_deckproof(statement):
            return None
        kept = copy(statement)
        if isinstance(kept, ast.ImportFrom) and kept.module == "__future__":
            return kept
        if isinstance(kept, ast.Import | ast.ImportFrom):
            kept.names = [alias for alias in kept.names if _name_of(alias) in self._wanted]
        if isinstance(kept, ast.FunctionDef):
            kept.decorator_list = [d for d in kept.decorator_list if not names_in([d]) & self._ours]
        return kept if _touched(statement) & self._wanted else None

    @property
    def source(self) -> str:
        parts = []
        for each in self.kept:
            marks = [f"@{ast.unparse(mark)}" for mark in getattr(each, "decorator_list", [])]
            if isinstance(each, ast.FunctionDef | ast.ClassDef):
                parts += ["", "", *marks, *self._lines[each.lineno - 1 : each.end_lineno], "", ""]
            else:
                parts.append(ast.unparse(each))
        return re.sub(r"\n{4,}", "\n\n\n", "\n".join(parts)).strip()


def modules_for(code: list[ast.stmt], root: Path, folders: list[str]) -> list[Module]:
    """Each after those that it imports. `folders` are searched in turn, as Python would."""
    found: dict[str, Module | None] = {}

    def find(name: str) -> Module | None:
        if name not in found:
            stems = (joined(folder, name.replace(".", "/")) for folder in folders)
            files = (stem + ending for stem in stems for ending in ("/__init__.py", ".py"))
            file = next((file for file in files if (root / file).is_file()), None)
            found[name] = Module(name, file, read_source(root, file)) if file else None
        return found[name]

    def visit(body: list[ast.stmt], package: str) -> None:
        for name, names in _imported(body, package):
            if (module := find(name)) and module.want(names):
                visit(module.kept, module.package)

    visit(code, "")
    return _sorted({name: module for name, module in found.items() if module})


def _sorted(modules: dict[str, Module]) -> list[Module]:
    done: dict[str, Module] = {}
    begun: set[str] = set()

    def add(name: str) -> None:
        if name in modules and name not in begun:
            begun.add(name)
            for needed, _ in _imported(modules[name].kept, modules[name].package):
                add(needed)
            done[name] = modules[name]

    for name in modules:
        add(name)
    return list(done.values())


def _imported(body: list[ast.stmt], package: str) -> Iterator[tuple[str, set[str]]]:
    """What may be a module, with the names that may be taken from it."""
    nodes = [node for statement in body for node in ast.walk(statement)]
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.name, attributes) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield base, names_in(body) if alias.name == "*" else {alias.name}
                yield f"{base}.{alias.name}", attributes


def names_in(code: Iterable[ast.AST]) -> set[str]:
    """The global names that it reads."""
    found = set[str]()
    tables = [symtable(ast.unparse(part), "", "exec") for part in code]
    while tables:
        table = tables.pop()
        found |= {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
        tables += table.get_children()
    return found


def given_names(code: list[ast.stmt]) -> set[str]:
    """Those that it uses before it sets them."""
    given, own = set[str](), set[str]()
    for statement in code:
        given |= names_in([statement]) - own
        own |= _touched(statement)
    return given


def _touched(node: ast.AST) -> set[str]:
    """The names that a statement defines, or whose values it may change."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {_name_of(alias) for alias in node.names}
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return _roots(node.value.func) if isinstance(node.value.func, ast.Attribute) else set()
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        return _roots(node) if isinstance(node.ctx, ast.Store) else set()
    inner = (
        child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.comprehension)
    )
    return {name for child in inner for name in _touched(child)}


def _roots(target: ast.AST) -> set[str]:
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return {target.id} if isinstance(target, ast.Name) else set()


def _name_of(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _is_of_deckproof(statement: ast.stmt) -> bool:
    is_import = isinstance(statement, ast.Import | ast.ImportFrom)
    return is_import and bool(re.match(r"(lazy )?\w+ deckproof\b", ast.unparse(statement)))

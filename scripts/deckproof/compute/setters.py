"""Find the expression that sets a field of a result, by following the experiment's source."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from deckproof.compute.catalog import Module, Task
from deckproof.compute.results.stored import Stored, step
from deckproof.errors import Place

Seen = dict[tuple[Any, ...], list[str]]  # by an expression's span, its value each time that it ran
_WRAPPERS = ("bool", "float", "int", "dict", "list", "tuple", "DataFrame", "Series", "array")


class Test(NamedTuple):
    """The expression behind a true-or-false field, and the values that went into it."""

    expression: str
    values: dict[str, str]


class Setter(NamedTuple):
    place: Place
    test: Test | None = None


class _Spot(NamedTuple):
    file: str
    function: ast.FunctionDef
    node: ast.expr


def span(file: str, node: ast.expr) -> tuple[Any, ...]:
    return file, node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def callee(node: ast.AST) -> str:
    """The last word of what is called, or of a decorator."""
    named = node.func if isinstance(node, ast.Call) else node
    return str(getattr(named, "id", "") or getattr(named, "attr", ""))


@lru_cache
def _parsed(source: str) -> ast.Module:
    return ast.parse(source)


class Setters:
    """Where the source leaves any doubt, a field gets the line of what holds it, and no test."""

    def __init__(self, task: Task, modules: list[Module], stored: Stored, seen: Seen) -> None:
        self._task, self._stored, self._seen = task, stored, seen
        self._functions: dict[str, tuple[str, ast.FunctionDef]] = {}
        self._builders: dict[str, list[_Spot]] = {}  # the calls of each class
        for module in modules:
            for top in _parsed(module.source).body:
                if isinstance(top, ast.FunctionDef):
                    self._functions.setdefault(top.name, (module.file, top))
                for function in top.body if isinstance(top, ast.ClassDef) else [top]:
                    if isinstance(function, ast.FunctionDef):
                        self._note_builders(module.file, function, getattr(top, "name", ""))

    def _note_builders(self, file: str, function: ast.FunctionDef, owner: str) -> None:
        for call in (node for node in ast.walk(function) if isinstance(node, ast.Call)):
            name = owner if callee(call) == "cls" else callee(call)
            self._builders.setdefault(name, []).append(_Spot(file, function, call))

    def of(self, name: str) -> Setter:
        spot, place = self._returned(self._task.name), self._task.place
        stored, run = self._stored, (0, 1)
        for wanted in name.split(".")[1:]:
            plain = stored.plain
            labels = plain if isinstance(plain, dict) else range(len(plain)) if plain else ()
            found = [(k, i) for i, k in enumerate(labels) if step("", k, i) == f".{wanted}"]
            if not found:
                return Setter(place)
            label, position = found[0]
            spot = (spot and self._part(spot, label, position)) or self._built(stored, *found[0])
            place = Place(spot.file, spot.node.lineno) if spot else place
            stored = stored.parts()[position]
            run = (position, len(plain)) if isinstance(stored.plain, dict | list) else run
            if not isinstance(stored.plain, dict | list):
                break
        if not spot:
            return Setter(place)
        spot = self._followed(spot)
        place = Place(spot.file, spot.node.lineno)
        if not isinstance(stored.plain, bool):
            return Setter(place)
        return Setter(place, Test(ast.unparse(spot.node), dict(self._values(spot, *run))))

    def _returned(self, name: str) -> _Spot | None:
        file, function = self._functions.get(name, ("", None))
        returns = [n for n in _own(function) if isinstance(n, ast.Return)] if function else []
        if function and len(returns) == 1 and returns[0].value:
            return _Spot(file, function, returns[0].value)
        return None

    def _followed(self, spot: _Spot) -> _Spot:
        """Through conversions, and names that are set just once."""
        for _ in range(20):
            node = spot.node
            if isinstance(node, ast.Call) and callee(node) in _WRAPPERS and len(node.args) == 1:
                spot = spot._replace(node=node.args[0])
            elif isinstance(node, ast.Name) and (value := _assigned(spot.function, node.id)):
                spot = spot._replace(node=value)
        return spot

    def _part(self, spot: _Spot, label: str | int, position: int, depth: int = 0) -> _Spot | None:
        if isinstance(spot.node, ast.Name) and (put := _put_in(spot.function, spot.node.id, label)):
            return spot._replace(node=put[0]) if len(put) == 1 else None
        spot = self._followed(spot)
        if isinstance(spot.node, ast.Call) and callee(spot.node) in self._functions:
            inner = self._returned(callee(spot.node)) if depth < 5 else None
            return inner and self._part(inner, label, position, depth + 1)
        node = _written_part(spot.node, label, position)
        return spot._replace(node=node) if node else None

    def _built(self, stored: Stored, label: str | int, position: int) -> _Spot | None:
        """A field of a class that is built in just one place."""
        kind = stored.types.get("class", "") if isinstance(stored.types, dict) else ""
        calls = self._builders.get(kind.rpartition(":")[2], []) if kind else []
        return self._part(calls[0], label, position) if len(calls) == 1 else None

    def _values(self, spot: _Spot, run: int, runs: int) -> Iterator[tuple[str, str]]:
        """In a loop, those of this item's run."""
        nodes = [node for node in ast.walk(spot.node) if isinstance(node, ast.expr)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            told = self._seen.get(span(spot.file, node), [])
            value = told[0] if len(told) == 1 else told[run] if len(told) == runs else ""
            inner = self._followed(spot._replace(node=node))
            if value in ("True", "False") and inner.node is not node:
                yield f"{ast.unparse(node)}, which is {ast.unparse(inner.node)}", value
                yield from self._values(inner, run, runs)
            elif value and value != ast.unparse(node):
                yield ast.unparse(node), value


def _own(node: ast.AST) -> Iterator[ast.AST]:
    """What a function holds, less the functions that it defines."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield child
            yield from _own(child)


def _assigned(function: ast.FunctionDef, name: str) -> ast.expr | None:
    nodes = list(_own(function))
    stores = [n for n in nodes if getattr(n, "id", "") == name and type(n.ctx) is ast.Store]  # type: ignore[attr-defined]
    if len(stores) != 1 or any(isinstance(n, ast.arg) and n.arg == name for n in nodes):
        return None
    for node in (node for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign)):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        pairs = [(target, node.value)]
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            pairs = list(zip(target.elts, node.value.elts, strict=False))
        for named, value in pairs:
            if named is stores[0]:
                return value
    return None


def _put_in(function: ast.FunctionDef, name: str, label: str | int) -> list[ast.expr]:
    """Whatever `name[…] = …` or `name.append(…)` may have put under the label."""
    named, others = [], []
    for node in _own(function):
        match node:
            case ast.Assign([ast.Subscript(ast.Name(own), ast.Constant(key))], value):
                named += [value] if own == name and str(key) == str(label) else []
            case ast.Assign([ast.Subscript(ast.Name(own))], value):
                others += [value] if own == name else []
            case ast.Call(ast.Attribute(ast.Name(own), "append"), [value]):
                others += [value] if own == name else []
    return named or others


def _written_part(node: ast.expr, label: str | int, position: int) -> ast.expr | None:
    match node:
        case ast.Dict(keys, values):
            given = zip(keys, values, strict=True)
            return next((v for k, v in given if str(getattr(k, "value", k)) == str(label)), None)
        case ast.DictComp(value=part) | ast.ListComp(elt=part):
            return part
        case ast.List(parts) | ast.Tuple(parts):
            return _at(parts, position)
        case ast.Call(args=parts, keywords=named) if _builds(callee(node)):
            by_name = (each.value for each in named if each.arg == label)
            return next(by_name, None) or _at(parts, position)
    return None


def _builds(name: str) -> bool:
    return name in ("cls", "dict") or (name[:1].isupper() and name not in _WRAPPERS)


def _at(parts: list[ast.expr], position: int) -> ast.expr | None:
    is_sure = position < len(parts) and not any(isinstance(p, ast.Starred) for p in parts)
    return parts[position] if is_sure else None

"""Find the expression that sets a field of a result, by following the experiment's source."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from deckproof.compute.catalog import Module, Task
from deckproof.compute.results.stored import Stored
from deckproof.compute.scopes import Scope, callee, scopes
from deckproof.errors import Place

Seen = dict[tuple[Any, ...], list[str]]  # by an expression's span, its value each time that it ran
MOST_RUNS = 12
_FLOAT = re.compile(r"-?\d+(\.\d+(e[-+]\d+)?|e[-+]\d+)")
_WRAPPERS = ("bool", "float", "int", "dict", "list", "tuple", "DataFrame", "Series", "array")


class Test(NamedTuple):
    """The expression behind a true-or-false field, and the values that went into it."""

    expression: str
    values: dict[str, str]
    constants: str = ""  # the settings that it names, which can be read without running it


class Setter(NamedTuple):
    place: Place
    test: Test | None = None


class _Spot(NamedTuple):
    file: str
    scope: Scope
    node: ast.expr


def span(file: str, node: ast.expr) -> tuple[Any, ...]:
    return file, node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


class Setters:
    """Where the source leaves any doubt, a field gets the line of what holds it, and no test."""

    def __init__(self, task: Task, modules: list[Module], stored: Stored, seen: Seen) -> None:
        self._task, self._stored, self._seen = task, stored, seen
        self._functions: dict[str, list[tuple[str, Scope]]] = defaultdict(list)
        self._builders: dict[str, list[_Spot]] = defaultdict(list)  # the calls of each class
        self._changed: set[str] = set()
        for module in modules:
            for owner, name, scope in scopes(module.source):
                self._changed |= scope.changed
                self._functions[name] += [] if owner else [(module.file, scope)]
                for call in scope.calls:
                    called = owner if callee(call) == "cls" else callee(call)
                    self._builders[called].append(_Spot(module.file, scope, call))

    def of(self, name: str) -> Setter:
        place, stored = self._task.place, self._stored
        spot = self._returned(self._task.name, place.file)
        for wanted in name.split(".")[1:]:
            if not (parts := stored.named_parts("")):
                break
            position = next((at for at, part in enumerate(parts) if part[0] == f".{wanted}"), None)
            if position is None or parts[position][1] in self._changed:
                return Setter(place)
            _, label, part = parts[position]
            spot = spot and self._part(spot, label, position)
            spot = spot or self._built(stored, label, position)
            place = Place(spot.file, spot.node.lineno) if spot else place
            stored = part
        if not spot:
            return Setter(place)
        spot = self._followed(spot)
        is_test = isinstance(stored.plain, bool)
        return Setter(Place(spot.file, spot.node.lineno), self._test(spot) if is_test else None)

    def _returned(self, name: str, within: str = "") -> _Spot | None:
        """Of the function in the file `within`, or else of the only one with that name."""
        every = self._functions[name]
        meant = [each for each in every if each[0] == within] or every
        file, scope = meant[0] if len(meant) == 1 else ("", None)
        if scope and len(scope.returns) == 1 and scope.returns[0]:
            return _Spot(file, scope, scope.returns[0])
        return None

    def _followed(self, spot: _Spot) -> _Spot:
        """Through conversions, and names that are set just once."""
        for _ in range(20):
            node = spot.node
            if isinstance(node, ast.Call) and callee(node) in _WRAPPERS and len(node.args) == 1:
                spot = spot._replace(node=node.args[0])
            elif isinstance(node, ast.Name) and node.id in spot.scope.assigned:
                spot = spot._replace(node=spot.scope.assigned[node.id])
            else:
                break
        return spot

    def _part(self, spot: _Spot, label: str | int, position: int, depth: int = 0) -> _Spot | None:
        put = spot.scope.under(spot.node.id, label) if isinstance(spot.node, ast.Name) else []
        spot = self._followed(spot)
        if put:
            is_sure = len(put) == 1 and not _written_part(spot.node, label, position)
            return spot._replace(node=put[0]) if is_sure else None
        if isinstance(spot.node, ast.Call) and self._functions[callee(spot.node)]:
            within = spot.file if isinstance(spot.node.func, ast.Name) else ""
            inner = self._returned(callee(spot.node), within) if depth < 5 else None
            return inner and self._part(inner, label, position, depth + 1)
        node = _written_part(spot.node, label, position)
        return spot._replace(node=node) if node else None

    def _built(self, stored: Stored, label: str | int, position: int) -> _Spot | None:
        """A field of a class that is built in just one place."""
        kind = stored.types.get("class", "") if isinstance(stored.types, dict) else ""
        calls = self._builders.get(kind.rpartition(":")[2], []) if kind else []
        return self._part(calls[0], label, position) if len(calls) == 1 else None

    def _test(self, spot: _Spot) -> Test:
        runs = dict(self._values(spot))
        numbers = {value for told in runs.values() for value in told if _FLOAT.fullmatch(value)}
        # As few digits as keep them apart.
        digits = next(d for d in range(6, 19) if len({_cut(n, d) for n in numbers}) == len(numbers))
        values = {name: _listed([_cut(v, digits) for v in told]) for name, told in runs.items()}
        names = {node.id: None for node in ast.walk(spot.node) if isinstance(node, ast.Name)}
        known = spot.scope.constants
        constants = ", ".join(f"{name} = {known[name]}" for name in names if name in known)
        return Test(ast.unparse(spot.node), values, constants)

    def _values(self, spot: _Spot) -> Iterator[tuple[str, list[str]]]:
        nodes = [node for node in ast.walk(spot.node) if isinstance(node, ast.expr)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            told = self._seen.get(span(spot.file, node), [])
            inner = self._followed(spot._replace(node=node))
            if told in (["True"], ["False"]) and inner.node is not node:
                yield f"{ast.unparse(node)}, which is {ast.unparse(inner.node)}", told
                yield from self._values(inner)
            elif told and told != [ast.unparse(node)]:
                yield ast.unparse(node), told


def _cut(value: str, digits: int) -> str:
    return f"{float(value):.{digits}g}" if _FLOAT.fullmatch(value) else value


def _listed(runs: list[str]) -> str:
    """Nothing says which run of a loop made which item, so all are given."""
    if len(set(runs)) == 1:
        return runs[0]
    return "; ".join(runs[:MOST_RUNS]) + ("; …" if runs[MOST_RUNS:] else "") + " in turn"


def _written_part(node: ast.expr, label: str | int, position: int) -> ast.expr | None:
    match node:
        case ast.Dict(keys, values):
            last_first = zip(keys[::-1], values[::-1], strict=True)
            given = takewhile(lambda pair: pair[0], last_first)  # a `**` may hide those before it
            return next((v for k, v in given if str(getattr(k, "value", k)) == str(label)), None)
        case ast.DictComp(value=part) | ast.ListComp(elt=part):
            return None if isinstance(part, ast.Starred) else part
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

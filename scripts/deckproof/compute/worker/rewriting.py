"""Put probes into the course's code as it is loaded.

A probe gives back what it was given, and each node keeps its line, so nothing else changes.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from deckproof.compute.scopes import callee
from deckproof.compute.setters import span
from deckproof.compute.worker import probes
from deckproof.errors import Place

_PLAIN_DECORATORS = {"experiment", "classmethod", "staticmethod"}
_NAMES = (ast.Name, ast.Attribute, ast.Subscript)
_FIELD = re.compile(r"\n|\{\w*(?::[^{}]*)?\}|%[-+#\d.]*[dfegis]")  # of `format`, or of `%`
_IMPORT = f"from {probes.__name__} import saw as __saw__, wrote as __wrote__"
Rewrite = Callable[[ast.Module, str], None]
strings: dict[str, list[Place]] = defaultdict(list)  # the text with a digit that the code holds


def for_labels(tree: ast.Module, file: str) -> None:
    """In a plot: the exact value behind each number in an f-string."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            parts = {*node.value.split("\n"), *_FIELD.split(node.value)}
            for part in (part for part in parts if any(map(str.isdigit, part))):
                strings[part].append(Place(file, node.lineno))
    _Labels().visit(tree)
    _add_import(tree)


def for_tests(tree: ast.Module, file: str) -> None:
    """In an experiment: the values that go into whatever may be a claim's test."""
    _Probed(file, {value for test in _tests(tree) for value in _values(test)}).visit(tree)
    _add_import(tree)


def _add_import(tree: ast.Module) -> None:
    heads = [
        index + 1
        for index, node in enumerate(tree.body)
        if getattr(node, "module", "") == "__future__" or (not index and ast.get_docstring(tree))
    ]
    tree.body.insert(max(heads, default=0), ast.parse(_IMPORT).body[0])
    ast.fix_missing_locations(tree)


def _call(name: str, at: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), at)


class _Labels(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """A decorator such as numba's would have to compile the probes."""
        is_plain = all(callee(d) in (*_PLAIN_DECORATORS, "plot") for d in node.decorator_list)
        return self.generic_visit(node) if is_plain else node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        if node.conversion == -1:
            spec, source = node.format_spec or ast.Constant(""), ast.unparse(node.value)
            value = self.visit(node.value)
            node.value = _call("__wrote__", node, value, spec, ast.Constant(source))
            node.format_spec = None
        return node


class _Probed(ast.NodeTransformer):
    def __init__(self, file: str, values: set[ast.AST]) -> None:
        self._file, self._values = file, values

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        if node not in self._values:
            return node
        where: Any = span(self._file, node)
        return _call("__saw__", node, ast.Constant(where), node)


def _tests(node: ast.AST, runs_once: bool = False) -> Iterator[ast.AST]:
    """Probes go where they cannot slow a computation: into what an experiment works out once, and
    into the comparisons that are stored in a field, wherever they are."""
    parts: Iterable[ast.AST] = ast.iter_child_nodes(node)
    match node:
        case ast.FunctionDef():
            decorators = {callee(each) for each in node.decorator_list}
            runs_once = "experiment" in decorators
            parts = node.body if decorators <= _PLAIN_DECORATORS else []
        case ast.Lambda():
            return
        case ast.For() | ast.While():
            runs_once = False
        case ast.Assign() | ast.AnnAssign() | ast.Return() if runs_once and node.value:
            yield node.value
    for field in _fields(node):
        if any(isinstance(inner, ast.Compare) for inner in ast.walk(field)):
            yield field
    for part in parts:
        yield from _tests(part, runs_once)


def _fields(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call() if callee(node) == "cls" or callee(node)[:1].isupper():
            return node.args
        case ast.Dict():
            return node.values
        case ast.DictComp() | ast.keyword():
            return [node.value] if node.value else []  # `{**part for …}` has none
    return []


def _values(test: ast.AST) -> Iterator[ast.AST]:
    """The names in it, and whatever it compares."""
    if isinstance(test, _NAMES):
        yield test
    if isinstance(test, ast.Compare):
        sides = test.left, *test.comparators
        yield from (side for side in sides if not isinstance(side, ast.Constant))
    for part in _parts(test):
        yield from _values(part)


def _parts(node: ast.AST) -> Iterable[ast.AST]:
    """`fit.errors[k]` is one name. Only in `all` or `any` is each round of a loop looked at."""
    match node:
        case ast.Lambda():
            return []
        case ast.NamedExpr():
            return [node.value]
        case ast.Attribute() | ast.Subscript():
            owner = _parts(node.value) if isinstance(node.value, _NAMES) else [node.value]
            return [*owner, node.slice] if isinstance(node, ast.Subscript) else owner
        case ast.Call(func=called):
            owner = [called.value] if isinstance(called, ast.Attribute) else _parts(called)
            is_quantifier = callee(node) in ("all", "any")
            rounds = [loop.elt for loop in node.args if is_quantifier and hasattr(loop, "elt")]
            return [*owner, *node.args, *node.keywords, *rounds]
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return [loop.iter for loop in node.generators]
    return ast.iter_child_nodes(node)

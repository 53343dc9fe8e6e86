"""Put probes into the course's code as it is loaded.

A probe gives back what it was given, and each node keeps its line, so nothing else changes.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable

from deckproof.compute.scopes import callee
from deckproof.compute.setters import span
from deckproof.compute.worker import probes
from deckproof.errors import Place

_PLAIN_DECORATORS = ("experiment", "classmethod", "staticmethod")
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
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
    _Tests(file).visit(tree)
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


class _Tests:
    """Probes go where they cannot slow a computation: into what an experiment works out once, and
    into the comparisons that are stored in a field, wherever they are."""

    def __init__(self, file: str) -> None:
        self._file, self._quantified = file, set[ast.AST]()

    def visit(self, node: ast.AST, runs_once: bool = False, is_probed: bool = False) -> None:
        if isinstance(node, ast.FunctionDef):
            decorators = [callee(each) for each in node.decorator_list]
            for statement in node.body if set(decorators) <= set(_PLAIN_DECORATORS) else ():
                self.visit(statement, "experiment" in decorators)
            return
        if isinstance(node, ast.Lambda) or isinstance(getattr(node, "ctx", None), ast.Store):
            return
        for field, given in ast.iter_fields(node):
            parts = given if isinstance(given, list) else [given]
            for index, part in enumerate(parts):
                if isinstance(part, ast.AST):
                    parts[index] = self._part(node, field, part, runs_once, is_probed)
            setattr(node, field, given if isinstance(given, list) else parts[0])

    def _part(
        self, parent: ast.AST, field: str, part: ast.AST, runs_once: bool, is_probed: bool
    ) -> ast.AST:
        if isinstance(parent, _LOOPS) and field != "generators":
            runs_once, is_probed = False, is_probed and parent in self._quantified
        if isinstance(parent, ast.Call) and callee(parent) in ("all", "any"):
            self._quantified.add(part)
        if isinstance(parent, ast.comprehension):
            is_probed &= field == "iter"
        if field == "value" and isinstance(parent, ast.Assign | ast.AnnAssign | ast.Return):
            is_probed = runs_once
        if _is_field(parent, field):
            is_probed |= any(isinstance(inner, ast.Compare) for inner in ast.walk(part))
        is_in_name = isinstance(parent, _NAMES) and isinstance(part, _NAMES) and field == "value"
        if field == "func" and isinstance(part, ast.Attribute) and is_probed:  # `errors.max`
            part.value = self._part(parent, "receiver", part.value, runs_once, True)  # type: ignore[assignment]
            return part
        is_wanted = isinstance(parent, ast.Compare) or isinstance(part, _NAMES)
        self.visit(part, runs_once, is_probed)
        if not isinstance(part, ast.expr) or isinstance(part, ast.Constant):
            return part
        if not (is_probed and is_wanted) or is_in_name or field in ("func", "target"):
            return part
        return _call("__saw__", part, ast.Constant(span(self._file, part)), part)  # type: ignore[arg-type]


def _is_field(parent: ast.AST, field: str) -> bool:
    if isinstance(parent, ast.Call):
        return field == "args" and (callee(parent) == "cls" or callee(parent)[:1].isupper())
    return isinstance(parent, ast.Dict | ast.DictComp | ast.keyword) and field.startswith("value")

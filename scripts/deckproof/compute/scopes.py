"""What each function of a module sets and returns, going by its source."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

_REMAKING = ("update", "replace", "_replace", "assign", "setattr", "setdefault")
_REORDERING = ("update", "sort", "reverse", "insert", "pop", "remove")


def callee(node: ast.AST) -> str:
    """The last word of what is called, or of a decorator."""
    named = node.func if isinstance(node, ast.Call) else node
    return str(getattr(named, "id", "") or getattr(named, "attr", ""))


class Scope:
    """What a function sets and returns, less the functions that it defines."""

    def __init__(self, function: ast.FunctionDef, module: ast.Module) -> None:
        nodes = list(_own(function))
        self.returns = [node.value for node in nodes if isinstance(node, ast.Return)]
        self.calls = [node for node in nodes if isinstance(node, ast.Call)]
        # What `name[key] = …` and `name.append(…)` put in, with the key if it is a constant.
        self.put_in: dict[str, list[tuple[str | None, ast.expr]]] = defaultdict(list)
        stores, values = Counter[str](), dict[str, ast.expr]()
        for node in nodes:
            match node:
                case ast.Name(name, ast.Store()) | ast.arg(name):
                    stores[name] += 1
                case ast.Assign([ast.Name(name)], value):
                    values[name] = value
                case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    values[name] = value
                case ast.Assign([ast.Tuple(names)], ast.Tuple(parts)) if len(names) == len(parts):
                    values |= dict(zip(map(ast.unparse, names), parts, strict=True))
                case ast.Assign([ast.Subscript(ast.Name(name), key)], value):
                    label = str(key.value) if isinstance(key, ast.Constant) else None
                    self.put_in[name].append((label, value))
                case ast.Call(ast.Attribute(ast.Name(name), "append"), [value]):
                    self.put_in[name].append((None, value))
                case ast.Call(ast.Attribute(ast.Name(name), method)) if method in _REORDERING:
                    stores[name] += 1
        self.assigned = {name: value for name, value in values.items() if stores[name] == 1}
        self.changed = {label for node in nodes for label in _changes(node)}
        tops = (top for top in module.body if isinstance(top, ast.Assign))
        settings = {ast.unparse(top.targets[0]): top.value for top in tops}
        known = {name: value for name, value in settings.items() if not stores[name]}
        known |= self.assigned
        self.constants = {
            n: ast.unparse(v) for n, v in known.items() if isinstance(v, ast.Constant)
        }

    def under(self, name: str, label: str | int) -> list[ast.expr]:
        named = [value for key, value in self.put_in[name] if key == str(label)]
        return named or [value for key, value in self.put_in[name] if key is None]


@lru_cache
def scopes(source: str) -> list[tuple[str, str, Scope]]:
    """Each function of a module, with its class if it has one, and its name."""
    module = ast.parse(source)
    return [
        (
            getattr(top, "name", "") if top is not function else "",
            function.name,
            Scope(function, module),
        )
        for top in module.body
        for function in (top.body if isinstance(top, ast.ClassDef) else [top])
        if isinstance(function, ast.FunctionDef)
    ]


def _changes(node: ast.AST) -> Iterator[Any]:
    """The fields to which this may give a second value."""
    match node:
        case ast.Attribute(_, label, ast.Store()):
            yield label
        case ast.AugAssign(ast.Subscript(_, ast.Constant(key))):
            yield key
        case ast.Subscript(holder, ast.Constant(key), ast.Store()):
            yield None if isinstance(holder, ast.Name) else key
        case ast.Call() if callee(node) in _REMAKING:
            for part in ast.walk(node):
                yield part.value if isinstance(part, ast.Constant) else getattr(part, "arg", None)


def _own(node: ast.AST) -> Iterator[ast.AST]:
    waiting = list(ast.iter_child_nodes(node))
    while waiting:
        if not isinstance(inner := waiting.pop(), ast.FunctionDef | ast.Lambda):
            yield inner
            waiting += ast.iter_child_nodes(inner)

"""Read Python without running it: what a module imports, and which tasks it defines."""

import ast
import re
from collections.abc import Iterator
from importlib.util import resolve_name
from keyword import iskeyword
from typing import NamedTuple

from deckproof.errors import Place, Problem

_MAGIC = re.compile(r"(\s*(?:[\w, ]+= *)?)[%!](.*)")


class Defined(NamedTuple):
    """An experiment or a plot."""

    name: str
    kind: str
    line: int = 0
    inputs: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # the inputs that have defaults


def outline(file: str, source: str) -> tuple[list[str], list[Defined]]:
    try:
        tree = ast.parse(source, file)
    except (SyntaxError, ValueError) as error:
        place = Place(file, getattr(error, "lineno", 0) or 0)
        raise Problem(f"{type(error).__name__}: {error.args[0]}", place) from None
    return sorted(set(imports(tree.body, file))), list(_defined(tree))


def seemingly_defined(source: str) -> list[Defined]:
    """In a module that does not parse."""
    found = re.findall(r"(?m)^@\S*(experiment|plot)\b.*\ndef (\w+)", source)
    return [Defined(name, kind) for kind, name in found]


def _defined(tree: ast.Module) -> Iterator[Defined]:
    renamed = {
        alias.asname: alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if alias.asname
    }
    for node in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        given = node.args
        inputs = tuple(argument.arg for argument in given.args + given.kwonlyargs)
        last_first = zip(inputs[::-1], [*given.defaults, *given.kw_defaults][::-1], strict=False)
        optional = tuple(name for name, default in last_first if default)
        for decorator in node.decorator_list:
            first, dot, rest = ast.unparse(decorator).partition("(")[0].partition(".")
            kind = (renamed.get(first, first) + dot + rest).removeprefix("deckproof.")
            if kind in ("experiment", "plot"):
                yield Defined(node.name, kind, node.lineno, inputs, optional)


def imports(code: list[ast.stmt], file: str) -> Iterator[str]:
    package = file.rpartition("/")[0].replace("/", ".")
    for node in (node for statement in code for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            try:
                base = resolve_name("." * node.level + (node.module or ""), package)
            except ImportError as error:
                raise Problem(f"{error}.", Place(file, node.lineno)) from None
            yield from (f"{base}.{alias.name}" for alias in node.names)


def statements(cell: str) -> list[ast.stmt]:
    """None, if it does not parse. A magic's line counts as the words on it; only a line at which
    Python stumbles is taken for one, since an expression may go on with `%` or `!=`."""
    try:
        return ast.parse(cell).body
    except (SyntaxError, ValueError) as error:
        lines, at = cell.split("\n"), (getattr(error, "lineno", None) or 1) - 1
    if not (magic := _MAGIC.match("".join(lines[at : at + 1]))):
        return []
    words = [w for w in re.findall(r"\w+", magic[2]) if w.isidentifier() and not iskeyword(w)]
    lines[at] = f"{magic[1]}[{', '.join(words)}]"
    return statements("\n".join(lines))

"""Read YAML into a checked model, remembering the line of every key."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from deckproof.errors import Place, Problem, nearest

T = TypeVar("T")
Keys = tuple[str | int, ...]
_Scalar = Callable[[yaml.ScalarNode], Any]
_ALWAYS_TEXT = ("title", "subtitle")  # so that `title: 1.10` stays as written
MAX_ENTRIES = 100_000


@dataclass
class Document(Generic[T]):
    value: T
    lines: dict[Keys, int]
    file: str

    def place(self, *keys: str | int) -> Place:
        return _place(self.file, self.lines, keys)


def load_any(text: str, file: str) -> Document[dict[str, Any]]:
    """Quarto's options, which have no model here. Scalars get the types of YAML 1.2, as there."""
    plain, lines = _parsed(text, file, _typed)
    if not isinstance(plain, dict):
        raise Problem("expected `key: value` lines here.", Place(file, lines[()]))
    return Document(plain, lines, file)


def load(text: str, file: str, model: type[T]) -> Document[T]:
    """Every scalar is read as text and typed by the model, so `no` and `1.10` stay as written."""
    plain, lines = _parsed(text, file, lambda node: node.value)
    adapter = TypeAdapter(model)
    try:
        return Document(adapter.validate_python(plain), lines, file)
    except ValidationError as error:
        schema = adapter.json_schema()
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        faults = [e for e in error.errors() if e["type"] == "extra_forbidden"] or error.errors()
        first, *more = (Problem(_explain(e, schema), _place(file, lines, e["loc"])) for e in faults)
        raise Problem(first.message, first.place, more) from None


def _parsed(text: str, file: str, scalar: _Scalar) -> tuple[Any, dict[Keys, int]]:
    try:
        node = yaml.compose(text, yaml.BaseLoader)
        if node is None or _is_empty(node):
            return {}, {(): 1}
        lines: dict[Keys, int] = {(): node.start_mark.line + 1}
        return _plain(node, (), lines, file, scalar), lines
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise Problem(
            f"this is not valid YAML: {error.problem}. Indent with spaces, and put quotes around "
            "text that holds a colon.",
            Place(file, mark.line + 1 if mark else 0),
        ) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise Problem(f"this is not valid YAML: {error}", Place(file)) from None


def _typed(node: yaml.ScalarNode) -> Any:
    text = node.value
    if not node.style and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if not node.style and re.fullmatch(r"-?(0|[1-9]\d*|\d*\.\d+)", text):
        return float(text) if "." in text else int(text)
    return text


def _place(file: str, lines: dict[Keys, int], keys: Keys) -> Place:
    while keys not in lines:
        keys = keys[:-1]
    return Place(file, lines[keys])


def _is_empty(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("", "~", "null")


def _plain(node: yaml.Node, keys: Keys, lines: dict[Keys, int], file: str, scalar: _Scalar) -> Any:
    if len(lines) > MAX_ENTRIES:
        raise Problem(f"this file has over {MAX_ENTRIES:,} entries.", Place(file))
    if isinstance(node, yaml.SequenceNode):
        lines.update({(*keys, i): item.start_mark.line + 1 for i, item in enumerate(node.value)})
        return [_plain(item, (*keys, i), lines, file, scalar) for i, item in enumerate(node.value)]
    if isinstance(node, yaml.ScalarNode):
        return scalar(node)
    mapping: dict[str, Any] = {}
    for key, value in node.value:
        name, line = str(key.value), key.start_mark.line + 1
        if earlier := lines.get((*keys, name)):
            raise Problem(f"`{name}` is already set on line {earlier}.", Place(file, line))
        lines[*keys, name] = line
        if keys == () and name in _ALWAYS_TEXT and isinstance(value, yaml.ScalarNode):
            mapping |= {} if _is_empty(value) else {name: value.value}
        elif not _is_empty(value):
            mapping[name] = _plain(value, (*keys, name), lines, file, scalar)
    return mapping


def _keys_at(at: Keys, schema: dict[str, Any]) -> list[str]:
    """Those that the model allows at that level."""
    part = schema
    for key in at:
        named = part.get("properties", {}).get(key)
        part = named or part.get("items") or part["additionalProperties"]
        part = schema["$defs"][part["$ref"].rpartition("/")[2]] if "$ref" in part else part
    return list(part["properties"])


def _explain(fault: Any, schema: dict[str, Any]) -> str:
    key = next((k for k in reversed(fault["loc"]) if isinstance(k, str) and k != "[key]"), "")
    if fault["type"] == "extra_forbidden":
        return f"unknown key `{key}`. {nearest(key, _keys_at(fault['loc'][:-1], schema))}"
    if fault["type"] == "missing":
        return f"`{key}` is missing. Add a line `{key}: …` here."
    if fault["type"] in ("model_type", "dict_type"):
        return "expected `key: value` lines here."
    reason = re.sub(r"^(Value error, |Input )", "", fault["msg"])
    return f"`{key}` {reason}; it is `{fault['input']}`."

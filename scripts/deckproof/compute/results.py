"""Results as plain JSON values: to and from dataclasses, laid out for reading, and compared."""

import dataclasses
import json
import math
import re
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from deckproof.errors import Problem

# Another BLAS kernel or thread count moves a result by far less than this.
RELATIVE_NOISE = 1e-8
ABSOLUTE_NOISE = 1e-14
ABSENT = "(absent)"


def encode(value: Any, name: str) -> Any:
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif type(value).__module__ == "numpy" and value.dtype.kind in "biufUO":
        value = value.tolist()
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value) in (list, tuple, range):
        return [encode(item, f"{name}.{index}") for index, item in enumerate(value)]
    if isinstance(value, dict):
        keys = [encode(key, f"a key of {name}") for key in value]
        if all(type(key) is str for key in keys) or all(type(key) is int for key in keys):
            return {
                str(k): encode(v, f"{name}.{k}") for k, v in zip(keys, value.values(), strict=True)
            }
        raise Problem(f"the keys of `{name}` must all be text, or all be integers.")
    raise Problem(
        f"`{name}` is a {type(value).__name__}. A result holds numbers, text, booleans, numpy "
        "arrays, lists, dicts and dataclasses. From pandas, use `.tolist()` or `.to_dict()`."
    )


def decode(value: Any, hint: Any) -> Any:
    """Rebuild the dataclasses, arrays and tuples that the annotation describes."""
    import numpy as np

    hint = getattr(get_origin(hint) or hint, "__value__", hint)  # see through `type` aliases
    kind, arguments = get_origin(hint) or hint, get_args(hint)
    if value is None:
        return None
    if kind in (Union, UnionType):
        return decode(value, next(a for a in arguments if a is not NoneType))
    if dataclasses.is_dataclass(kind) and isinstance(kind, type):
        hints = get_type_hints(kind)
        rebuilt = object.__new__(kind)
        for key, item in value.items():
            object.__setattr__(rebuilt, key, decode(item, hints[key]))
        return rebuilt
    if kind is np.ndarray:
        return np.array(value)
    if isinstance(value, dict):
        key_type, item_type = arguments or (str, Any)
        return {int(k) if key_type is int else k: decode(v, item_type) for k, v in value.items()}
    if isinstance(value, list):
        if kind is not tuple or len(arguments) != len(value) or Ellipsis in arguments:
            arguments = (arguments[0] if arguments else Any,) * len(value)
        return (tuple if kind is tuple else list)(map(decode, value, arguments))
    return value


def readable(value: Any, indent: str = "") -> str:
    """JSON with one field a line and each innermost list on one line, so that diffs are short."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        fields = (f"{inner}{readable(k)}: {readable(v, inner)}" for k, v in value.items())
        return "{\n" + ",\n".join(fields) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
        return "[\n" + ",\n".join(inner + readable(v, inner) for v in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)


def step(name: str, key: str | int, position: int) -> str:
    """The name of a part of a result, in characters that are safe in HTML and in TeX."""
    word = re.sub(r"[^A-Za-z0-9_]", "_", key) if isinstance(key, str) else str(position)
    return f"{name}.{word}" if isinstance(key, int) or word == key else f"{name}.{word}-{position}"


def differences(
    old: Any, new: Any, name: str, floor: float = ABSOLUTE_NOISE
) -> Iterator[tuple[str, Any, Any]]:
    """Each value that moved by more than float noise: its name, the old and the new."""
    if isinstance(old, dict) and isinstance(new, dict):
        for position, key in enumerate({**new, **old}):
            part = step(name, key, position)
            yield from differences(old.get(key, ABSENT), new.get(key, ABSENT), part, floor)
        if set(old) == set(new) and list(old) != list(new):
            yield name, list(old), list(new)
    elif isinstance(old, list) and isinstance(new, list):
        sizes = [abs(v) for v in new if isinstance(v, float) and math.isfinite(v)]
        typical = sorted(sizes)[len(sizes) // 2] if sizes else 0
        for index in range(max(len(old), len(new))):
            before, after = (side[index] if index < len(side) else ABSENT for side in (old, new))
            yield from differences(
                before, after, f"{name}.{index}", max(floor, typical * RELATIVE_NOISE)
            )
    elif isinstance(old, float) and isinstance(new, float):
        close = math.isclose(old, new, rel_tol=RELATIVE_NOISE, abs_tol=floor)
        if not close and not (math.isnan(old) and math.isnan(new)):
            yield name, old, new
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield name, old, new

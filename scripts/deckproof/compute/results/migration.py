"""A record of format 1 holds no types. They were taken from the experiment's annotation."""

import dataclasses
import re
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np


def from_format_1(value: Any, hint: Any) -> Any:
    """Rebuild the dataclasses, arrays and tuples that the annotation describes."""
    hint = getattr(get_origin(hint) or hint, "__value__", hint)  # see through `type` aliases
    kind, arguments = get_origin(hint) or hint, get_args(hint)
    if value is None:
        return None
    if kind in (Union, UnionType):
        return from_format_1(value, next(a for a in arguments if a is not NoneType))
    if dataclasses.is_dataclass(kind) and isinstance(kind, type):
        hints = get_type_hints(kind)
        rebuilt = object.__new__(kind)
        for key, item in value.items():
            object.__setattr__(rebuilt, key, from_format_1(item, hints[key]))
        return rebuilt
    if kind is np.ndarray:
        return np.array(value)
    if isinstance(value, dict):
        are_whole = all(re.fullmatch(r"0|-?[1-9][0-9]*", key) for key in value)
        key_type, item_type = arguments or (int if are_whole else str, Any)
        return {
            int(k) if key_type is int else k: from_format_1(v, item_type) for k, v in value.items()
        }
    if isinstance(value, list):
        if kind is not tuple or len(arguments) != len(value) or Ellipsis in arguments:
            arguments = (arguments[0] if arguments else Any,) * len(value)
        return (tuple if kind is tuple else list)(map(from_format_1, value, arguments))
    return value

"""Make a stored result into the very value that was returned."""

import datetime as dt
from collections import namedtuple
from pkgutil import resolve_name
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from deckproof.compute.results.stored import Stored


def decode(stored: Stored) -> Any:
    plain, types = stored
    if types is None:
        return plain
    if isinstance(types, str):
        return _scalar(plain, *types.split(" "))
    if stored.kind == "Interval":
        left, right = decode(Stored(*types["ends"]))
        return pd.Interval(left, right, types["closed"])
    if stored.kind == "array" and np.dtype(types["dtype"]).kind in "biufU":
        return np.array(plain, types["dtype"]).reshape(types["shape"])
    parts = [decode(part) for part in stored.parts()]
    match stored.kind:
        case "list":
            return parts
        case "tuple":
            return tuple(parts)
        case "range":
            return range(*types["bounds"])
        case "array":
            array = np.empty(types["shape"], types["dtype"])
            for position, part in enumerate(parts):
                array[position] = part
            return array
        case "dict":
            mapping = resolve_name(types.get("class", "builtins:dict"))()
            if "default" in types:
                mapping.default_factory = resolve_name(types["default"])
            for key, part in zip(decode(stored.keys()), parts, strict=True):
                mapping[key] = part
            return mapping
        case "dataclass" | "namedtuple":
            return _object(types, dict(zip(plain, parts, strict=True)))
    return _of_pandas(stored, parts)


def _scalar(plain: Any, kind: str, unit: str = "", zone: str = "") -> Any:
    match kind:
        case "numpy":
            return np.array(plain, unit)[()]
        case "NaT" | "NA":
            return getattr(pd, kind)
        case "Period":
            return pd.Period(plain, unit)
        case "Timedelta":
            return pd.Timedelta(plain).as_unit(unit)
        case "timedelta":
            return pd.Timedelta(plain).to_pytimedelta()
    value = (
        pd.Timestamp(plain).as_unit(unit)
        if kind == "Timestamp"
        else getattr(dt, kind).fromisoformat(plain)
    )
    return value.astimezone(ZoneInfo(zone)) if zone else value


def _object(types: dict[str, Any], fields: dict[str, Any]) -> Any:
    """Its own `__init__` has already run once, and might not do the same again."""
    path, length = types["class"], types.get("length")
    kind = resolve_name(path) if ":" in path else namedtuple(path, list(fields), rename=True)
    items = list(fields.items())
    rebuilt = (
        object.__new__(kind)
        if length is None
        else tuple.__new__(kind, [item for _, item in items[:length]])
    )
    for key, item in items[length or 0 :]:
        if isinstance(getattr(kind, key, None), property):  # as in SciPy's results
            vars(rebuilt)[key] = item
        else:
            object.__setattr__(rebuilt, key, item)
    return rebuilt


def _of_pandas(stored: Stored, parts: list[Any]) -> Any:
    types = stored.types
    name = decode(Stored(*types.get("name", [None])))
    match stored.kind:
        case "RangeIndex":
            start, stop, step = types["bounds"]
            return pd.RangeIndex(start, stop, step, name=name[0])
        case "MultiIndex":
            dtypes = enumerate(map(_dtype, types["dtypes"]))
            levels = [
                pd.Index([key[i] for key in parts], dtype=dtype, tupleize_cols=False)
                for i, dtype in dtypes
            ]
            return pd.MultiIndex.from_arrays(levels, names=name)
        case "Index":
            index: Any = pd.Index(
                parts, dtype=_dtype(types["dtype"]), name=name[0], tupleize_cols=False
            )
            if "freq" in types:
                index.freq = types["freq"]
            return index
        case "pandas array":
            return pd.array(parts, _dtype(types["dtype"]))
        case "Series":
            return pd.Series(parts, decode(stored.keys()), _dtype(types["dtype"]), name)
    index = decode(stored.rows())
    columns = {position: column.reset_index(drop=True) for position, column in enumerate(parts)}
    table = pd.DataFrame(columns, pd.RangeIndex(len(index)))
    return table.set_axis(index).set_axis(decode(stored.keys()), axis=1)


def _dtype(written: Any) -> Any:
    if isinstance(written, str):
        return written
    categories, ordered = written
    return pd.CategoricalDtype(decode(Stored(*categories)), ordered)

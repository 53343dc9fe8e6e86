"""Store a result so that it comes back as it was returned. What would not is refused by name."""

import dataclasses
import datetime as dt
from collections import Counter, defaultdict, namedtuple
from collections.abc import Iterable
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from deckproof.compute.results.decode import decode
from deckproof.compute.results.stored import Stored
from deckproof.errors import Problem

MAX_VALUES = 1_000_000
_HOLDS = (
    "A result holds numbers, text, booleans, dates, numpy arrays, DataFrames, Series, lists, "
    "tuples, dicts, named tuples and dataclasses."
)


def encode(value: Any, name: str) -> Stored:
    kind = type(value)
    if value is None or kind in (bool, int, float) or (kind is str and value.isprintable()):
        return Stored(value)
    if isinstance(value, np.ndarray | pd.DataFrame | pd.Series) and value.size > MAX_VALUES:
        raise Problem(
            f"`{name}` has {value.size:,} values, too many to commit. Return a summary; a plot can "
            "take a data set directly."
        )
    if kind in (list, tuple):
        return _container(kind.__name__, value, name)
    if kind is range:
        return Stored(
            list(value), {"type": "range", "bounds": [value.start, value.stop, value.step]}
        )
    if dataclasses.is_dataclass(kind) or (isinstance(value, tuple) and hasattr(value, "_fields")):
        return _object(value, name)
    if isinstance(value, dict):
        return _mapping(value, name)
    if kind is np.ndarray and value.dtype.kind in "biufUOMm" and value.dtype != np.longdouble:
        outline = {"dtype": str(value.dtype), "shape": list(value.shape)}
        if value.dtype.kind in "biufU":
            return Stored(value.tolist(), {"type": "array", **outline})
        if value.ndim:
            return _container("array", value, name, outline)
    is_pandas = kind in (pd.DataFrame, pd.Series) or isinstance(value, pd.Index | ExtensionArray)
    stored = _of_pandas(value, name) if is_pandas else _scalar(value, name)
    if stored is None or not _comes_back(stored, value):
        what = f"numpy array of {value.dtype}" if kind is np.ndarray else kind.__name__
        raise Problem(f"`{name}` is a {what} that cannot be kept as it is. {_HOLDS}")
    return stored


def _comes_back(stored: Stored, value: Any) -> bool:
    try:
        back = decode(stored)
        if isinstance(value, pd.DataFrame):
            pd.testing.assert_frame_equal(back, value, check_exact=True)
        elif isinstance(value, pd.Series):
            pd.testing.assert_series_equal(back, value, check_exact=True)
        elif isinstance(value, pd.Index):
            pd.testing.assert_index_equal(back, value, check_exact=True)
        elif isinstance(value, ExtensionArray):
            pd.testing.assert_extension_array_equal(back, value, check_exact=True)
        else:
            return repr(back) == repr(value)
    except (AssertionError, TypeError, ValueError):
        return False
    return True


def _container(
    kind: str, items: Iterable[Any], name: str, more: Any = None, labels: list[str] | None = None
) -> Stored:
    parts = [encode(item, f"{name}.{labels[i] if labels else i}") for i, item in enumerate(items)]
    return _joined(kind, parts, more or {}, labels)


def _joined(
    kind: str, parts: list[Stored], more: dict[str, Any], labels: list[str] | None
) -> Stored:
    values, own = [part.plain for part in parts], [part.types for part in parts]
    types = {"type": kind, **more}
    if any(own):
        types |= {"each": own[0]} if own.count(own[0]) == len(own) else {"items": own}
    plain = values if labels is None else dict(zip(labels, values, strict=True))
    return Stored(plain, None if types in ({"type": "list"}, {"type": "dict"}) else types)


def _labels(keys: Stored) -> list[str]:
    """Each key as text, and no two alike."""
    seen, labels = Counter[str](), []
    for key in keys.plain:
        label = ", ".join(map(str, key)) if isinstance(key, list) else str(key)
        while seen[label]:
            seen[label] += 1
            label = f"{label} ({seen[label]})"
        seen[label] = 1
        labels.append(label)
    return labels


def _mapping(value: dict[Any, Any], name: str) -> Stored:
    keys = encode(list(value), f"the keys of {name}")
    more: dict[str, Any] = {} if all(type(key) is str for key in value) else {"keys": list(keys)}
    if type(value) is not dict:
        more["class"] = _import_path(type(value), name)
    if isinstance(value, defaultdict) and value.default_factory:
        more["default"] = _import_path(value.default_factory, name)
    return _container("dict", value.values(), name, more, _labels(keys))


def _object(value: Any, name: str) -> Stored:
    kind = type(value)
    if isinstance(value, tuple):
        fields, more = dict(zip(kind._fields, value, strict=True)), {"length": len(value)}
    else:
        fields, more = {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}, {}
    for key, item in getattr(value, "__dict__", {}).items():
        if not isinstance(getattr(kind, key, None), cached_property):
            fields[key] = item
    try:
        encode([item for key, item in fields.items() if key.startswith("_")], name)
    except Problem:
        message = f"`{name}` is a {kind.__name__} that cannot be kept whole. Return its fields."
        raise Problem(message) from None
    # A named tuple that adds nothing to its fields can be made again from its name alone.
    is_bare = more and set(vars(kind)) <= set(vars(namedtuple("Bare", list(fields), rename=True)))
    path = kind.__name__ if is_bare and not _is_importable(kind) else _import_path(kind, name)
    return _container(
        "namedtuple" if more else "dataclass",
        fields.values(),
        name,
        {"class": path, **more},
        list(fields),
    )


def _is_importable(thing: Any) -> bool:
    try:
        return resolve_name(f"{thing.__module__}:{thing.__qualname__}") is thing
    except (AttributeError, ImportError, ValueError):
        return False


def _import_path(thing: Any, name: str) -> str:
    if not _is_importable(thing):
        own = getattr(thing, "__name__", thing)
        raise Problem(f"`{name}` cannot be kept, as `{own}` is not defined at the top of a module.")
    return f"{thing.__module__}:{thing.__qualname__}"


def _scalar(value: Any, name: str) -> Stored | None:
    kind = type(value)
    if kind is str:  # half of a surrogate pair cannot be written to a file
        return Stored(value.encode(errors="replace").decode())
    if isinstance(value, np.datetime64 | np.timedelta64):
        is_date = isinstance(value, np.datetime64)
        return Stored(str(value) if is_date else int(value.view("int64")), f"numpy {value.dtype}")
    if isinstance(value, np.generic) and type(value.item()) in (bool, int, float, str):
        return Stored(value.item(), f"numpy {'str' if kind is np.str_ else value.dtype}")
    if value is pd.NaT or value is pd.NA:
        return Stored(None, "NaT" if value is pd.NaT else "NA")
    if kind is pd.Interval:
        ends = list(encode([value.left, value.right], name))
        return Stored(str(value), {"type": "Interval", "ends": ends, "closed": value.closed})
    if kind in (dt.date, dt.time, dt.datetime, pd.Timestamp, dt.timedelta, pd.Timedelta, pd.Period):
        zone = getattr(getattr(value, "tzinfo", None), "key", "")
        unit = value.freqstr if kind is pd.Period else getattr(value, "unit", "")
        text = str(value) if kind is pd.Timedelta else str(value).removesuffix(" 00:00:00")
        return Stored(text, f"{kind.__name__} {unit} {zone}".strip())
    return None


def _of_pandas(value: Any, name: str) -> Stored:
    if isinstance(value, pd.Index):
        return _index(value, name)
    if isinstance(value, ExtensionArray):
        return _column(value, name, None, {}, "pandas array")
    index = _index(value.index, f"the index of {name}")
    is_numbered = index.kind == "RangeIndex" and index.types["bounds"] == [0, len(value), 1]
    labels, kept = (None, [None, index.types]) if is_numbered else (_labels(index), list(index))
    if isinstance(value, pd.Series):
        return _column(value, name, labels, {"keys": kept, "name": list(encode(value.name, name))})
    columns = _index(value.columns, f"the columns of {name}")
    parts = [_column(column, f"{name}.{key}", labels, {}) for key, column in value.items()]
    return _joined("DataFrame", parts, {"keys": list(columns), "index": kept}, _labels(columns))


def _column(
    values: Any, name: str, labels: list[str] | None, more: dict[str, Any], kind: str = "Series"
) -> Stored:
    dtype: Any = str(values.dtype)
    if isinstance(values.dtype, pd.CategoricalDtype):
        dtype = [list(_index(values.dtype.categories, name)), values.dtype.ordered]
    return _container(kind, values.tolist(), name, {"dtype": dtype, **more}, labels)


def _index(index: Any, name: str) -> Stored:
    more = {"name": list(encode(list(index.names), name))}
    if isinstance(index, pd.RangeIndex):
        return Stored(
            index.tolist(),
            {"type": "RangeIndex", "bounds": [index.start, index.stop, index.step], **more},
        )
    if isinstance(index, pd.MultiIndex):
        levels = [_index(index.get_level_values(i), name).types for i in range(index.nlevels)]
        dtypes = [level.get("dtype", "int64") for level in levels]
        return _container("MultiIndex", index.tolist(), name, {"dtypes": dtypes, **more})
    if isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex) and index.freqstr:
        return _column(index, name, None, {"freq": index.freqstr, **more}, "Index")
    return _column(index, name, None, more, "Index")

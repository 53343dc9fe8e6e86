"""A result as it is kept: plain JSON for people to read, and the types that restore it exactly.

`types` is null where the JSON says it all, a name for a scalar such as a date, or else an object
with `type`, the types of the parts as `each` or `items`, and the `keys` if they are not text.
"""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# Another BLAS kernel or thread count moves a result by far less than this.
RELATIVE_NOISE = 1e-8
ABSOLUTE_NOISE = 1e-14
ABSENT = "(absent)"


class Stored(NamedTuple):
    plain: Any
    types: Any = None

    @property
    def kind(self) -> str:
        if self.types is None:
            return type(self.plain).__name__
        return str(self.types["type"] if isinstance(self.types, dict) else self.types)

    def parts(self) -> list["Stored"]:
        values = list(self.plain.values()) if isinstance(self.plain, dict) else self.plain
        types = self.types or {}
        own = types.get("items") or [types.get("each")] * len(values)
        if self.kind == "DataFrame":  # its columns share one index
            own = [column | {"keys": types["index"]} for column in own]
        return list(map(Stored, values, own))

    def named_parts(self, name: str) -> list[tuple[str, str | int, "Stored"]]:
        """Each with its full name, and its label in the JSON. A scalar has none."""
        if not isinstance(self.plain, dict | list):
            return []
        labels = self.plain if isinstance(self.plain, dict) else range(len(self.plain))
        pairs = enumerate(zip(labels, self.parts(), strict=True))
        return [(step(name, label, position), label, part) for position, (label, part) in pairs]

    def keys(self) -> "Stored":
        """Of a list, the positions."""
        if self.types and "keys" in self.types:
            return self._labels("keys")
        return Stored(list(self.plain if isinstance(self.plain, dict) else range(len(self.plain))))

    def rows(self) -> "Stored":
        """The index of a DataFrame."""
        return self._labels("index")

    def _labels(self, which: str) -> "Stored":
        plain, types = self.types[which]
        return Stored(list(range(*types["bounds"])) if plain is None else plain, types)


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

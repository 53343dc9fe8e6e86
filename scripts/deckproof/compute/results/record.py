"""The committed record in `data/results/`: one readable file for each experiment."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deckproof.compute.inputs import Input, state
from deckproof.compute.results.stored import Stored, differences, readable
from deckproof.course.paths import RECORD
from deckproof.errors import Place, Problem
from deckproof.files import digest

FORMAT = 2
UNKNOWN = "?"  # the state of an input that may not, or cannot, be written down


@dataclass(frozen=True)
class Result:
    """`origin` is the experiment's code, its seed and its arguments' origins. `used` has the kind,
    name and state of each other input, its arguments' included."""

    name: str
    origin: dict[str, Any]
    stored: Stored
    used: list[list[Any]] = field(default_factory=list)
    packages: dict[str, str | None] = field(default_factory=dict)
    recorded: bool = False

    @property
    def value(self) -> Any:
        return self.stored.plain


def file_of(name: str) -> str:
    return f"{RECORD}/{name}.json"


def noted(used: Input, now: str | None, seed: int) -> list[Any]:
    """An input as a record or a page may show it: no variable's value, and no outside path."""
    if used.is_outside:
        return ["file", "outside the course", UNKNOWN]
    if used.kind in ("variable", "environment", "unseen"):
        return [*used, now and UNKNOWN]
    return [*used, seed if used.kind == "seed" else now and now[:16]]


def parse(text: bytes, name: str) -> dict[str, Any] | None:
    """A record file's entry, or None if the text is not one."""
    try:
        entry = json.loads(text)
    except ValueError:
        return None
    if not isinstance(entry, dict) or not {"format", "origin", "result"} <= set(entry):
        return None
    if entry["format"] not in (1, FORMAT):
        message = f"this record has format {entry['format']}. Upgrade deckproof to open it."
        raise Problem(message, Place(file_of(name)))
    return entry


def read(root: Path, name: str) -> dict[str, Any] | None:
    path = root / file_of(name)
    return parse(path.read_bytes(), name) if path.is_file() else None


def fault(entry: dict[str, Any] | None, origin: dict[str, Any], used: list[list[Any]]) -> str:
    """Why an entry is not of a run with this origin and these inputs, or nothing."""
    if entry is None:
        return "is missing or unreadable"
    if entry.get("checksum") != _checksum(entry):
        return "was edited by hand"
    if entry["origin"]["code"] != origin["code"]:
        return "came from other code"
    was, now = entry["origin"]["inputs"], origin["inputs"]
    moved = [
        f"`{name}`" if name != "rng" else "seed"
        for name in {**was, **now}
        if was.get(name) != now.get(name)
    ]
    if "used" in entry:
        moved += [
            str(Input(*note[:2]))
            for note in entry["used"] + used
            if (note in used) != (note in entry["used"])
        ]
    return f"came from another input: {', '.join(dict.fromkeys(moved))}" if moved else ""


def why_no_stand_in(
    entry: dict[str, Any] | None, origin: dict[str, Any], root: Path, seed: int
) -> str:
    """Why an entry cannot take the place of a run, or nothing."""
    used = entry.get("used", []) if entry else []
    for kind, name, _ in (note for note in used if note[2] == UNKNOWN):
        return f"cannot vouch for one of its inputs ({Input(kind, name)})"
    inputs = [Input(kind, name) for kind, name, _ in used]
    return fault(entry, origin, [noted(each, state(each, root), seed) for each in inputs])


def updates(root: Path, results: dict[str, Result]) -> dict[str, bytes]:
    """The files that are really out of date, or whose names are in another case."""
    there, computed = files(root), (result for result in results.values() if not result.recorded)
    stale = (
        r for r in computed if file_of(r.name) not in there or not _holds(read(root, r.name), r)
    )
    return {file_of(result.name): text_of(result).encode() for result in stale}


def text_of(result: Result) -> str:
    plain, types = result.stored
    entry = {
        "format": FORMAT,
        "origin": result.origin,
        "used": result.used,
        "result": plain,
        "types": types,
    }
    head = {
        "format": FORMAT,
        "origin": result.origin,
        "used": result.used,
        "packages": result.packages,
    }
    text = readable(head | {"checksum": _checksum(entry), "result": plain}).removesuffix("\n}")
    return f'{text},\n  "types": {json.dumps(types, ensure_ascii=False)}\n}}\n'


def _holds(entry: dict[str, Any] | None, result: Result) -> bool:
    """Whether the entry records this result. From the same origin, float noise does not count."""
    if entry is None or entry["format"] != FORMAT or fault(entry, result.origin, result.used):
        return False
    is_same = digest(entry["result"]) == digest(result.value)
    return digest(entry["types"]) == digest(result.stored.types) and (
        is_same or not any(differences(entry["result"], result.value, ""))
    )


def files(root: Path) -> list[str]:
    return sorted(file_of(path.stem) for path in (root / RECORD).glob("*.json"))


def orphans(root: Path, experiments: list[str]) -> list[str]:
    """Record files of experiments that no longer exist."""
    names = (Path(file).stem for file in files(root))
    return [file_of(name) for name in names if name not in experiments and read(root, name)]


def _checksum(entry: dict[str, Any]) -> str:
    keys = ("origin", "result") if entry["format"] == 1 else ("origin", "result", "types", "used")
    return digest(*(entry.get(key) for key in keys))[:16]

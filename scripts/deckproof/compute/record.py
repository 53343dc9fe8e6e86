"""The committed record in `data/results/`: one readable file for each experiment."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deckproof.compute.results import differences, readable
from deckproof.course.paths import RECORD
from deckproof.errors import Place, Problem
from deckproof.files import digest

FORMAT = 1


@dataclass(frozen=True)
class Result:
    """An experiment's values, and their origin: its code, its seed and its inputs' origins."""

    name: str
    origin: dict[str, Any]
    value: dict[str, Any]
    recorded: bool = False


def file_of(name: str) -> str:
    return f"{RECORD}/{name}.json"


def parse(text: bytes, name: str) -> dict[str, Any] | None:
    """A record file's entry, or None if the text is not one."""
    try:
        entry = json.loads(text)
    except ValueError:
        return None
    if not isinstance(entry, dict) or not {"format", "origin", "result"} <= set(entry):
        return None
    if entry["format"] != FORMAT:
        message = f"this record has format {entry['format']}. Upgrade deckproof to open it."
        raise Problem(message, Place(file_of(name)))
    return entry


def read(root: Path, name: str) -> dict[str, Any] | None:
    path = root / file_of(name)
    return parse(path.read_bytes(), name) if path.is_file() else None


def fault(entry: dict[str, Any] | None, origin: dict[str, Any]) -> str:
    """Why an entry cannot stand in for a run with this origin, or nothing."""
    if entry is None:
        return "is missing or unreadable"
    if entry["origin"] != origin:
        return "came from other code, other inputs or another seed"
    if entry.get("checksum") != _checksum(entry["origin"], entry["result"]):
        return "was edited by hand"
    return ""


def updates(root: Path, results: dict[str, Result]) -> dict[str, bytes]:
    """The files that are really out of date."""
    stale = {}
    for name, result in results.items():
        origin, value = result.origin, result.value
        checksum = _checksum(origin, value)
        if not _holds(read(root, name), result, checksum):
            fresh = {"format": FORMAT, "origin": origin, "checksum": checksum, "result": value}
            stale[file_of(name)] = (readable(fresh) + "\n").encode()
    return stale


def _holds(entry: dict[str, Any] | None, result: Result, checksum: str) -> bool:
    """Whether the entry records this result. From the same origin, float noise does not count."""
    if entry is None or fault(entry, result.origin):
        return False
    return entry["checksum"] == checksum or not any(differences(entry["result"], result.value, ""))


def files(root: Path) -> list[str]:
    return sorted(file_of(path.stem) for path in (root / RECORD).glob("*.json"))


def orphans(root: Path, experiments: list[str]) -> list[str]:
    """Record files of experiments that no longer exist."""
    names = (Path(file).stem for file in files(root))
    return [file_of(name) for name in names if name not in experiments and read(root, name)]


def _checksum(origin: object, value: object) -> str:
    return digest(origin, value)[:16]

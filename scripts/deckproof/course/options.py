"""Quarto's options, as they add up from a project's files down to a topic's front matter."""

import posixpath
import re
from dataclasses import dataclass, field
from typing import Any

from deckproof.course import yamlfile
from deckproof.course.paths import joined
from deckproof.course.seen import Seen
from deckproof.errors import Place


@dataclass
class Options:
    """Those for slides, in one flat dict. Their paths are relative to `folder`."""

    seen: Seen
    folder: str
    project: str
    values: dict[str, Any] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    formats: list[str] = field(default_factory=list)  # as named by the nearest file that has any
    files: list[str] = field(default_factory=list)  # that the values name

    def add(self, given: yamlfile.Document[dict[str, Any]]) -> None:
        """What is given for slides wins over what is given for all formats."""
        self.add_keys(given, (), given.value)
        formats = formats_in(given.value)
        self.formats = list(formats) or self.formats
        for name in filter(is_slides, formats):
            self.add_keys(given, ("format", name), formats[name])
        for name in as_list(given.value.get("metadata-files")):
            file = self._found(str(name), given.file)
            self.add(yamlfile.load_any(self.seen.text(file), file))

    def add_keys(self, given: yamlfile.Document[Any], at: yamlfile.Keys, values: Any) -> None:
        if not isinstance(values, dict):
            return
        for key, value in values.items():
            if key == "execute":
                self.add_keys(given, (*at, key), value)
            elif key not in ("format", "metadata-files", "website", "book", "profile"):
                self.values[key] = merged(self.values.get(key), self._moved(value, given.file))
                self.places[key] = given.place(*at, key)

    def add_defaults(self, extension: yamlfile.Document[dict[str, Any]]) -> None:
        """Those of a format's extension. Quarto itself applies the ones that name its files."""
        own = Options(self.seen, self.folder, self.project)
        for name in ("common", "revealjs"):
            at = ("contributes", "formats", name)
            own.add_keys(extension, at, looked_up(extension.value, ".".join(at)))
        for key, value in own.values.items():
            is_its_own = (
                key == "theme" or isinstance(value, list) or re.search(r"\.[a-z]", str(value))
            )
            if key not in self.values and not is_its_own:
                self.values[key], self.places[key] = value, own.places[key]

    def _found(self, name: str, origin: str) -> str:
        base = self.project if name.startswith("/") else posixpath.dirname(origin)
        return joined(base, name.lstrip("/"))

    def _moved(self, value: Any, origin: str) -> Any:
        """As in Quarto, whatever names a file is a path."""
        if isinstance(value, dict):
            return {key: self._moved(part, origin) for key, part in value.items()}
        if isinstance(value, list):
            return [self._moved(part, origin) for part in value]
        is_name = isinstance(value, str) and re.fullmatch(r"[^\n:<>\0]{1,200}\.\w+", value)
        if is_name and self.seen.digest(file := self._found(value, origin)):
            self.files.append(file)
            return posixpath.relpath(file, self.folder)
        return value


def formats_in(options: dict[str, Any]) -> dict[str, Any]:
    named = options.get("format", {})
    return named if isinstance(named, dict) else {str(name): {} for name in as_list(named)}


def is_slides(format: str) -> bool:
    """Quarto's own format, or an extension's that builds on it."""
    return bool(re.fullmatch(r"(.+-)?revealjs([+-].*)?", format))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def looked_up(values: Any, name: str) -> Any:
    """`a.b` is the key `b` under the key `a`."""
    for key in name.split("."):
        values = values.get(key) if isinstance(values, dict) else None
    return values


def merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: merged(old.get(key), value) for key, value in new.items()}
    if isinstance(old, list) or (isinstance(new, list) and isinstance(old, str)):
        return [*as_list(old), *(item for item in as_list(new) if item not in as_list(old))]
    return new

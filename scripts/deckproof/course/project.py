"""A Quarto project in the course: the folder of a `_quarto.yml`, and what its topics share."""

import os
import posixpath
import re
from fnmatch import fnmatch
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from deckproof.course import yamlfile
from deckproof.course.options import as_list, formats_in, is_slides, looked_up
from deckproof.course.paths import joined
from deckproof.course.seen import Seen
from deckproof.files import files_under

Yaml = yamlfile.Document[dict[str, Any]]


def project_folder(seen: Seen, file: str, top: str) -> str:
    """The nearest with a `_quarto.yml`. Topics with none are a project together, at `top`."""
    folders = (folder.as_posix() for folder in PurePosixPath(file).parents)
    return next((folder for folder in folders if _yaml_file(seen, folder, "_quarto")), top)


class Project:
    def __init__(self, seen: Seen, folder: str) -> None:
        self._seen, self.folder = seen, folder
        self._settings = self._yaml(folder, "_quarto")
        self.profiles = self._profiles()
        for name in reversed(self.profiles):  # the first one wins
            self._settings += self._yaml(folder, f"_quarto-{name}")
        self._metadata: dict[str, list[Yaml]] = {}
        variables = self._yaml(folder, "_variables")
        self.variables = variables[0].value if variables else {}

    def layers(self, folder: str) -> list[Yaml]:
        """The files whose options a topic in this folder takes, the nearest last."""
        if folder not in self._metadata:
            path = PurePosixPath(folder)
            below = [p for p in [path, *path.parents] if PurePosixPath(self.folder) in p.parents]
            # Quarto gives a project's own `_metadata.yml` only to the files beside it.
            folders = (below or [path]) if self._settings else [*below, self.folder]
            found = [
                each for name in reversed(folders) for each in self._yaml(str(name), "_metadata")
            ]
            self._metadata[folder] = found
        return [*self._settings, *self._metadata[folder]]

    def renders(self, file: str) -> bool:
        lists = (as_list(looked_up(each.value, "project.render")) for each in self._settings)
        patterns = [str(pattern) for patterns in lists for pattern in patterns]
        name = posixpath.relpath(file.removesuffix(".j2"), self.folder)

        def matches(pattern: str) -> bool:
            pattern = posixpath.normpath(pattern.replace("**/", "*")).strip("/")
            return any(fnmatch(name, form) for form in (pattern, f"*/{pattern}", f"{pattern}/*"))

        wanted = [pattern for pattern in patterns if not pattern.startswith("!")] or ["*"]
        unwanted = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
        return any(map(matches, wanted)) and not any(map(matches, unwanted))

    @cached_property
    def environment(self) -> dict[str, str]:
        names = ["_environment", *(f"_environment-{name}" for name in reversed(self.profiles))]
        text = "\n".join(self._seen.text(joined(self.folder, name)) for name in names)
        return dict(re.findall(r"""(?m)^(\w+) *= *["']?(.*?)["']? *$""", text))

    @cached_property
    def implied_files(self) -> list[str]:
        """Those that Quarto may read though no option names them."""
        root = self._seen.root
        own = files_under(root / (self.folder if self.folder != "." else "deck"))
        paths = [
            path
            for path in own
            if path.suffix == ".lua" or "_extensions" in path.parts[len(root.parts) :]
        ]
        paths += files_under(root / self.folder / "_extensions")
        paths += (path for path in files_under(root / "deck") if path.suffix == ".scss")
        brands = [joined(self.folder, name) for name in ("_brand.yml", "_brand.yaml")]
        return [*brands, *sorted({path.relative_to(root).as_posix() for path in paths})]

    def _profiles(self) -> list[str]:
        """Quarto's, unless the project keeps its slides in another."""
        if chosen := os.environ.get("QUARTO_PROFILE"):
            return chosen.split(",")
        own = self._settings[0].value if self._settings else {}
        groups = as_list(looked_up(own, "profile.group"))
        firsts = [group[0] for group in groups if isinstance(group, list) and group] or groups[:1]
        usual = [str(name) for name in as_list(looked_up(own, "profile.default")) or firsts]
        files = sorted((self._seen.root / self.folder).glob("_quarto-*.y*ml"))
        names = [path.stem.removeprefix("_quarto-") for path in files]
        for_slides = [name for name in names if self._has_slides(f"_quarto-{name}")]
        if set(usual) & set(for_slides) or self._has_slides("_quarto"):
            return usual
        return for_slides[:1] or usual

    def _has_slides(self, stem: str) -> bool:
        found = self._yaml(self.folder, stem)
        return any(is_slides(name) for each in found for name in formats_in(each.value))

    def _yaml(self, folder: str, stem: str) -> list[Yaml]:
        file = _yaml_file(self._seen, folder, stem)
        return [yamlfile.load_any(self._seen.text(file), file)] if file else []


def _yaml_file(seen: Seen, folder: str, stem: str) -> str | None:
    files = (joined(folder, f"{stem}.{ending}") for ending in ("yml", "yaml"))
    return next(filter(seen.digest, files), None)

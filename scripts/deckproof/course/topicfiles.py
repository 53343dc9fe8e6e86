"""Which files are topics, what each is called, and the options that it has."""

import posixpath
import re
import unicodedata
from collections import Counter
from copy import copy
from pathlib import PurePosixPath
from typing import Any

from deckproof.course import addresses, yamlfile
from deckproof.course.options import Options, is_slides, looked_up
from deckproof.course.parts import draft_line, included, split_yaml
from deckproof.course.paths import CHECKED, PLAIN, TOPICS
from deckproof.course.project import Project, project_folder
from deckproof.course.seen import Seen
from deckproof.errors import Place, Problem, noting
from deckproof.files import files_under


class TopicFile:
    def __init__(
        self, seen: Seen, file: str, project: Project, settings: yamlfile.Document[Any]
    ) -> None:
        self.file, self.folder, self.project = file, posixpath.dirname(file), project
        self.is_checked = file.endswith(CHECKED)
        self.faults: list[Problem] = []
        self.options = Options(seen, self.folder, project.folder)
        for_all = settings.value.get("format", {})
        self.options.add_keys(settings, ("format",), for_all.get("revealjs", for_all))
        self.options.values.pop("revealjs", None)
        # As in Quarto, a file that is not on its project's list takes none of its options.
        if project.renders(file):
            for layer in project.layers(self.folder):
                self.options.add(layer)
        self.texts: dict[str, str] = {}  # its own and those that it includes, less their YAML
        with noting(self.faults):
            self._read(seen, file)
            self.take_in(seen, seen.text(file))
        if not self.is_draft and (line := draft_line(seen.root / file)):
            self.options.values["draft"] = True
            message = "front matter must come first in the file, between two lines of `---`."
            self.faults = self.faults or [Problem(message, Place(file, line))]
        name = re.sub(r"-?revealjs.*", "", self.format)
        its_file = rf"_extensions/(.*/)?{re.escape(name)}/_extension.ya?ml$"
        for extension in project.implied_files:
            if name and re.search(its_file, extension):
                self.options.add_defaults(yamlfile.load_any(seen.text(extension), extension))
        self.options.values = self._with_values(self.options.values)

    def value(self, store: str | None, name: str) -> str | None:
        """What the shortcode `meta`, `var` or `env` stands for."""
        project = self.project
        stores = {"meta": self.options.values, "var": project.variables, "env": project.environment}
        value = looked_up(stores.get(store or ""), name.strip("\"'"))
        return None if isinstance(value, dict | list | None) else " ".join(str(value).splitlines())

    def _with_values(self, option: Any) -> Any:
        """Left to Quarto, `env` would read the real environment, and `var` escape the checks."""
        if isinstance(option, dict):
            return {key: self._with_values(part) for key, part in option.items()}
        if isinstance(option, list):
            return [self._with_values(part) for part in option]
        shortcode = r"\{\{<\s*(meta|var|env)\s+(.*?)\s*>\}\}"
        is_text = isinstance(option, str)
        return (
            re.sub(shortcode, lambda m: self.value(m[1], m[2]) or "", option) if is_text else option
        )

    def _read(self, seen: Seen, file: str) -> None:
        blocks, self.texts[file] = list[str](), seen.text(file)
        if file.endswith((".md", PLAIN, CHECKED)):
            blocks, self.texts[file] = split_yaml(self.texts[file], not file.endswith(CHECKED))
        for block in blocks:
            with noting(self.faults):
                self.options.add(yamlfile.load_any(block, file))

    def take_in(self, seen: Seen, text: str) -> None:
        """Read the files that the text includes."""
        for file in included(text, self.path_of, seen):
            if file not in self.texts:
                self._read(seen, file)

    def without_options(self) -> "TopicFile":
        bare = copy(self)
        bare.options = Options(self.options.seen, self.folder, self.project.folder)
        return bare

    def path_of(self, name: str) -> str:
        return addresses.resolved(name, self.folder, self.project.folder)

    @property
    def format(self) -> str:
        """The format for slides that its options name, if any."""
        return next(filter(is_slides, self.options.formats), "")

    @property
    def is_draft(self) -> bool:
        return self.options.values.get("draft") is True

    @property
    def is_deck(self) -> bool:
        """A folder of lectures may hold a site's pages as well."""
        is_site = looked_up(self.options.values, "project.type") in ("website", "book")
        is_page = not self.format and (self.options.formats or is_site)
        return self.is_checked or (not is_page and self.project.renders(self.file))


def find_topics(seen: Seen, top: str, settings: yamlfile.Document[Any]) -> list[TopicFile]:
    """Also those that turn out to be no decks. What another includes is only a part, and so,
    as in Quarto, is what starts with `_`."""
    found, projects = [], dict[str, Project]()
    for path in files_under(seen.root / top):
        file = path.relative_to(seen.root).as_posix()
        is_part = "/_" in posixpath.dirname(file) or re.fullmatch(r"(_.*|README)\.qmd", path.name)
        if file.endswith((CHECKED, PLAIN)) and not is_part:
            if (folder := project_folder(seen, file, top)) not in projects:
                projects[folder] = Project(seen, folder)
            found.append(TopicFile(seen, file, projects[folder], settings))
    parts = {file for topic in found for file in topic.texts if file != topic.file}
    return [topic for topic in found if topic.file not in parts]


def named(topics: list[TopicFile]) -> dict[str, TopicFile]:
    """By the file's name. Its folders go in front of a name that is shared, or is `index`."""
    paths = [PurePosixPath(t.file.removesuffix(".j2")).relative_to(TOPICS) for t in topics]
    uses = Counter(path.stem.lower() for path in paths)
    found: dict[str, TopicFile] = {}
    for topic, path in zip(topics, paths, strict=True):
        parts = [*path.parts[:-1], path.stem] if uses[path.stem.lower()] > 1 else [path.stem]
        if path.stem.lower() == "index":
            parts = list(path.parts[:-1]) or ["slides"]
        spelt = unicodedata.normalize("NFC", "-".join(parts))  # a Mac may store é as two characters
        name = re.sub(r"[^\w-]+", "-", spelt).strip("-") or "slides"
        if other := next((found[n] for n in found if n.lower() == name.lower()), None):
            message = f"this topic and {other.file} would both be called `{name}`. Keep one."
            raise Problem(message, Place(topic.file))
        found[name] = topic
    return found

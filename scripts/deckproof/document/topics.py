"""Read a course's topics, computing first what they need and reusing what has not changed."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from deckproof.cache import cache_key
from deckproof.compute.catalog import Cell
from deckproof.compute.runner import Runner
from deckproof.course.paths import MACROS, SOURCES, THEME
from deckproof.document import numerals, slips
from deckproof.document.reading import Reading, Shared, Topic
from deckproof.errors import noting
from deckproof.files import files_under, read_source
from deckproof.tools import pandoc


class TopicReader:
    def __init__(self, runner: Runner) -> None:
        self._runner, course, tools, keep = runner, runner.course, runner.tools, runner.cache.keep
        macros = read_source(course.root, MACROS, "")
        self.bibliography = read_source(course.root, SOURCES, "")
        self._shared = Shared(
            keep(cache_key("macros", macros), partial(pandoc.check_macros, tools, macros)),
            keep(
                cache_key("sources", self.bibliography),
                partial(pandoc.citation_keys, tools, self.bibliography),
            ),
            sorted(slips.styled_in(read_source(course.root, THEME, ""))),
        )
        self.typed_numbers = list(numerals.typed_in_macros(macros))
        for index, meeting in enumerate(course.settings.meetings):
            place = course.settings_file.place("meetings", index, "title")
            self.typed_numbers += numerals.typed_in_title(
                meeting.title, place, "Put it on a slide."
            )

    def read(self, names: list[str], also: Iterable[str] = ()) -> list[Topic]:
        """Compute what the topics mention, and `also`, then read them."""
        runner, root, topic_files = (
            self._runner,
            self._runner.course.root,
            self._runner.course.topics,
        )
        files = (path.relative_to(root).as_posix() for path in files_under(root / "deck"))
        parts = {
            f: read_source(root, f)
            for f in files
            if f.endswith(".j2") and f not in topic_files.values()
        }
        texts = {
            name: {topic_files[name]: read_source(root, topic_files[name])} | parts
            for name in names
        }
        pending = [_Pending(name, texts[name], runner, self._shared) for name in names]
        mentioned = set().union(*(each.words for each in pending))
        runner.compute([*also, *(task for task in runner.catalog.tasks if task in mentioned)])
        with ThreadPoolExecutor() as pool:  # most of the time goes to Pandoc and KaTeX
            for each, cells in zip(
                pending, list(pool.map(_Pending.find_cells, pending)), strict=True
            ):
                if cells:
                    each.task = runner.catalog.add_cells(
                        each.topic.name, topic_files[each.topic.name], cells
                    )
            runner.compute(each.task for each in pending if each.task)
            return list(pool.map(_Pending.finish, pending))


class _Pending:
    """A topic on its way. It is parsed only if the cache lacks its cells or its slides."""

    def __init__(
        self, name: str, templates: dict[str, str], runner: Runner, shared: Shared
    ) -> None:
        self.topic, self.task = Topic(name), ""
        self.words = set(re.findall(r"\w+", " ".join(templates.values())))
        self._templates, self._runner, self._shared = templates, runner, shared
        self._reading: Reading | None = None

    def _read(self) -> Reading:
        self._reading = self._reading or Reading(
            self.topic, self._templates, self._runner, self._shared
        )
        return self._reading

    def find_cells(self) -> list[Cell]:
        runner, topic = self._runner, self.topic
        used = [runner.results.get(name) for name in runner.catalog.upstream(sorted(self.words))]
        topic.key = cache_key(
            "filled topic",
            [self._templates, self._shared, runner.tools.identity],
            [(runner.digests[result.name], result.used) for result in used if result],
            {task.name: [task.kind, task.inputs] for task in runner.catalog.tasks.values()},
            {name: spec.model_dump() for name, spec in runner.course.datasets.items()},
            runner.catalog.sources if "source(" in "".join(self._templates.values()) else None,
        )
        with noting(topic.problems):
            if (cells := runner.cache.get(topic.key)) is None:
                cells = self._read().cells.to_run
                if not topic.problems:
                    runner.cache.put(topic.key, cells)
            return list(cells)
        return []

    def finish(self) -> Topic:
        runner, topic = self._runner, self.topic
        topic.key = cache_key("topic", topic.key, runner.digests.get(self.task))
        stored: Topic | None = runner.cache.get(topic.key)
        if stored or (topic.problems and not self._reading):
            return stored or topic
        with noting(topic.problems):
            self._read().finish(self.task, runner.results[self.task].value if self.task else [])
        if not topic.problems:
            runner.cache.put(topic.key, topic)
        return topic

"""Read a course's topics, computing first what they need and reusing what has not changed."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial

from deckproof.cache import cache_key
from deckproof.compute.catalog import Cell
from deckproof.compute.notebook import setup_for
from deckproof.compute.runner import Runner
from deckproof.cores import CORES
from deckproof.course.paths import MACROS, THEME
from deckproof.document import keys, slips
from deckproof.document.look import Look
from deckproof.document.reading import Reading, Shared
from deckproof.document.topic import Topic
from deckproof.document.typed import typed_in_macros, typed_in_title
from deckproof.errors import Place, Problem, noting, stop_on
from deckproof.files import files_under, read_source
from deckproof.tools import pandoc


class TopicReader:
    def __init__(self, runner: Runner) -> None:
        self._runner, course = runner, runner.course
        macros = course.seen.text(MACROS)
        check = partial(pandoc.check_macros, runner.tools, macros)
        self._macros = runner.cache.keep(cache_key("macros", macros), check) if macros else ""
        self.typed_numbers = list(typed_in_macros(macros, Place(MACROS, 1)))
        for index, meeting in enumerate(course.settings.meetings):
            place = course.settings_file.place("meetings", index, "title")
            self.typed_numbers += typed_in_title(meeting.title, place, "Put it on a slide.")

    def excuse(self, names: Iterable[str]) -> None:
        """A task that these topics mention may fail, as a fault of just those that use it."""
        runner = self._runner
        texts = (text for name in names for text in runner.course.files[name].texts.values())
        runner.excused.update(runner.catalog.upstream(set(re.findall(r"\w+", " ".join(texts)))))

    def read(
        self, names: list[str], also: Iterable[str] = (), host: Look | None = None
    ) -> list[Topic]:
        """Compute what the topics mention, and `also`, then read them. `host` lends its look."""
        runner, course, catalog = self._runner, self._runner.course, self._runner.catalog
        pending = [self._pending(name, host) for name in names]
        mentioned = set().union(*(each.words for each in pending))
        runner.compute([*also, *(task for task in catalog.tasks if task in mentioned)])
        with ThreadPoolExecutor(CORES) as pool:
            found = list(pool.map(_Pending.begin, pending))
            for each, cells in (pair for pair in zip(pending, found, strict=True) if pair[1]):
                name, file = each.topic.name, course.files[each.topic.name]
                setup = setup_for(file, each.topic.look.is_house)
                each.task = catalog.add_cells(name, file.file, cells, setup)
            runner.compute(each.task for each in pending if each.task)
            list(pool.map(_Pending.finish, (each for each in pending if each.task)))
        return [each.topic for each in pending]

    @cached_property
    def _parts(self) -> dict[str, str]:
        """The templates that a topic may include."""
        root, topics = self._runner.course.root, self._runner.course.files.values()
        files = {path.relative_to(root).as_posix() for path in files_under(root / "deck")}
        others = sorted(files - {topic.file for topic in topics})
        return {file: read_source(root, file) for file in others if file.endswith(".j2")}

    def _pending(self, name: str, host: Look | None) -> "_Pending":
        runner, course = self._runner, self._runner.course
        file = course.files[name]
        parts = self._parts if file.is_checked else {}
        file.take_in(course.seen, "\n".join(parts.values()))
        try:
            stop_on([*file.faults, *keys.unusable(file.options.values, file.options.places)])
            look = host.lent_to(file) if host else Look(course, file, runner.tools)
            citable = [key for source in look.bibliography for key in self._keys_in(source)]
        except Problem as problem:
            topic = Topic(name, Look(course, file.without_options(), runner.tools))
            topic.problems.append(problem)
            return _Pending(topic, {}, runner, Shared("", [], []))
        css = look.css + (course.seen.text(THEME) if look.is_house else "")
        shared = Shared(self._macros, citable, sorted(slips.styled_in(css)))
        return _Pending(Topic(name, look), parts | file.texts, runner, shared)

    def _keys_in(self, file: str) -> list[str]:
        text = read_source(self._runner.course.root, file)
        read = partial(pandoc.citation_keys, self._runner.tools, text, file)
        return self._runner.cache.keep(cache_key("sources", text), read)


class _Pending:
    """A topic on its way. It is parsed only if the cache lacks its cells or its slides."""

    def __init__(self, topic: Topic, texts: dict[str, str], runner: Runner, shared: Shared) -> None:
        self.topic, self.task = topic, ""
        self._texts, self._runner, self._shared = texts, runner, shared
        self._reading: Reading | None = None
        titles = (str(topic.look.given.get(key, "")) for key in topic.front)
        self._template = " ".join([*titles, *texts.values()]) if topic.look.is_checked else ""
        self.words = set(re.findall(r"\w+", self._template))

    def _read(self) -> Reading:
        self._reading = self._reading or Reading(
            self.topic, self._texts, self._runner, self._shared
        )
        return self._reading

    def begin(self) -> list[Cell]:
        """Returns its cells. With none it is finished at once, so that few trees are held."""
        if not (cells := self._find_cells()):
            self.finish()
        return cells

    def _find_cells(self) -> list[Cell]:
        runner, topic, look = self._runner, self.topic, self.topic.look
        if topic.problems:
            return []
        file = runner.course.files[topic.name]
        used = [runner.results.get(name) for name in runner.catalog.upstream(sorted(self.words))]
        topic.key = cache_key(
            "filled topic",
            [topic.name, self._texts, self._shared, runner.tools.identity],
            [look.given, look.options, look.files, look.format, look.project, look.is_house],
            {name: each.file for name, each in runner.course.topics.items()},
            [file.options.values, file.options.places, file.project.profiles],
            [look.date, look.folder, look.citing, look.sample],
            [file.project.variables, file.project.environment],
            [(runner.digests[result.name], result.used) for result in used if result],
            {task.name: [task.kind, task.inputs] for task in runner.catalog.tasks.values()},
            {name: spec.model_dump() for name, spec in runner.course.datasets.items()},
            runner.catalog.sources if "source(" in self._template else None,
        )
        with noting(topic.problems):
            if (cells := runner.cache.get(topic.key)) is None:
                cells = self._read().cells.to_run
                if not topic.problems:
                    runner.cache.put(topic.key, cells)
            return list(cells)
        return []

    def finish(self) -> None:
        runner, topic = self._runner, self.topic
        used = runner.catalog.upstream([*self.words, self.task])
        failures = [runner.failures[name] for name in used if name in runner.failures]
        if self.task in runner.failures or (failures and topic.problems):
            topic.problems = failures  # any others may only say that a result is missing
            return
        topic.key = cache_key("topic", topic.key, runner.digests.get(self.task))
        stored: Topic | None = None if topic.problems else runner.cache.get(topic.key)
        if stored or (topic.problems and not self._reading):
            self.topic = stored or topic
            return
        topic.tasks = {*self.words, self.task} & runner.catalog.tasks.keys()
        with noting(topic.problems):
            self._read().finish(self.task, runner.results[self.task].value if self.task else [])
        if not topic.problems:
            runner.cache.put(topic.key, topic)
        self._reading = None

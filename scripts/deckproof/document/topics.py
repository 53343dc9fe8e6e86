"""Read a topic: its front matter, and its slides with every value written in."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from deckproof.cache import Cache, cache_key
from deckproof.compute.catalog import Catalog
from deckproof.compute.runner import Runner
from deckproof.course import yamlfile
from deckproof.course.folder import Course
from deckproof.course.settings import Strict
from deckproof.document import numerals
from deckproof.document.slides import Slide, split
from deckproof.document.weave import weave
from deckproof.errors import Place, Problem
from deckproof.files import files_under, read_source
from deckproof.template.fill import fill
from deckproof.template.helpers import Helpers
from deckproof.template.placeholders import Ledger


class FrontMatter(Strict):
    title: str = ""
    subtitle: str = ""


@dataclass
class Topic:
    name: str
    title: str
    subtitle: str
    slides: list[Slide]
    values: dict[str, Any]  # of the numbers shown, by name
    reasons: dict[str, str]  # of the literals
    frame_counts: dict[str, int]  # that the slides expect of each plot
    typed: list[tuple[str, Place]]

    @property
    def typed_numbers(self) -> list[Problem]:
        return [Problem(message, Place(*place)) for message, place in self.typed]


def title_of(name: str) -> str:
    return name.replace("-", " ").capitalize()


def read_topics(
    names: list[str],
    course: Course,
    catalog: Catalog,
    runner: Runner,
    cache: Cache,
    also: list[str],
) -> list[Topic]:
    """Compute what the topics mention, and `also`, then fill them."""
    files = (p.relative_to(course.root).as_posix() for p in files_under(course.root / "deck"))
    partials = [f for f in files if f.endswith(".j2") and f not in course.topics.values()]
    templates = {
        name: {file: read_source(course.root, file) for file in [course.topics[name], *partials]}
        for name in names
    }
    words = {name: set(re.findall(r"\w+", " ".join(templates[name].values()))) for name in names}
    mentioned = set().union(*words.values())
    runner.compute([*also, *(task for task in catalog.tasks if task in mentioned)])
    topics = []
    for name in names:
        results = {e: runner.results[e].value for e in catalog.experiments if e in words[name]}
        key = cache_key(
            "topic",
            templates[name],
            [runner.digests[experiment] for experiment in results],
            {task.name: [task.kind, task.inputs] for task in catalog.tasks.values()},
            {dataset: spec.model_dump() for dataset, spec in course.datasets.items()},
        )
        if (stored := cache.get(key)) is None:
            cache.put(key, stored := asdict(_read(name, templates[name], results, course, catalog)))
        topics.append(Topic(**stored | {"slides": [Slide(**slide) for slide in stored["slides"]]}))
    _check_ids(topics)
    return topics


def _read(
    name: str, templates: dict[str, str], results: dict[str, Any], course: Course, catalog: Catalog
) -> Topic:
    file = course.topics[name]
    front = FrontMatter()
    if found := re.match(r"(\s*---[ \t]*\n.*?\n)---[ \t]*$", templates[file], re.S | re.M):
        document = yamlfile.load(found[1], file, FrontMatter)
        front = document.value
        for key, text in front:
            numerals.refuse_in_setting(text, document.place(key))
        body = "\n" * found[0].count("\n") + templates[file][found.end() :]
        templates = templates | {file: body}
    ledger = Ledger()
    helpers = Helpers(course, catalog, ledger)
    lines, typed = weave(
        fill(file, templates, results, catalog.experiments, helpers, ledger), ledger
    )
    if not (slides := split(lines)):
        raise Problem(
            "this topic has no slides. Start one: `## Title {#id minutes=3}`.", Place(file)
        )
    return Topic(
        name,
        front.title or title_of(name),
        front.subtitle,
        slides,
        ledger.values,
        ledger.reasons,
        ledger.frame_counts,
        [(problem.message, problem.place or Place(file)) for problem in typed],
    )


def _check_ids(topics: list[Topic]) -> None:
    seen: dict[str, Slide] = {}
    for slide in (slide for topic in topics for slide in topic.slides):
        if (first := seen.setdefault(slide.id, slide)) is not slide:
            message = f"the id `{slide.id}` is already used at {first.place()}. Choose another."
            raise Problem(message, slide.place())

"""The review's pages, each with its key."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from deckproof.cache import Cache, cache_key
from deckproof.compute.catalog import RNG, Module, Task
from deckproof.compute.inputs import Input
from deckproof.compute.job import generator_seed
from deckproof.compute.results.stored import Stored
from deckproof.course.paths import REVIEW, REVIEW_FOLDER
from deckproof.document.edition import Edition
from deckproof.document.evidence import Tally, evidence, in_figures
from deckproof.document.topic import Topic
from deckproof.errors import counted
from deckproof.writers.assets import asset, math_style, text_fonts
from deckproof.writers.folder import Output
from deckproof.writers.pages import render_page
from deckproof.writers.renderer import Renderer
from deckproof.writers.review.links import Links, code_page
from deckproof.writers.review.pictures import Pictures

MOST_FIELDS, MOST_ITEMS = 80, 6  # of a result on its card; the record has the rest


def topic_page(name: str) -> str:
    return f"{REVIEW_FOLDER}{name}.html"


def review_pages(edition: Edition, renderer: Renderer, decks: dict[str, str]) -> dict[str, Output]:
    """`decks` has the key of each instructor's deck, which covers its pictures."""
    catalog, title = edition.catalog, edition.course.settings.course
    tasks = [catalog.tasks[name] for name in catalog.experiments if name in edition.results]
    tasks += (catalog.tasks[name] for name in edition.figure_numbers)
    keys = {task.name: _task_key(task, edition) for task in tasks}
    pages = {}
    for topic in edition.topics:
        own = [keys.get(name) for name in catalog.upstream(sorted(topic.tasks))]
        key = cache_key("review", title, topic.key, decks[topic.name], own)
        pages[topic_page(topic.name)] = Output(key, partial(_of_topic, topic, edition, renderer))
    modules = {m.file: m for task in tasks for m in catalog.code(task).values() if m.source}
    for file, module in modules.items():
        here = [task for task in tasks if task.place.file == file]
        key = cache_key("code", file, module.source, [keys[task.name] for task in here])
        pages[REVIEW_FOLDER + code_page(file)] = Output(
            key, partial(_of_code, module, here, edition)
        )
    data = [(s.spec.model_dump(), s.fingerprint, s.absent) for s in edition.sources.values()]
    key = cache_key("verdict", [page.key for page in pages.values()], data)
    return pages | {REVIEW: Output(key, partial(_index, tasks, edition))}


def _task_key(task: Task, edition: Edition) -> str:
    """Of all that the pages say about it."""
    result, provenance = edition.results.get(task.name), edition.provenance
    return cache_key(
        "reviewed",
        [edition.catalog.code_digest(task), edition.course.settings.seed],
        [edition.digests[task.name], result.recorded] if result else None,
        [edition.figure_numbers.get(task.name), list(edition.seen[task.name].values())],
        [edition.sources[name].fingerprint for name in task.inputs if name in edition.sources],
        [edition.catalog.tasks[name].place for name in task.inputs if name in edition.results],
        [provenance.own_notes(task), provenance.versions(task)],
    )


def _page(template: str, edition: Edition, style: str, **values: Any) -> bytes:
    links, own = Links(edition), asset("review.css")
    values |= {"edition": edition, "settings": edition.course.settings, "links": links}
    values |= {"counted": counted, "in_figures": partial(in_figures, edition=edition)}
    page = render_page(f"review/{template}", style=style, own=own, **values)
    links.keep()
    return page


def _index(tasks: list[Task], edition: Edition) -> bytes:
    slides = {topic: evidence(topic, edition) for topic in edition.topics}
    return _page(
        "index",
        edition,
        text_fonts(edition.tools),
        slides=slides,
        tallies={topic: Tally.of(own, edition) for topic, own in slides.items()},
        total=Tally.of([slide for own in slides.values() for slide in own], edition),
        recorded=[result.name for result in edition.results.values() if result.recorded],
        tasks=tasks,
    )


def _of_topic(topic: Topic, edition: Edition, renderer: Renderer) -> bytes:
    deck = next(deck for deck in edition.decks if deck.name == topic.name)
    slides, pictures = evidence(topic, edition), Pictures()
    shown = [slide for slide in topic.slides if slide in deck.ids]
    renderer.render([slide.with_answers for slide in shown])
    return _page(
        "topic",
        edition,
        text_fonts(edition.tools) + math_style(edition.tools),
        topic=topic,
        slides=slides,
        tally=Tally.of(slides, edition),
        recorded=[n for n, r in edition.results.items() if r.recorded and n in topic.tasks],
        numbers={slide.id: deck.numbers[slide] for slide in shown},
        pictures={slide.id: html for slide, html in pictures.of(shown, edition, renderer).items()},
        script=pictures.script(),
    )


def _of_code(module: Module, tasks: list[Task], edition: Edition) -> bytes:
    seed, results = edition.course.settings.seed, edition.results
    experiments = [task.name for task in tasks if task.kind == "experiment"]
    return _page(
        "code",
        edition,
        "",
        module=module,
        tasks=tasks,
        Input=Input,
        fields={name: list(_fields(name, results[name].stored)) for name in experiments},
        most=MOST_FIELDS,
        seeds={task.name: generator_seed(seed, task.name) for task in tasks if RNG in task.inputs},
        listing=_listing(module.source, edition.cache),
    )


def _fields(name: str, stored: Stored) -> Iterator[tuple[str, str]]:
    """Each by its name. A row of values takes one line."""
    plain = stored.plain
    is_row = isinstance(plain, list) and not any(isinstance(item, dict) for item in plain)
    if stored.kind == "Series":
        keys = stored.keys().plain
        pairs = zip(keys, stored.parts(), strict=True)
        yield name, _short([f"{_short(key)}: {_short(part.plain)}" for key, part in pairs])
    elif is_row or not isinstance(plain, dict | list):
        yield name, _short(plain)
    else:
        for own, _, part in stored.named_parts(name):
            yield from _fields(own, part)


def _short(value: Any) -> str:
    if isinstance(value, list) and value and isinstance(value[0], list):
        return f"{counted(len(value), 'row')} of {len(value[0]):,}"
    if isinstance(value, list):
        more = f", … {len(value):,} in all" if value[MOST_ITEMS:] else ""
        return f"[{', '.join(map(_short, value[:MOST_ITEMS]))}{more}]"
    return f"{value:.6g}" if isinstance(value, float) else str(value)[:200]


def _listing(source: str, cache: Cache) -> str:
    """Highlighted source, in which line N has the id `line-N`."""

    def highlighted() -> str:
        from pygments import highlight
        from pygments.formatters.html import HtmlFormatter
        from pygments.lexers.python import PythonLexer

        formatter: HtmlFormatter[str] = HtmlFormatter(linespans="line", cssclass="listing")
        return highlight(source, PythonLexer(stripnl=False), formatter)

    return cache.keep(cache_key("listing", source), highlighted)

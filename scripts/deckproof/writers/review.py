"""The review page: slide by slide, each number, claim, literal and figure beside its code."""

from deckproof.cache import Cache, cache_key
from deckproof.compute.catalog import RNG, Task
from deckproof.compute.inputs import Input
from deckproof.compute.job import generator_seed
from deckproof.course.media import data_uri
from deckproof.document.decks import unique_ids
from deckproof.document.edition import Edition
from deckproof.document.passages import Passage, passages
from deckproof.document.pieces import alt_text
from deckproof.document.topic import Topic
from deckproof.document.tree import Node, walk
from deckproof.writers.assets import math_style, text_fonts
from deckproof.writers.pages import render_page


def reviewed(edition: Edition) -> list[Task]:
    """Every experiment, and the plots that slides show."""
    plots = {figure.attributes["data-plot"]: None for s in edition.slides for figure in s.plots}
    done = [name for name in edition.catalog.experiments if name in edition.results]
    return [edition.catalog.tasks[name] for name in [*done, *plots]]


def review_page(edition: Edition) -> bytes:
    def pictures(figure: Node) -> list[tuple[str, str]]:
        images = (node for node in walk([figure]) if node.kind == "Image" and node.mark)
        return [(data_uri(i.text, edition.media.drawn[i.text]), alt_text(i)) for i in images]

    def marked(topic: Topic) -> list[list[Passage]]:
        key = cache_key("passages", topic.key)
        return edition.cache.keep(key, lambda: [passages(slide.nodes) for slide in topic.slides])

    catalog, seed, tasks = edition.catalog, edition.course.settings.seed, reviewed(edition)
    code = {task.name: [m for m in catalog.code(task).values() if m.source] for task in tasks}
    modules = sorted({(module.file, module.source) for own in code.values() for module in own})
    return render_page(
        "review",
        settings=edition.course.settings,
        style=text_fonts(edition.tools) + math_style(edition.tools),
        edition=edition,
        passages={topic.name: marked(topic) for topic in edition.topics},
        pictures=pictures,
        ids=unique_ids(edition.slides),
        titles={topic.name: passages(topic.titles) for topic in edition.topics},
        numbers={
            slide: number
            for deck in edition.decks
            for slide, number in deck.numbers.items()
            if slide.topic == deck.name
        },
        tasks=tasks,
        Input=Input,
        code=code,
        seeds={task.name: generator_seed(seed, task.name) for task in tasks if RNG in task.inputs},
        listings={file: _listing(file, source, edition.cache) for file, source in modules},
    )


def _listing(file: str, source: str, cache: Cache) -> str:
    """Highlighted source, in which line N has the id `FILE-N`."""

    def highlighted() -> str:
        from pygments import highlight
        from pygments.formatters import HtmlFormatter
        from pygments.lexers.python import PythonLexer

        formatter: HtmlFormatter[str] = HtmlFormatter(linespans=file, cssclass="listing")
        return highlight(source, PythonLexer(stripnl=False), formatter)

    return cache.keep(cache_key("listing", file, source), highlighted)

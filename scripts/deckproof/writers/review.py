"""The review page: slide by slide, each number, claim, literal and figure beside its code."""

from deckproof.cache import cache_key
from deckproof.commands.draft import Draft
from deckproof.compute.catalog import RNG
from deckproof.compute.worker import generator_seed
from deckproof.template.helpers import plot_file
from deckproof.writers.pages import render_page


def review_page(draft: Draft) -> bytes:
    catalog = draft.catalog
    plots = {name: n for topic in draft.topics for name, n in topic.frame_counts.items()}
    tasks = [catalog.tasks[name] for name in [*catalog.experiments, *plots]]
    code = {task.name: [m for m in catalog.code(task).values() if m.source] for task in tasks}
    modules = {module.file: module.source for own in code.values() for module in own}
    seed = draft.course.settings.seed
    return render_page(
        "review",
        settings=draft.course.settings,
        style=draft.shell["text_fonts"] + draft.shell["math_style"],
        draft=draft,
        topics=[(topic, draft.finished(topic)) for topic in draft.topics],
        frames={
            name: [draft.embedder.uris[plot_file(name, index)] for index in range(count)]
            for name, count in plots.items()
        },
        tasks=tasks,
        code=code,
        seeds={task.name: generator_seed(seed, task.name) for task in tasks if RNG in task.inputs},
        listings={
            file: draft.cache.keep(
                cache_key("listing", file, source), lambda: _listing(file, source)
            )
            for file, source in sorted(modules.items())
        },
    )


def _listing(file: str, source: str) -> str:
    """Highlighted source, in which line N has the id `FILE-N`."""
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    formatter: HtmlFormatter[str] = HtmlFormatter(linespans=file, cssclass="listing")
    return highlight(source, PythonLexer(stripnl=False), formatter)

"""Render the slides that the cache lacks, from every deck, in one run of Quarto."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from deckproof.cache import Cache, cache_key
from deckproof.document.decks import Deck, Page
from deckproof.errors import Problem, Say, counted
from deckproof.tools import katex, quarto
from deckproof.tools.install import Tools

if TYPE_CHECKING:
    from deckproof.writers.finish import Finished
    from deckproof.writers.frame import Shell

# Makes Quarto add its styles for code and its list of sources, whatever the slides hold.
SAMPLE = "## Sample {#sample}\n\n```python\npass\n```\n\n::: {#refs}\n:::\n\n"


class Renderer:
    def __init__(self, tools: Tools, cache: Cache, macros: str, bibliography: str) -> None:
        self._tools, self._cache = tools, cache
        self._macros, self._bibliography = macros, bibliography
        self._key = cache_key("frame", tools.identity, bibliography)

    def render(self, decks: list[Deck], say: Say) -> tuple["Shell", dict[str, list["Finished"]]]:
        finished: dict[str, Finished] = {}
        runs: dict[str, dict[str, Page]] = {}
        keys: dict[str, list[str]] = {deck.name: [] for deck in decks}
        for deck in decks:
            for page in deck.pages:
                # Only a shortcode lets a slide see its deck's title, and needs a run of its own.
                title = deck.title if "{{<" in page.markdown else "Slides"
                keys[deck.name].append(
                    key := cache_key("slide", self._key, self._macros, title, page.markdown)
                )
                if stored := self._cache.get(key):
                    finished[key] = stored
                else:
                    runs.setdefault(title, {})[key] = page
        self._shell: Shell | None = self._cache.get(self._key)
        if count := sum(len(pages) for pages in runs.values()):
            say(f"Rendering {counted(count, 'slide')} with Quarto")
        for title, pages in (runs or ({} if self._shell else {"Slides": {}})).items():
            finished |= zip(pages, self._run(title, list(pages.values())), strict=True)
            for key in pages:
                self._cache.put(key, finished[key])
        assert self._shell
        return self._shell, {name: [finished[key] for key in own] for name, own in keys.items()}

    def _run(self, title: str, pages: list[Page]) -> list["Finished"]:
        source = quarto.front_matter(title, self._bibliography, list_sources=True) + SAMPLE
        for index, page in enumerate(pages):  # one slide may be here twice, from two decks
            source += page.markdown.replace(f" {{#{page.slide.id} ", f" {{#slide-{index} ", 1)
        with (
            tempfile.TemporaryDirectory(prefix="deckproof-") as folder,
            katex.started(self._tools, self._macros) as typesetter,
        ):
            text = quarto.render(self._tools, Path(folder), source, self._bibliography)
            from lxml import html

            from deckproof.writers import dom, finish, frame

            tree = html.document_fromstring(text, html.HTMLParser(huge_tree=True))
            sections = dom.select(tree, "//div[@class='slides']/section")[1:]
            for index, page in enumerate(pages):
                ids = [section.get("id") for section in sections[index : index + 2]]
                expected = [f"slide-{n}" for n in range(index, min(index + 2, len(pages)))]
                if ids != expected or sections[index].find(".//section") is not None:
                    raise Problem(
                        "Quarto did not make exactly one slide of this. Look for an unclosed "
                        "HTML tag, or a line of dashes or equals signs.",
                        page.slide.place(),
                    )
                finish.prepare(sections[index], page)
            if not self._shell:
                self._shell = frame.cut(tree, Path(folder), self._tools)
                self._cache.put(self._key, self._shell)
            formulas = {f: None for section in sections for _, f in finish.formulas(section)}
            typeset_formulas = typesetter.typeset(list(formulas))
        return [
            finish.complete(s, p, typeset_formulas) for s, p in zip(sections, pages, strict=True)
        ]

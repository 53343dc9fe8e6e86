"""The second line of defence: look for private text in what students are about to get."""

import re
from functools import lru_cache

from lxml import html

from deckproof.document import audience
from deckproof.document.pieces import SLOT
from deckproof.document.slides import Slide
from deckproof.errors import Problem
from deckproof.files import MAX_SLIDES
from deckproof.writers.dom import select

# Quarto writes a citation's words and a footnote's number itself.
_OF_QUARTO = "ancestor::*[@class='citation'] or parent::sup or parent::style"
_TEXT = f".//text()[not({_OF_QUARTO})] | .//@alt | .//@title"


def refuse_leaks(section: str, slide: Slide, released: bool, course: list[Slide]) -> None:
    """`section` is the slide's HTML for students. Text that the slide's public nodes do not
    account for is held against the private text of the whole course."""
    hidden = {"notes"} if released else audience.PRIVATE
    texts = (text for private, text in audience.texts(slide.nodes, hidden) if not private)
    public = _words(" ".join(texts))
    quartos = {word.lower() for word in slide.look.words.values()}  # such as "Note" and "Code"
    shown = select(html.fromstring(re.sub(f"{SLOT}\\w+{SLOT}", " ", section)), _TEXT)
    unknown = (str(text) for text in shown if _words(str(text)).strip() not in public)
    for text in (text for text in unknown if _words(text).strip() not in quartos):
        for other in (other for other in course if _is_private_in(other, _words(text), public)):
            raise Problem(
                f"private text of this slide would reach students on the slide `{slide.id}`: "
                f"“{' '.join(text.split())[:80]}”. Nothing was published.",
                other.place,
            )


def _is_private_in(slide: Slide, words: str, public: str) -> bool:
    runs = (run for run in _private_runs(slide) if run in words or words in run)
    return any(run.strip() not in public for run in runs)


@lru_cache(maxsize=2 * MAX_SLIDES)
def _private_runs(slide: Slide) -> list[str]:
    texts = audience.texts(slide.nodes, audience.PRIVATE)
    return [_words(run) for private, run in texts if private and run]


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.lower())) + " "

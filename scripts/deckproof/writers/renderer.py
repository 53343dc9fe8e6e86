"""Render the pieces that the cache lacks, in as few runs of Quarto as fill the cores."""

import json
import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from threading import Lock
from typing import Any, NamedTuple

from deckproof.cache import cache_key
from deckproof.cores import CORES
from deckproof.document.edition import Edition
from deckproof.document.look import Look
from deckproof.document.pandocjson import to_pandoc
from deckproof.document.pieces import Piece
from deckproof.document.tree import Node
from deckproof.errors import Problem, Say, counted, noting, stop_on
from deckproof.files import digest
from deckproof.tools import quarto
from deckproof.writers import dom, layouts
from deckproof.writers.frame import Frame, cut_frame, sample
from deckproof.writers.rendered import Rendered, answers_in

# Pandoc's memory grows with a document, and Quarto's with a run.
PIECES_A_DOCUMENT, DOCUMENTS_A_RUN = 100, 3
WORTH_A_RUN = 40  # pieces that take as long as Quarto does to start


class _Run(NamedTuple):
    look: Look
    documents: dict[str, dict[str, Piece]]  # by name, and then by key


class Renderer:
    """Public pieces, private pieces and the page around the slides are three separate documents."""

    def __init__(self, edition: Edition, say: Say) -> None:
        self._root, self._tools, self._cache = edition.course.root, edition.tools, edition.cache
        self._say, self._theme = say, edition.theme
        self._done: dict[str, Any] = {}
        self._frames: dict[str, Frame] = {}
        self._lock = Lock()

    def _frame_key(self, look: Look) -> str:
        return cache_key("frame", self._tools.identity, look.frame_key)

    def frame(self, look: Look) -> Frame:
        if look.key not in self._frames:
            self.render([], [look])
            self._frames[look.key] = self._done[self._frame_key(look)].titled(look)
        return self._frames[look.key]

    def stylesheets(self, look: Look) -> list[str]:
        return [*self.frame(look).dress.styles, self._theme if look.is_house else ""]

    def rendered(self, piece: Piece) -> Rendered:
        """Of a piece that has been through `render`."""
        done: Rendered | None = self._done[self._key(piece)] if piece.blocks else None
        return done or self.frame(piece.look).title_slide

    def render(self, pieces: Iterable[Piece], looks: Iterable[Look] = ()) -> None:
        """The pieces, and the frames of the looks."""
        with self._lock:
            frames = {self._frame_key(look): look for look in {k.key: k for k in looks}.values()}
            wanted = {self._key(piece): piece for piece in pieces if piece.blocks}
            missing = {key: piece for key, piece in wanted.items() if not self._has(key)}
            runs = _runs([look for key, look in frames.items() if not self._has(key)], missing)
            if slides := {piece.heading for piece in missing.values()}:
                self._say(f"Rendering {counted(len(slides), 'slide')} with Quarto")
            problems: list[Problem] = []
            with ThreadPoolExecutor(CORES) as pool:
                for run in [pool.submit(self._run, *each) for each in runs]:
                    with noting(problems):
                        run.result()
            stop_on(problems)

    def _has(self, key: str) -> bool:
        if key not in self._done and (stored := self._cache.get(key)):
            self._done[key] = stored
        return key in self._done

    def _keep(self, key: str, value: object) -> None:
        self._done[key] = value
        self._cache.put(key, value)

    def _key(self, piece: Piece) -> str:
        look = [piece.look.slide_key, piece.look.citation_key if piece.citations else ""]
        return cache_key("piece", piece.blocks_digest, piece.private, self._tools.identity, look)

    def _run(self, look: Look, missing: dict[str, dict[str, Piece]]) -> None:
        documents = {
            name: _preface(look) + (sample(look) if name == "frame" else _body(pieces, look))
            for name, pieces in missing.items()
        }
        options = look.options | look.stand_ins
        setup = quarto.Setup(self._root, look.folder, look.project, look.format, options)
        try:
            with quarto.rendered(self._tools, setup, documents) as files:
                pages = {name: dom.parsed(file.read_bytes()) for name, file in files.items()}
                if "frame" in pages:
                    frame = cut_frame(pages["frame"], files["frame"].parent, look)
                    self._keep(self._frame_key(look), frame)
        except Problem as problem:
            pieces = (piece for each in missing.values() for piece in each.values())
            diagrams = (piece.heading.place for piece in pieces if "{dot}" in piece.blocks)
            place = next(diagrams, look.place) if "syntax error" in problem.message else look.place
            raise Problem(problem.message, place) from None
        for name, page in pages.items():
            self._cut(page, missing[name])

    def _cut(self, page: dom.Element, pieces: dict[str, Piece]) -> None:
        # A heading above the level of slides puts those that follow it in a stack.
        slides = "//div[@class='slides']/section"
        sections = dom.select(
            page, f"({slides} | {slides}[not(@id)]/section)[starts-with(@id, 'piece-')]"
        )
        for index, (key, piece) in enumerate(pieces.items()):
            ids = [section.get("id") for section in sections[index : index + 2]]
            if ids != [f"piece-{index}", f"piece-{index + 1}"]:
                message = "Quarto did not make one whole slide of this. Look at its HTML tags."
                raise Problem(message, piece.heading.place)
            if not piece.private and answers_in(sections[index]):
                message = (
                    "an answer in a title, a caption or a filter's output cannot be held back."
                )
                raise Problem(f"{message} Write `::: answer` on the slide.", piece.heading.place)
            name = digest(piece.blocks)[:8]
            self._keep(key, layouts.finished(sections[index], name, piece.look.is_house))


def _runs(frames: list[Look], pieces: dict[str, Piece]) -> list[_Run]:
    """Decks whose slides are rendered alike share their runs. A run has at most one frame."""

    def kind(look: Look) -> tuple[str, ...]:
        return look.slide_key, look.citation_key, look.folder, look.project

    looks = {kind(look): look for look in [*(piece.look for piece in pieces.values()), *frames]}
    runs = []
    for name, look in looks.items():
        own = [_Run(each, {"frame": {}}) for each in frames if kind(each) == name]
        alike = [(key, piece) for key, piece in pieces.items() if kind(piece.look) == name]
        documents = {}
        for audience in ("public", "private"):
            part = [each for each in alike if each[1].private == (audience == "private")]
            for start in range(0, len(part), PIECES_A_DOCUMENT):
                documents[f"{audience}-{start}"] = dict(part[start : start + PIECES_A_DOCUMENT])
        side_by_side = min(CORES, len(documents), 1 + len(alike) // WORTH_A_RUN)
        needed = max(side_by_side, math.ceil(len(documents) / DOCUMENTS_A_RUN))
        own += (_Run(look, {}) for _ in range(needed - len(own)))
        for run, (document, held) in zip(cycle(own[::-1]), documents.items()):
            run.documents[document] = held
        runs += own
    return runs


def _preface(look: Look) -> list[Any]:
    """It cites what the topic cites, so that a source has one number whichever slides follow."""
    if not look.citing:
        return []
    cites = Node("RawInline", text="[" + "; ".join(f"@{{{key}}}" for key in look.citing) + "]")
    cites.detail = quarto.SOURCE
    return to_pandoc([Node("Header", detail=look.slide_level), Node("Para", [cites])])


def _body(pieces: dict[str, Piece], look: Look) -> list[Any]:
    """Each piece's heading gets a number. One more heading shows where the last piece ends."""
    blocks = []
    for index, piece in enumerate(pieces.values()):
        heading, *body = json.loads(piece.blocks)
        heading["c"][1][0] = f"piece-{index}"
        blocks += [heading, *body]
    return blocks + to_pandoc([Node("Header", id=f"piece-{len(pieces)}", detail=look.slide_level)])

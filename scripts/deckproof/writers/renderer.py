"""Render the pieces that the cache lacks, from every deck, in one run of Quarto."""

import json
from collections.abc import Iterable
from threading import Lock

from deckproof.cache import cache_key
from deckproof.document.draft import Draft
from deckproof.document.pieces import Piece
from deckproof.errors import Problem, Say, counted
from deckproof.files import digest
from deckproof.tools import quarto
from deckproof.writers import dom, layouts
from deckproof.writers.frame import SAMPLE, Frame, cut_frame


class Renderer:
    """Public pieces, private pieces and the page around the slides are three separate documents."""

    def __init__(self, draft: Draft, say: Say) -> None:
        self._tools, self._cache, self._bibliography = draft.tools, draft.cache, draft.bibliography
        self._say = say
        self.key = cache_key("frame", self._tools.identity, self._bibliography)
        self._frame: Frame | None = self._cache.get(self.key)
        self._html: dict[str, str] = {}
        self._lock = Lock()

    @property
    def frame(self) -> Frame:
        self.render([])
        assert self._frame
        return self._frame

    def html(self, piece: Piece) -> str:
        """Of a piece that has been through `render`."""
        return self._html[self._key(piece)]

    def render(self, pieces: Iterable[Piece]) -> None:
        with self._lock:
            missing: dict[str, dict[str, Piece]] = {}
            for piece in pieces:
                key = self._key(piece)
                if html := self._html.get(key) or self._cache.get(key):
                    self._html[key] = html
                else:
                    missing.setdefault("private" if piece.private else "public", {})[key] = piece
            if missing or not self._frame:
                self._run(missing)

    def _key(self, piece: Piece) -> str:
        sources = self._bibliography if piece.citations else ""
        return cache_key("piece", piece.blocks, piece.private, self._tools.identity, sources)

    def _run(self, missing: dict[str, dict[str, Piece]]) -> None:
        if slides := {piece.heading for pieces in missing.values() for piece in pieces.values()}:
            self._say(f"Rendering {counted(len(slides), 'slide')} with Quarto")
        documents = {name: _document(list(pieces.values())) for name, pieces in missing.items()}
        if not self._frame:
            documents["frame"] = SAMPLE
        with quarto.rendered(self._tools, documents, self._bibliography) as folder:
            pages = {name: dom.parsed((folder / f"{name}.html").read_bytes()) for name in documents}
            if not self._frame:
                self._frame = cut_frame(pages["frame"], folder, self._tools)
                self._cache.put(self.key, self._frame)
        for name, pieces in missing.items():
            sections = dom.select(pages[name], "//div[@class='slides']/section")
            for index, (key, piece) in enumerate(pieces.items()):
                ids = [section.get("id") for section in sections[index : index + 2]]
                if ids != [f"piece-{index}", f"piece-{index + 1}"]:
                    message = "Quarto did not make one whole slide of this. Look at its HTML tags."
                    raise Problem(message, piece.heading.place)
                self._html[key] = layouts.finished(sections[index], digest(piece.blocks)[:8])
                self._cache.put(key, self._html[key])


def _document(pieces: list[Piece]) -> str:
    """Each piece's heading gets a number. One more heading shows where the last piece ends."""
    blocks = []
    for index, piece in enumerate(pieces):
        heading, *body = json.loads(piece.blocks)
        heading["c"][1][0] = f"piece-{index}"
        blocks += [heading, *body]
    return json.dumps([*blocks, {"t": "Header", "c": [2, [f"piece-{len(pieces)}", [], []], []]}])

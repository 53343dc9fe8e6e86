"""Where each node was typed.

Pandoc's Markdown reader keeps no positions, but it keeps the order of the words. So the tree's
words are followed through the source. No slide depends on this: only the checks do.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from html import unescape
from itertools import accumulate

from deckproof.document.pandocjson import table_rows
from deckproof.document.tree import Node, cited
from deckproof.errors import Place
from deckproof.template.fill import Line
from deckproof.template.placeholders import PLACEHOLDER

_WORD = re.compile(rf"[A-Za-z0-9]+|[^\W_]|{PLACEHOLDER.pattern}")
_END_OF_BLOCK = re.compile(r":::+|</div>")


class Source:
    """A filled topic. `templates` are the files that its lines came from."""

    def __init__(self, lines: list[Line], templates: dict[str, str]) -> None:
        self.lines, self._templates = lines, templates
        self.text = "\n".join(line.text for line in lines) + "\n"
        self._starts = list(accumulate((len(line.text) + 1 for line in lines[:-1]), initial=0))
        self._last_heading = 0
        self._words = defaultdict[str, list[int]](list)
        spelt_out = re.sub(r"&#?\w+;", lambda e: unescape(e[0]).ljust(len(e[0])), self.text)
        for word in _WORD.finditer(spelt_out):
            self._words[word[0]].append(word.start())

    def locate(self, nodes: list[Node], cursor: int = 0) -> int:
        """Give each node its start and its place. Returns the offset that the last one reaches."""
        for node in nodes:
            if node.kind == "Header":
                cursor = self._heading_line(node, cursor)
            before, text = cursor, "" if node.kind in ("Link", "Image") else node.text
            attributes = " ".join([node.id, *node.classes, *node.attributes.values()])
            opening = f"{attributes} {text}" if node.kind in ("Div", "CodeBlock") else text
            if node.kind == "Table":
                cursor = self._table(node, cursor)
            else:
                if node.kind == "Div":  # its attributes may come in any order
                    cursor = max([cursor, *(self._past(part, cursor) for part in opening.split())])
                else:
                    cursor = self._past(opening, cursor)
                cursor = self.locate(node.children, cursor)
            node.start = self._start(node, opening.strip(), before)
            node.place = self.place(node.start)
            if node.kind == "Note":  # it may be defined anywhere
                cursor = before
            elif node.kind == "Div" and (end := _END_OF_BLOCK.search(self.text, cursor)):
                cursor = end.end()
            elif node.kind == "Header":
                cursor = self._line_end(max(cursor, node.start))
            elif node.kind in ("Link", "Image", "Span", "Cite"):  # what closes them is on one line
                closing = " ".join([node.text, *cited(node), attributes])
                cursor = self._past(closing, cursor, self._line_end(max(cursor, node.start)))
            node.end = cursor
        return cursor

    def _heading_line(self, heading: Node, cursor: int) -> int:
        """A word can be taken for a later one. Each heading puts that right."""
        words = _WORD.findall(" ".join(n.text for n in heading.children if n.kind == "Str"))
        line = rf"(?m)^[ \t>]*#{{{heading.detail}}} " + "".join(
            f".*?{re.escape(w)}" for w in words[:3]
        )
        if words and (found := re.compile(line).search(self.text, self._last_heading)):
            cursor, self._last_heading = found.start(), found.end()
        return cursor

    def _start(self, node: Node, opening: str, cursor: int) -> int:
        if word := _WORD.search(opening):
            at = max(cursor, self._next(word[0], cursor))
            signs = opening[: word.start()].split()
            sign_at = self.text.rfind(signs[0], cursor, at) if signs else -1
            return sign_at if sign_at >= 0 else at
        if node.kind == "Cite":
            return max(cursor, self.text.find("@", cursor))
        if opening:
            return max(cursor, self.text.find(opening[0], cursor))
        if node.children:
            return node.children[0].start
        rest = self.text[self._line_end(cursor) if node.kind == "HorizontalRule" else cursor :]
        return len(self.text) - max(1, len(rest.lstrip()))

    def _table(self, table: Node, cursor: int) -> int:
        """A cell may span several lines, and the caption may come first."""
        *cells, caption = table.children
        self.locate([caption], cursor)
        for row in table_rows(table.detail):
            own, cells = cells[: len(row)], cells[len(row) :]
            cursor = self._line_end(max(self.locate([cell], cursor) for cell in own))
        return cursor

    def _line_end(self, offset: int) -> int:
        return self.text.index("\n", offset)

    def _next(self, word: str, cursor: int) -> int:
        offsets = self._words.get(word, [])
        index = bisect_left(offsets, cursor)
        return offsets[index] if index < len(offsets) else -1

    def _past(self, text: str, cursor: int, limit: float = math.inf) -> int:
        for word in _WORD.findall(text):
            if 0 <= (found := self._next(word, cursor)) < limit:
                cursor = found + len(word)
        return cursor

    def find(self, node: Node, text: str, before: str = "") -> int:
        """The offset of some of a node's text, given the text that comes before it in the node."""
        cursor = self._past(before, node.start)
        if (word := _WORD.match(text)) and (found := self._next(word[0], cursor)) >= 0:
            return found
        return max(cursor, self.text.find(text[:1], cursor))

    def line(self, offset: int) -> Line:
        return self.lines[bisect_right(self._starts, offset) - 1]

    def place(self, offset: int) -> Place:
        return self.line(offset).place

    def exact_place(self, offset: int, text: str) -> Place:
        """With the column. A string may stand some lines from the tag that prints it."""
        place = self.place(offset)
        lines = list(enumerate(self._templates[place.file].split("\n"), 1))
        own, others = lines[place.line - 1], lines[place.line :] + lines[: place.line - 1]
        for candidates in ([own], others):
            for context in range(min(offset, 16), -1, -1):
                typed = re.escape(self.text[offset - context : offset] + text)
                for number, line in candidates:
                    if found := re.search(rf"(?<!\d){typed}(?!\d)", line):
                        return Place(place.file, number, found.start() + context + 1)
        return place._replace(column=own[1].find("<<") + 1)

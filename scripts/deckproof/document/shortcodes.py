"""Quarto's shortcodes. Those that stand for text are replaced before the topic is parsed, so that
the checks see the text. Quarto itself runs the others."""

import re
from collections.abc import Iterator

from deckproof.course.parts import INCLUDE
from deckproof.course.topicfiles import TopicFile
from deckproof.document.tree import Node, walk
from deckproof.errors import Problem, nearest
from deckproof.template.fill import Line, lines_of
from deckproof.template.placeholders import RESERVED, Mark, Placeholders

DECK_TITLE = "{{< meta title >}}"  # in a checked topic, that of the deck that shows the slide
_SHORTCODE = re.compile(r"\{\{\{<.*?>\}\}\}|\{\{<\s*([\w-]+)\s*(.*?)\s*>\}\}")
_QUARTOS = ("video", "kbd", "lipsum", "placeholder", "version", "brand")


def with_includes(
    lines: list[Line], topic: TopicFile, texts: dict[str, str], within: tuple[str, ...] = ()
) -> Iterator[Line]:
    for line, is_literal, _ in _with_fences(lines):
        if is_literal or not (named := INCLUDE.fullmatch(line.text)):
            yield line
        elif (file := topic.path_of(named[2])) not in texts:
            raise Problem(f"there is no file {file} to include.", line.place)
        elif file in within:
            raise Problem(f"{file} would include itself.", line.place)
        else:
            own = lines_of(texts[file].rstrip("\n"), file)
            first = next((n for n, each in enumerate(own) if each.text), 0)
            for text, place in with_includes(own[first:], topic, texts, (*within, file)):
                yield Line(named[1] + text, place)


def expanded(lines: list[Line], topic: TopicFile, held: Placeholders) -> Iterator[Line]:
    for line, is_literal, is_code in _with_fences(lines):

        def replaced(found: re.Match[str], is_code: bool = is_code) -> str:
            name, argument = found[1], (found[2] or "").strip("\"'")
            if topic.is_checked and (name, argument) == ("meta", "title") and not is_code:
                return held.hold(Mark("shortcode", DECK_TITLE))
            if (value := topic.value(name, argument)) is not None:
                return value
            if is_code:
                return found[0] if name else found[0][1:-1]
            return held.hold(Mark("shortcode", found[0], name or ""))

        if re.fullmatch(r"\{\{<\s*pagebreak\s*>\}\}\s*", line.text) and not is_code:
            yield from (Line(text, line.place) for text in ("", "***", ""))
        else:
            yield line if is_literal else Line(_SHORTCODE.sub(replaced, line.text), line.place)


def _with_fences(lines: list[Line]) -> Iterator[tuple[Line, bool, bool]]:
    """Each line, whether shortcodes are turned off for it, and whether it is in a block of code."""
    fence = opening = ""
    for line in lines:
        found = re.fullmatch(r"[ \t>]*(```+|~~~+)([^`]*)", line.text)
        if found and not fence:
            fence, opening = found[1], found[2]
        elif found and found[1].startswith(fence) and not found[2].strip():
            fence = opening = ""
        yield line, bool(re.search(r"shortcodes=.?false", opening)), bool(fence)


def unresolved(nodes: list[Node], topic: TopicFile) -> Iterator[Problem]:
    """Each becomes plain text, as Quarto could find in this build what it would not in the next."""
    has_extensions = any("_extensions/" in file for file in topic.project.implied_files)
    for node in walk(nodes):
        mark = node.mark if node.mark and node.mark.kind == "shortcode" else None
        if mark and (message := _fault(mark, topic, has_extensions)):
            node.kind, node.detail, node.mark = "Str", None, None
            yield Problem(message, node.place)


def _fault(mark: Mark, topic: TopicFile, has_extensions: bool) -> str:
    name, argument = mark.about, mark.text.strip("{<>} ").rpartition(" ")[2]
    stores = {"meta": "the topic's options", "var": "_variables.yml", "env": "_environment"}
    if RESERVED.search(mark.text):
        return "a value cannot stand in a shortcode."
    if name in stores:
        known = topic.project.variables if name == "var" else []
        hint = f" {nearest(argument, known)}" if known else ""
        return f"there is no single value `{argument}` in {stores[name]}.{hint}"
    if name in ("include", "pagebreak"):
        return f"`{name}` must be alone on its line."
    if name in ("embed", "contents"):
        return f"the shortcode `{name}` is not supported. Put the cell itself here."
    if name and name not in _QUARTOS and not has_extensions:
        return f"there is no shortcode `{name}`. Copy the project's _extensions/ with its topics."
    return ""

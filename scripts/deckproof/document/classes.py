"""Refuse a class that nothing knows. It would do nothing, and may have been meant to hide text."""

import re
from collections.abc import Iterator

from deckproof.document import markup
from deckproof.document.tree import Node, walk
from deckproof.errors import Problem, nearest

_OURS = (
    *("notes", "answer", "correct", "question", "derivation", "takeaway", "recap", "beside"),
    *("extra", "opener", "cards", "stat", "small"),
    *("plot", "slider", "slider-label", "frame", "key", "readout"),
)
# `hidden` and `solution` are left out: Quarto publishes what they hold.
_QUARTOS = re.compile(
    "columns?|(non)?incremental|aside|footer|smaller|scrollable|center|absolute|(no)?stretch|"
    "callout(-(note|tip|warning|caution|important))?|panel-tabset|content-(visible|hidden)|"
    "r-([hv]?stack|fit-text|stretch|frame)|(items|justify)-[a-z]+|fragment|custom|grow|shrink|"
    "strike|zoom-in|current-visible|(semi-)?fade-(in|out|up|down|left|right|in-then-(semi-)?out)|"
    "highlight-(current-)?(red|green|blue)|smallcaps|underline|ul|mark|uri|email|unnumbered|"
    "unlisted|proof|remark|lightbox|hanging-indent|visually-hidden|(light|dark)-content|"
    "list-table|striped|hover|border(ed|less)?|sm|responsive(-[a-z]+)?|(cell|column|quarto)(-.+)?"
)
_HIDING = re.compile(
    "speaker|instructor|teacher|private|hid|secret|comment|solution|ans|note", re.I
)


def styled_in(css: str) -> set[str]:
    """The classes that a stylesheet has a rule for. To hide text is not to keep it private."""
    rules = re.findall(r"([^{}]*)\{([^{}]*)", re.sub(r"/\*.*?\*/", "", css, flags=re.S))
    shown = [selector for selector, body in rules if not re.search(r"display:\s*none", body)]
    return set(re.findall(r"\.(-?[^\W\d][\w-]*)", " ".join(shown)))


def faults(nodes: list[Node], styled: set[str]) -> Iterator[Problem]:
    tags = [(node, part) for node in walk(nodes) for part in markup.parts(node)]
    known = styled.union(_OURS, *(styled_in(part.text) for _, part in tags if part.kind == "code"))
    used = [(node, node.classes) for node in walk(nodes) if not node.kind.startswith("Code")]
    for node, names in [*used, *((node, part.classes) for node, part in tags)]:
        if node.id in _OURS[:6] and node.kind != "Header":
            yield Problem(f"`#{node.id}` is only an id. Write `::: {node.id}`.", node.place)
        for name in names:
            if name not in known and not _QUARTOS.fullmatch(name):
                yield Problem(
                    f"nothing knows the class `{name}`. {_advice(name, known)}", node.place
                )


def _advice(name: str, known: set[str]) -> str:
    if _HIDING.search(name):
        return "Students would see this. Only `notes` and `answer` are private."
    hint = nearest(name.strip("{}"), [*known, "columns", "column", "fragment", "incremental"])
    return hint if hint.startswith("Did") else "Give it a rule in deck/theme.css, or take it out."

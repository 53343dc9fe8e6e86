"""Tell a topic's prose from its math, code and structure, the way Pandoc will."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SAME_PARAGRAPH = r"(?!\n[ \t]*\n)"
_VALUE = r"""(?:"[^"\n]*"|'[^'\n]*'|“[^”\n]*”|[^\s{}]*+)"""
_ATTRIBUTES = rf"\{{(?:[ \t]*(?:[#.][^\s{{}}]++|[\w-]++={_VALUE}|=\w+|-))*[ \t]*\}}"
_PARTS = re.compile(
    "|".join(
        [
            r"(?P<fenced>^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})[^\n]*\n.*?"
            r"(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|(?P<unclosed>\Z)))",
            r"(?P<comment><!--.*?(?:-->|\Z))",
            r"(?P<script><(?P<element>style|script)\b.*?</(?P=element)>)",
            r"(?P<escape>\\[^\w\s])",
            rf"(?P<code>(?<!`)(?P<ticks>`+)(?!`)(?:{_SAME_PARAGRAPH}.)+?(?<!`)(?P=ticks)(?!`)(?:\{{=html\}})?)",
            rf"(?P<display>\$\$(?:{_SAME_PARAGRAPH}.)+?\$\$)",
            rf"(?P<math>\$(?!\s)(?:\\text\{{[^{{}}]*\}}|\\.|{_SAME_PARAGRAPH}[^$\\])++(?<!\s)\$(?!\d))",
            r"(?P<shortcode>\{\{<.*?>\}\})",
            r"(?P<target>(?<=\])\((?:[^()\n]|\([^()\n]*\))*\)|<?https?://[^\s<>\]]+>?)",
            rf"(?P<attributes>(?<=[\])`]){_ATTRIBUTES})",
            rf"(?P<ending>{_ATTRIBUTES}(?=[ \t#:]*$))",
            r"""(?P<tag></?[A-Za-z][\w-]*(?:\s+[A-Za-z][\w:-]*(?:=(?:"[^"]*"|'[^']*'|[^\s<>]+))?)*\s*/?>)""",
        ]
    ),
    re.M | re.S,
)


class Segment(NamedTuple):
    """`kind` is prose, math, code, html, comment, shortcode, structure or unclosed."""

    kind: str
    start: int
    text: str


def segments(text: str, offset: int = 0) -> Iterator[Segment]:
    """Cover the text, in order."""
    done = 0
    for found in _PARTS.finditer(text):
        kind = _kind(found)
        if kind != "prose":
            yield Segment("prose", offset + done, text[done : found.start()])
            yield Segment(kind, offset + found.start(), found[0])
            done = found.end()
    yield Segment("prose", offset + done, text[done:])


def _kind(found: re.Match[str]) -> str:
    name, text = found.lastgroup, found[0]
    if found["unclosed"] is not None or (name == "comment" and not text.endswith("-->")):
        return "unclosed"
    if name in ("fenced", "code"):
        is_html = "{=html}" in text.split("\n")[0] if name == "fenced" else text.endswith("{=html}")
        return "html" if is_html else "code"
    if name == "ending":
        line = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
        return "structure" if line.lstrip().startswith(("#", ":")) else "prose"
    kinds = {"escape": "prose", "display": "math", "script": "code"}
    if name in ("target", "attributes", "tag"):
        return "structure"
    return kinds.get(str(name), str(name))

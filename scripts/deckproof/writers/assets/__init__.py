"""The styles, scripts and fonts that go into pages."""

import re
from functools import cache
from pathlib import Path

from deckproof.course.media import data_uri
from deckproof.tools.install import Tools

_OF_ANY_DECK = "spoken frames position steps answers focus loading"
_OF_THE_ROOM = "state notices link storage place ink clock pen boards record tools speaker trace"
# The files of a script share one scope, and run in this order.
SCRIPTS = {
    "instructor": {"deck": _OF_ANY_DECK, "room": _OF_THE_ROOM},
    "student": {"deck": f"{_OF_ANY_DECK} ways class-ink"},
    "reading": {"deck": "spoken frames", "page": "reading"},
    "looks": {"deck": "looks"},
    "pictures": {"deck": "spoken frames", "page": "pictures"},
    "check": {"check": "overflow inspect"},
    "live": {"check": "overflow", "live": "patch live"},
    "search": {"page": "search"},
}


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def script(name: str) -> str:
    files = (f"{folder}/{each}.js" for folder, own in SCRIPTS[name].items() for each in own.split())
    return '(() => {\n"use strict";\n' + "\n".join(map(asset, files)) + "})();\n"


@cache
def text_fonts(tools: Tools) -> str:
    return "".join(
        '@font-face{font-family:"Source Sans Pro";'
        f"src:url({data_uri(font.name, font.read_bytes())});"
        f"font-weight:{600 if 'semibold' in font.name else 400};"
        f"font-style:{'italic' if 'italic' in font.name else 'normal'}}}"
        for font in (font.with_suffix(".woff") for font in tools.fonts)
    )


@cache
def math_style(tools: Tools) -> str:
    def embedded(found: re.Match[str]) -> str:
        return f"src:url({data_uri(found[1], (tools.katex / found[1]).read_bytes())})"

    css = (tools.katex / "katex.min.css").read_text(encoding="utf-8")
    return re.sub(r"src:url\(([^)]*\.woff2)\)[^};]*", embedded, css)

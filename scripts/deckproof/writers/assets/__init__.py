"""The styles, scripts and fonts that go into pages."""

import re
from functools import cache
from pathlib import Path

from deckproof.course.media import data_uri
from deckproof.tools.install import Tools


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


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

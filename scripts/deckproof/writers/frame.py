"""Everything in a deck but its slides: Quarto's page, with its scripts, styles and fonts inside.

It is rendered from a sample of our own, so that it can hold nothing from any slide.
"""

import json
import re
from pathlib import Path
from typing import NamedTuple

from deckproof.course.media import data_uri
from deckproof.document.pieces import slot
from deckproof.document.tree import Node, to_pandoc
from deckproof.tools.install import Tools
from deckproof.writers.dom import Element, make, outer, select

# These make Quarto add its styles for code, and its list of sources.
_NODES = [
    Node("Header", detail=2),
    Node("CodeBlock", text="pass", classes=["python"]),
    Node("Div", id="refs"),
]
SAMPLE = json.dumps(to_pandoc(_NODES))
# The menu cannot be worked by keyboard, and decks have their own way to print.
LEFT_OUT = ("reveal-menu", "pdf-export", "notes/notes.js")
PLUGINS = "plugins: [QuartoLineHighlight, QuartoSupport, RevealSearch, RevealZoom]"


class Frame(NamedTuple):
    html: str  # with slots for the title, the theme, the slides and further scripts
    speaker_script: str
    text_fonts: str
    math_style: str
    sources: dict[str, str]  # each entry of the bibliography as HTML, by its key


def asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")


def cut_frame(page: Element, folder: Path, tools: Tools) -> Frame:
    """`folder` holds the files that the page links to."""
    entries = page.find_class("csl-entry")
    sources = {entry.attrib.pop("id").removeprefix("ref-"): outer(entry) for entry in entries}
    speaker = ""
    for element in select(page, "//script[@src] | //link[@href]"):
        link = element.attrib.pop("src" if element.tag == "script" else "href")
        text = (folder / link).read_text(encoding="utf-8")
        if any(name in link for name in LEFT_OUT):
            speaker = _script(text) if "notes" in link else speaker
            element.drop_tree()
        elif element.tag == "script":
            element.text = _script(text)
        else:
            element.tag, element.text = "style", re.sub(r'@import ?"[^"]*";', "", text)
            del element.attrib["rel"]
    start = select(page, "//script[contains(., 'Reveal.initialize({')]")[0]
    start.text = re.sub(
        r"plugins: \[[^\]]*\]", PLUGINS, re.sub(r"'menu': .*", "", start.text or "")
    )
    select(page, "//meta[@name='viewport']")[0].set(
        "content", "width=device-width, initial-scale=1"
    )
    page.set("class", "print-pdf")  # turns off reveal's own rules for paper
    head, slides = select(page, "//head")[0], page.find_class("slides")[0]
    head.insert(0, select(page, "//meta[@charset]")[0])
    head.append(make("link", rel="icon", href="data:,"))
    fonts, math = _text_fonts(tools), _math_style(tools)
    styles = {
        "shared-style": fonts + math + asset("notes.css"),
        "layouts": asset("layouts.css") + asset("print.css"),
    }
    for name, css in styles.items():
        head.append(style := make("style", id=f"deckproof-{name}"))
        style.text = css
    start.addprevious(script := make("script"))
    script.text = asset("slider.js")
    slides[:] = []
    select(page, "//title")[0].text = slot("title")
    head[-1].tail = slot("theme")
    slides.text = slot("slides")
    script.tail = slot("scripts")
    return Frame(f"<!DOCTYPE html>\n{outer(page)}\n", speaker, fonts, math, sources)


def _script(text: str) -> str:
    """Safe between script tags, and with no source map for a browser to ask for."""
    text = re.sub(r"//# sourceMappingURL=\S+\s*$", "", text)
    return text.replace("</script", r"<\/script").replace("<!--", r"\x3C!--")


def _text_fonts(tools: Tools) -> str:
    return "".join(
        '@font-face{font-family:"Source Sans Pro";'
        f"src:url({data_uri(font.name, font.read_bytes())});"
        f"font-weight:{600 if 'semibold' in font.name else 400};"
        f"font-style:{'italic' if 'italic' in font.name else 'normal'}}}"
        for font in (font.with_suffix(".woff") for font in tools.fonts)
    )


def _math_style(tools: Tools) -> str:
    def embedded(found: re.Match[str]) -> str:
        return f"src:url({data_uri(found[1], (tools.katex / found[1]).read_bytes())})"

    css = (tools.katex / "katex.min.css").read_text(encoding="utf-8")
    return re.sub(r"src:url\(([^)]*\.woff2)\)[^};]*", embedded, css)

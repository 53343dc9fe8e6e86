"""Everything in a deck but its slides: Quarto's page, with its scripts, styles and fonts inside.

It is rendered from a sample of our own, so that it can hold nothing private.
"""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from deckproof.course import addresses
from deckproof.course.media import Reference, data_uri, tokens_for
from deckproof.document.look import Look
from deckproof.document.pandocjson import to_pandoc
from deckproof.document.pieces import slot
from deckproof.document.tree import Node
from deckproof.files import MEDIA_TYPES, digest
from deckproof.writers.assets import asset
from deckproof.writers.dom import Element, inner, make, outer, select
from deckproof.writers.rendered import Rendered, answers_in, take_notes

# The menu cannot be worked by keyboard, and the house style has its own way to print.
_NOT_IN_THE_HOUSE = {"RevealMenu": "reveal-menu", "PdfExport": "pdf-export"}
# With reveal's defaults, for those that Quarto leaves unsaid.
_SIZES = {"width": 960, "height": 700, "margin": 0.04, "minScale": 0.2, "maxScale": 2}


class Dress(NamedTuple):
    """What a meeting changes when it goes on to a topic with another look."""

    styles: list[str]
    footer: str
    logo: str
    sizes: dict[str, Any]

    @property
    def name(self) -> str:
        return digest(self)[:8]


class Frame(NamedTuple):
    html: str  # with slots for the title, the styles, the slides and further scripts
    dress: Dress
    title_slide: Rendered
    sources: dict[str, str]  # each entry of the bibliography as HTML, by its key
    files: list[Reference]

    def titled(self, look: Look) -> "Frame":
        """With the look's own words for their stand-ins."""
        page, slide = self.html, self.title_slide.html
        for key, stand_in in look.stand_ins.items():
            page, slide = (text.replace(stand_in, str(look.options[key])) for text in (page, slide))
        return self._replace(html=page, title_slide=self.title_slide._replace(html=slide))


def sample(look: Look) -> list[Any]:
    """These make Quarto add its styles for code, and its list of sources."""
    heading = Node("Header", detail=look.slide_level)
    nodes = [heading, Node("CodeBlock", text="pass", classes=["python"]), Node("Div", id="refs")]
    return [*(block for blocks in look.sample for block in json.loads(blocks)), *to_pandoc(nodes)]


def cut_frame(page: Element, folder: Path, look: Look) -> Frame:
    """`folder` is where Quarto wrote the page."""
    linked = _Linked(folder, look)
    entries = page.find_class("csl-entry")
    sources = {entry.attrib.pop("id").removeprefix("ref-"): outer(entry) for entry in entries}
    slides = page.find_class("slides")[0]
    for unseen in [*select(page, "//*/comment()"), *answers_in(page)]:
        unseen.drop_tree()
    has_title = "title" in look.options and not look.is_house
    title_slide = _title_slide(slides, linked) if has_title else Rendered("")
    slides[:], slides.text = [], slot("slides")
    take_notes(page)
    styles = [linked.style(each) for each in select(page, "//style | //link[@rel='stylesheet']")]
    for needless in select(page, "//link[@href] | //script[starts-with(., 'videojs(')]"):
        needless.drop_tree()
    linked.put_scripts_in(page)
    start = select(page, "//script[not(@data-library)][contains(., 'Reveal.initialize({')]")[-1]
    start.text = _starting(start.text or "", look)
    start.addprevious(mark := make("script"))
    mark.tail = slot("scripts")
    mark.drop_tree()
    _finish_head(page, look)
    own = ("layouts.css", "print.css") if look.is_house else ("blocks.css",)
    footer = "".join(map(inner, page.find_class("footer-default"))).strip()
    for image in page.find_class("slide-logo"):
        image.set("alt", image.get("alt", ""))
    logo = "".join(map(outer, page.find_class("slide-logo")))
    correct = json.dumps(look.words["deckproof-correct"], ensure_ascii=False)
    dress = Dress(
        [*styles, *map(asset, own), f":root {{ --correct: {correct} }}"],
        linked.html(footer),
        linked.html(logo),
        _sizes(start.text),
    )
    html = linked.html(f"<!DOCTYPE html>\n{outer(page)}\n")
    return Frame(html, dress, title_slide, sources, linked.files)


def _title_slide(slides: Element, linked: "_Linked") -> Rendered:
    """A template of the course's own may give it another id."""
    section = select(slides, "./section")[0]
    notes = take_notes(section)
    for name in ("id", "data-notes"):
        section.attrib.pop(name, None)
    opened = outer(section).replace("<section", f"<section {slot('attributes')}", 1)
    html = opened.removesuffix("</section>") + f"{slot('notes')}</section>"
    return Rendered(linked.html(html), linked.html(notes))


def _starting(script: str, look: Look) -> str:
    """The call that starts reveal. The instructor's copy has a speaker view of its own."""
    left_out = ["RevealNotes", *(_NOT_IN_THE_HOUSE if look.is_house else ())]
    script = re.sub(rf"\b({'|'.join(left_out)}),\s*", "", script)
    if "scroll-view" not in look.given:  # on a phone it would lose the slide that a link names
        script = script.replace(
            "Reveal.initialize({", "Reveal.initialize({scrollActivationWidth: 0,"
        )
    # The menu would ask for its stylesheet, which is already in the page.
    return script.replace("'menu': {", """'menu': {"path":"data:text/css,/*",""")


def _sizes(script: str) -> dict[str, Any]:
    given = re.findall(rf"(?m)^\s*({'|'.join([*_SIZES, 'center'])}): (.*?),\s*$", script)
    return _SIZES | {key: json.loads(value.replace("'", '"')) for key, value in given}


def _finish_head(page: Element, look: Look) -> None:
    viewport = select(page, "//meta[@name='viewport']")[0]
    viewport.set("content", "width=device-width, initial-scale=1")
    if look.is_house:
        page.set("class", "print-pdf")  # turns off reveal's own rules for paper
    head = select(page, "//head")[0]
    head.insert(0, select(page, "//meta[@charset]")[0])
    head.append(make("link", rel="icon", href="data:,"))
    head[-1].tail = slot("styles")
    select(page, "//title")[0].text = slot("title")


class _Linked:
    """What the page links to. Quarto's own files go in at once, and the course's as tokens."""

    def __init__(self, folder: Path, look: Look) -> None:
        self._folder, self._look, self.files = folder, look, list[Reference]()
        self._token = tokens_for(self.files, look.place, look.folder, look.project)

    def html(self, text: str) -> str:
        return addresses.in_html(text, self._from(self._folder))

    def style(self, element: Element) -> str:
        element.drop_tree()
        link = element.get("href", "")
        if element.tag == "style":
            return addresses.in_css(element.text or "", self._from(self._folder))
        if addresses.is_remote(link) or not (self._folder / link).is_file():
            return f"@import url({self._token(link, False)});"
        return "" if self._is_needless(link) else self._css(self._folder / link)

    def put_scripts_in(self, page: Element) -> None:
        for element in select(page, "//script[@src]"):
            link = element.get("src", "")
            if "_files/libs/" not in link:
                continue
            del element.attrib["src"]
            element.set("data-library", "")
            element.text = _script(self._folder / link)
            if link.endswith("notes/notes.js") or self._is_needless(link):
                element.drop_tree()

    def _is_needless(self, link: str) -> bool:
        """A browser plays video itself, and a diagram brings its own library."""
        folders = [
            "videojs",
            "quarto-diagram",
            *(_NOT_IN_THE_HOUSE.values() if self._look.is_house else ()),
        ]
        return any(f"/{folder}/" in link for folder in folders)

    def _css(self, file: Path) -> str:
        css = re.sub(r'@import ?"[^"]*source-sans-pro[^"]*";', "", file.read_text("utf-8-sig"))
        return addresses.in_css(css, self._from(file.parent)).replace("</", "<\\/")

    def _from(self, base: Path) -> addresses.Change:
        def change(address: str, is_played: bool) -> str:
            if addresses.is_remote(address) or address.startswith("/"):
                return self._token(address, is_played)
            path = Path(addresses.resolved(address, base.as_posix(), ""))
            if "deckproof-frame_files" not in path.parts:
                return self._token(Path(os.path.relpath(path, self._folder)).as_posix(), is_played)
            if not path.is_file():  # a theme's, which Quarto did not copy
                return self._token(address, is_played)
            better = {".woff": [".woff2"], ".ttf": [".woff2", ".woff"], ".svg": [".woff2"]}
            is_spare = any(path.with_suffix(e).is_file() for e in better.get(path.suffix, []))
            if is_spare or path.suffix not in MEDIA_TYPES:
                return "data:,"
            content = self._css(path).encode() if path.suffix == ".css" else path.read_bytes()
            return data_uri(path.name, content)

        return change


def _script(file: Path) -> str:
    """Safe between script tags, and with nothing for a browser to ask for."""

    def picture(found: re.Match[str]) -> str:  # the chalkboard's
        return f"'{data_uri(found[1], (file.parent / found[1]).read_bytes())}"

    text = re.sub(r"//# sourceMappingURL=\S+\s*$", "", file.read_text("utf-8"))
    text = (
        re.sub(r"path \+ '(img/[\w-]+\.png)", picture, text) if "chalkboard" in str(file) else text
    )
    text = re.sub(r"[\0-\b\v\x0e-\x1f]", lambda control: rf"\x{ord(control[0]):02x}", text)
    return text.replace("\f", " ").replace("</script", r"<\/script").replace("<!--", r"\x3C!--")

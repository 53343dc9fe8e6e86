"""Give a piece that Quarto has rendered its structure: the page, figures, sliders and steps."""

import re
from html import escape

from deckproof.course.addresses import is_remote
from deckproof.document.headings import UNTITLED
from deckproof.document.pieces import slot
from deckproof.writers.dom import Element, inner, make, outer, select
from deckproof.writers.rendered import Rendered, take_notes

_NUMBERED_BY_THE_RUN = r"(cb|fn|fnref|video_shortcode_videojs_video)[\d-]+"
_NUMBERED_ANEW = r"(tabset|annotated-cell|[a-z]+-[0-9a-f]{32})-\d+"


def finished(section: Element, name: str, is_house: bool) -> Rendered:
    """Quarto numbers some ids through its whole run. They are dropped, or numbered anew under
    `name`."""
    for junk in select(section, ".//comment() | .//aside/style"):
        junk.drop_tree()
    for anchor in select(section, ".//pre//a[not(@class)]"):  # only there to carry a line's number
        anchor.attrib.clear()
    for element in select(section, ".//*[@id]"):
        if re.fullmatch(_NUMBERED_BY_THE_RUN, element.get("id", "")):
            del element.attrib["id"]
    _renumber(section, name)
    _set_loading(section)
    for block in select(section, ".//div[@data-plot]"):
        _figure(block)
    for steps in section.find_class("derivation"):
        for index, step in enumerate(select(steps, "./ol/li | ./ul/li")):
            step.classes.update(["step", "fragment"] if index else ["step"])
    for block in section.find_class("beside"):
        block.append(make("div", "words", *(child for child in block if child.tag != "figure")))
    notes = take_notes(section)
    content = _page(section) if is_house else _bare(section)
    attributes = "".join(f' {k}="{escape(v)}"' for k, v in section.items() if k != "id")
    html = f"<section {slot('attributes')}{attributes}>\n{content}{slot('notes')}</section>"
    return Rendered(html, notes)


def _renumber(section: Element, name: str) -> None:
    numbers: dict[str, int] = {}

    def renumbered(found: re.Match[str]) -> str:
        return f"{found[1]}-{name}-{numbers.setdefault(found[0], len(numbers))}"

    naming = "@id or @href or @data-target-cell or @data-code-cell or @aria-describedby"
    for element in select(section, f".//*[{naming}]"):
        for key, value in element.items():
            if re.match(f"#?{_NUMBERED_ANEW}", value):
                element.set(key, re.sub(_NUMBERED_ANEW, renumbered, value))


def _set_loading(section: Element) -> None:
    """A picture is there at once. A frame, and video from outside, wait for their slide to open."""
    for element in section.iter("img", "iframe", "video", "audio", "source", "embed"):
        if address := element.attrib.pop("data-src", "") or element.attrib.pop("src", ""):
            waits = is_remote(address) or element.tag in ("iframe", "embed")
            element.set("data-later-src" if waits else "src", address)
    for frame in select(section, ".//iframe[@data-external][@title='']"):  # of the shortcode
        frame.set("title", "Video")
    for kind in ("video", "iframe"):
        if address := section.attrib.pop(f"data-background-{kind}", ""):
            section.set(f"data-later-background-{kind}", address)
    if any("background" in name for name in section.attrib):
        section.classes.add("has-ground")


def _page(section: Element) -> str:
    title, *content = section
    for block in content:  # Quarto's spacing varies with a slide's place in the run
        block.tail = (block.tail or "").strip() + "\n"
    plots = select(section, ".//figure[@data-plot]")
    classes = "page one-figure" if len(plots) == 1 else "page"
    page = make("div", classes, title, make("div", "body", *content), make("div", "page-foot"))
    for subheading in page[1].iter("h1", "h2", "h4", "h5", "h6"):
        subheading.tag = "h3"
    page[-1].text = slot("foot")
    return outer(page)


def _bare(section: Element) -> str:
    if UNTITLED in section.classes:
        section[0].drop_tree()
    for block in section:  # as above
        block.tail = re.sub(r"\s*\n\s*", "\n", block.tail or "")
    return inner(section).strip()


def _figure(block: Element) -> None:
    block.tag = "figure"
    block[-1].tag = "figcaption"
    frames = block.find_class("frame")
    for holder in frames or [block]:
        holder[0].drop_tag()
    if not frames:
        return
    keys = [index for index, frame in enumerate(frames) if "key" in frame.classes]
    frames[keys[0]].classes.add("shown")
    name = block.find_class("slider-label")[0]
    name.tag = name[0].tag = "span"
    control = make("input", type="range", min="0", max=str(len(frames) - 1), value=str(keys[0]))
    control.set("autocomplete", "off")
    label = make("label", "control", name, control)
    label.set("data-prevent-swipe", "")
    block.insert(0, make("div", "frames", *frames))
    block.insert(1, label)
    # One unseen step for each further key frame lets a clicker work the slider.
    block.extend(make("span", "fragment key-step") for _ in keys[1:])

"""Give a piece that Quarto has rendered its structure: the page, figures, sliders and steps."""

import re
from html import escape
from urllib.parse import unquote

from deckproof.document.pieces import SLOT, slot, slot_name
from deckproof.writers.dom import Element, inner, make, outer, select


def finished(section: Element, name: str) -> str:
    """A slide's section, with slots for what its deck adds. Of a slide's notes, just the notes.

    Quarto numbers some ids through its whole run. They are dropped, or numbered anew under `name`.
    """
    for junk in select(section, ".//comment() | .//aside/style"):
        junk.drop_tree()
    for anchor in select(section, ".//pre//a"):  # only there to carry a line's number
        anchor.attrib.clear()
    for element in select(section, ".//*[@id]"):
        if re.fullmatch(r"(cb|fn|fnref)[\d-]+", element.get("id", "")):  # numbered by the run
            del element.attrib["id"]
    _renumber(section, name)
    for image in section.iter("img"):  # lxml would encode a slot in `src`
        file = unquote(image.attrib.pop("data-src", "") or image.attrib.pop("src", ""))
        image.set("data-slot", slot(slot_name(file)))
    for block in select(section, ".//div[@data-plot]"):
        _figure(block)
    for steps in section.find_class("derivation"):
        for index, step in enumerate(select(steps, "./ol/li | ./ul/li")):
            step.classes.update(["step", "fragment"] if index else ["step"])
    for block in section.find_class("beside"):
        block.append(make("div", "words", *(child for child in block if child.tag != "figure")))
    notes = select(section, "./aside[@class='notes']")
    html = "".join(f"<div>{inner(note)}</div>" for note in notes) or _page(section)
    return html.replace(f'data-slot="{SLOT}', f'src="{SLOT}')


def _renumber(section: Element, name: str) -> None:
    numbers: dict[str, int] = {}

    def renumbered(found: re.Match[str]) -> str:
        return f"{found[1]}-{name}-{numbers.setdefault(found[0], len(numbers))}"

    for element in select(section, ".//*[@id or @href or @data-target-cell or @data-code-cell]"):
        for key, value in element.items():
            if re.match("#?(tabset|annotated-cell)-", value):
                element.set(key, re.sub(r"(tabset|annotated-cell)-\d+", renumbered, value))


def _page(section: Element) -> str:
    title, *content = section
    for block in content:  # Quarto's spacing varies with a slide's place in the run
        block.tail = (block.tail or "").strip() + "\n"
    classes = "page one-figure" if len(select(section, ".//figure")) == 1 else "page"
    page = make("div", classes, title, make("div", "body", *content), make("div", "page-foot"))
    page[-1].text = slot("foot")
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in section.items() if name != "id"
    )
    return f"<section {slot('attributes')}{attributes}>\n{outer(page)}{slot('notes')}</section>"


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

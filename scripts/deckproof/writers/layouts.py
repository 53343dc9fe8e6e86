"""Give Quarto's plain blocks their structure: figures, sliders, derivations and questions."""

import re
from collections import defaultdict
from itertools import pairwise

from deckproof.document.slides import Slide
from deckproof.errors import Problem
from deckproof.writers import SLOT
from deckproof.writers.dom import Element, make, select, with_class


def arrange(section: Element, slide: Slide) -> None:
    for block in select(section, ".//div[@data-plot]"):
        _figure(block, slide)
    for block in with_class(section, "derivation"):
        _derivation(block, slide)
    for block in with_class(section, "answer"):
        block.classes.add("fragment")
    for block in with_class(section, "beside"):
        text = make("div", "words", *(child for child in block if child.tag != "figure"))
        block.append(text)
    _page(section)


def _page(section: Element) -> None:
    """One box for what the audience sees, and one block of notes."""
    notes = make("aside", "notes")
    for block in with_class(section, "notes"):
        tail, block.tail = block.tail, None
        block.addprevious(gap := make("span"))
        gap.tail = tail
        gap.drop_tag()
        block.tag = "div"
        block.attrib.clear()
        notes.append(block)
    title, *content = section
    for block in content:  # Quarto's spacing varies with a slide's place in the run
        block.tail = (block.tail or "").strip() + "\n"
    foot = make("div", "page-foot")
    foot.text = SLOT
    classes = "page one-figure" if len(select(section, ".//figure")) == 1 else "page"
    section.append(make("div", classes, title, make("div", "body", *content), foot))
    section.append(notes)


def _figure(block: Element, slide: Slide) -> None:
    block.tag = "figure"
    block[-1].tag = "figcaption"
    frames = with_class(block, "frame")
    for holder in frames or [block]:
        if holder[0].find("img") is None:
            raise Problem("this alt text has an unmatched bracket.", slide.place("data-plot"))
        holder[0].drop_tag()
    if not frames:
        return
    keys = [index for index, frame in enumerate(frames) if "key" in frame.classes]
    frames[keys[0]].classes.add("shown")
    name = with_class(block, "slider-label")[0]
    name.tag = name[0].tag = "span"
    control = make("input", type="range", min="0", max=str(len(frames) - 1), value=str(keys[0]))
    control.set("autocomplete", "off")
    label = make("label", "control", name, control)
    label.set("data-prevent-swipe", "")
    block.insert(0, make("div", "frames", *frames))
    block.insert(1, label)
    # One unseen step for each further key frame lets a clicker work the slider.
    block.extend(make("span", "fragment key-step") for _ in keys[1:])


def _derivation(block: Element, slide: Slide) -> None:
    """Each item is a formula, then its reason. `&` marks where the formulas line up."""
    items = select(block, "./ol/li | ./ul/li")
    if not items:
        raise Problem("a derivation is a numbered list of steps.", slide.place("derivation"))
    for index, item in enumerate(items):
        for paragraph in item.findall("p"):
            paragraph.drop_tag()
        if (item.text or "").strip() or not len(item) or "math" not in item[0].classes:
            raise Problem(
                "write each step of a derivation as `$left &= right$ the reason`.",
                slide.place("derivation"),
            )
        formula, *rest = item
        reason = make("span", "reason", *rest)
        reason.text = formula.tail
        item.remove(formula)
        left, right = _sides(formula.text or "")
        item.append(make("span", "left", *([_math(left)] if left.strip() else [])))
        item.append(make("span", "right", *(_math("{}" + line) for line in right)))
        item.append(reason)
        item.classes.update(["step", "fragment"] if index else ["step"])


def _math(tex: str) -> Element:
    math = make("span", "math inline")
    math.text = rf"\displaystyle {tex}"
    return math


def _sides(tex: str) -> tuple[str, list[str]]:
    """Split at the first `&` outside any group, or failing that before the first such `=`.
    The right side breaks into lines at each double backslash."""
    depth, found = 0, defaultdict[str, list[int]](list)
    for token in re.finditer(r"\\(?:begin|end|left|right)(?![a-zA-Z])|\\.|[{}()\[\]&=]", tex):
        depth += token[0] in ("{", "(", "[", r"\begin", r"\left")
        depth -= token[0] in ("}", ")", "]", r"\end", r"\right")
        if not depth:
            found[token[0]].append(token.start())
    at = (found["&"] or found["="] or [0])[0]
    cuts = [at, *(cut for cut in found["\\\\"] if cut > at), len(tex)]
    return tex[:at], [re.sub(r"^(\\\\)?\s*&?", "", tex[a:b]) for a, b in pairwise(cuts)]

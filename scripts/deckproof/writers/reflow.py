"""Turn a rendered slide into a part of a page that flows at any width."""

import re

from lxml import html

from deckproof.course.addresses import is_remote
from deckproof.writers.dom import Element, inner, make, select

# Of a `style` attribute. The rest places a thing on a slide, or sizes it for a projector.
_STYLE = re.compile(r"\s*(color|background(-color)?|font-(weight|style)|text-.*|display|border.*):")


def reflowed(section: str, answer: str) -> tuple[list[str], str]:
    """The classes and the content of a slide. `answer` is the word that opens one."""
    slide = html.fragment_fromstring(section)
    for foot in [*slide.find_class("page-foot"), *slide.find_class("key-step")]:
        foot.drop_tree()
    for holder in select(slide, "./div[contains(@class, 'page')] | ./div/div[@class='body']"):
        holder.drop_tag()
    for heading in select(slide, "./h1 | ./h2")[:1]:
        heading.tag = "h2"
        if not heading.text_content().strip():
            heading.drop_tree()
    _unstyle(slide)
    _add_backgrounds(slide)
    for element in select(slide, ".//*[@data-later-src]"):
        _load_or_link(element)
    for tabs in slide.find_class("panel-tabset"):
        _untab(tabs)
    for wide in select(slide, ".//table[not(ancestor::table)] | .//*[@data-plot]//img"):
        _wrap(wide, make("div", "scrolls"))
    _fold_answers(slide, answer)
    return list(slide.classes), inner(slide)


def _wrap(element: Element, holder: Element) -> None:
    element.addprevious(holder)
    holder.tail, element.tail = element.tail, None
    holder.append(element)


def _unstyle(slide: Element) -> None:
    """A colour that was chosen for the slide's own background goes with that."""
    for element in select(slide, ".//*[@style][not(ancestor-or-self::svg)]"):
        kept = [rule for rule in element.get("style", "").split(";") if _STYLE.match(rule)]
        if "has-ground" in slide.classes:
            kept = [rule for rule in kept if not rule.strip().startswith("color")]
        element.set("style", ";".join(kept))


def _add_backgrounds(slide: Element) -> None:
    """They may be all that the slide shows."""
    is_title = "quarto-title-block" in slide.classes
    if not is_title and (picture := slide.get("data-background-image")):
        slide.append(make("img", src=picture, alt=""))
    for kind in ("video", "iframe"):
        if not is_title and (address := slide.get(f"data-later-background-{kind}")):
            slide.append(make(kind, "", **{"data-later-src": address, "controls": ""}))


def _load_or_link(element: Element) -> None:
    """A page that is merely being read asks for nothing from outside."""
    address = element.attrib.pop("data-later-src")
    if not is_remote(address):
        element.set("src", address)
        return
    player = next(element.iterancestors("video", "audio"), element)
    link = make("a", "outside", href=address)
    link.text = address
    player.addnext(link)
    player.set("hidden", "")


def _untab(tabs: Element) -> None:
    """One below the other, each under its name."""
    names, panels = select(tabs, "./ul/li/a"), select(tabs, "./div[@class='tab-content']/div")
    for name, panel in zip(names, panels, strict=False):
        name.tag, name.tail = "h3", panel.text
        name.attrib.clear()
        panel.text = None
        panel.insert(0, name)
    for bar in select(tabs, "./ul"):
        bar.drop_tree()


def _fold_answers(slide: Element, word: str) -> None:
    """An answer within a line, and the mark on an option, show once any fold is open."""

    def fold() -> Element:
        summary = make("summary")
        summary.text = word
        return make("details", "asked", summary)

    answers = slide.find_class("answer")
    blocks = [each for each in answers if each.tag == "div"]
    blocks = [each for each in blocks if not set(each.iterancestors()) & set(blocks)]
    for block in blocks:
        _wrap(block, fold())
    if not blocks and (answers or slide.find_class("correct")):
        slide.append(fold())

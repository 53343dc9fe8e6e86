"""Small helpers over lxml's HTML trees."""

from copy import deepcopy
from html import escape

from lxml import html
from lxml.html import HtmlElement

Element = HtmlElement
_CONTROLS = bytes(set(range(32)) - set(b"\t\n"))  # lxml refuses most, and Windows adds `\r`


def parsed(page: bytes) -> Element:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    return html.document_fromstring(page.translate(None, _CONTROLS).strip() or b"<p>", parser)


def select(tree: Element, path: str) -> list[Element]:
    found: list[Element] = tree.xpath(path)
    return found


def make(tag: str, classes: str = "", *children: Element, **attributes: str) -> Element:
    element = html.Element(tag, ({"class": classes} if classes else {}) | attributes)
    element.extend(children)
    return element


def outer(element: Element) -> str:
    return html.tostring(element, encoding="unicode", with_tail=False)


def inner(element: Element) -> str:
    children = (html.tostring(child, encoding="unicode") for child in element)
    return escape(element.text or "", quote=False) + "".join(children)


def words(element: Element) -> str:
    """The text as it is read out: each formula once."""
    element = deepcopy(element)
    for drawn in element.find_class("katex-html"):
        drawn.drop_tree()
    return " ".join(element.text_content().replace("\u200b", "").split())

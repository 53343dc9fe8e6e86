"""Find and replace the addresses of what HTML and CSS load."""

import re
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import unquote, urljoin

from deckproof.course.paths import PLOTS, joined

# Takes an address, and whether it is played or framed, as against shown or run. Gives the new one.
Change = Callable[[str, bool], str]

_PLAYERS = ("iframe", "video", "audio", "source", "embed", "object")
_LOADS = re.compile(r"(data-)?(src|poster|background(-(image|video|iframe))?)")
_IN_CSS = re.compile(
    r"""/\*.*?\*/|(?:url\(\s*(?:"([^"]*)"|'([^']*)'|([^\s)]*))\s*\)|"""
    r"""(?<=@import)\s*["']([^"']*)["'])""",
    re.S,
)
_TAG = r"""(?:"[^"]*"|'[^']*'|[^"'<>])*"""
_IN_HTML = re.compile(
    rf"(?i)<(script|style)\b({_TAG})>(.*?)(?=</\1|\Z)|<([a-z][\w-]*)(\s{_TAG})>", re.S
)
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")


def is_remote(address: str) -> bool:
    return bool(re.match(r"(?i)(https?:)?//", address))


def resolved(address: str, folder: str, project: str) -> str:
    """A URL, or a path in the course. `/` is the top of the project, as in Quarto."""
    if is_remote(address) or is_remote(folder):
        return urljoin(f"{folder}/" if is_remote(folder) else "https:", address)
    path = unquote(re.split("[?#]", address)[0])
    base = "" if path.startswith(f"{PLOTS}/") else project if path.startswith("/") else folder
    return joined(base, path.lstrip("/"))


def of_one(address: str, is_played: bool, change: Change) -> str:
    is_inline = re.match(r"(?i)(data|about|blob|javascript):|#|%23|$", address.strip())
    return address if is_inline else change(address.strip(), is_played)


def of_attribute(tag: str, name: str, value: str, change: Change) -> str:
    if name == "style":
        return in_css(value, change)
    is_colour = name.endswith("background") and not re.search(r"\.[A-Za-z]\w+$", value)
    is_address = (tag, name) in (("link", "href"), ("object", "data")) or _LOADS.fullmatch(name)
    is_played = name.endswith(("video", "iframe")) or (tag in _PLAYERS and name != "poster")
    return of_one(value, is_played, change) if is_address and not is_colour else value


def in_css(css: str, change: Change) -> str:
    """This drops the comments too."""

    def changed(found: re.Match[str]) -> str:
        if not found.lastindex:
            return ""
        new = of_one(found[found.lastindex], False, change)
        return found[0] if new == found[found.lastindex] else f" url({new})"

    return _IN_CSS.sub(changed, css)


def in_html(html: str, change: Change) -> str:
    def of_tag(found: re.Match[str]) -> str:
        tag, attributes, content = found[1] or found[4], found[2] or found[5], found[3] or ""

        def of_pair(pair: re.Match[str]) -> str:
            value = unescape(pair[pair.lastindex or 0])
            new = of_attribute(tag.lower(), pair[1].lower(), value, change)
            return pair[0] if new == value else f'{pair[1]}="{escape(new)}"'

        content = in_css(content, change) if tag.lower() == "style" else content
        return f"<{tag}{_ATTRIBUTE.sub(of_pair, attributes or '')}>{content}"

    return _IN_HTML.sub(of_tag, html)

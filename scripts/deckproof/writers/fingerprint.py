"""A slide's fingerprint, by which ink from a class knows whether it still fits.

Class records hold these, so the way that they are made is a part of their format.
"""

import re
from functools import lru_cache

from deckproof.document import audience
from deckproof.document.edition import Edition
from deckproof.document.slides import Slide
from deckproof.document.tree import walk
from deckproof.files import digest

_PLACING = (
    "theme|width|height|margin|center.*|smaller|scrollable|incremental|auto-stretch|linestretch|"
    "fontsize|(main|mono)font|code-(block-height|line-numbers|overflow)|(fig|tbl)-(align|cap-.*)"
)
_OF_THE_TITLE = "|subtitle|author|date|institute"
_ON_EVERY_SLIDE = {"reveal", "slides", "slide", "page", "body"}
_UNSEEN = ("minutes", "block", "data-number", "fig-alt")
_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}\b(?![^{};]*\{)|(rgb|hsl)a?\(.*?\)|[\w-]*color\s*:[^;}]*")


def fingerprint(slide: Slide, edition: Edition) -> str:
    """Of what the room sees. Notes, minutes, colours and rules for other slides take no part."""
    look, nodes = slide.look, list(walk(audience.with_answers(slide.nodes)))
    content = [
        (
            node.kind,
            " ".join(node.text.split()),
            [name for name in node.classes if name != "recap"],
            {key: value for key, value in node.attributes.items() if key not in _UNSEEN},
        )
        for node in nodes
    ]
    pictures = [edition.media.digest(file.address) for file in slide.with_answers.files]
    keys = _PLACING if slide.with_answers.blocks else _PLACING + _OF_THE_TITLE
    options = {key: look.given[key] for key in sorted(look.given) if re.fullmatch(keys, key)}
    classes = {name for node in nodes for name in node.classes}
    css = look.css + (edition.theme if look.is_house else "")
    rules = [rule for named, rule in _rules(css) if not named or named & classes]
    return digest(content, pictures, options, rules)[:16]


@lru_cache
def _rules(css: str) -> list[tuple[set[str], str]]:
    """Each with the classes that a slide must have for it to matter."""
    css = _COLOUR.sub("", re.sub(r"/\*.*?\*/", "", css, flags=re.S))
    found = re.findall(r"([^{}]*)\{([^{}]*)\}", css)
    return [
        (
            set(re.findall(r"\.([\w-]+)", selector)) - _ON_EVERY_SLIDE,
            "".join(f"{selector}{body}".split()),
        )
        for selector, body in found
        if re.search(r":\s*[^\s;]", body)
    ]

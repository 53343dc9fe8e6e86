"""Stand-ins for whatever a template prints that its author did not type as text.

While a topic is filled, each computed value is an opaque token. Any digit left in the text was
therefore typed, and each value can be written later in the way that its surroundings need.
"""

import re
from dataclasses import dataclass
from html import escape
from typing import Any

from deckproof.errors import Place

# Unicode sets these characters aside for a program's internal use.
OPEN, CLOSE, PLACE = "\ufdd0", "\ufdd1", "\ufdd2"
RESERVED = re.compile("[\ufdd0-\ufdef]")
_DIGITS = "".join(chr(0xFDE0 + digit) for digit in range(10))
_HIDE, _SHOW = str.maketrans("0123456789", _DIGITS), str.maketrans(_DIGITS, "0123456789")
TOKEN = re.compile(f"{OPEN}[{_DIGITS}]+{CLOSE}")
PLACE_TOKEN = re.compile(f"{PLACE}[{_DIGITS}]+{CLOSE}")


def markdown_text(text: str) -> str:
    """Text that stays text in Markdown, in raw HTML and past Quarto's shortcodes."""
    return re.sub(r"""[!-$&-+/:-@\[-`{-~]|(?<=[-.])[-.]""", _entity, " ".join(text.split()))


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"


def _tex(text: str) -> str:
    if number := re.fullmatch(r"(−?[\d,.]+%?)(?: × 10([⁻⁰¹²³⁴-⁹]+))?", text):
        tex = number[1].replace(",", "{,}").replace("%", r"\%").replace("−", "-")
        power = (number[2] or "").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
        return rf"{tex}\times10^{{{power}}}" if power else tex
    plain = " ".join(text.split())
    return r"\text{" + re.sub(r"[!-+:-@\[-`{-~-]", lambda c: rf"\char{ord(c[0])}{{}}", plain) + "}"


@dataclass(frozen=True)
class Shown:
    """Text that is not Markdown. `kind` and `about` become its `data-` attribute."""

    text: str
    kind: str = ""
    about: str = ""

    def in_prose(self) -> str:
        attribute = f' data-{self.kind}="{self.about}"' if self.kind else ""
        return f"<span{attribute}>{markdown_text(self.text)}</span>"

    def in_math(self) -> str:
        if self.kind:
            return rf"{{\htmlData{{{self.kind}={self.about}}}{{{_tex(self.text)}}}}}"
        return f"{{{_tex(self.text)}}}"


@dataclass(frozen=True)
class Tag:
    """The start of a claim, or with no name its end."""

    claim: str = ""

    def in_prose(self) -> str:
        return f'<span data-claim="{escape(self.claim)}">' if self.claim else "</span>"


class Ledger:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.reasons: dict[str, str] = {}
        self.frame_counts: dict[str, int] = {}
        self._pieces: list[Shown | Tag] = []
        self._places: list[Place] = []

    def token(self, piece: Shown | Tag) -> str:
        self._pieces.append(piece)
        return OPEN + str(len(self._pieces) - 1).translate(_HIDE) + CLOSE

    def piece(self, token: str) -> Shown | Tag:
        return self._pieces[int(token[1:-1].translate(_SHOW))]

    def place_token(self, place: Place) -> str:
        self._places.append(place)
        return PLACE + str(len(self._places) - 1).translate(_HIDE) + CLOSE

    def place(self, token: str) -> Place:
        return self._places[int(token[1:-1].translate(_SHOW))]

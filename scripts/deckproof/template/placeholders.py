"""Stand-ins for whatever a template prints that its author did not type as text.

While a topic is filled and parsed, each computed value is opaque. Any digit left in the text was
therefore typed, and nothing in a value can be taken for Markdown.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from deckproof.course.language import NumberStyle
from deckproof.errors import Place

# Unicode sets these characters aside for a program's internal use.
OPEN, CLOSE, _AT = "\ufdd0", "\ufdd1", "\ufdd2"
RESERVED = re.compile("[\ufdd0-\ufdef]")
PLACEHOLDER = re.compile(f"{OPEN}[\ufde0-\ufde9]+{CLOSE}")
PLACE = re.compile(f"{_AT}[\ufde0-\ufde9]+{CLOSE}")
_HIDDEN_DIGITS = {ord(str(digit)): 0xFDE0 + digit for digit in range(10)}


class Trace(NamedTuple):
    """What went into a number or a claim."""

    inputs: dict[str, Any]  # values of results, by name
    literals: tuple["Mark", ...] = ()
    typed: tuple[float, ...] = ()  # constants that were given no reason

    @property
    def experiments(self) -> list[str]:
        return list({name.partition(".")[0]: None for name in self.inputs})

    @classmethod
    def of(cls, parts: list["Trace"]) -> "Trace":
        return cls(
            {name: value for part in parts for name, value in part.inputs.items()},
            tuple(literal for part in parts for literal in part.literals),
            tuple(constant for part in parts for constant in part.typed),
        )


@dataclass(frozen=True)
class Mark:
    """What a placeholder stands for. A claim or an image reaches to the next `end`."""

    kind: Literal["text", "number", "literal", "claim", "code", "plot", "image", "end", "shortcode"]
    text: str = ""
    about: str = ""  # a literal's reason, an image's file, or else the thing's name
    value: Any = None
    trace: Trace = Trace({})  # noqa: RUF009


class Placeholders:
    def __init__(self, number_style: NumberStyle = NumberStyle()) -> None:  # noqa: B008
        self.number_style = number_style
        self.marks: dict[str, Mark] = {}
        self.places: dict[str, Place] = {}

    def hold(self, mark: Mark) -> str:
        placeholder = OPEN + str(len(self.marks)).translate(_HIDDEN_DIGITS) + CLOSE
        self.marks[placeholder] = mark
        return placeholder

    def hold_place(self, place: Place) -> str:
        placeholder = _AT + str(len(self.places)).translate(_HIDDEN_DIGITS) + CLOSE
        self.places[placeholder] = place
        return placeholder

    def as_text(self, text: str) -> str:
        """The text as it will read."""
        return PLACEHOLDER.sub(lambda found: self.marks[found[0]].text, PLACE.sub("", text))

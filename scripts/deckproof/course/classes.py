"""The record of a class, as a deck saves it: where it stopped, the time on each slide, the ink."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationError

from deckproof.course.paths import CLASSES
from deckproof.course.seen import Seen
from deckproof.course.settings import Strict
from deckproof.errors import Place, Problem, nearest
from deckproof.files import files_under

FORMAT = 1
Colour = Literal["red", "blue", "green", "black"]
COLOURS: dict[Colour, str] = {
    "red": "#e02b1d",
    "blue": "#1668dc",
    "green": "#0f9150",
    "black": "#14181d",
}
_Pixels = Annotated[float, Field(ge=-100_000, le=100_000)]
_Name = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,500}$")]  # `topic/id`, or a made slide's id


def _pairs(numbers: list[float]) -> list[float]:
    if len(numbers) % 2 or not numbers:
        raise ValueError("should be pairs of x and y")
    return numbers


class Stroke(Strict):
    """`step` and `view` say what the slide showed, as `assets/deck/position.js` gives them."""

    colour: Colour
    step: int = Field(ge=-1)
    view: list[Annotated[int, Field(ge=0)]]
    points: Annotated[list[_Pixels], AfterValidator(_pairs)]


class Sheet(Strict):
    """The ink on a slide, or on one of the boards that were opened there."""

    slide: _Name
    print: str  # the slide's fingerprint at the time
    board: int = Field(ge=0)
    size: tuple[Annotated[_Pixels, Field(gt=0)], Annotated[_Pixels, Field(gt=0)]]
    strokes: list[Stroke]


class ClassRecord(Strict):
    format: Literal[1]
    deck: _Name
    stopped_at: _Name
    seconds: dict[_Name, Annotated[float, Field(ge=0, le=10**7)]]
    ink: list[Sheet]


def find_classes(seen: Seen, decks: list[str]) -> dict[str, tuple[str, ClassRecord]]:
    """Each deck's file and record. A browser may have saved one as `monday (1).json`."""
    found: dict[str, tuple[str, ClassRecord]] = {}
    for path in (path for path in files_under(seen.root / CLASSES) if path.suffix == ".json"):
        file = path.relative_to(seen.root).as_posix()
        record = _parsed(seen.text(file), file)
        name = Path(file).stem if Path(file).stem in decks else record.deck
        if name not in decks:
            raise Problem(f"no deck is called `{name}`. {nearest(name, decks)}", Place(file))
        if record.deck in decks and record.deck != name:
            raise Problem(f"this is a class of `{record.deck}`. Name it after that.", Place(file))
        if name in found:
            raise Problem(f"{found[name][0]} is of the same class. Keep one.", Place(file))
        found[name] = file, record
    return found


def _parsed(text: str, file: str) -> ClassRecord:
    advice = "Save it again from the deck, which still holds the class, or delete it."
    try:
        plain = json.loads(text)
        if not isinstance(plain, dict):
            raise Problem(f"this is not a class record. {advice}", Place(file))
        given = plain.get("format")
        if isinstance(given, int) and given > FORMAT:
            message = f"this record has format {given}. Upgrade deckproof to open it."
            raise Problem(message, Place(file))
        return ClassRecord.model_validate(plain)
    except json.JSONDecodeError as error:
        message = f"this class record is damaged: {error.msg.lower()}. {advice}"
        raise Problem(message, Place(file, error.lineno)) from None
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))[:80] or "the file"
        message = f"this class record is damaged at `{where}`: {fault['msg'].lower()}. {advice}"
        raise Problem(message, Place(file)) from None
    except (RecursionError, ValueError):
        raise Problem(f"this class record is damaged. {advice}", Place(file)) from None

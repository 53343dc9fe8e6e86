"""What `deck/course.yml` and `data/datasets.yml` may hold."""

import codecs
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


def deck_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]*", name) or name.lower() == "index":
        raise ValueError("must be letters, digits, `-` and `_`, and not `index`")
    return name


def _argument_name(name: str) -> str:
    if not name.isidentifier() or name == "rng":
        raise ValueError("must be a name that a Python argument can have, and not `rng`")
    return name


def _inside_folder(name: str) -> str:
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise ValueError("must lie inside the data folder")
    return name


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name
    except LookupError:
        raise ValueError("must name an encoding, such as cp1252 or utf-16") from None


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Meeting(Strict):
    name: Annotated[str, AfterValidator(deck_name)]
    title: str = ""
    date: str = ""
    minutes: float = Field(gt=0)
    reserve: float = Field(default=0, ge=0)
    opening: float | None = Field(default=None, ge=0)
    through: str
    fallback: str | None = None
    runway: str | None = None
    skip: list[str] = []
    stopped_at: str | None = None


class Settings(Strict):
    course: str = ""
    instructor: str = ""
    date: str = ""
    seed: int = Field(default=0, ge=0)
    format: dict[str, Any] = {}  # Quarto's options, for every topic
    topics: list[str] = []
    publish_through: str | None = None
    release_answers: list[str] = []
    release_notebooks: list[str] = []
    meetings: list[Meeting] = []


class Dataset(Strict):
    file: Annotated[str, AfterValidator(_inside_folder)]
    label: str = ""
    citation: str = ""
    licence: str = ""
    url: str | None = Field(default=None, pattern=r"^https?://")
    fingerprint: str | None = Field(default=None, pattern=r"^\d+x\d+-[0-9a-f]+-[0-9a-f]+$")
    encoding: Annotated[str, AfterValidator(_encoding)] = "utf-8-sig"
    separator: Literal[",", ";", "tab", "|"] | None = None
    decimal: Literal[".", ","] | None = None
    thousands: Literal[".", ",", " ", "'"] | None = None
    skip_rows: int = Field(default=0, ge=0)
    skip_last: int = Field(default=0, ge=0)
    sheet: str | None = None
    missing: list[str] = []
    text: list[str] = []
    numbers: list[str] = []
    percent: list[str] = []

    @property
    def decimal_mark(self) -> str:
        return "," if self.decimal == "," or self.thousands == "." else "."


Datasets = dict[Annotated[str, AfterValidator(_argument_name)], Dataset]

"""A course: its folder, and the settings in `deck/course.yml` and `data/datasets.yml`."""

import codecs
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from deckproof import yamlfile
from deckproof.errors import Place, Problem, nearest
from deckproof.files import files_under, read_source

SETTINGS = "deck/course.yml"
DATASETS = "data/datasets.yml"
TOPIC_SUFFIX = ".qmd.j2"


def _deck_name(name: str) -> str:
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
    name: Annotated[str, AfterValidator(_deck_name)]
    title: str = ""
    date: str = ""
    minutes: float = Field(gt=0)
    reserve: float = Field(default=0, ge=0)
    opening: float | None = Field(default=None, ge=0)
    through: str
    fallback: str | None = None
    runway: str | None = None
    stopped_at: str | None = None


class Settings(Strict):
    course: str = ""
    instructor: str = ""
    date: str = ""
    seed: int = Field(default=0, ge=0)
    topics: list[str] = []
    release_answers: list[str] = []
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
    missing: list[str] = []
    text: list[str] = []


Datasets = dict[Annotated[str, AfterValidator(_argument_name)], Dataset]


def require_course(root: Path) -> None:
    if not (root / SETTINGS).is_file():
        raise Problem(
            f"there is no {SETTINGS} here. Go to a course's folder, or start one with `deckproof "
            "new DIR`."
        )


class Course:
    def __init__(self, root: Path) -> None:
        require_course(root)
        self.root = root
        self.settings_file = yamlfile.load(read_source(root, SETTINGS), SETTINGS, Settings)
        self.datasets_file = yamlfile.load(read_source(root, DATASETS, ""), DATASETS, Datasets)
        self.settings = self.settings_file.value
        self.datasets = self.datasets_file.value
        self.topics = self._topics()
        self.decks = [*self.topics, *(meeting.name for meeting in self.settings.meetings)]
        self._check_deck_names()

    def _topics(self) -> dict[str, str]:
        """Topic files by name: those listed in their order, then the rest alphabetically."""
        found = {}
        for path in files_under(self.root / "deck/topics"):
            file = path.relative_to(self.root).as_posix()
            if path.suffix == ".qmd":
                raise Problem(f"a topic's name must end in {TOPIC_SUFFIX}.", Place(file))
            if path.name.endswith(TOPIC_SUFFIX):
                try:
                    found[_deck_name(file.removeprefix("deck/topics/")[: -len(TOPIC_SUFFIX)])] = (
                        file
                    )
                except ValueError as error:
                    raise Problem(f"a topic's name {error}.", Place(file)) from None
        if not found:
            raise Problem(f"no topics yet. Write one as deck/topics/NAME{TOPIC_SUFFIX}.")
        for index, name in enumerate(self.settings.topics):
            if name not in found:
                raise Problem(
                    f"there is no deck/topics/{name}{TOPIC_SUFFIX}. {nearest(name, found)}",
                    self.settings_file.place("topics", index),
                )
        return {name: found[name] for name in [*self.settings.topics, *found]}

    def _check_deck_names(self) -> None:
        taken = {name.lower() for name in self.topics}
        for index, meeting in enumerate(self.settings.meetings):
            if meeting.name.lower() in taken:
                raise Problem(
                    f"a topic or meeting is already called `{meeting.name}`. Choose another name.",
                    self.settings_file.place("meetings", index, "name"),
                )
            taken.add(meeting.name.lower())
        for index, name in enumerate(self.settings.release_answers):
            if name not in self.decks:
                raise Problem(
                    f"no deck is called `{name}`. {nearest(name, self.decks)}",
                    self.settings_file.place("release_answers", index),
                )

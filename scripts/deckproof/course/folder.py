"""A course as its folder gives it: the settings, and the list of topics."""

from pathlib import Path

from deckproof.course import yamlfile
from deckproof.course.paths import DATASETS, SETTINGS, TOPIC_SUFFIX
from deckproof.course.settings import Datasets, Settings, deck_name
from deckproof.errors import Place, Problem, nearest
from deckproof.files import files_under, read_source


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
                    found[deck_name(file.removeprefix("deck/topics/")[: -len(TOPIC_SUFFIX)])] = file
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

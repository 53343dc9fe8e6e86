"""A course as its folder gives it: the settings, and the list of topics."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from deckproof.course import yamlfile
from deckproof.course.classes import find_classes
from deckproof.course.language import NumberStyle, number_style
from deckproof.course.paths import DATASETS, MEETINGS, PLAIN, SETTINGS, TOPICS
from deckproof.course.seen import Seen
from deckproof.course.settings import Datasets, Meeting, Settings
from deckproof.course.topicfiles import TopicFile, find_topics, named
from deckproof.errors import Place, Problem, nearest
from deckproof.files import read_source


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
        self.seen = Seen(root)
        options = yamlfile.load_any(self.seen.text(SETTINGS), SETTINGS)
        files = find_topics(self.seen, TOPICS, options)
        self.pages = [each.file for each in files if not each.is_deck]
        self.topics = self._in_order(named([each for each in files if each.is_deck]))
        self.meetings = [meeting.name for meeting in self.settings.meetings]
        self.decks = [*self.topics, *self.meetings]
        self._check_deck_names()
        # A meeting's own slides are read as a topic is, under the meeting's name.
        self.files = self.topics | self._of_meetings(find_topics(self.seen, MEETINGS, options))
        self.classes = find_classes(self.seen, self.decks)
        stopped = [self._with_recorded_stop(meeting) for meeting in self.settings.meetings]
        self.settings = self.settings.model_copy(update={"meetings": stopped})

    @cached_property
    def number_style(self) -> NumberStyle:
        """For plots, which belong to no one topic. A bad `lang` is reported by the topics."""
        given = self.settings.format
        with suppress(ValueError, AttributeError):
            return number_style(str(given.get("revealjs", given).get("lang", "en")))
        return NumberStyle()

    def _with_recorded_stop(self, meeting: Meeting) -> Meeting:
        if meeting.stopped_at or meeting.name not in self.classes:
            return meeting
        stop = self.classes[meeting.name][1].stopped_at
        is_in_opening = "/" not in stop or stop.startswith(f"{meeting.name}/")
        return meeting.model_copy(update={"stopped_at": "title" if is_in_opening else stop})

    def place_in_meeting(self, index: int, *keys: str | int) -> Place:
        meeting = self.settings_file.value.meetings[index]
        if keys == ("stopped_at",) and not meeting.stopped_at and meeting.name in self.classes:
            return Place(self.classes[meeting.name][0])
        return self.settings_file.place("meetings", index, *keys)

    def _in_order(self, found: dict[str, TopicFile]) -> dict[str, TopicFile]:
        """Those listed in their order, then the rest alphabetically."""
        if not found:
            others = f" {self.pages[0]} is not in the format revealjs." if self.pages else ""
            raise Problem(f"no topics yet. Write one as {TOPICS}/NAME{PLAIN}.{others}")
        for index, name in enumerate(self.settings.topics):
            if name not in found:
                raise Problem(
                    f"there is no topic `{name}` in {TOPICS}/. {nearest(name, found)}",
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
        for key in ("release_answers", "release_notebooks"):
            for index, name in enumerate(getattr(self.settings, key)):
                if name not in self.decks:
                    raise Problem(
                        f"no deck is called `{name}`. {nearest(name, self.decks)}",
                        self.settings_file.place(key, index),
                    )
        place, last = self.settings_file.place("publish_through"), self.settings.publish_through
        if last is None and ("publish_through",) in self.settings_file.lines:
            raise Problem("name a meeting here. To publish everything, delete this line.", place)
        if last is not None and last not in self.meetings:
            raise Problem(f"no meeting is called `{last}`. {nearest(last, self.meetings)}", place)

    def _of_meetings(self, files: list[TopicFile]) -> dict[str, TopicFile]:
        found: dict[str, TopicFile] = {}
        for each in files:
            name = Path(each.file.removesuffix(".j2")).stem
            if name not in self.meetings:
                message = f"no meeting is called `{name}`. {nearest(name, self.meetings)}"
                raise Problem(message, Place(each.file))
            if found.setdefault(name, each) is not each:
                message = f"{found[name].file} is for the same meeting. Keep one."
                raise Problem(message, Place(each.file))
        return found

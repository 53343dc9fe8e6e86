"""The topics that have been read. Each is read when it is first asked for."""

from collections.abc import Callable, Iterable

from deckproof.course.folder import Course
from deckproof.document.look import Look
from deckproof.document.topic import Topic
from deckproof.document.topics import TopicReader
from deckproof.errors import Problem


class Shelf:
    """A draft is tried by itself with `try_out`. If that fails, it is set aside with no slides,
    unless it is one of the decks that were asked for by name."""

    def __init__(
        self,
        course: Course,
        reader: TopicReader,
        only: list[str] | None,
        try_out: Callable[[Topic], None],
    ) -> None:
        self._reader, self._try_out = reader, try_out
        files, named = course.files, only or []
        asked_for = course.topics.keys() & named
        self._drafts = {name for name in files if files[name].is_draft} - asked_for
        # To find a meeting's stops, a build may read topics that it does not show.
        reader.excuse(files.keys() - asked_for if only else self._drafts)
        self.topics: dict[str, Topic] = {}
        self.set_aside: list[Topic] = []

    def get(
        self, names: list[str], also: Iterable[str] = (), host: Look | None = None
    ) -> list[Topic]:
        if new := [name for name in names if name not in self.topics]:
            for topic in self._reader.read(new, also, host):
                self.topics[topic.name] = topic
                if topic.name in self._drafts:
                    self._vet(topic)
        return [self.topics[name] for name in names]

    def _vet(self, draft: Topic) -> None:
        try:
            self._try_out(draft)
        except Problem as problem:
            draft.slides, draft.problems, draft.typed_numbers = [], [problem], []
            self.set_aside.append(draft)

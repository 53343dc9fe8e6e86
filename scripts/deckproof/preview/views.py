"""Keep a draft of whatever is being looked at, and draft it anew when a file is saved."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from time import monotonic, sleep

from deckproof.cache import FOLDER, Cache
from deckproof.commands.remarks import remarks
from deckproof.course.paths import CHECKED, PLAIN
from deckproof.document.making import Order, make_edition
from deckproof.errors import Cancelled, NoSuchDeck, Problem, Say
from deckproof.files import file_digest
from deckproof.preview.draft import Draft

SOURCES = (".py", ".yml", ".yaml", ".tex", ".bib", ".css", ".scss", ".mplstyle")
EMPTY = sha256().hexdigest()
HEAD_START = 0.1  # seconds that the browser has the cores to itself, to show a sketch


@dataclass(eq=False)
class View:
    """A deck by its name, or with none the pages about the course."""

    name: str
    draft: Draft | None = None  # the last good one
    is_due: bool = True
    work: str = "Drafting"  # what is under way, if anything
    error: str = ""
    warning: str = ""
    watchers: int = 0
    said: list[str] = field(default_factory=list)


class Views:
    def __init__(self, root: Path, home: str, say: Say) -> None:
        self._root, self._say = root, say
        self.changed = threading.Condition()
        self._newest = View(home)
        self._views = {home: self._newest}
        self._cancel: Future[None] = Future()
        self._digests: dict[str, str | None] = {}
        self._topics: dict[str, str] = {}  # their names, by file
        self._unfetched: set[str] = set()  # not asked for again at every save

    def get(self, name: str) -> View:
        with self.changing():
            self._newest = self._views.setdefault(name, View(name))
            return self._newest

    @contextmanager
    def watching(self, name: str) -> Iterator[View]:
        with self.changed:
            view = self.get(name)
            view.watchers += 1
        try:
            yield view
        finally:
            with self.changed:
                view.watchers -= 1

    def _tell(self) -> None:
        with self.changed:
            self.changed.notify_all()

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self.changed:
            yield
            self.changed.notify_all()

    @contextmanager
    def reporting(self, view: View) -> Iterator[None]:
        """Show what goes wrong, and carry on: the next save may well mend it."""
        try:
            yield
        except Cancelled:
            raise
        except Exception as error:
            with self.changing():
                view.error = error.report(self._root) if isinstance(error, Problem) else repr(error)
                view.draft = None if isinstance(error, NoSuchDeck) else view.draft
            self._say(f"error: {view.error}")

    def saved(self, paths: set[Path]) -> None:
        files = {path.relative_to(self._root).as_posix() for path in paths}
        with self.changed:
            if self._outdates_the_work(files):
                self.cancel()
            kept = [v for v in self._views.values() if v.watchers or v is self._newest]
            self._views = {view.name: view for view in kept}
            for view in kept:
                view.work = "Drafting"
        for view in kept:
            if view.draft and view.watchers:
                with self.reporting(view):
                    view.draft.sketch_files(files)
        self._tell()
        sleep(HEAD_START)
        with self.changing():
            # A topic that nobody is looking at must still have its faults told.
            for name in (self._topics[file] for file in files & self._topics.keys()):
                if not any(view.draft and view.draft.covers(name) for view in kept):
                    self._views.setdefault(name, View(name))
            for view in self._views.values():
                view.is_due, view.work = True, "Drafting"

    def _outdates_the_work(self, files: set[str]) -> bool:
        """A task may write files as it runs, and must not cancel itself by that."""
        read = {file for view in self._views.values() if view.draft for file in view.draft.inputs}
        given = (file for file in files if file in read or file.endswith(SOURCES))
        try:
            now = {file: file_digest(self._root / file) for file in given}
        except OSError:  # an editor holds it, or has just moved it away
            return True
        now = {file: was for file, was in now.items() if was != EMPTY}  # as in mid-write
        has_changed = not now.items() <= self._digests.items()
        self._digests |= now
        return has_changed or any(file.endswith((CHECKED, PLAIN)) for file in files)

    def cancel(self) -> None:
        with self.changed:
            if not self._cancel.done():
                self._cancel.set_result(None)

    def keep_drafting(self) -> None:
        while True:
            with self.changed:
                self.changed.wait_for(lambda: any(view.is_due for view in self._views.values()))
                due = (view for view in self._views.values() if view.is_due)
                view = max(due, key=lambda view: (view is self._newest, view.watchers))
                view.is_due, self._cancel = False, Future()
            with suppress(Cancelled), self.reporting(view):
                self._redraft(view, self._cancel)
            with self.changing():
                view.work = "Drafting" if view.is_due or self._cancel.done() else ""

    def _redraft(self, view: View, cancel: "Future[None]") -> None:
        def say(text: str) -> None:
            self._say(text)
            with self.changing():
                view.work = view.work and text  # a page that is made later may speak too

        began, only, failed = monotonic(), [view.name] if view.name else None, self._unfetched
        order = Order(
            only,
            allows_typed=True,
            may_fetch=lambda url: url not in failed,
            cancel=cancel,
            stays_warm=True,
        )
        edition = make_edition(self._root, Cache(self._root / FOLDER), say, order)
        failed.update(edition.media.unfetched)
        self._topics = {each.file: name for name, each in edition.course.files.items()}
        if view.draft and not cancel.done():
            view.draft.sketch_edition(edition)
            self._tell()
        if cancel.done():
            raise Cancelled
        draft = Draft(view.name, edition, say)
        faults = [*edition.typed_numbers, *(topic.problems[0] for topic in edition.set_aside)]
        warning = "\n".join(f"warning: {problem}" for problem in faults)
        with self.changing():
            if cancel.done():  # it would undo the sketch of a newer save
                raise Cancelled
            view.draft, view.error, view.warning = draft, "", warning
        lines = [*remarks(edition), *filter(None, [warning])]
        for line in (line for line in lines if line not in view.said):
            self._say(line)
        view.said = lines
        self._say(f"Draft ready in {monotonic() - began:.1f} s")

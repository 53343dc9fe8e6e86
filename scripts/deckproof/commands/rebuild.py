"""The build itself: make an edition of the course, and write the outputs whose keys have moved."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from deckproof.cache import FOLDER, Cache
from deckproof.commands.remarks import remarks
from deckproof.commands.unchanged import Finished, sources_key
from deckproof.compute.inputs import Input, state
from deckproof.compute.results import record
from deckproof.course.folder import require_course
from deckproof.course.paths import FRONT, RECORD, REVIEW, REVIEW_FOLDER, STUDENT_INDEX, DeckFiles
from deckproof.course.remote import is_offline
from deckproof.document.edition import Edition
from deckproof.document.making import Order, make_edition
from deckproof.errors import Problem, Say
from deckproof.writers.ahead import render_ahead
from deckproof.writers.folder import BuildFolder, Output, locked
from deckproof.writers.outputs import Outputs, holdings


@contextmanager
def building(
    root: Path, say: Say, only: str | None = None, keep_edited: bool = False
) -> Iterator["Build"]:
    """A finished build, whose folder stays locked. With `keep_edited`, a built file that was
    changed by hand is left as it is."""
    require_course(root)
    with locked(root, say) as folder:
        try:
            build = Build(folder, say, only)
            build.write(keep_edited)
        except Problem:
            if folder.made:
                say("Stopped. The files in build/ are still those of the last good build.")
            raise
        yield build


class Build:
    def __init__(self, folder: BuildFolder, say: Say, only: str | None) -> None:
        self.folder, self._say, self._only = folder, say, only
        root, cache = folder.root, Cache(folder.root / FOLDER)
        self._sources = sources_key(root, only)
        whole: Finished | None = cache.get(sources_key(root, None)) if only else None
        self._rest_is_current = not only or bool(whole and whole.still_stands(root))
        meanwhile, held = partial(render_ahead, say=say), holdings(folder) if only else {}

        def make(decks: list[str] | None) -> Edition:
            order = Order(decks, meanwhile=meanwhile, may_fetch=lambda _: True, holdings=held)
            return make_edition(root, cache, say, order)

        self.edition = make([only] if only else None)
        # What has been withdrawn cannot wait. A deck that cannot be built anew loses its files.
        decks = {_deck_of(file) for file in self.edition.withdrawn} - {only}
        course = self.edition.course
        decks -= {name for name, topic in course.topics.items() if topic.is_draft}
        if only and (others := [name for name in course.decks if name in decks]):
            with suppress(Problem):
                self.edition = make([only, *others])
        self.outputs = Outputs(self.edition, say)

    def write(self, keep_edited: bool) -> None:
        folder, root, edition, only = self.folder, self.folder.root, self.edition, self._only
        extras = self.outputs.current_extras(folder)
        outputs = self.outputs.of_decks | self.outputs.of_numbers
        outputs |= {} if only else self.outputs.of_course(extras)
        others = set(folder.made) - {*outputs, *extras}
        stale = self._stale_among(others) if only else others

        due = {n: o for n, o in outputs.items() if not (keep_edited and folder.was_made(n, o.key))}
        due |= {
            name: Output.of(text) for name, text in record.updates(root, edition.recorded).items()
        }
        folder.write(due, [*stale, *([] if only else record.orphans(root, edition.on_record))])
        withdrawn = stale & {*edition.withdrawn, STUDENT_INDEX} if only else set()
        if gone := ", ".join(sorted(withdrawn)):
            self._say(f"Deleted {gone}, which held what students no longer get.")
        if printed := ", ".join(
            sorted(name for name in stale - withdrawn if name.endswith(".pdf"))
        ):
            self._say(f"Deleted {printed}, made from older decks. `pdf` prints them anew.")
        if not only:
            edition.cache.prune()

        left = [] if self._rest_is_current else self._left_behind(others - stale)
        self.finished = Finished(
            self._inputs(), folder.made, [*outputs, *extras], remarks(edition) + left
        )
        if sources_key(root, only) == self._sources:  # or else something was saved in mid-build
            edition.cache.put(self._sources, self.finished)

    def _inputs(self) -> set[tuple[Input, str | None]]:
        edition, root = self.edition, self.folder.root
        files = {source.shown: source.file_digest for source in edition.sources.values()}
        files |= edition.course.seen.digests
        now = [Input("folder", RECORD), *(Input("file", name) for name in record.files(root))]
        if edition.media.unfetched and not is_offline():  # so that the next build asks again
            now.append(Input("unseen", "fetches remote files"))
        if edition.failures:  # of a draft: nothing says what they would have used
            now.append(Input("unseen", "has tasks that failed"))
        return {
            *edition.provenance.states,
            *((Input("file", name), was) for name, was in files.items()),
            *((used, state(used, root)) for used in now),
        }

    def add(self, files: dict[str, bytes]) -> None:
        """Write PDFs or contact sheets, and link to them."""
        extras = self.outputs.current_extras(self.folder) | set(files)
        pages = {} if self._only else self.outputs.of_course(extras)
        added = {
            n: Output(self.outputs.extras[n], Output.of(text).make) for n, text in files.items()
        }
        linking = {name: page for name, page in pages.items() if not name.startswith(REVIEW_FOLDER)}
        self.folder.write(added | linking)

    def _stale_among(self, others: set[str]) -> set[str]:
        """The older extras of the decks that were built, the files of decks that are gone, and
        whatever holds something that has been withdrawn."""
        unbuilt = set(self.edition.course.decks) - {deck.name for deck in self.edition.decks}
        stale = {name for name in others if _deck_of(name) not in {None, *unbuilt}}
        withdrawn = {*self.edition.withdrawn, STUDENT_INDEX} if self.edition.withdrawn else set()
        return stale | (others & withdrawn)

    def _left_behind(self, files: set[str]) -> list[str]:
        decks = sorted({f"`{deck}`" for name in files if (deck := _deck_of(name))})
        names = decks + [page for page in (FRONT, STUDENT_INDEX, REVIEW) if page in files]
        text = f"Not built, so perhaps out of date or with dead links: {', '.join(names)}."
        return [f"{text} Build the whole course before you publish."] if names else []


def _deck_of(file: str) -> str | None:
    name = Path(file).stem
    return name if name != "index" and file in DeckFiles.of(name) else None

"""`deckproof build`: bring `build/` and the record up to date."""

from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from deckproof.cache import FOLDER, Cache
from deckproof.commands import unchanged as stamp
from deckproof.compute import record
from deckproof.course.paths import FRONT, STUDENT_INDEX, DeckFiles
from deckproof.errors import Say
from deckproof.writers import folder as publish

if TYPE_CHECKING:
    from deckproof.commands.draft import Draft


def build(root: Path, say: Say, only: str | None = None) -> None:
    cache = Cache(root / FOLDER)
    sources = stamp.sources_digest(root)
    done = stamp.with_same_inputs(root, cache, only, sources)
    unchanged = done and stamp.outputs_unchanged(root, done)
    if not done or not unchanged:
        from deckproof.course.folder import require_course

        require_course(root)
        with publish.locked(root, say):
            done = _rebuild(root, cache, say, only, sources)
    for remark in done["remarks"]:
        say(remark)
    page = DeckFiles.of(only).instructor if only else FRONT
    say(f"{'Nothing has changed' if unchanged else 'Built'}. Open {page}")


def build_if_edited(root: Path, say: Say) -> "Draft":
    """For `check` and `pdf`, which take the built files as they are unless the sources moved."""
    from deckproof.commands.draft import make_draft

    cache = Cache(root / FOLDER)
    done = stamp.with_same_inputs(root, cache, None, stamp.sources_digest(root))
    if not done or not all((root / name).is_file() for name in done["outputs"]):
        build(root, say)
    return make_draft(root, cache, say)


def add_extras(draft: "Draft", files: dict[str, bytes]) -> None:
    """Publish PDFs or contact sheets, and link to them. Hold the lock."""
    from deckproof.writers.outputs import index_pages

    root = draft.course.root
    publish.publish(root, files | index_pages(draft, publish.present(root) | set(files)))


def _rebuild(root: Path, cache: Cache, say: Say, only: str | None, sources: str) -> stamp.Stamp:
    from deckproof.commands.draft import make_draft
    from deckproof.writers import outputs

    draft = make_draft(root, cache, say, only)
    files = outputs.deck_files(draft) | outputs.numbers_file(draft)
    extras = _extras_still_true(root, draft, files)
    if only:
        others = {f for name in draft.course.decks if name != only for f in DeckFiles.of(name)}
        owned = {f for name in publish.made(root) for f in DeckFiles.of(Path(name).stem)}
        kept = extras | others | (publish.made(root) - owned) | {STUDENT_INDEX}
    else:
        files |= outputs.course_pages(draft, extras)
        kept = extras
    stamp.forget_whole_build(cache)
    publish.publish(root, files | record.updates(root, draft.results), keep=kept.__contains__)
    if not only:
        for name in record.orphans(root, draft.catalog.experiments):
            (root / name).unlink()
        cache.prune()
    done: stamp.Stamp = {
        "sources": sources,
        "data": {source.shown: source.file_digest for source in draft.sources.values()},
        "outputs": stamp.digests(root, [*extras, *record.files(root)])
        | {name: sha256(content).hexdigest() for name, content in files.items()},
        "remarks": draft.remarks,
    }
    if stamp.sources_digest(root) == sources:  # or else something was saved in mid-build
        stamp.save(cache, only, done)
    return done


def _extras_still_true(root: Path, draft: "Draft", files: dict[str, bytes]) -> set[str]:
    """A PDF of a deck that has changed could show an old number, or answers since withheld."""
    return {
        extra
        for deck in draft.decks
        for extra, origin in DeckFiles.of(deck.name).extras.items()
        if (root / extra).is_file() and publish.is_on_disk(root, origin, files[origin])
    }

"""`deckproof build`: bring `build/` and the record up to date."""

from pathlib import Path

from deckproof.cache import FOLDER, Cache
from deckproof.commands.unchanged import Finished, sources_key
from deckproof.course.paths import FRONT, DeckFiles
from deckproof.errors import Say


def build(root: Path, say: Say, only: str | None = None) -> None:
    done: Finished | None = Cache(root / FOLDER).get(sources_key(root, only))
    if done and done.still_stands(root):
        outcome = "Nothing has changed"
    else:
        from deckproof.commands.rebuild import building

        with building(root, say, only) as built:
            done, outcome = built.finished, "Built"
    for remark in done.remarks:
        say(remark)
    say(f"{outcome}. Open {DeckFiles.of(only).instructor if only else FRONT}")

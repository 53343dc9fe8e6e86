"""Why a build or a record does not match what `verify` computes."""

import tempfile
from pathlib import Path
from typing import Any

from deckproof.cache import FOLDER, Cache
from deckproof.commands.unchanged import Finished, sources_key
from deckproof.compute.inputs import Input
from deckproof.compute.results.record import UNKNOWN
from deckproof.compute.results.stored import differences
from deckproof.compute.runner import Runner
from deckproof.course.paths import RECORD
from deckproof.document.edition import Edition


def of_build(root: Path) -> str:
    done: Finished | None = Cache(root / FOLDER).get(sources_key(root, None))
    if not done:
        return "The course has not been built since its sources last changed."
    inputs = (used for used in done.changed_inputs(root) if used.kind != "unseen")
    if changed := [str(used) for used in inputs if not used.name.startswith(RECORD)]:
        return f"Changed since the last build: {', '.join(changed)}."
    return "Its sources are as they were at the last build."


def of_result(edition: Edition, name: str, entry: dict[str, Any], differing: set[str]) -> str:
    """Of an experiment that gave other values from the same code and inputs."""
    result, was = edition.results[name], entry.get("packages", {})
    if earlier := [
        f"`{given}`" for given in edition.catalog.tasks[name].inputs if given in differing
    ]:
        return f"follows from {', '.join(earlier)}"
    if any(differences(result.value, _run_again(edition, name), name)):
        return "cannot be repeated: look for randomness that no seed reaches, such as the clock"
    versions = result.packages.items()
    if moved := [f"{p} {was[p]}, not {now}" for p, now in versions if was.get(p, now) != now]:
        return f"came from another library version: {'; '.join(moved)}"
    if unknown := ", ".join(str(Input(*note[:2])) for note in result.used if note[2] == UNKNOWN):
        return f"may have come from another input, which the record cannot hold: {unknown}"
    return "repeats here, so it came from another processor, or a library behind those it imports"


def _run_again(edition: Edition, name: str) -> Any:
    with tempfile.TemporaryDirectory(prefix="deckproof-") as scratch:
        empty = Cache(Path(scratch))
        with Runner(
            edition.course, edition.catalog, empty, edition.tools, lambda _: None
        ) as runner:
            runner.compute([name])
    return runner.results[name].value

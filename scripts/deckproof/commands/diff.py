"""`deckproof diff`: the results that moved since a git revision, as Markdown for a pull request."""

import re
import subprocess
from pathlib import Path
from typing import Any

from deckproof.cache import FOLDER, Cache
from deckproof.compute.results import record
from deckproof.compute.results.stored import ABSENT, differences
from deckproof.course.paths import RECORD
from deckproof.document.edition import Edition, make_edition
from deckproof.document.tree import marks
from deckproof.errors import Problem, Say


def diff(root: Path, ref: str, say: Say) -> str:
    old = _record_at(root, ref)
    edition = make_edition(root, Cache(root / FOLDER), say)
    shown, drawn = _slides_showing(edition)
    numbers = (number for slide in edition.slides for number in marks(slide.nodes, "number"))
    values = {name: value for number in numbers for name, value in number.trace.inputs.items()}
    rows, unquoted = [], []
    for name in sorted({*old, *edition.recorded}):
        if name not in edition.recorded:
            unquoted.append(f"- `{name}` was removed.")
            continue
        moved = list(differences(old.get(name, {}), edition.results[name].value, name, floor=0))
        for field, before, after in moved:
            parts = [(field, before, after)]
            if isinstance(after, dict | list):  # a new group of values, some perhaps on slides
                inside = [n for n in shown if n.startswith(f"{field}.")]
                parts = [(n, ABSENT, values.get(n, True)) for n in inside]
            for part, was, now in parts:
                if part in shown:
                    rows.append(
                        f"| `{part}` | {' | '.join(_cells(was, now))} | {_ids(shown[part])} |"
                    )
        if rest := [change for change in moved if change[0] not in shown]:
            field, before, after = rest[0]
            example = f"`{field}`: {' → '.join(_cells(before, after))}"
            news = (
                "is new"
                if name not in old
                else f"has {len(rest):,} that no slide quotes, such as {example}"
            )
            figures = f" It is drawn on {_ids(drawn[name])}." if name in drawn else ""
            unquoted.append(f"- `{name}` {news}.{figures}")
    if not rows and not unquoted:
        return f"No result has moved since `{ref}`."
    table = ["| Number | Old | New | Slides |", "|:--|--:|--:|:--|", *rows, ""] if rows else []
    others = ["Other changed values:", "", *unquoted] if unquoted else []
    return "\n".join([f"### Results that moved since `{ref}`", "", *table, *others]).strip()


def _git(root: Path, *arguments: str) -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False)
    except FileNotFoundError:
        raise Problem("comparing with a revision needs git.") from None
    if done.returncode:
        raise Problem(
            f"git cannot read `{arguments[-1]}`: {done.stderr.decode(errors='replace').strip()}"
        )
    return done.stdout


def _record_at(root: Path, ref: str) -> dict[str, Any]:
    commit = _git(root, "rev-parse", "--verify", "--end-of-options", ref).decode().strip()
    listing = _git(root, "ls-tree", "-z", "--name-only", commit, f"{RECORD}/").decode()
    results = {}
    for file in filter(None, listing.split("\0")):
        name = Path(file).stem
        if entry := record.parse(_git(root, "show", f"{commit}:./{file}"), name):
            results[name] = entry["result"]
    return results


def _slides_showing(edition: Edition) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Slide ids by each number or claim that they quote, and by each experiment that they draw."""
    shown: dict[str, list[str]] = {}
    drawn: dict[str, list[str]] = {}
    for slide in edition.slides:
        for mark in marks(slide.nodes, "number") + marks(slide.nodes, "claim"):
            for name in mark.trace.inputs:
                shown.setdefault(name, []).append(slide.id)
        for plot in marks(slide.nodes, "plot"):
            for name in edition.catalog.tasks[plot.about].inputs:
                drawn.setdefault(name, []).append(slide.id)
    return shown, drawn


def _ids(slides: list[str]) -> str:
    return ", ".join(f"`{slide}`" for slide in dict.fromkeys(slides))


def _cells(old: Any, new: Any) -> list[str]:
    """Short, but with enough digits to tell the two apart."""
    for digits in range(6, 18):
        cells = [f"{v:.{digits}g}" if isinstance(v, float) else str(v)[:60] for v in (old, new)]
        if cells[0] != cells[1]:
            break
    return [re.sub(r"([\\`*_<>|\[\]$&@#~])", r"\\\1", " ".join(cell.split())) for cell in cells]

"""Run the Quarto command line."""

import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from deckproof.errors import Problem
from deckproof.tools import conda, pandoc
from deckproof.tools.install import Tools

# The format of a raw node that Quarto must read for itself, such as a shortcode or a diagram.
SOURCE = "\ufdd7qmd"
NO_TITLE_SLIDE = "_support/title-slide.html"
SUBHEADINGS = "_support/subheadings.lua"
_LOADER = "_support/load.lua"
_CACHE_VARIABLE = {"darwin": "HOME", "win32": "LOCALAPPDATA"}.get(sys.platform, "XDG_CACHE_HOME")
_OURS = re.compile(r"\.|_quarto[.-]|_metadata\.|_environment|deckproof-|_support$")


class Setup(NamedTuple):
    """Quarto runs in a mirror of the course, so that it finds the files that the options name."""

    root: Path
    folder: str
    project: str
    format: str
    options: dict[str, Any]


def front_matter(format: str, options: dict[str, Any]) -> str:
    """JSON is YAML. What is about the document, and not its format, stands at the top."""
    general = ("title", "subtitle", "author", "date", "lang", "bibliography", "nocite", "filters")
    top = {key: options[key] for key in general if key in options} | {"engine": "markdown"}
    top["format"] = {format: {key: value for key, value in options.items() if key not in top}}
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in top.items())
    return "\n".join(["---", *lines, "---\n\n"])


def support_files() -> dict[str, str]:
    """What must lie beside a `.qmd` for Quarto to render it. The partial is for decks that bring
    their own title slide."""
    return {SUBHEADINGS: _script(SUBHEADINGS), NO_TITLE_SLIDE: "\n"}


@contextmanager
def rendered(
    tools: Tools, setup: Setup, documents: dict[str, list[Any]]
) -> Iterator[dict[str, Path]]:
    """The page for each document, given as Pandoc's blocks. Quarto gets the very tree that was
    checked. Only the document `frame` lists the sources."""
    files = support_files() | {_LOADER: _script(_LOADER)}
    filters = [{"at": "pre-ast", "path": _LOADER}, *setup.options.get("filters", []), SUBHEADINGS]
    for name, blocks in documents.items():
        own = {"filters": filters, "suppress-bibliography": name != "frame"}
        sources: list[str] = []
        tree = json.dumps(_without_sources(blocks, sources))
        body = (f"::::: {{#source-{n}}}\n\n{text}\n\n:::::\n\n" for n, text in enumerate(sources))
        files[f"deckproof-{name}.json"] = pandoc.as_document(tree)
        files[f"deckproof-{name}.qmd"] = front_matter(setup.format, setup.options | own)
        files[f"deckproof-{name}.qmd"] += "".join(body)
    with tempfile.TemporaryDirectory(prefix="deckproof-") as mirror:
        folder, project = Path(mirror, setup.folder), Path(mirror, setup.project)
        _mirror(setup.root.absolute(), Path(mirror), setup.folder)
        (folder / "_support").mkdir()
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        # Quarto's styles for a document depend on those before it, so the frame goes first.
        names = [
            f"/{folder.relative_to(project).as_posix()}/deckproof-{n}.qmd"
            for n in sorted(documents)
        ]
        render = [re.sub(r"[^\w/.-]", "?", posixpath.normpath(name)) for name in names]
        (project / "_quarto.yml").write_bytes(json.dumps({"project": {"render": render}}).encode())
        _run(tools, project)
        yield {name: folder / f"deckproof-{name}.html" for name in documents}


def _script(name: str) -> str:
    return Path(__file__).with_name(Path(name).name).read_text("utf-8")


def _without_sources(element: Any, sources: list[str]) -> Any:
    """Each source moves to the list, and leaves the id under which `load.lua` will find it."""
    if isinstance(element, list):
        return [_without_sources(part, sources) for part in element]
    if not isinstance(element, dict) or "c" not in element:
        return element
    if element["t"].startswith("Raw") and element["c"][0] == SOURCE:
        sources.append(element["c"][1])
        return element | {"c": ["source", f"source-{len(sources) - 1}"]}
    return element | {"c": _without_sources(element["c"], sources)}


def _mirror(root: Path, mirror: Path, folder: str) -> None:
    """Real folders lead down to `folder`. All else is a link, and Quarto writes through none."""
    path = PurePosixPath(folder)
    (mirror / path).mkdir(parents=True)
    for level in [path, *path.parents]:
        for entry in (root / level).iterdir():
            if not _OURS.match(entry.name) and not (mirror / level / entry.name).exists():
                _link(entry, mirror / level / entry.name)


def _link(entry: Path, link: Path) -> None:
    if sys.platform != "win32":
        link.symlink_to(entry)
    elif entry.is_dir():  # there, a symbolic link takes an administrator
        import _winapi

        _winapi.CreateJunction(str(entry), str(link))
    else:
        with suppress(PermissionError):  # such as a workbook that is open
            shutil.copyfile(entry, link)


def _run(tools: Tools, project: Path) -> None:
    """Each run has a cache of its own. Quarto rewrites its cached stylesheets in place, so two runs
    that shared one could leave a stylesheet empty for good. Deno's cache is safe to share."""
    with tempfile.TemporaryDirectory(prefix="deckproof-") as cache:
        caches = {_CACHE_VARIABLE: cache, "DENO_DIR": str(conda.cache_folder() / "deno")}
        done = subprocess.run(
            [tools.quarto, "render"],
            cwd=project,
            env=os.environ | tools.environment | caches | {"NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    if done.returncode:
        said = done.stderr.decode(errors="replace")
        said = re.split(r"(?i)stack trace", said[max(0, said.find("ERROR")) :])[0]
        raise Problem(f"Quarto failed:\n{said[-1500:].strip()}")

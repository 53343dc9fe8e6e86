"""Run the Quarto command line."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deckproof.errors import Problem
from deckproof.tools import pandoc
from deckproof.tools.install import Tools

_REVEAL = {
    "template-partials": ["_support/title-slide.html"],
    "width": 1280,
    "height": 720,
    "margin": 0,
    "min-scale": 0.1,
    "max-scale": 10,
    "slide-level": 2,
    "auto-stretch": False,
    "default-timing": 60,
    "history": False,
    "fragment-in-url": True,
    "code-copy": False,
    "code-line-numbers": False,
    "highlight-style": "a11y",
    "tbl-colwidths": False,
}
# Citing every source makes a citation read the same whichever slides are rendered with it.
_CITING = {"bibliography": "_support/sources.bib", "nocite": "@*", "link-citations": False}


def front_matter(title: str, bibliography: str, more: dict[str, object]) -> str:
    options = {
        "title": title,
        "lang": "en",
        "engine": "markdown",
        "filters": ["_support/subheadings.lua"],
        "format": {"revealjs": _REVEAL},
        **(_CITING if bibliography else {}),
        **more,
    }
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in options.items())
    return "\n".join(["---", *lines, "---\n\n"])


def support_files(bibliography: str) -> dict[str, str]:
    """What must lie beside a `.qmd` for Quarto to render it. Decks bring their own title slide."""
    return {
        "_support/subheadings.lua": Path(__file__).with_name("subheadings.lua").read_text("utf-8"),
        "_support/title-slide.html": "\n",
        "_support/sources.bib": bibliography,
    }


@contextmanager
def rendered(tools: Tools, documents: dict[str, str], bibliography: str) -> Iterator[Path]:
    """A folder with `NAME.html` for each document, given as Pandoc's JSON blocks. Quarto gets the
    very tree that was checked. Only the document `frame` lists the sources."""
    # Quarto's styles for a document depend on those before it, so the frame goes first.
    project = {"project": {"render": [f"{name}.qmd" for name in sorted(documents)]}}
    files = support_files(bibliography) | {"_quarto.yml": json.dumps(project)}
    loader = {"at": "pre-ast", "path": "_support/load.lua"}
    files[loader["path"]] = Path(__file__).with_name("load.lua").read_text("utf-8")
    for name, blocks in documents.items():
        options = {
            "filters": [loader, "_support/subheadings.lua"],
            "html-math-method": "plain",
            "suppress-bibliography": name != "frame",
        }
        files[f"{name}.qmd"] = front_matter("Slides", bibliography, options)
        files[f"{name}.json"] = pandoc.as_document(blocks)
    with tempfile.TemporaryDirectory(prefix="deckproof-") as folder:
        Path(folder, "_support").mkdir()
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        done = subprocess.run(
            [tools.quarto, "render"],
            cwd=folder,
            env=os.environ | tools.environment | {"NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if done.returncode:
            said = done.stderr.decode(errors="replace").partition("Stack trace")[0]
            raise Problem(f"Quarto failed:\n{said[-1500:].strip()}")
        yield Path(folder)

"""Run the Quarto command line."""

import json
import os
import re
import subprocess
from pathlib import Path

from deckproof.course.paths import SOURCES
from deckproof.errors import Place, Problem
from deckproof.template.placeholders import markdown_text
from deckproof.tools.install import Tools
from deckproof.writers import asset

FRONT_MATTER = """\
---
title: {title}
lang: en
engine: markdown
from: markdown-raw_tex-latex_macros-implicit_header_references-example_lists
filters: [_support/filter.lua]
{sources}format:
  revealjs:
    template-partials: [_support/title-slide.html]
    width: 1280
    height: 720
    margin: 0
    min-scale: 0.1
    max-scale: 10
    slide-level: 2
    html-math-method: plain
    auto-stretch: false
    default-timing: 60
    history: false
    fragment-in-url: true
    code-copy: false
    code-line-numbers: false
    highlight-style: a11y
    tbl-colwidths: false
---

"""
# Citing every source makes a citation read the same whichever slides are rendered with it.
CITING = 'bibliography: _support/sources.bib\nnocite: "@*"\nlink-citations: false\n'


def front_matter(title: str, bibliography: str, list_sources: bool = False) -> str:
    sources = CITING + "suppress-bibliography: true\n" * (not list_sources) if bibliography else ""
    quoted = json.dumps(markdown_text(title), ensure_ascii=False)
    return FRONT_MATTER.format(title=quoted, sources=sources)


def support_files(bibliography: str) -> dict[str, str]:
    """What must lie beside a `.qmd` for Quarto to render it. Decks bring their own title slide."""
    files = {"_support/filter.lua": asset("filter.lua"), "_support/title-slide.html": "\n"}
    return files | ({"_support/sources.bib": bibliography} if bibliography else {})


def render(tools: Tools, folder: Path, source: str, bibliography: str) -> str:
    """Render in an empty folder, which afterwards holds the files that the page links to."""
    (folder / "_support").mkdir(exist_ok=True)
    for name, text in {"slides.qmd": source, **support_files(bibliography)}.items():
        (folder / name).write_text(text, encoding="utf-8")
    done = subprocess.run(
        [tools.quarto, "render", "slides.qmd"],
        cwd=folder,
        env=os.environ | tools.environment | {"NO_COLOR": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").partition("Stack trace")[0]
        if found := re.search(r"bibliography file.*?\(line (\d+).*?\):\s*(.*)", said, re.S):
            raise Problem(" ".join(found[2].split()), Place(SOURCES, int(found[1])))
        raise Problem(f"Quarto failed:\n{said[-1500:].strip()}")
    return (folder / "slides.html").read_text(encoding="utf-8")

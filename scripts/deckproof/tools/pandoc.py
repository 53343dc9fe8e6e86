"""Run the Pandoc that comes with Quarto."""

import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from deckproof.course.paths import MACROS
from deckproof.errors import Place, Problem
from deckproof.tools.install import Tools

# Quarto's Markdown. Macros, captions and YAML are dealt with apart.
QUARTOS = "markdown-latex_macros-implicit_figures-yaml_metadata_block"
# The same, less whatever would let one slide change another or swallow its text.
STRICT = f"{QUARTOS}-auto_identifiers-implicit_header_references-example_lists-pandoc_title_block"


def read_markdown(
    tools: Tools, text: str, dialect: str = STRICT
) -> tuple[list[Any], list[dict[str, Any]]]:
    """The blocks, as Pandoc's JSON, and Pandoc's warnings."""
    with tempfile.TemporaryDirectory(prefix="deckproof-") as folder:
        log = Path(folder, "log.json")
        document = _convert(tools, text, dialect, "json", f"--log={log}")
        return json.loads(document)["blocks"], json.loads(log.read_bytes())


def write_markdown(tools: Tools, blocks: list[Any]) -> str:
    dialect = "markdown-bracketed_spans-implicit_figures-simple_tables-multiline_tables-smart"
    return _convert(tools, as_document(json.dumps(blocks)), "json", dialect, "--wrap=preserve")


def write_slide(tools: Tools, blocks: str) -> str:
    return _convert(
        tools, as_document(blocks), "json", "revealjs", "--wrap=none", "--slide-level=2"
    )


def as_document(blocks: str) -> str:
    return f'{{"pandoc-api-version": [1, 23], "meta": {{}}, "blocks": {blocks}}}'


def citation_keys(tools: Tools, bibliography: str, file: str) -> list[str]:
    formats = {".json": "csljson", ".ris": "ris", ".bibtex": "bibtex"}
    if file.endswith((".yml", ".yaml")):
        return re.findall(r"(?m)(?:^[\s-]*|[{,]\s*)id: *[\"']?([^\"'\s,}]+)", bibliography)
    given = formats.get(Path(file).suffix, "biblatex")
    entries = _convert(tools, bibliography, given, "csljson", file=file)
    return [entry["id"] for entry in json.loads(entries)]


def check_macros(tools: Tools, macros: str) -> str:
    """The same text, if it holds only definitions. Pandoc takes those and gives back the rest."""
    if left := _convert(tools, macros, "latex+raw_tex", "latex", file=MACROS).split():
        line = macros.count("\n", 0, macros.rfind(left[0])) + 1
        raise Problem(
            f"bad TeX: `{left[0]}` is not the definition of a macro.", Place(MACROS, line)
        )
    return macros


def expand_macros(tools: Tools, macros: str, formulas: list[str]) -> list[str]:
    """Pandoc knows LaTeX's ways to define a macro, which KaTeX does not. The dots keep an empty
    formula a formula."""
    if not macros.strip():
        return formulas
    definitions = " ".join(without_tex_comments(macros).split())
    lines = [re.sub(r"\\(new|provide)command", r"\\renewcommand", definitions)]
    lines += (f"$$.{' '.join(tex.split())} .$$" for tex in formulas)
    blocks = json.loads(_convert(tools, "\n\n".join(lines), "markdown", "json"))["blocks"]
    firsts = (block["c"][0] for block in blocks[-len(formulas) :])
    return [
        first["c"][1][1:-1] if first["t"] == "Math" else tex
        for first, tex in zip(firsts, formulas, strict=True)
    ]


def without_tex_comments(tex: str) -> str:
    return re.sub(r"(\\.)|%.*", r"\1", tex)


def _convert(
    tools: Tools, text: str, given: str, wanted: str, *options: str, file: str = ""
) -> str:
    done = subprocess.run(
        [tools.pandoc, "+RTS", "-A32m", "-RTS", f"--from={given}", f"--to={wanted}", *options],
        input=text,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        found = re.search(r"\(line (\d+).*?\):\s*(.*)", done.stderr, re.S)
        if file and found:
            raise Problem(" ".join(found[2].split()), Place(file, int(found[1])))
        raise Problem(
            f"Pandoc failed: {done.stderr.strip()[-1500:]}", Place(file) if file else None
        )
    return done.stdout

"""Typeset TeX with KaTeX, on Quarto's own Deno, so that a deck needs no math library."""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from deckproof.errors import Problem
from deckproof.tools.install import Tools


class Typeset(NamedTuple):
    html: str = ""
    words: str = ""  # the formula's symbols, for where there can be only text
    error: str = ""
    near: str = ""  # the TeX that the error is about


def typeset(tools: Tools, formulas: list[tuple[str, bool]]) -> list[Typeset]:
    """Each formula is its TeX, and whether it is displayed."""
    options = ["--no-config", "--no-lock", "--no-remote", "--allow-read"]
    script, library = Path(__file__).with_suffix(".js"), (tools.katex / "katex.mjs").as_uri()
    done = subprocess.run(
        [tools.deno, "run", *options, script, library],
        input=json.dumps(formulas).encode(),
        env=os.environ | {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
        capture_output=True,
        check=False,
    )
    if done.returncode:
        raise Problem(f"KaTeX failed:\n{done.stderr.decode(errors='replace')[-1500:]}")
    return [Typeset(**answer) for answer in json.loads(done.stdout)]

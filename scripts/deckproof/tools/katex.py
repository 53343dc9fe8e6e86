"""Typeset TeX with KaTeX, on Quarto's own Deno, so that a deck needs no math library."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from deckproof.course.paths import MACROS
from deckproof.errors import Place, Problem
from deckproof.tools.install import Tools
from deckproof.writers import ASSETS

Formula = tuple[str, bool]  # the TeX, and whether it is displayed


class Typesetter:
    def __init__(self, process: subprocess.Popen[bytes], macros: str) -> None:
        self._process, self._macros = process, macros

    def typeset(self, formulas: list[Formula]) -> dict[Formula, dict[str, str]]:
        """For each formula its `html`, or an `error` and the text that it is `near`. Call once."""
        request = json.dumps({"macros": self._macros, "formulas": formulas}).encode()
        out, errors = self._process.communicate(request)
        if self._process.returncode:
            raise Problem(f"KaTeX failed:\n{errors.decode(errors='replace')[-1500:]}")
        answer: Any = json.loads(out)
        if isinstance(answer, dict):
            raise Problem(f"bad TeX: {answer['error']}", Place(MACROS, answer["line"]))
        return dict(zip(formulas, answer, strict=True))


@contextmanager
def started(tools: Tools, macros: str) -> Iterator[Typesetter]:
    """Deno loads KaTeX while Quarto is still at work."""
    options = ["--no-config", "--no-lock", "--no-remote", "--allow-read"]
    command = [str(tools.deno), "run", *options, str(ASSETS.parents[1] / "tools/katex.js")]
    with subprocess.Popen(
        [*command, (tools.katex / "katex.mjs").as_uri()],
        env=os.environ | {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            yield Typesetter(process, macros)
        finally:
            process.kill()

"""The browser's code is linted by the Deno that comes with Quarto, each script as it is shipped."""

import json
import os
import subprocess

from deckproof.files import ENGINE
from deckproof.tools.install import find_tools
from deckproof.writers.assets import SCRIPTS, script

GLOBALS = ["Reveal", "axe", "document", "Image", "Node", "NodeFilter", "ResizeObserver", "opener"]
GLOBALS += ["parent", "innerWidth", "getComputedStyle", "requestAnimationFrame", "EventSource"]
GLOBALS += ["HTMLElement", "history", "CSS", "CSSStyleSheet", "CSSFontFaceRule"]
RULES = {
    "tags": ["recommended"],
    "include": ["no-undef", "eqeqeq"],
    "exclude": ["no-window", "no-window-prefix"],  # these are about Deno's own programs
}


def lint(folder, scripts):
    for name, text in scripts.items():
        known = f"export const {{ {', '.join(GLOBALS)} }} = globalThis;"
        (folder / name).write_text(f"{known} {text}")
    (folder / "deno.json").write_text(json.dumps({"lint": {"rules": RULES}}))
    settings = {"NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(folder / ".deno")}
    done = subprocess.run(
        [find_tools(print).deno, "lint"],
        cwd=folder,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    return done.stderr if done.returncode else ""


def test_every_script_is_clean(tmp_path):
    scripts = {f"{name}.js": script(name) for name in SCRIPTS}
    bundled = "".join(scripts.values())
    alone = (path for path in ENGINE.rglob("*.js") if path.read_text() not in bundled)
    assert lint(tmp_path, scripts | {path.name: path.read_text() for path in alone}) == ""


def test_the_linter_finds_a_misspelt_name(tmp_path):
    assert "stepNwo" in lint(
        tmp_path, {"a.js": script("student").replace("stepNow()", "stepNwo()")}
    )

"""What differs on macOS, Windows and ARM Linux, as far as it can be simulated anywhere."""

import multiprocessing
import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from deckproof.compute.inputs import Input, state
from deckproof.errors import Problem
from deckproof.files import files_under
from deckproof.tools import browser, conda
from deckproof.tools import install as tools
from deckproof.writers.folder import BuildFolder
from support import COMMAND, REPOSITORY, SETTINGS, TOPIC, environment, needs_unix


def test_a_half_installed_tool_mends(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path)
    said = []

    def install():
        return conda.installed([tools.KATEX], conda.unpacked, said.append)

    script = install() / "lib/node_modules/katex/dist/katex.mjs"
    whole = script.read_bytes()
    install()
    assert len(said) == 1
    script.write_bytes(whole[:100])
    (install() / "files.json").unlink()
    install()
    assert len(said) == 3
    assert script.read_bytes() == whole


@needs_unix
def test_an_own_quarto_is_used_or_explained(course, monkeypatch):
    pinned, before = tools.find_tools(print), course.shipped()
    monkeypatch.setenv("DECKPROOF_QUARTO", "/no/such/quarto")
    with pytest.raises(Problem, match="cannot run `/no/such/quarto`"):
        course.build()
    course.write("own", f'#!/bin/sh\necho "$1" >> "$0.log"\nexec "{pinned.quarto}" "$@"\n')
    (course.root / "own").chmod(0o755)
    shutil.rmtree(course.root / "build")
    done = course.run("build", DECKPROOF_QUARTO="./own", **pinned.environment)
    assert done.returncode == 0, done.stderr
    assert "render" in course.read("own.log")
    assert course.shipped() == before


@needs_unix
def test_where_the_channel_has_no_quarto_it_is_asked_once(tmp_path, monkeypatch):
    pinned, asked = tools.find_tools(print), []

    async def none_there(specs, prefix):
        asked.append(specs)
        raise conda.NoBuild("none")

    katex = conda.prefix_of([tools.KATEX])
    shutil.copytree(katex, tmp_path / katex.name)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(conda, "with_dependencies", none_there)
    monkeypatch.setenv("PATH", f"{pinned.quarto.parent}{os.pathsep}{os.environ['PATH']}")
    for name, value in pinned.environment.items():
        monkeypatch.setenv(name, value)
    assert [tools.find_tools(print).quarto for _ in range(2)] == [pinned.quarto] * 2
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("system", "paths"),
    [
        ("Windows", "Library/bin/quarto.cmd Library/bin/sass.exe Library/lib/deno_dom.dll"),
        ("Darwin", "bin/quarto bin/sass lib/deno_dom.dylib"),
    ],
)
def test_the_packages_layout(system, paths):
    found = tools._pinned_quarto(Path(), Path(), system)
    named = found.quarto, *(found.environment[f"QUARTO_{key}"] for key in ("DART_SASS", "DENO_DOM"))
    assert " ".join(Path(path).as_posix() for path in named) == paths


def test_an_older_mac_gets_a_sass_that_starts_there(monkeypatch):
    for version, sass in [("12.7.6", tools.OLDER_SASS), ("14.0", tools.SASS), ("", tools.SASS)]:
        monkeypatch.setattr(platform, "mac_ver", lambda version=version: (version, (), ""))
        assert sass in tools._quarto_specs()


def test_tasks_that_cannot_be_forked_give_the_same_build(course, monkeypatch):
    """A library that makes a generator as it loads must not look like a draw of the course's."""
    course.experiments("from scipy import stats\n@experiment\ndef tail(): return stats.norm.sf(1)")
    course.build()
    before = course.shipped()
    shutil.rmtree(course.root / "build")
    shutil.rmtree(course.root / "data/results")
    monkeypatch.setattr(multiprocessing, "get_all_start_methods", lambda: ["spawn"])
    course.build()
    assert course.shipped() == before


def test_no_text_depends_on_the_systems_encoding(course):
    course.edit(TOPIC, "They weigh", "Λ weighs 12 →")
    legacy = {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}
    assert "Λ weighs 12 →" in course.run("build", **legacy).stderr
    course.edit(TOPIC, "12 →", "→")
    for command in (["build"], ["new", "another", "--blank"]):
        done = subprocess.run(
            [*COMMAND, *command], cwd=course.root, env=environment(**legacy), capture_output=True
        )
        assert (done.returncode, done.stderr) == (0, b"")


def test_a_name_as_a_mac_stores_it_is_the_name_as_typed(course):
    course.write("deck/topics/re\u0301sume\u0301.qmd", "## One\n")
    assert "Built" in course.build("r\u00e9sum\u00e9")


def test_what_a_file_manager_leaves_in_a_folder_is_no_input(tmp_path):
    (tmp_path / "a.csv").write_text("a")
    before = state(Input("file", "."), tmp_path)
    for name in (".DS_Store", "Thumbs.db"):
        (tmp_path / name).write_text("view")
    assert state(Input("file", "."), tmp_path) == before
    assert files_under(tmp_path) == [tmp_path / "a.csv"]


def test_a_deck_renamed_by_case_alone_stays(course, monkeypatch):
    """Where case makes no difference, both names have one file on its way."""
    part = BuildFolder._part
    monkeypatch.setattr(BuildFolder, "_part", lambda self, name: part(self, name.lower()))
    course.edit(SETTINGS, "name: monday", "name: Monday")
    course.build()
    assert "Monday.html" in os.listdir(course.root / "build/student")


def test_a_file_that_is_open_elsewhere_is_named(course, monkeypatch):
    def replace(part, target, usual=Path.replace):
        if Path(target).name == "first.html":
            raise PermissionError(13, "Access is denied")
        return usual(part, target)

    course.edit(TOPIC, "They weigh", "They carry")
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", replace)
        assert (
            "first.html: this file cannot be replaced or deleted. If it is open" in course.refusal()
        )
    course.build()
    assert "They carry" in course.read("build/student/first.html")


def test_a_browser_is_found_or_the_installers_advice_is_shown(monkeypatch):
    failed = subprocess.CompletedProcess([], 1, "", "Set a proxy.\n    at main (index.js:1)")
    monkeypatch.delenv("DECKPROOF_BROWSER", raising=False)
    monkeypatch.setattr(browser, "INSTALLED", ())
    monkeypatch.setattr(browser.subprocess, "run", lambda *_, **__: failed)
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    assert browser.find_browser("/no/such/chromium", print) == "msedge"
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    with pytest.raises(Problem, match=r"Install Chrome.*\nSet a proxy\.$"):
        browser.find_browser("/no/such/chromium", print)
    monkeypatch.setenv("DECKPROOF_BROWSER", "/no/such/browser")
    with pytest.raises(Problem, match="names `/no/such/browser`"):
        browser.find_browser("/no/such/chromium", print)


@needs_unix
def test_make_passes_over_a_python_that_is_too_old(tmp_path):
    for name, code in {"python3": 1, "python3.12": 0}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\nexit {code}\n")
        (tmp_path / name).chmod(0o755)
    command = [shutil.which("make"), "--dry-run", "--always-make", ".venv/ready"]
    done = subprocess.run(command, cwd=REPOSITORY, env={"PATH": tmp_path}, capture_output=True)
    assert b"python3.12 -m venv" in done.stdout


def test_pages_carry_the_notices_of_what_they_embed(course):
    def notices(page):
        return course.read(f"build/student/{page}.html").rpartition("<!--")[2]

    for name in ("Quarto:", "reveal.js:", "KaTeX", "Tippy.js:", "Popper:", "Tabby:"):
        assert name in notices("first")
    assert "Permission is hereby granted" in notices("first")
    assert "Mermaid" not in notices("first")
    assert "KaTeX" in notices("read/first") and "Tabby" not in notices("read/first")
    assert "SIL Open Font License" in notices("index")

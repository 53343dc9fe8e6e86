"""Another instructor installs deckproof, starts a course and follows the manual."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from deckproof import __version__
from deckproof.commands.new import new
from deckproof.writers.dom import words
from support import REPOSITORY, Course, environment


def run(*command, cwd=None):
    ours = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "DECKPROOF_DATA_DIR")
    clean = {name: value for name, value in os.environ.items() if name not in ours}
    done = subprocess.run(command, cwd=cwd, env=clean, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_of(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


def test_an_installed_copy_has_the_whole_course_and_builds(tmp_path):
    """From a git URL, by way of a wheel."""
    source = tmp_path / "source"
    ignored = shutil.ignore_patterns(".venv*", ".git", "build", "raw", ".*_cache", "__pycache__")
    shutil.copytree(REPOSITORY, source, ignore=ignored)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "All"]):
        run("git", *step, cwd=source)
    run(sys.executable, "-m", "venv", tmp_path / "env")
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip, deckproof = programs / "pip", programs / "deckproof"
    run(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, f"git+{source.as_uri()}")
    (target,) = tmp_path.glob("*.whl")
    run(pip, "install", "--no-compile", "--constraint", REPOSITORY / "requirements.txt", target)
    source.rename(tmp_path / "gone")
    assert __version__ in run(deckproof, "--version")
    run(deckproof, "new", "my-course", cwd=tmp_path)
    new(tmp_path / "from a clone", blank=False)
    assert files_of(tmp_path / "my-course") == files_of(tmp_path / "from a clone")
    assert "Used the record" in run(deckproof, "build", "bias-variance", cwd=tmp_path / "my-course")
    assert len(Course(tmp_path / "my-course").slides("bias-variance")) == 19
    run(deckproof, "new", "small", "--blank", cwd=tmp_path)
    assert "Built" in run(deckproof, "build", cwd=tmp_path / "small")
    shutil.rmtree(tmp_path / "env")


def test_new_never_overwrites(course):
    before = course.read("deck/course.yml")
    done = course.run("new", ".", "--blank")
    assert done.returncode == 1
    assert "not an empty folder" in done.stderr
    assert course.read("deck/course.yml") == before
    course.write("opened in Finder/.DS_Store", "")
    assert course.run("new", "opened in Finder", "--blank").returncode == 0


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["build"]])
def test_help_and_an_unchanged_build_load_nothing_heavy(course, arguments):
    command = [sys.executable, "-X", "importtime", "-P", "-m", "deckproof", *arguments]
    done = subprocess.run(
        command, cwd=course.root, env=environment(), capture_output=True, text=True
    )
    loaded = set(re.findall(r"\| +(\w+)$", done.stderr, re.M))
    assert "click" in loaded
    assert not loaded & {"numpy", "pandas", "matplotlib", "jinja2", "pydantic", "lxml"}


def test_the_walk_through(has_browser, tmp_path):
    assert Course(tmp_path).run("new", "my-course", "--blank").returncode == 0
    course, manual = Course(tmp_path / "my-course"), (REPOSITORY / "docs/writing.md").read_text()
    step = r"(Save this as|Add this to)\s`([^`]*)`[^`]*:\n\n(`{3,})\w+\n(.*?)\n\3\n"
    steps = re.findall(step, manual, re.S)
    assert len(steps) == 4
    for action, name, _, text in steps:
        course.write(name, (course.read(name) if action.startswith("Add") else "") + text + "\n")
    course.edit(
        "deck/topics/commuting.qmd.j2", "## Bike against bus", re.findall("## <<.*", manual)[0]
    )
    course.build()
    slides = course.slides("commuting")
    assert list(slides)[1:] == [
        "we-timed-a-few-trips",
        "the-bike-is-faster",
        "will-it-hold-tomorrow",
    ]
    assert "There were 6 trips." in words(slides["we-timed-a-few-trips"])
    assert "mean is 20.0 minutes" in words(slides["the-bike-is-faster"])
    checked = course.run("check")
    assert checked.returncode == 0, checked.stderr
    course.edit("data/commutes.csv", "bike,18", "bike,98")
    assert "“The bike is faster”" in course.refusal()

"""A course in a folder, driven as an instructor would drive it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from lxml import html

from deckproof.commands.build import build
from deckproof.errors import Problem

REPOSITORY = Path(__file__).parents[1]
TOPIC = "deck/topics/first.qmd.j2"
SCRATCH = "deck/topics/scratch.qmd.j2"
SETTINGS = "deck/course.yml"
COMMAND = [sys.executable, "-P", "-m", "deckproof"]


needs_unix = pytest.mark.skipif(os.name == "nt", reason="needs signals, links or a shell")


def environment(**changes):
    return os.environ | {"PYTHONPATH": str(REPOSITORY / "scripts")} | changes


def install_package(site, name, version, source=""):
    folder = Course(site)
    for old in folder.root.glob(f"{name}-*.dist-info"):
        shutil.rmtree(old)
    folder.write(f"{name}/__init__.py", source)
    folder.write(f"{name}-{version}.dist-info/METADATA", f"Name: {name}\nVersion: {version}\n")
    folder.write(f"{name}-{version}.dist-info/top_level.txt", name)


class Course:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def tiny(cls, root):
        shutil.copytree(REPOSITORY / "tests/tiny", root, dirs_exist_ok=True)
        for name in ("deck/theme.css", "figures/style.mplstyle"):
            shutil.copy(REPOSITORY / name, Path(root, name))
        return cls(root)

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def edit(self, name, old, new):
        """Replace text and keep the file's time, which must never matter. Returns the line."""
        text, before = self.read(name), (self.root / name).stat()
        assert old in text
        self.write(name, text.replace(old, new, 1))
        os.utime(self.root / name, ns=(before.st_atime_ns, before.st_mtime_ns))
        return text.count("\n", 0, text.index(old)) + 1

    def build(self, only=None):
        said = []
        build(self.root, said.append, only)
        return "\n".join(said)

    def refusal(self, only=None):
        with pytest.raises(Problem) as caught:
            self.build(only)
        return str(caught.value)

    def scratch(self, body):
        """A further topic, whose body starts on line 3."""
        self.write(SCRATCH, f"## Scratch {{#scratch minutes=1}}\n\n{body}\n")

    def slide_with(self, body):
        self.scratch(body)
        self.build("scratch")
        return self.slides("scratch")["scratch"]

    def refusal_of(self, body):
        self.scratch(body)
        return self.refusal("scratch")

    def experiments(self, source, file="figures/more.py"):
        """Further tasks, below the imports that most of them need."""
        imports = "import json, os, sys\nimport numpy as np, pandas as pd\n"
        self.write(file, f"{imports}from deckproof import experiment, plot\n{dedent(source)}\n")

    def result(self, name):
        return json.loads(self.read(f"data/results/{name}.json"))["result"]

    def run(self, *arguments, **variables):
        return subprocess.run(
            [*COMMAND, *arguments],
            cwd=self.root,
            env=environment(**variables),
            capture_output=True,
            encoding="utf-8",
        )

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [*COMMAND, *arguments],
            cwd=self.root,
            env=environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )

    def deck(self, name, copy="instructor"):
        return self.root / "build" / copy / f"{name}.html"

    def slides(self, name, copy="instructor"):
        parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
        tree = html.document_fromstring(self.deck(name, copy).read_bytes(), parser)
        return {section.get("id"): section for section in tree.iter("section")}

    def numbers(self):
        return {n["name"]: n["value"] for n in json.loads(self.read("build/numbers.json"))}

    def shipped(self):
        """Everything that a build publishes, by name."""
        files = [*(self.root / "build").rglob("*"), *(self.root / "data/results").rglob("*")]
        return {
            name: path.read_bytes()
            for path in files
            if path.is_file() and "/." not in (name := path.relative_to(self.root).as_posix())
        }

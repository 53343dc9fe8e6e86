"""A result is reused while all that it used is as it was, and no longer."""
# ruff: noqa: E501 (one case a line)

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing

import pandas as pd
import pytest

from support import REPOSITORY, Course, install_package

UNCHANGED = "Nothing has changed. Open build/index.html"
# How an experiment gets the number that `provide` has put in many places.
SEEN = {
    "of_json": "json.load(open(f'{HERE}/p.json'))",
    "of_text": "int(Path(HERE, 'p.txt').read_text())",
    "of_gzip": "int(pd.read_csv(f'{HERE}/p.csv.gz').n[0])",
    "of_parquet": "int(pd.read_parquet(f'{HERE}/p.parquet').n[0])",
    "of_parts": "int(pd.read_parquet(f'{HERE}/parts').n[0])",
    "of_html": "int(pd.read_html(f'{HERE}/p.html')[0].n[0])",
    "of_scipy": "int(__import__('scipy.io').io.mmread(f'{HERE}/p.mtx')[0, 0])",
    "of_exec": "exec('import csv', {}) or eval('int(open(path).read())', {'path': f'{HERE}/p.txt'})",
    "of_temporary": "__import__('tempfile').TemporaryFile(dir=HERE) and read(f'{HERE}/p.txt')",
    "of_numpy": "int(np.loadtxt(f'{HERE}/p.txt'))",
    "of_sqlite": "sqlite3.connect(f'{HERE}/p.db').execute('pragma user_version').fetchone()[0]",
    "of_listing": "len(os.listdir(f'{HERE}/many'))",
    "of_glob": "len(list(Path(HERE).glob('many/*.txt')))",
    "of_presence": "1 + Path(HERE, 'many/2.txt').exists()",
    "of_variable": "int(os.environ['FACTOR'])",
    "of_new_variable": "int(os.getenv('LATER', 1))",
    "of_all_variables": "1 + ('LATER' in dict(os.environ))",
    "of_module": "sys.path.append(HERE) or __import__('p').N",
    "of_thread": "ThreadPoolExecutor().submit(read, f'{HERE}/p.txt').result()",
    "of_pool": "multiprocessing.Pool(2).map(read, [f'{HERE}/p.txt'])[0]",
    "of_joblib": "Parallel(2)(delayed(read)(f'{HERE}/p.txt') for _ in 'ab')[0]",
}
UNSEEN = {
    "of_program": "int(subprocess.check_output(['cat', f'{HERE}/p.txt']))",
    "of_arrow": "__import__('pyarrow.parquet').parquet.read_table(f'{HERE}/p.parquet')['n'][0].as_py()",
    "of_c": "(c := ctypes.CDLL(None)).read(c.open(f'{HERE}/p.txt'.encode(), 0), b := ctypes.create_string_buffer(1), 1) * int(b.raw)",
}
HEAD = """
import ctypes, multiprocessing, sqlite3, subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from joblib import Parallel, delayed

def read(path):
    return int(open(path).read())
"""


def provide(folder, n, monkeypatch):
    for name in ("p.json", "p.txt", f"many/{n}.txt"):
        folder.write(name, str(n))
    folder.write("p.html", pd.DataFrame({"n": [n]}).to_html())
    folder.write("p.mtx", f"%%MatrixMarket matrix array integer general\n1 1\n{n}\n")
    folder.write("p.py", f"N = {n}")
    folder.write("p.csv.gz", gzip.compress(f"n\n{n}".encode()))
    for name in ("p.parquet", "parts/a.parquet"):
        folder.write(name, pd.DataFrame({"n": [n]}).to_parquet())
    with closing(sqlite3.connect(folder.root / "p.db")) as database:
        database.execute(f"pragma user_version = {n}")
    monkeypatch.setenv("FACTOR", f"{n:07}")
    if n > 1:
        monkeypatch.setenv("LATER", str(n))


def define(course, here, readings):
    tasks = "".join(
        f"@experiment\ndef {name}(): return {code}\n" for name, code in readings.items()
    )
    course.experiments(f"HERE = {here!r}{HEAD}{tasks}")


@pytest.mark.parametrize("inside", [True, False])
def test_every_input_that_changes_is_noticed_and_none_is_given_away(
    course, tmp_path, monkeypatch, inside
):
    folder = Course(course.root / "inputs" if inside else tmp_path / "elsewhere")
    monkeypatch.setenv("WHERE", "inputs" if inside else str(folder.root))
    define(course, "", SEEN)
    course.edit("figures/more.py", "HERE = ''", "HERE = os.environ['WHERE']")
    for n in (1, 2):
        provide(folder, n, monkeypatch)
        course.build()
        assert {name: course.result(name) for name in SEEN} == dict.fromkeys(SEEN, n)
        assert course.build() == UNCHANGED
    course.edit("deck/topics/first.qmd.j2", "minutes=2", "minutes=1")
    assert "Running" not in course.build()
    published = b"".join(course.shipped().values())
    assert b"0000002" not in published and str(tmp_path).encode() not in published
    page = course.read("build/review/code/figures.more.py.html")
    for listed in [
        "variable FACTOR",
        "joblib 1.",
        "file inputs/p.json" if inside else "file outside the course",
    ]:
        assert listed in page


@pytest.mark.parametrize("name", UNSEEN)
def test_what_may_read_unseen_always_runs_unless_it_names_its_files(course, monkeypatch, name):
    define(course, "inputs", {name: UNSEEN[name]})
    for n in (1, 2):
        provide(Course(course.root / "inputs"), n, monkeypatch)
        assert f"`{name}` runs at every build, because it " in course.build()
        assert course.result(name) == n
    course.edit("figures/more.py", "@experiment", "@experiment(reads=['inputs'])")
    course.build()
    assert course.build() == UNCHANGED
    provide(Course(course.root / "inputs"), 3, monkeypatch)
    course.build()
    assert course.result(name) == 3


def test_a_file_or_module_that_was_missing_and_a_default_that_hid_it(course):
    course.experiments("""
        @experiment
        def setting():
            try:
                return json.load(open("data/p.json"))
            except Exception:
                return "default"

        @experiment
        def option():
            try:
                from figures.local import N
            except ImportError:
                N = "default"
            return N

        @experiment
        def scratch_work():
            import tempfile
            __import__("psutil").pids()
            pd.Timestamp("2024-01-01", tz="Europe/Paris")
            with tempfile.TemporaryDirectory() as folder:
                open(f"{folder}/a", "w").write("a")
                return open(f"{folder}/a").read()
    """)
    course.build()
    assert course.build() == UNCHANGED
    course.write("data/p.json", "7")
    course.write("figures/local.py", "N = 8")
    course.build()
    assert (course.result("setting"), course.result("option")) == (7, 8)
    assert json.loads(course.read("data/results/scratch_work.json"))["used"] == []


def test_an_edit_to_a_method_of_an_upstream_result(course):
    course.experiments("""
        from dataclasses import dataclass

        @dataclass
        class Fit:
            slope: int

            def at(self, x):
                return self.slope * x

        @experiment
        def fit():
            return Fit(2)
    """)
    course.write(
        "figures/use.py",
        "import deckproof as dp\n@dp.experiment\ndef forecast(fit): return fit.at(10)",
    )
    course.build()
    course.edit("figures/more.py", "slope * x", "slope + x")
    course.build()
    assert course.result("forecast") == 12


def test_a_file_that_an_earlier_task_writes_is_read_afresh(course):
    course.experiments("""
        @experiment
        def writer():
            n = int(open("n.txt").read())
            if not os.path.exists("copy.txt") or open("copy.txt").read() != str(n):
                open("copy.txt", "w").write(str(n))
            return True

        @experiment
        def reader(writer):
            return int(open("copy.txt").read())
    """)
    for n in (1, 2, 3):
        course.write("n.txt", str(n))
        course.build()
        assert course.result("reader") == n


def test_a_new_version_of_a_package_that_a_package_imports(course, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "site")
    install_package(tmp_path / "site", "outer", "1.0", "import inner")
    install_package(tmp_path / "site", "inner", "1.0")
    course.experiments("@experiment\ndef wrapped():\n    import outer\n    return 1")
    course.build()
    assert course.build() == UNCHANGED
    install_package(tmp_path / "site", "inner", "1.1")
    assert "Running experiments" in course.build()


def test_a_course_inside_its_own_virtual_environment(course):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", course.root], check=True)
    (site,) = course.root.glob("lib/*/site-packages")
    (site / "shared.pth").write_text(f"{REPOSITORY / 'scripts'}\n{sysconfig.get_path('purelib')}")
    course.experiments("@experiment\ndef setting(): return int(open('data/p.txt').read())")
    for n in (1, 2):
        course.write("data/p.txt", str(n))
        subprocess.run(
            [course.root / "bin/python", "-P", "-m", "deckproof", "build"],
            cwd=course.root,
            check=True,
        )
        assert course.result("setting") == n


def test_a_large_file_that_no_slide_uses_is_ignored(course):
    course.write("deck/lecture.mp4", "")
    os.truncate(course.root / "deck/lecture.mp4", 600_000_000)
    assert course.build() == UNCHANGED
    (course.root / "deck/lecture.mp4").unlink()

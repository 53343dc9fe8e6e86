"""Whatever goes wrong, the last good build stays whole and the next one works."""

import errno
import os
import signal
from pathlib import Path

import pytest

from support import SCRATCH, TOPIC, Course, needs_unix


@needs_unix
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
@pytest.mark.parametrize("stage", ["Running", "Rendering"])
def test_an_interrupted_build(course, how, stage):
    before = course.shipped()
    course.edit("figures/units.py", "1000", "2000")
    with course.start("build", start_new_session=True) as process:
        assert any(line.startswith(stage) for line in process.stdout)
        (os.killpg if how == "SIGINT" else os.kill)(process.pid, signal.Signals[how])
        said = process.stdout.read()  # ends only when the workers have gone too
    assert process.returncode != 0
    assert "Traceback" not in said
    assert course.shipped() == before
    course.build()
    assert course.numbers()["stats.grams"] == 80000


def test_a_disk_that_fills_while_publishing(course, monkeypatch):
    before, write = course.shipped(), Path.write_bytes
    course.edit("figures/units.py", "1000", "2000")

    def fill_up(path, content):
        if "stats.json" in path.name:  # the last file of all
            write(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", fill_up)
        course.build()
    assert course.shipped() == before
    assert list(course.root.rglob("*.part")) == []
    course.build()
    assert course.numbers()["stats.grams"] == 80000


def test_two_builds_at_once(built_once, tmp_path):
    course = Course.tiny(tmp_path)
    with course.start("build") as one, course.start("build") as other:
        said = one.stdout.read() + other.stdout.read()
    assert (one.returncode, other.returncode) == (0, 0), said
    assert course.shipped() == built_once.shipped()


def test_a_crash_in_a_worker_is_reported(course):
    course.edit("figures/units.py", "kilograms * 1000", "__import__('os')._exit(3)")
    assert "crashed or ran out of memory" in course.refusal()


def test_a_damaged_cache_and_damaged_outputs_mend(course):
    before = course.shipped()
    for index, entry in enumerate(sorted((course.root / "build/.cache").iterdir())):
        content = entry.read_bytes()
        entry.write_bytes(content[:40] if index % 2 else content.replace(b"40", b"77"))
    course.write("build/instructor/first.html", "damaged")
    (course.root / "data/results/dice.json").unlink()
    course.build()
    assert course.shipped() == before


def test_clean_removes_only_what_builds_made(course):
    course.write("build/student/syllabus.pdf", "mine")
    assert course.run("clean").returncode == 0
    left = [p.name for p in (course.root / "build").rglob("*") if p.is_file()]
    assert left == ["syllabus.pdf"]
    assert (course.root / "data/results/stats.json").is_file()


@pytest.mark.parametrize(("file", "size"), [("data/pets.csv", 10**11), (TOPIC, 10**7 + 1)])
def test_a_huge_file_is_refused_unread(course, file, size):
    os.truncate(course.root / file, size)  # sparse: reading it all would take minutes
    assert "the limit is" in course.refusal()
    (course.root / file).unlink()


def test_too_many_slides_are_refused_before_rendering(course):
    course.write(SCRATCH, "".join(f"## A {{#s{i} minutes=1}}\n" for i in range(1001)))
    assert course.refusal() == f"{SCRATCH}:1001: a deck can have at most 1,000 slides."


def test_commands_outside_a_course_write_nothing(tmp_path):
    for command in ("build", "verify", "plan", "clean", "check", "pdf", "serve"):
        done = Course(tmp_path).run(command)
        assert done.returncode == 1
        assert "deckproof new DIR" in done.stderr
    assert list(tmp_path.iterdir()) == []

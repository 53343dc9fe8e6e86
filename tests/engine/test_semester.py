"""A generated course of fourteen weeks is taught, and every student file searched at each step."""

import base64
import re
import shlex
import subprocess

import pytest
import yaml
from pypdf import PdfReader

from deckproof.commands.pdf import pdf
from deckproof.commands.verify import verify
from support import COMMAND, SETTINGS, Course, environment, needs_unix

WEEKS, PARTS = range(1, 15), "abcd"
MARKER = re.compile(r"zz([a-z]+)(\d\d)([a-e]?)")


def slide(week, part):
    """Each thing on it holds a marker that says what it is and where it comes from."""
    at = f"{week:02}{part}"
    cell = f"```{{python}}\n#| echo: true\nname = 'zzcode{at}'\n```" if week <= 4 else ""
    return f"""
## Title zztitle{at} {{#s{at} minutes=10 block="zzblock{at}"}}

Text zztext{at} [@k{at}], and [the next topic](topic{min(week + 1, 14):02}.qmd).
![zzalt{at}](p{at}.svg)

{cell}

::: takeaway
zzpoint{at}
:::

::: answer
zzanswer{at}
:::

::: notes
zznote{at}
:::
"""


class Term(Course):
    def generate(self):
        self.settings = {"course": "Term", "format": {"theme": "deckproof", "toc": True}}
        self.settings["meetings"] = [
            {
                "name": f"week-{w}",
                "title": f"zzmeeting{w:02}",
                "date": f"zzdate{w:02}",
                "minutes": 60,
            }
            | {"through": f"topic{w:02}"}
            | ({"runway": f"s{w + 1:02}b"} if w < 14 else {})
            for w in WEEKS
        ]
        entries = []
        for week in WEEKS:
            text = "".join(slide(week, part) for part in PARTS)
            self.write(
                f"deck/topics/topic{week:02}.qmd", f"---\ntitle: zztopic{week:02}\n---\n{text}"
            )
            for at in (f"{week:02}{part}" for part in PARTS):
                svg = f'<svg xmlns="http://www.w3.org/2000/svg" id="zzpicture{at}" height="9"/>'
                self.write(f"deck/topics/p{at}.svg", svg)
                entries.append(f"@book{{k{at}, title={{{{zzsource{at}}}}}, author={{Society}}}}")
        self.write("deck/sources.bib", "\n".join(entries))

    def set(self, week=None, **changes):
        (self.settings["meetings"][week - 1] if week else self.settings).update(changes)
        self.write(SETTINGS, yaml.safe_dump(self.settings))

    def published(self):
        """The markers in each student file, embedded pictures included."""
        found, top = {}, self.root / "build/student"
        for path in (path for path in top.rglob("*") if path.is_file()):
            if path.suffix == ".pdf":
                text = "".join(page.extract_text() for page in PdfReader(path).pages)
            else:
                text = path.read_text()
                pictures = re.findall(r"data:image/svg\+xml;base64,([\w+/=]+)", text)
                text = re.sub(r"base64,[\w+/=]+", "", text)
                text += "".join(base64.b64decode(each).decode() for each in pictures)
            found[path.relative_to(top).as_posix()] = set(MARKER.findall(text))
        return found

    def holds_only(self, last, meetings, answers=(), drafts=()):
        """`last` is the last slide that students may have, and `answers` has (file, slide)."""
        published = self.published()
        for file, markers in published.items():
            name = file.rpartition("/")[2].partition(".")[0]
            for kind, week, part in markers:
                where = f"{file} has zz{kind}{week}{part}"
                assert kind not in ("note", "block"), where
                if kind in ("meeting", "date", "own"):
                    assert int(week) <= meetings, where
                else:
                    assert week + part <= last, where
                    assert week not in drafts, where
                assert kind != "answer" or (name, week + part) in answers, where
        return published


def slides_in(markers, kind="text"):
    return sorted(week + part for each, week, part in markers if each == kind)


@pytest.mark.usefixtures("has_browser")
def test_a_term_of_stopping_skipping_releasing_and_withdrawing(tmp_path):
    term = Term(tmp_path)
    term.generate()

    # Before the first class. A late topic is unfinished, and does not even parse.
    term.write(
        "deck/topics/topic12.qmd", "---\ndraft: true\n---\n## zztitle12a\n```{python}\n1/0\n```"
    )
    term.set(11, runway="topic12")
    term.set(publish_through="week-1", release_notebooks=["week-1", "week-3", "topic02", "topic04"])
    assert "Left out the draft `topic12`" in term.build()
    files = term.holds_only("01d", 1)
    names = ["week-1.html", "topic01.html"]
    assert set(files) == {"index.html", "week-1.ipynb", *names, *(f"read/{n}" for n in names)}
    for kind in ("text", "source", "title", "alt"):
        assert slides_in(files["index.html"], kind) == ["01a", "01b", "01c", "01d"]
    assert slides_in(files["read/week-1.html"], "picture") == ["01a", "01b", "01c", "01d"]
    assert "topic02.html" not in term.read("build/student/topic01.html")
    assert "s02b" in term.slides("week-1")

    # The class ran into its runway; the next has an announcement, and skips a slide.
    term.set(1, stopped_at=6)
    term.set(2, skip=["s02c"])
    term.write("deck/meetings/week-2.qmd", "## News\n\nzzown02\n\n::: notes\nzznote02\n:::")
    term.write("deck/meetings/week-3.qmd", "## News\n\nzzown03")
    term.set(release_answers=["week-1"])
    term.build()
    first = [("week-1", at) for at in ("01a", "01b", "01c", "01d", "02a")]
    files = term.holds_only("02a", 1, first)
    assert slides_in(files["read/week-1.html"], "answer") == [at for _, at in first]
    assert slides_in(files["topic02.html"], "title") == ["02a"]
    assert slides_in(files["topic02.ipynb"], "code") == ["02a"]
    assert list(term.slides("week-2")) == [
        *("title", "news", "recap", "s02a", "s02b", "s02d", "s03a", "s03b")
    ]

    # Two more weeks. The third stops early, and handouts are printed.
    term.set(3, stopped_at="s03b")
    term.set(publish_through="week-3")
    term.build()
    for name in ("week-2", "topic03"):
        pdf(term.root, print, name)
    files = term.holds_only("03b", 3, first)
    assert slides_in(files["week-2.pdf"]) == ["02a", "02b", "02d"]
    assert slides_in(files["topic03.pdf"]) == ["03a", "03b"]
    assert slides_in(files["week-3.html"], "point") == ["02b", "02d", "03a", "03b"]
    assert ("own", "03", "") in files["week-3.html"]
    assert [
        file for file, found in files.items() if ("own", "02", "") in found and "week-3" in file
    ] == []

    # A fault in a later topic stops neither this week's deck nor what is already published.
    term.set(publish_through="week-4")
    term.edit("deck/topics/topic09.qmd", "minutes=10", "minutes=soon")
    assert term.refusal().startswith("deck/topics/topic09.qmd:5:")
    term.build("week-4")
    files = term.holds_only("04d", 4, first)
    assert slides_in(files["week-4.html"]) == ["03b", "03c", "03d", "04a", "04b", "04c", "04d"]
    assert "week-2.pdf" in files

    # Withdrawing acts at once, though only one deck is built and the whole course cannot be.
    term.set(publish_through="week-2", release_answers=[], release_notebooks=[])
    term.build("topic01")
    files = term.holds_only("02d", 2)
    assert [file for file in files if file.endswith(".ipynb")] == []
    assert slides_in(files["week-1.html"])[-1] == "02a"

    # A topic that has been taught goes back to being a draft.
    term.edit("deck/topics/topic09.qmd", "minutes=soon", "minutes=10")
    term.edit("deck/topics/topic02.qmd", "title:", "draft: true\ntitle:")
    term.build("topic01")
    term.holds_only("01d", 2, drafts=["02"])
    term.set(publish_through="week-13")
    term.build()
    files = term.holds_only("13d", 13, drafts=["02", "12"])
    assert slides_in(files["week-13.html"]) == ["11d", "13a", "13b", "13c", "13d"]
    assert "s02b" in term.slides("week-2")
    assert "Verified" in verify(term.root, print)


@needs_unix
def test_the_workflow_of_a_new_course_verifies_and_uploads_only_the_student_folder(tmp_path):
    course = Course(tmp_path / "course")
    assert Course(tmp_path).run("new", "--blank", "course").returncode == 0
    assert re.search(r"(?m)^pandas==\d", course.read("requirements.txt"))
    build = yaml.safe_load(course.read(".github/workflows/pages.yml"))["jobs"]["build"]
    *_, checking, upload = build["steps"]
    assert upload["with"] == {"path": "build/student"}

    def passes():
        script = f'deckproof() {{ {shlex.join(COMMAND)} "$@"; }}\n{checking["run"]}'
        done = subprocess.run(["bash", "-ec", script], cwd=course.root, env=environment())
        return done.returncode == 0

    course.build()
    subprocess.run(["git", "init", "-q"], cwd=course.root, check=True)
    assert not passes()
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["add", "."], [*who, "commit", "-qm", "Start"]):
        subprocess.run(["git", *command], cwd=course.root, check=True)
    assert passes()
    course.write("build/student/key.txt", "")
    assert not passes()

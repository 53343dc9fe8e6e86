"""Where a course keeps things and where a build puts them, relative to the course."""

import posixpath
from typing import NamedTuple

SETTINGS = "deck/course.yml"
TOPICS = "deck/topics"
MEETINGS = "deck/meetings"  # the slides that belong to one meeting alone
CLASSES = "deck/classes"
CHECKED, PLAIN = ".qmd.j2", ".qmd"  # how the two kinds of topic end
FETCHED = "deck/fetched"
PLOTS = "_plots"  # no folder of the course: what a build draws is named as if it lay here
MACROS = "deck/macros.tex"
SOURCES = "deck/sources.bib"
THEME = "deck/theme.css"
STYLE = "figures/style.mplstyle"
DATASETS = "data/datasets.yml"
RECORD = "data/results"
FRONT = "build/index.html"
STUDENT_INDEX = "build/student/index.html"
REVIEW_FOLDER = "build/review/"
REVIEW = f"{REVIEW_FOLDER}index.html"
NUMBERS = "build/numbers.json"


def joined(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


class DeckFiles(NamedTuple):
    instructor: str
    student: str
    reading: str
    notebook: str
    source: str
    handout: str
    booklet: str
    contact_sheet: str

    @classmethod
    def of(cls, name: str) -> "DeckFiles":
        return cls(
            f"build/instructor/{name}.html",
            f"build/student/{name}.html",
            f"build/student/read/{name}.html",
            f"build/student/{name}.ipynb",
            f"build/qmd/{name}.qmd",
            f"build/student/{name}.pdf",
            f"build/instructor/{name}.pdf",
            f"build/check/{name}.html",
        )

    @property
    def extras(self) -> dict[str, str]:
        """What `pdf` and `check` make, each with the deck that it is made from."""
        return {
            self.handout: self.student,
            self.booklet: self.instructor,
            self.contact_sheet: self.instructor,
        }

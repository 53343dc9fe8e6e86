"""Run the cases, and print a Markdown table of medians, peak memory and ratios."""

import os
import sys
import tempfile
from pathlib import Path

from bench import builds
from bench.courses import REPOSITORY, Folders
from bench.measure import RUNS
from bench.previews import previews
from deckproof.cache import FOLDER, Cache
from deckproof.compute.data import datasets
from deckproof.cores import CORES
from deckproof.course.folder import Course
from deckproof.tools.install import find_tools

CASES = [builds.lecture, builds.plain, builds.course, builds.semester, previews, builds.data]


def main() -> None:
    tools, wanted = find_tools(print), os.environ.get("CASES", "").split()
    source = datasets.find(Course(REPOSITORY), "bank", Cache(REPOSITORY / FOLDER), print)
    if source.absent:
        raise SystemExit(f"The benchmark needs the raw data. {source.advice}")
    os.environ.update(tools.environment, QUARTO_PYTHON=sys.executable)
    os.environ["DECKPROOF_DATA_DIR"] = str(source.path.parent.resolve())
    print(f"Medians of {RUNS} runs on {CORES} cores, with peak memory.\n")
    print("| Case | deckproof | Against | Time ratio |\n|---|---|---|--:|")
    with tempfile.TemporaryDirectory(prefix="deckproof-bench-") as name:
        folders = Folders(Path(name), str(tools.quarto))
        for cases in (cases for cases in CASES if cases.__name__ in wanted or not wanted):
            for row in cases(folders):
                print(row, flush=True)


if __name__ == "__main__":
    main()

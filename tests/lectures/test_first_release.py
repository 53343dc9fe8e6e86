"""The course of the first release builds unchanged, and shows the numbers that it showed then."""

import io
import json
import re
import subprocess
import tarfile

import numpy as np
import pytest

from deckproof.compute.results.stored import differences
from deckproof.files import digest
from lab import BANK_FILE, need_data
from support import REPOSITORY, Course

RELEASE = "378667b"
# Of each number's deck, slide, name and text, as that release's own engine listed them.
NUMBERS = (918, "706bd7b49c5e61cb")
# Later libraries treat that course's own code differently: scikit-learn warns of its `C`, and NumPy
# gives other draws from `binomial`, in fields that no slide quotes.
WARNING = r".*FutureWarning: 'C' was deprecated.*\n.*\n"
IS_LATER_NUMPY = np.lib.NumpyVersion(np.__version__) >= "2.5.0"
REDRAWN = ("data/results/decomposition.json.measured",) if IS_LATER_NUMPY else ()


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Built from its record first and then from the data, as when the data arrive later."""
    command = ["git", "archive", RELEASE, "deck", "figures", "data"]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True)
    if done.returncode:
        pytest.skip(f"this checkout lacks the commit {RELEASE}")
    course = Course(tmp_path_factory.mktemp("released"))
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            course.write(member.name, archive.extractfile(member).read())
    return course


@pytest.mark.parametrize("source", ["record", "data"])
def test_it_builds_with_the_same_numbers(released, source):
    if source == "data":
        need_data()
    record = {name: text for name, text in released.shipped().items() if name.startswith("data/")}
    data = BANK_FILE.parent.resolve() if source == "data" else "data/raw"
    done = released.run("build", DECKPROOF_DATA_DIR=str(data))
    assert (done.returncode, re.sub(WARNING, "", done.stderr)) == (0, "")
    assert ("Used the record" in done.stdout) == (source == "record")
    listed = json.loads(released.read("build/numbers.json"))
    shown = sorted(
        (n["deck"], n["slide"], n["name"], n["text"]) for n in listed if "figure" not in n
    )
    assert (len(shown), digest(shown)[:16]) == NUMBERS
    for name, text in record.items():
        old, new = json.loads(text), json.loads(released.read(name))
        assert new["origin"] == old["origin"]
        moved = (field for field, *_ in differences(old["result"], new["result"], name))
        assert [field for field in moved if not field.startswith(REDRAWN)] == []
    assert (
        json.loads(released.read("data/results/ages.json"))["format"]
        == {"data": 2, "record": 1}[source]
    )

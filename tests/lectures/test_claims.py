"""No claim needs a lucky seed, no choice sees the test rows, and no result hangs on float noise."""

from dataclasses import fields

import numpy as np
import pytest

from deckproof.compute.results.encode import encode
from deckproof.compute.results.stored import differences
from lab import CATALOG, COURSE, bank, result, run

OTHER_SEEDS = [COURSE.settings.seed + step for step in range(1, 6)]
# The age table comes from the record, so the others run without the raw data.
READ_ROWS = [
    name
    for name in CATALOG.experiments
    if any(
        "bank" in CATALOG.tasks[n].inputs
        for n in CATALOG.upstream([name])
        if n in CATALOG.tasks and n != "ages"
    )
]
GROUPS = {"rows": READ_ROWS, "others": [n for n in CATALOG.experiments if n not in READ_ROWS]}


@pytest.mark.filterwarnings("error")  # which holds the solvers to converging
@pytest.mark.parametrize("seed", OTHER_SEEDS)
@pytest.mark.parametrize("group", GROUPS)
def test_every_claim_holds_under_another_seed(group, seed):
    """A claim rests on a boolean field at the top of a result."""
    claims = {
        f"{name}.{field.name}": bool(getattr(result(name, seed), field.name))
        for name in GROUPS[group]
        for field in fields(result(name, seed))
        if field.type is bool
    }
    assert len(claims) > 10
    assert [name for name, holds in claims.items() if not holds] == []


def moved(name, other):
    return list(differences(encode(result(name), name).plain, encode(other, name).plain, name))


@pytest.mark.parametrize(
    "name", ["validation_curve", "cross_validation", "duration_leak", "time_split", "ranking"]
)
def test_no_choice_reads_the_test_rows(name):
    spoiled = bank().copy()
    test = result("split").test_rows(spoiled).index
    spoiled.loc[test, ["y", "age", "job"]] = ["yes", 999, "spoiled"]
    assert moved(name, run(name, bank=spoiled)) == []


@pytest.mark.parametrize(
    "name", ["validation_curve", "final_test", "paths", "lambda_choice", "holdouts", "restraints"]
)
def test_results_survive_input_noise_and_another_thread_count(name):
    noisy, rng = bank().copy(), np.random.default_rng(0)
    for column in noisy.select_dtypes("float"):
        noisy[column] += rng.normal(0, 1e-12, len(noisy))
    assert moved(name, run(name, threads=2, bank=noisy)) == []

"""The shipped course's results: recorded ones, and fresh runs in the test's own process."""

import os
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from deckproof.cache import Cache
from deckproof.compute.catalog import Catalog
from deckproof.compute.data import datasets
from deckproof.compute.data.tables import read_table
from deckproof.compute.job import generator_seed
from deckproof.compute.results import record
from deckproof.compute.results.decode import decode
from deckproof.compute.results.stored import Stored
from deckproof.course.folder import Course
from support import REPOSITORY

COURSE = Course(REPOSITORY)
SPEC = COURSE.datasets["bank"]
BANK_FILE = datasets.path_of(COURSE, SPEC)
with TemporaryDirectory() as folder:
    CATALOG = Catalog(COURSE, Cache(Path(folder)))


def need_data():
    if not BANK_FILE.is_file():
        pytest.skip(f"{os.environ['PYTEST_CURRENT_TEST'].rpartition(' ')[0]} needs {SPEC.file}")


@cache
def bank():
    need_data()
    return read_table(BANK_FILE, SPEC, SPEC.file)[0]


def function(name):
    return getattr(import_module(CATALOG.tasks[name].module), name)


def run(name, seed=COURSE.settings.seed, threads=1, **given):
    """A fresh run, with any inputs that are given in place of the usual ones."""
    given["rng"] = np.random.default_rng(generator_seed(seed, name))
    inputs = [given[i] if i in given else result(i, seed) for i in CATALOG.tasks[name].inputs]
    experiment = function(name)  # imported first, as only loaded libraries can be limited
    with threadpool_limits(threads):
        return experiment(*inputs)


@cache
def result(name, seed=COURSE.settings.seed):
    """At the course's seed it is the record's, which `test_course.py` holds to the code."""
    if name == "bank":
        return bank()
    if seed == COURSE.settings.seed or name == "ages":  # which no seed moves
        entry = record.read(REPOSITORY, name)
        return decode(Stored(entry["result"], entry["types"]))
    return run(name, seed)

"""Tasks repeat, leave nothing for the next, and end."""

import json
import shutil
import subprocess

import psutil
import pytest

from deckproof.compute import runner
from support import SETTINGS, TOPIC, needs_unix

DRAWS = {
    "by_sklearn": "train_test_split(list(range(50)))[0]",
    "by_pandas": "pd.Series(range(50)).sample(9).tolist()",
    "by_numpy": "np.random.rand()",
    "by_generator": "[np.random.default_rng().random() for _ in 'ab']",
    "by_old_generator": "np.random.RandomState().rand()",
    "by_python": "[random.random(), random.Random().random()]",
    "by_scipy": "stats.bootstrap([np.arange(9.0) ** 0.5], np.mean, n_resamples=50).standard_error",
    "by_seaborn": "seaborn.barplot(y=np.arange(9.0) ** 0.5, n_boot=50).lines[0].get_ydata()",
    "by_joblib": "Parallel(-1)(delayed(draw)(n) for n in range(6))",
    "by_pool": "multiprocessing.Pool(2).map(draw, range(6), 1)",
    "by_executor": "list(ProcessPoolExecutor(2).map(draw, range(6)))",
}
HEAD = """
import multiprocessing, random, seaborn
from concurrent.futures import ProcessPoolExecutor
from joblib import Parallel, delayed
from scipy import stats
from sklearn.model_selection import train_test_split

ORDER = np.random.permutation(9)

def draw(_):
    return np.random.rand() + np.random.default_rng().random()

@experiment
def order(): return ORDER
@experiment
def same_order(): return ORDER
"""


def test_unseeded_draws_repeat_and_follow_the_course_seed(course):
    course.experiments(
        HEAD + "".join(f"@experiment\ndef {n}(): return {c}\n" for n, c in DRAWS.items())
    )
    course.experiments(
        "np.random.seed(0)\n@experiment\ndef own(): return np.random.rand()", "figures/own.py"
    )

    def drawn():
        shutil.rmtree(course.root / "build/.cache")
        done = course.run("build")
        assert (done.returncode, done.stderr) == (0, "")
        assert course.result("own") == 0.5488135039273248  # NumPy's first draw from seed 0
        assert course.result("order") == course.result("same_order")
        return {name: course.result(name) for name in DRAWS}

    first = drawn()
    assert [len(set(first[name])) for name in ("by_generator", "by_joblib", "by_pool")] == [2, 6, 6]
    assert drawn() == first
    course.edit(SETTINGS, "seed: 3", "seed: 4")
    assert [name for name, value in drawn().items() if value == first[name]] == []
    assert json.loads(course.read("data/results/by_pandas.json"))["used"] == [["seed", "", 4]]


def test_no_state_passes_between_tasks(course):
    course.experiments("""
        import matplotlib.pyplot as plt

        @experiment
        def careless(pets):
            pets.hist()
            pets["weight"] = 0
            pd.set_option("display.precision", 1)
            os.environ["LEFT"] = np.left = "behind"
            return 1

        @experiment
        def careful(careless, pets):
            left = [hasattr(np, "left"), "LEFT" in os.environ, pd.options.display.precision == 1]
            return [*left, bool(plt.get_fignums()), not pets["weight"].any()]
    """)
    course.build()
    assert course.result("careful") == [False] * 5


def test_an_error_in_a_slide_ends_a_plot_that_never_would(course):
    course.edit("figures/pictures.py", "    figure = Figure()\n", "    while True: pass\n")
    course.edit(TOPIC, "stats.grams", "stats.gram")
    assert "Did you mean `grams`?" in course.refusal()


def started_by(course):
    return [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(course.root.resolve())]


@needs_unix
@pytest.mark.parametrize(
    "ending", ["return 1", "raise ValueError", "print('Hanging', flush=True); time.sleep(999)"]
)
def test_nothing_outlives_the_build(course, ending):
    course.experiments(f"""
        import subprocess, time
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import cross_val_score

        @experiment
        def busy():
            cross_val_score(Ridge(), np.eye(20), np.arange(20), n_jobs=2)
            subprocess.Popen(["sleep", "999"])
            {ending}
    """)
    with course.start("build") as build:
        if "Hanging" in ending:
            assert any("Hanging" in line for line in build.stdout)
            build.kill()
        try:
            said, _ = build.communicate(timeout=120)  # until the last process lets go of the pipe
        except subprocess.TimeoutExpired:
            for process in started_by(course):
                process.kill()
            raise
    assert (build.returncode == 0) == (ending == "return 1")
    assert "Traceback" not in said


def test_a_long_run_says_what_is_running(course, monkeypatch):
    monkeypatch.setattr(runner, "QUIET_SECONDS", 0.05)
    course.experiments("@experiment\ndef slow():\n    __import__('time').sleep(1)\n    return 1")
    assert "Still running: slow (0 s)" in course.build()

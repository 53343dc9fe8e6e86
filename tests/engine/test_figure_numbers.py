"""Each numeral that a plot draws is tied to the input that it shows, or else named."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from deckproof.commands.verify import verify
from deckproof.compute.worker.tying import _in_table
from support import SCRATCH, SETTINGS, Course

SCORES = """
import matplotlib.pyplot as plt
from deckproof import formats

@experiment
def scores(rng):
    return {
        "train": 0.1004, "test": 0.2703, "k": 2, "rate": 0.000012, "shift": -1.25, "rows": 41188,
        "folds": [0.311, 0.309, 0.352], "curve": np.linspace(0, 1, 1001) ** 1.1,
        "by_year": pd.Series([7.5, 9.25], [2008, 2009]), "grid": rng.random((6, 6)),
        "groups": ["18–25", "over 60"], "frames": [{"n": 11}, {"n": 12}],
    }

@experiment
def other(): return {"test": 0.4442}
"""
# What a plot does, and for each numeral in it the name that it is tied to, or its fault.
TYPED, LOOSE = "is typed", "matches none of the plot's inputs"
CASES = {
    "formatted": ("a.set_title(f\"{s['train']:.1%} and {s['test']:.0%}\")", "10.0%=train 27%=test"),
    "public": ("a.text(0, 0, formats.fixed(s['shift'], 1))", "−1.3=shift"),
    "science": (
        "a.set_xlabel(f\"{s['rate']:.1e} {formats.sci(s['rate'])}\")",
        "1.2e-05=rate 1.2_×_10⁻⁵=rate",
    ),
    "scaled": (
        "a.set_title(f\"{s['rows'] / 1000:.0f}k, {100 * s['test']:.1f}%\")",
        "41=rows 27.0%=test",
    ),
    "math": ("a.set_title(f\"$k={s['k']}$, $x^2$, $n = {s['rows']}$\")", "2=k 41188=rows"),
    "old_style": (
        "a.set_title('%.2f' % s['test'] + ' ' + str(round(s['train'], 1)))",
        "0.27=test 0.1=train",
    ),
    "alike": (
        "a.bar_label(a.bar('abc', s['folds']), fmt='%.2f')",
        "0.31=folds.0 0.31=folds.1 0.35=folds.2",
    ),
    "legend": ("a.plot([1], label=s['groups'][1]); a.legend()", "60=groups.1"),
    "keys": ("s['by_year'].plot.pie(ax=a)", "2008=by_year.2008.key 2009=by_year.2009.key"),
    "on_a_curve": ("a.text(0, 0, f\"{s['curve'][500]:.2f}\")", "0.47=curve.500"),
    "length": ("a.set_title(f\"{len(s['folds'])} folds\")", "3=folds_|_length"),
    "names": ("a.set(title='L2, Fold 3, CIFAR-10', xticks=[0.5, 1e7]); a.plot([], label='77')", ""),
    "unseen": ("a.set_xlabel('77'); a.set_axis_off(); a.text(0, 0, '78', visible=False)", ""),
    "reasoned": ("a.set_title(formats.literal('95% band', 'the usual level'))", ""),
}
FAULTS = {
    "typed": ("a.set_title('Error 99.9%')", "99.9%", TYPED),
    "typed_and_true": ("a.set_title('Error 27.0%')", "27.0%", TYPED),
    "typed_alone": ("a.text(0, 0, '0.27')", "0.27", TYPED),
    "typed_in_a_legend": ("a.plot([1], label='AUC 0.81')\n    a.legend()", "0.81", TYPED),
    "typed_in_math": (r"a.set_title(r'$\lambda = 0.35$')", "0.35", TYPED),
    "typed_in_a_format": ("a.set_title('{:.2f} against 0.1'.format(s['test']))", "0.1", TYPED),
    "other_sign": ("a.set_title('%.2f' % -s['shift'])", "1.25", LOOSE),
    "constant": ("auc = 0.81; a.set_title(f'{auc:.2f}')", "0.81", LOOSE),
    "wrong_result": ("a.set_title(f\"{other()['test']:.1%}\")", "44.4%", LOOSE),
    "calculated": ("a.set_title(f\"{s['curve'].mean():.2f}\")", "0.48", LOOSE),
    "calculated_and_rounded": ("a.set_title(round(s['curve'].mean(), 2))", "0.48", LOOSE),
}
MORE = """
@plot
@__import__("functools").partial
def heat(scores):
    figure, a = plt.subplots()
    for (row, column), value in np.ndenumerate(scores["grid"]):
        a.text(row / 6, column / 6, np.round(value, 3))
    return figure

@plot
def steps(scores):
    figure, a = plt.subplots()
    for frame in scores["frames"]:
        a.set(title=f"n = {frame['n']}", ylabel=formats.pct(scores["test"]))
        yield figure

@plot
def raw(pets):
    return pets.groupby("weight").size().plot.pie(title=f"{len(pets)} pets")
"""
PLOT = """
@plot
def {name}(scores):
    s, a = scores, plt.subplots()[1]
    {code}
    return a
"""
SLIDER = '<% call(f) slider("steps", scores.frames, label="n", alt="Steps.") %>A<% endcall %>'


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    course, cases = Course.tiny(tmp_path_factory.mktemp("drawn")), CASES | FAULTS
    plots = (PLOT.format(name=name, code=code) for name, (code, *_) in cases.items())
    course.experiments(SCORES + MORE + "".join(plots))
    figures = (
        f'## A {{#{n}}}\n\n<< figure("{n}", alt="A.") >>\n\n' for n in [*cases, "heat", "raw"]
    )
    course.write(SCRATCH, "".join(figures) + f"## B {{#frames}}\n\n{SLIDER}\n")
    course.said = course.build()
    course.verified = verify(course.root, print)
    return course


def listed(course, plot):
    return [n for n in json.loads(course.read("build/numbers.json")) if n.get("figure") == plot]


@pytest.mark.parametrize("plot", CASES)
def test_a_numeral_is_tied_to_the_value_that_it_shows(drawn, plot):
    found = [f"{n['text']}={n['name'].removeprefix('scores.')}" for n in listed(drawn, plot)]
    assert " ".join(each.replace(" ", "_") for each in found) == CASES[plot][1]
    assert f"`{plot}`" not in drawn.verified


@pytest.mark.parametrize("plot", FAULTS)
def test_a_planted_label_is_named_with_its_line(drawn, plot):
    code, numeral, fault = FAULTS[plot]
    source = drawn.read("figures/more.py")
    line = source.count("\n", 0, source.index(code)) + 1
    named = f"figures/more.py:{line}: {numeral} in the figure `{plot}` (slide {plot}) {fault}."
    assert named in drawn.verified.split("\n")
    assert numeral not in [n["text"] for n in listed(drawn, plot)]
    for page in ("index", "scratch"):
        assert f"code/figures.more.py.html#line-{line}" in drawn.read(f"build/review/{page}.html")


def test_the_build_and_the_verdict_count_them(drawn):
    assert f"Figures draw {len(FAULTS)} numerals tied to no result" in drawn.said
    index = drawn.read("build/review/index.html")
    assert f"{len(FAULTS)} numerals cannot be traced" in index
    assert "95% band</b> is typed in the figure: the usual level" in index


def test_a_heat_map_frames_and_a_data_set(drawn):
    grid = drawn.result("scores")["grid"]
    assert sorted(n["value"] for n in listed(drawn, "heat")) == sorted(v for r in grid for v in r)
    assert [(n["name"], n["frames"]) for n in listed(drawn, "steps")] == [
        ("scores.test", [0, 1]),
        ("scores.frames.0.n", [0]),
        ("scores.frames.1.n", [1]),
    ]
    assert {n["name"] for n in listed(drawn, "raw")} == {"pets.weight", "pets | length"}


def test_a_figure_and_its_sentence_round_alike_in_any_language(course):
    course.write(SETTINGS, course.read(SETTINGS) + "format:\n  lang: de\n")
    course.experiments("""
        from deckproof import formats
        @experiment
        def half(): return {"share": 0.1225}
        @plot
        def title(half): return pd.Series([1]).plot(title=f"Fehler: {formats.pct(half['share'])}")
    """)
    course.slide_with('<< half.share | pct >>\n\n<< figure("title", alt="A.") >>')
    texts = re.findall(r'"half.share".*"text": "(.*?)"', course.read("build/numbers.json"))
    assert texts == ["12,3\u00a0%"] * 2


def test_a_column_of_lists_is_passed_over():
    table = pd.DataFrame({"tags": [["a"], np.array([1, 2]), None], "mixed": [7, "b", None]})
    assert [each.value for each in _in_table("t", table)] == [3, 7]

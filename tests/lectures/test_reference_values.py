"""The lectures' results against values that were worked out separately."""

import re

import numpy as np
import pytest
from pytest import approx

from deckproof.compute.results import record
from figures.experiments import decomposition
from figures.experiments.bank_penalties import losses
from figures.experiments.calendar import months_since_start
from figures.features import outcomes
from lab import bank, result, run
from support import REPOSITORY


def test_counts():
    summary = result("bank_summary")
    assert (summary.clients, summary.yeses) == (41188, 4640)
    assert summary.yes_rate == approx(0.112654, abs=5e-7)
    yes = outcomes(bank())
    assert [yes[:32950].mean(), yes[32950:].mean()] == approx([0.0637, 0.3083], abs=5e-5)
    by_time = result("time_split").by_time
    assert [by_time.fitted_rate, by_time.scored_rate] == approx([0.0637, 0.3083], abs=0.01)


def test_the_key_figure():
    subsets = result("subsets")
    query, rare = subsets.query, subsets.rare
    assert (subsets.count, subsets.smallest, subsets.largest) == (25, 1647, 1648)
    assert (query.age, query.yeses, query.clients) == (40, 84, 1161)
    assert (rare.age, rare.yeses, rare.clients) == (65, 23, 44)
    assert [row.ring for row in query.rows] == approx([0.072351, 0.073164, 0.085575], abs=5e-7)
    assert [row.ring for row in rare.rows] == approx([0.502316, 0.282837, 0.119470], abs=5e-7)


def test_diamonds_and_spreads_over_many_partitions():
    runs = [run("subsets", seed, ages=result("ages")).query.rows for seed in range(100)]
    for field, means, sds in [
        ("mean", [0.074, 0.0734, 0.0856], [0.023, 0.0027, 0.0005]),
        ("sd", [0.114, 0.037, 0.012], [0.022, 0.006, 0.002]),
    ]:
        found = np.array([[getattr(row, field) for row in rows] for rows in runs])
        assert np.all(abs(found.mean(axis=0) - means) < np.array(sds) / 2)
        assert found.std(axis=0) == approx(sds, rel=0.35)


def test_the_decomposition():
    terms = result("decomposition")
    at = [decomposition.KS.index(k) for k in (1, 25, 100, 1647)]
    assert len(result("ages").age) == 78
    assert terms.noise == approx(0.095941, abs=5e-7)
    assert terms.squared_bias[at] == approx([0.000078, 0.000362, 0.001683, 0.004023], abs=5e-7)
    assert terms.variance[at] == approx([0.096, 0.0038, 0.00094, 0.00006], rel=0.2)
    assert terms.best_k == 75


def test_validation_errors_and_areas():
    first, _, last = result("validation_curve").short_list
    assert first.validation == approx(0.148, abs=0.01)
    assert last.validation == approx(0.098, abs=0.01)
    areas = [result("ranking").knn.auc, result("duration_leak").auc]
    assert areas == approx([0.78, 0.93], abs=0.02)


def test_the_years_and_the_older_clients():
    years, summary = result("years"), result("bank_summary")
    assert months_since_start(bank()).nunique() == 26
    assert years.totals["clients"].to_dict() == {2008: 27690, 2009: 11440, 2010: 2058}
    assert list(years.totals["rate"]) == approx([0.0484, 0.1948, 0.5214], abs=5e-5)
    assert (years.old_age, years.old, years.old_in_first_year) == (60, 910, 1)
    assert (summary.calls, summary.called_again) == (105754, approx(0.5717, abs=5e-5))


def test_the_model_ranks_months_and_not_clients():
    ranking = result("ranking")
    assert [ranking.month_alone, ranking.knn.auc] == approx([0.785, 0.785], abs=0.01)
    assert ranking.within_months == approx(0.56, abs=0.015)


def test_two_thousand_neighbours_always_say_no():
    curve = result("validation_curve")
    assert (curve.ks[-1], curve.validation[-1]) == (2000, curve.always_no)


def test_each_cell_agrees_with_the_slides_around_it():
    def printed(topic, start):
        outputs = (o for cell in record.read(REPOSITORY, f"{topic}-cells")["result"] for o in cell)
        (text,) = (content for _, content in outputs if content.startswith(start))
        return [float(number) for number in re.findall(r"\d+\.?\d*", text)]

    curve, learning = result("validation_curve"), result("learning").all_inputs
    errors = [candidate.validation for candidate in curve.short_list]
    assert printed("generalization", "held-out") == [round(100 * errors[-1])]
    assert printed("generalization", "errors") == approx([*errors, 25], abs=0.02)
    assert printed("generalization", "n =")[-2:] == approx(list(learning.iloc[-1]), abs=0.003)
    assert printed("generalization", "leaky") == approx([15, 50], abs=12)
    interval = result("bootstrap")
    ends = [100 * share for share in (interval.rate, interval.low, interval.high)]
    assert printed("regularization", "47") == approx(ends, abs=0.5)
    assert printed("regularization", "ridge")[2] == result("paths").quoted_kept
    assert printed("regularization", "[") == [result("posterior").mode]


def test_the_winners_optimism():
    optimism = result("optimism")
    gaps = dict(zip(optimism.sizes, optimism.contests[-1].gap, strict=True))
    assert [gaps[100], gaps[200], gaps[1000]] == approx([0.018, 0.012, 0.004], rel=0.25)
    assert 0 < gaps[8000] < 0.0012


def test_log_losses_on_four_hundred_rows():
    """One sample's nearly unpenalized loss is erratic, so this takes the median of several."""
    samples = (bank().sample(10_400, random_state=seed) for seed in range(5))
    rows = [losses(each[:400], [each[400:]], np.array([0.001, 10]))[0] for each in samples]
    weakest, *others = np.median(rows, axis=0)
    assert others == approx([0.29, 0.35], abs=0.015)
    assert weakest == approx(0.42, abs=0.08)


def test_the_best_coin_flipper():
    worn = result("wearing_out")
    assert (worn.quoted, worn.cases) == (100, 200)
    assert worn.quoted_theory == approx(0.4116, abs=5e-5)
    assert worn.quoted_reused == approx(0.4116, abs=0.004)


def test_the_maximum_likelihood_variance():
    found = result("gaussian_variance")
    assert found.maximum_likelihood == approx((found.sizes - 1) / found.sizes, abs=0.02)


@pytest.mark.parametrize("name", ["decomposition", "degree_curve"])
def test_three_terms_add_up_to_an_error_measured_separately(name):
    terms = result(name)
    gap = terms.squared_bias + terms.variance + terms.noise - terms.measured
    assert np.all(abs(gap) < 4 * terms.measured_se)
    assert np.median(terms.measured_se / terms.measured) < 0.01  # tight enough to mean something


def test_training_error_lies_below_the_error_on_new_cases():
    assert all(each.training_error < each.new_error for each in result("poly_fits").frames)
    assert all(
        each.training_error < each.held_out_error + 0.003 for each in result("flexibility").frames
    )
    assert result("degree_curve").total[-1] == approx(result("poly_fits").high.new_error)

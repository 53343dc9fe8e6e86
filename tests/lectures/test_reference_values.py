"""The lectures' results against values that were worked out separately."""

import numpy as np
import pytest
from pytest import approx

from figures.experiments import decomposition
from figures.experiments.bank_penalties import losses
from figures.features import encoder, outcomes
from figures.penalized import logistic_l1
from lab import bank, result, run


def test_counts():
    summary = result("bank_summary")
    assert (summary.calls, summary.yeses) == (41188, 4640)
    assert summary.yes_rate == approx(0.112654, abs=5e-7)
    yes = outcomes(bank())
    assert [yes[:32950].mean(), yes[32950:].mean()] == approx([0.0637, 0.3083], abs=5e-5)
    by_time = result("time_split").by_time
    assert [by_time.fitted_rate, by_time.scored_rate] == approx([0.0637, 0.3083], abs=0.01)


def test_the_key_figure():
    subsets = result("subsets")
    query, rare = subsets.query, subsets.rare
    assert (subsets.count, subsets.smallest, subsets.largest) == (25, 1647, 1648)
    assert (query.age, query.yeses, query.calls) == (40, 84, 1161)
    assert (rare.age, rare.yeses, rare.calls) == (65, 23, 44)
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
    leak = result("duration_leak")
    assert [leak.honest.auc, leak.leaky.auc] == approx([0.78, 0.93], abs=0.02)


def test_the_winners_optimism():
    optimism = result("optimism")
    gaps = dict(zip(optimism.sizes, optimism.contests[-1].gap, strict=True))
    assert [gaps[100], gaps[200], gaps[1000]] == approx([0.018, 0.012, 0.004], rel=0.25)
    assert 0 < gaps[8000] < 0.0012


def test_log_losses_on_four_hundred_rows():
    """One sample's nearly unpenalized loss is erratic, so this takes the median of several."""
    from sklearn.metrics import log_loss

    rows = []
    for seed in range(5):
        drawn = bank().sample(10_400, random_state=seed)
        calls, others = drawn.iloc[:400], drawn.iloc[400:]
        weakest, l2, constant = losses(calls, [others], np.array([0.001, 10]))[0]
        encode = encoder(calls).transform
        sparse = logistic_l1(4).fit(encode(calls), outcomes(calls))
        rows.append(
            [
                weakest,
                l2,
                log_loss(outcomes(others), sparse.predict_proba(encode(others))),
                constant,
            ]
        )
    weakest, *others = np.median(rows, axis=0)
    assert others == approx([0.29, 0.29, 0.35], abs=0.015)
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


def test_least_squares_variance_is_noise_times_coefficients_over_n():
    curve = result("degree_curve")
    assert curve.variance == approx(curve.noise * (curve.degrees + 1) / curve.size, rel=0.08)

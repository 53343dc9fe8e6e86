"""Hand-written estimators against scikit-learn or brute force, and the slides' identities."""

from functools import partial
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from figures import knn, penalized, polynomials
from figures.coins import flips
from figures.experiments import networks
from figures.experiments.age_alone import score
from figures.experiments.bank import AgeTable
from figures.experiments.decomposition import mean_fit
from figures.experiments.resampling import leave_one_out_error
from figures.experiments.shrinkage import gaussian_mode, laplace_mode
from figures.experiments.subsets import averaged_over_ties
from figures.polynomials import NOISE_SD
from figures.terms import pointwise_terms

seeds = st.integers(0, 10_000)


@st.composite
def populations(draw):
    """A few ages, each with one or two clients."""
    ages = sorted(draw(st.sets(st.integers(20, 24), min_size=1, max_size=3)))
    clients = [draw(st.integers(1, 2)) for _ in ages]
    yeses = [draw(st.integers(0, count)) for count in clients]
    return AgeTable(np.array(ages), np.array(clients), np.array(yeses))


@given(seeds, st.integers(1, 5))
def test_knn_matches_scikit_learn_without_ties(seed, width):
    rng, ks = np.random.default_rng(seed), [1, 4, 15, 40]
    x, queries = np.split(rng.integers(-(2**20), 2**20, (140, width)) / knn.GRID, [40])
    y = rng.integers(2, size=40)
    expected = [KNeighborsRegressor(k, algorithm="kd_tree").fit(x, y).predict(queries) for k in ks]
    assert knn.estimates(x, y, queries, ks) == approx(np.transpose(expected))


@given(seeds)
def test_knn_gives_ties_to_the_earlier_row_despite_float_noise(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(3, size=(50, 2)), rng.integers(2, size=50)
    order = np.argsort(((x - 1) ** 2).sum(axis=1), kind="stable")
    found = knn.estimates(x + rng.normal(0, 1e-12, x.shape), y, [[1, 1]], range(1, 51))
    assert found[0] == approx(y[order].cumsum() / np.arange(1, 51))


def test_knn_refuses_what_it_cannot_do_exactly():
    with pytest.raises(ValueError, match="scale them first"):
        knn.estimates([0, 1e9], [0, 1], [0], [1])
    with pytest.raises(ValueError, match="k must lie"):
        knn.estimates([0, 1], [0, 1], [0], [3])


@given(populations(), st.integers(1, 4))
def test_the_ring_is_the_mean_over_all_tie_orders(ages, k):
    age, outcome = ages.rows()
    k, orders = min(k, len(age)), map(list, permutations(range(len(age))))
    fits = [knn.estimates(age[order], outcome[order], [22], [k]) for order in orders]
    assert averaged_over_ties(ages, 22, k) == approx(np.mean(fits))


@pytest.mark.filterwarnings("ignore:invalid value")  # the share of yeses found, where none exist
@given(populations(), st.integers(1, 3), st.integers(1, 3))
def test_the_identity_holds_exactly_over_every_training_set(ages, size, k):
    k, (age, outcome) = min(k, size), ages.rows()
    every_set = map(list, product(range(len(age)), repeat=size))
    fits = np.array([knn.estimates(age[s], outcome[s], ages.age, [k])[:, 0] for s in every_set])
    mean = mean_fit(ages, size, k)
    assert mean == approx(fits.mean(axis=0))
    squared_bias, variance = pointwise_terms(fits, mean, ages.rate)
    error = np.mean((outcome - fits[:, np.searchsorted(ages.age, age)]) ** 2)
    assert error == approx(ages.share @ (squared_bias + variance + ages.rate * (1 - ages.rate)))
    assert error == approx(np.mean([score(ages, fit).squared for fit in fits]))


@given(seeds, st.integers(0, 3))
def test_the_regression_identity_holds_exactly_for_coin_flip_noise(seed, degree):
    x, sigma = polynomials.grid(5), 0.5
    truth = np.random.default_rng(seed).normal(size=5)
    samples = truth + np.array(list(product([-sigma, sigma], repeat=5)))
    fits = polynomials.curves(polynomials.fit(x, samples, degree), x)
    mean = polynomials.curves(polynomials.fit(x, truth, degree), x)
    assert mean == approx(np.polyval(np.polyfit(x, truth, degree), x))
    error = np.mean((samples[:, None] - fits) ** 2, axis=(0, 1))
    assert error == approx(sum(pointwise_terms(fits, mean, truth)) + sigma**2)


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(80, 5))
    return x, flips(expit(x @ [2, -1, 0.5, 0, 0] + 1), rng)


def test_leave_one_out_follows_from_the_leverages(sample):
    x, y = sample
    predicted = cross_val_predict(LinearRegression(), x, y, cv=LeaveOneOut())
    assert leave_one_out_error(x, y) == approx(np.mean((y - predicted) ** 2))


def test_ridge_is_the_gaussian_posteriors_mode(sample):
    (x, y), sigma, tau = sample, 1.5, 0.2
    design = np.column_stack([np.ones(len(x)), x])
    precision = design.T @ design / sigma**2 + np.diag([0, *[1 / tau**2] * 5])
    model = penalized.ridge(sigma**2 / tau**2).fit(x, y)
    assert [model.intercept_, *model.coef_] == approx(
        np.linalg.solve(precision, design.T @ y / sigma**2)
    )


@pytest.mark.parametrize("strength", [0.5, 6.0])
def test_each_solver_minimizes_summed_loss_plus_lambda_times_its_penalty(sample, strength):
    x, y = sample
    theta = penalized.logistic(x, y, strength)
    residuals = y - expit(penalized.log_odds(theta, x))
    assert [residuals.sum(), *x.T @ residuals] == approx([0, *2 * strength * theta[1:]], abs=1e-8)
    lasso = penalized.lasso(strength, len(y)).fit(x, y)
    pull, kept = 2 * x.T @ (y - lasso.predict(x)), lasso.coef_ != 0
    assert pull[kept] == approx(strength * np.sign(lasso.coef_[kept]), abs=1e-5)
    assert np.all(abs(pull[~kept]) <= strength)


def test_exact_averages_match_the_textbook_for_least_squares():
    mean = polynomials.expected(partial(polynomials.least_squares, 12))  # which has next to no bias
    assert mean.training_error == approx(NOISE_SD**2 * (1 - 13 / polynomials.SIZE))


def test_the_networks_shortcuts_match_ridge_and_gradient_descent():
    rng, size = np.random.default_rng(0), networks.SIZE
    hidden, y = rng.random((size + 20, 250)), rng.random(size + 20)
    layer, centred = networks.Layer(hidden, y), y - y[:size].mean()

    def errors(weights):
        return [part.mean() for part in np.split((hidden @ weights - centred) ** 2, [size])]

    fitted, wanted, weights = hidden[:size], centred[:size], np.zeros(250)
    ridge = penalized.ridge(3).set_params(fit_intercept=False).fit(fitted, wanted)
    assert layer.decayed(3) == approx(errors(ridge.coef_))
    for _ in range(50):
        weights -= fitted.T @ (fitted @ weights - wanted) / layer.sizes[0] ** 2
    assert layer.stopped(50) == approx(errors(weights))
    assert layer.decayed(0) == approx(errors(np.linalg.pinv(fitted) @ wanted))


@given(st.floats(-3, 3), st.floats(0.3, 2), st.floats(0.3, 2))
def test_posterior_modes_match_a_numerical_search(estimate, sd, width):
    def mode(penalty):
        return minimize_scalar(lambda t: (t - estimate) ** 2 / (2 * sd**2) + penalty(t)).x

    assert gaussian_mode(estimate, sd, width) == approx(
        mode(lambda t: t**2 / (2 * width**2)), abs=1e-5
    )
    assert laplace_mode(np.array(estimate), sd, width) == approx(
        mode(lambda t: abs(t) / width), abs=1e-5
    )

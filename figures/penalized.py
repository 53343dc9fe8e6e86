"""Penalized fits, set by the λ of the slides: summed loss + λ × penalty, with a free intercept."""

import numpy as np
from scipy.special import expit
from sklearn.linear_model import Lasso, Ridge

from figures.arrays import Floats, Ints

TOLERANCE, MOST_STEPS = 1e-10, 200


def ridge(strength: float) -> Ridge:
    """Summed squared error + λ‖θ‖₂², which is scikit-learn's own form: alpha = λ."""
    return Ridge(alpha=strength, solver="svd")


def lasso(strength: float, rows: int) -> Lasso:
    """Summed squared error + λ‖θ‖₁. scikit-learn halves the mean error, so alpha = λ / 2n."""
    return Lasso(alpha=strength / (2 * rows), tol=1e-14, max_iter=100_000)


def log_odds(theta: Floats, x: Floats) -> Floats:
    return np.asarray(theta[0] + x @ theta[1:])


def logistic(x: Floats, y: Ints, strength: float) -> Floats:
    """The intercept and weights of least summed log loss + λ‖θ‖₂², by Newton's method.

    scikit-learn's `LogisticRegression` names and scales its penalty differently between releases.
    """
    design = np.column_stack([np.ones(len(x)), x])
    penalty = np.append(0, np.full(x.shape[1], strength))

    def objective(theta: Floats) -> float:
        return float(np.logaddexp(0, (1 - 2 * y) * (design @ theta)).sum() + penalty @ theta**2)

    theta = np.zeros(design.shape[1])
    for _ in range(MOST_STEPS):
        chance = expit(design @ theta)
        slope = design.T @ (chance - y) + 2 * penalty * theta
        if abs(slope).max() < TOLERANCE * len(y) / 100:
            return theta
        curvature = design.T * (chance * (1 - chance)) @ design + np.diag(2 * penalty)
        step = np.linalg.solve(curvature, slope)
        while objective(theta - step) > objective(theta) + TOLERANCE:
            step /= 2
        theta = theta - step
    raise ArithmeticError("logistic regression did not converge")

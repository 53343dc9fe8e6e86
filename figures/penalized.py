"""scikit-learn's estimators, set by the λ of the slides: summed loss + λ × penalty.

The intercept is never penalized.
"""

from sklearn.linear_model import LogisticRegression, Ridge

TOLERANCE = 1e-9


def ridge(strength: float) -> Ridge:
    """Summed squared error + λ‖θ‖₂², which is scikit-learn's own form: alpha = λ."""
    return Ridge(alpha=strength, solver="svd")


def logistic_l2(strength: float) -> LogisticRegression:
    """Summed log loss + λ‖θ‖₂². scikit-learn has C × loss + ½‖θ‖₂², so C = 1 / 2λ."""
    return LogisticRegression(C=1 / (2 * strength), solver="newton-cholesky", tol=TOLERANCE)


def logistic_l1(strength: float) -> LogisticRegression:
    """Summed log loss + λ‖θ‖₁. scikit-learn has C × loss + ‖θ‖₁, so C = 1 / λ."""
    return LogisticRegression(
        C=1 / strength, l1_ratio=1, solver="saga", tol=TOLERANCE, max_iter=100_000, random_state=0
    )

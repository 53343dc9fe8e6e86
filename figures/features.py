"""Turn clients into numbers that a model can use, learning the scaling from training rows alone."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from figures import knn
from figures.arrays import Floats, Ints

KNOWN_AFTER_THE_CALL = ["duration", "y"]
FARTHEST = 25  # standard deviations; an input that barely moved in one year may leap in the next


def outcomes(clients: pd.DataFrame) -> Ints:
    return np.asarray(clients["y"] == "yes", dtype=np.int64)


def encoder(clients: pd.DataFrame, with_duration: bool = False) -> ColumnTransformer:
    """Fitted to these clients: numbers are standardized, and categories become 0-or-1 columns."""
    inputs = clients.drop(columns=["y"] if with_duration else KNOWN_AFTER_THE_CALL)
    numeric = make_column_selector(dtype_include="number")(inputs)
    categories = [name for name in inputs if name not in numeric]
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    steps = [("numbers", StandardScaler(), numeric), ("categories", one_hot, categories)]
    return ColumnTransformer(steps).fit(clients)


def knn_estimates(
    fitting: pd.DataFrame, scoring: pd.DataFrame, ks: list[int], with_duration: bool = False
) -> Floats:
    """The whole pipeline: scale on the fitting rows, then average each scored row's neighbours."""
    encode = encoder(fitting, with_duration).transform
    known, asked = (encode(rows).clip(-FARTHEST, FARTHEST) for rows in (fitting, scoring))
    return knn.estimates(known, outcomes(fitting), asked, ks)


def knn_mistakes(fitting: pd.DataFrame, scoring: pd.DataFrame, ks: list[int]) -> Ints:
    return knn.mistakes(knn_estimates(fitting, scoring, ks), outcomes(scoring))

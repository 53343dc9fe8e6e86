"""A table's fingerprint: `ROWSxCOLUMNS-CONTENT-ORDER`.

CONTENT ignores the order of the rows, so that a message can tell a sorted file from an edited one.
Users keep fingerprints in `datasets.yml` and in their records, so neither method may ever change.
"""

import hashlib

import numpy as np
import pandas as pd

LARGE_CELLS = 2_000_000
DIGITS, DIGITS_IF_LARGE = 16, 20


def fingerprint(table: pd.DataFrame, pinned: str | None = None) -> str:
    """A large table's numbers are hashed by their bits, unless its pin is of the slower kind."""
    is_large = len(pinned.split("-")[1]) == DIGITS_IF_LARGE if pinned else table.size > LARGE_CELLS
    rows = np.zeros(len(table), dtype="<u8")
    for _, column in table.items():
        rows = (rows ^ (rows >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
        rows += _by_bits(column) if is_large else _by_text(column)
    names = "\0".join(map(str, table.columns)).encode()
    content, order = (
        hashlib.sha256(names + part.tobytes()).hexdigest()[
            : DIGITS_IF_LARGE if is_large else DIGITS
        ]
        for part in (np.sort(rows), rows)
    )
    return f"{len(table)}x{table.shape[1]}-{content}-{order}"


def _by_text(column: "pd.Series") -> np.ndarray:
    hashable = column.map(repr) if column.dtype == object else column  # Parquet may hold lists
    codes, values = pd.factorize(hashable, use_na_sentinel=False)
    texts = (str(int(v) if isinstance(v, float) and v.is_integer() else v) for v in values.tolist())
    hashes = b"".join(hashlib.sha256(text.encode()).digest()[:8] for text in texts)
    return np.frombuffer(hashes, dtype="<u8")[codes]


def _by_bits(column: "pd.Series") -> np.ndarray:
    if column.dtype in ("float64", "int64"):
        return np.asarray(pd.util.hash_array(column.to_numpy()))
    return _by_text(column)

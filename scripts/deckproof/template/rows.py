"""The rows of a DataFrame, in the ways that pandas offers them."""

from typing import Any

from deckproof.compute.results.stored import Stored
from deckproof.errors import Problem
from deckproof.template.values import Value, raw


class _Row(Value):
    """One row of a table. Its cells keep the names that they have in their columns."""

    def __init__(self, table: Value, position: int, kind: str) -> None:
        cells = [(key, column._entries[position][1]) for key, column in table._entries]
        plain = {
            label: cell._stored.plain
            for label, (_, cell) in zip(table._stored.plain, cells, strict=True)
        }
        super().__init__(table._name, Stored(plain, {"type": kind}), table._held)
        self._entries = cells


class _Rows:
    """`table.loc` or `table.iloc`, which take a row, or a row and a column."""

    def __init__(self, table: Value, labels: list[Value] | None) -> None:
        self._table, self._labels = table, labels

    def __getitem__(self, key: Any) -> Any:
        if self._labels is None:
            rows = [_Row(self._table, position, "Series") for position in range(len(self._table))]
            return rows[raw(key[0])].iloc[raw(key[1])] if isinstance(key, tuple) else rows[raw(key)]
        for position, label in enumerate(self._labels):
            if label._raw == raw(key) or label._stored.plain == key:
                return _Row(self._table, position, "Series")
        if isinstance(key, tuple):
            return self[key[0]][key[1]]
        raise Problem(f"`{self._table._name}` has no row `{raw(key)}`.")


def ways_to_rows(table: Value) -> dict[str, Any]:
    labels = list(Value(f"{table._name}.index", table._stored.rows(), table._held))
    positions = range(len(labels))

    def itertuples(index: bool = True) -> list[Value]:
        rows: list[Value] = [_Row(table, position, "namedtuple") for position in positions]
        if not index:
            return rows
        for row, label in zip(rows, labels, strict=True):
            row._entries.insert(0, (Value("", Stored("Index"), table._held), label))
            row._stored = Stored(
                {"Index": label._stored.plain, **row._stored.plain}, row._stored.types
            )
        return rows

    return {
        "index": labels,
        "loc": _Rows(table, labels),
        "iloc": _Rows(table, None),
        "iterrows": lambda: [
            (labels[position], _Row(table, position, "Series")) for position in positions
        ],
        "itertuples": itertuples,
    }

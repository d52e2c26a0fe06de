"""Sorting one column exactly, at the speed of sorting integers."""

from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

_WORTH_PACKING = 1_000
_ROWS_IN_CACHE = 1 << 14
_countings: WeakValueDictionary[int, NDArray[np.int64]] = WeakValueDictionary()


class Sorting(NamedTuple):
    """A column's rows by rising value, equal values in their own order.

    The rows with the k-th distinct value are `rows[bounds[k]:bounds[k + 1]]`. Both arrays are
    shared, and so read-only.
    """

    rows: NDArray[np.int64]
    bounds: NDArray[np.int64]

    @property
    def firsts(self) -> NDArray[np.int64]:
        """The first row with each distinct value."""
        return self.rows[self.bounds[:-1]]

    def ranks(self) -> NDArray[np.int64]:
        """Return each row's place among the distinct values."""
        ranks = np.empty_like(self.rows)
        ranks[self.rows] = np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))
        return ranks


def sort_column(column: NDArray[Any]) -> Sorting:
    """Sort values of one NumPy type, or Python numbers that compare exactly. None may be NaN."""
    is_bound = np.ones(len(column) + 1, dtype=bool)
    if len(column) < _WORTH_PACKING:
        rows = column.argsort(kind="stable")
        values = column[rows]
        is_bound[1:-1] = values[1:] != values[:-1]
        return Sorting(_frozen(rows), _frozen(is_bound.nonzero()[0]))
    if _is_rising(column[:_WORTH_PACKING]) and _is_rising(column):
        counting = counting_to(len(column))
        return Sorting(counting[:-1], counting)
    # A plain sort is several times quicker than an argsort, so each key carries its row number.
    keys, exact = _keys(column)
    row_bits = len(column).bit_length()
    keys -= keys.min()
    if (lost := int(keys.max()).bit_length() + row_bits - 64) > 0:
        keys >>= lost
    keys <<= row_bits
    counting = counting_to(len(column))
    keys |= counting[:-1].view(np.uint64)
    keys.sort()
    for start in range(1, len(keys), _ROWS_IN_CACHE):
        part = keys[start - 1 : start + _ROWS_IN_CACHE]
        is_bound[start : start + len(part) - 1] = (part[1:] ^ part[:-1]) >= 1 << row_bits
    keys &= (1 << row_bits) - 1
    rows = keys.view(np.int64)
    if lost > 0 or not exact:
        _settle_equal_keys(column, rows, is_bound)
    return Sorting(_frozen(rows), counting if is_bound.all() else _frozen(np.flatnonzero(is_bound)))


def counting_to(last: int) -> NDArray[np.int64]:
    """Return 0, 1, …, `last` as a read-only array, which columns without ties share."""
    if (counting := _countings.get(last)) is None:
        counting = _countings[last] = _frozen(np.arange(last + 1))
    return counting


def _is_rising(column: NDArray[Any]) -> bool:
    return bool((column[:-1] < column[1:]).all())


def _frozen(indices: NDArray[np.int64]) -> NDArray[np.int64]:
    indices.setflags(write=False)
    return indices


def _keys(column: NDArray[Any]) -> tuple[NDArray[np.uint64], bool]:
    """Return keys that never fall as the values rise, and whether they keep all values apart."""
    if column.dtype.kind == "u":
        return column.astype(np.uint64), True
    if column.dtype.kind == "i":
        signed = column.astype(np.int64)
    else:
        try:
            with np.errstate(over="ignore", under="ignore"):
                nearest = column.astype(np.float64)
        except OverflowError:  # An integer past the floats' range: leave it all to exact sorting.
            nearest = np.zeros(len(column))
        # A float's bits are a sign and a size, so -0.0 and 0.0 both get the key 0.
        signed = nearest.view(np.int64)
        for start in range(0, len(signed), _ROWS_IN_CACHE):
            part = signed[start : start + _ROWS_IN_CACHE]
            signs = part >> 63
            part &= 2**63 - 1
            part ^= signs
            part -= signs
    signed ^= -(2**63)
    return signed.view(np.uint64), bool(np.can_cast(column.dtype, np.float64))


def _settle_equal_keys(
    column: NDArray[Any], rows: NDArray[np.int64], is_bound: NDArray[np.bool_]
) -> None:
    """Order the neighbours that their keys did not part, by their values, in place."""
    doubtful = np.flatnonzero(~(is_bound[:-1] & is_bound[1:]))
    values = column[rows[doubtful]]
    if (values[1:] < values[:-1]).any():
        by_value = values.argsort(kind="stable")
        rows[doubtful], values = rows[doubtful][by_value], values[by_value]
    is_bound[doubtful[1:]] = values[1:] != values[:-1]

"""Arrays of exact values, held as codes, so that each distinct value is computed once."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact.errors import Undefined
from daexact.sampling.claims.needs import identity
from daexact.sampling.draws.arrays import Indices, distinct, ranked


class CodedArray(NamedTuple):
    """The array `values[codes]`. A value is a number, a truth or a need, or None if undefined."""

    codes: Indices
    values: Sequence[Any]

    @classmethod
    def of(cls, entries: Sequence[object], places: Indices) -> "CodedArray":
        """Return the array `entries[places]`, with entries that are alike under one code."""
        known: dict[Hashable, int] = {}
        values, codes = list[object](), []
        for entry in entries:
            codes.append(known.setdefault(identity(entry), len(known)))
            if len(known) > len(values):
                values.append(entry)
        return cls(places if len(values) == len(entries) else np.array(codes)[places], values)

    def where(self, wanted: bool | None) -> NDArray[np.bool_]:
        """Return where the array is true, or false, or undefined."""
        marks = np.array([value is wanted for value in self.values])
        return marks[self.codes] if marks.any() else np.zeros((1,) * self.codes.ndim, dtype=bool)


def or_none(function: Callable[..., object], *arguments: object) -> object:
    """Return a function's value, or None if it or an argument is undefined."""
    try:
        return None if any(each is None for each in arguments) else function(*arguments)
    except Undefined:
        return None


def mapped(function: Callable[[Any], object], array: CodedArray) -> CodedArray:
    return CodedArray.of([function(value) for value in array.values], array.codes)


def combined(
    function: Callable[[Any, Any], object], left: CodedArray, right: CodedArray
) -> CodedArray:
    """Apply a function entry by entry, calling it once for each pair of values that occurs."""
    if right.codes.size == 1:
        return mapped(lambda value: function(value, right.values[right.codes.item()]), left)
    if left.codes.size == 1:
        return mapped(lambda value: function(left.values[left.codes.item()], value), right)
    width = len(right.values)
    pairs, places = distinct(left.codes * width + right.codes, len(left.values) * width)
    operands = (divmod(pair, width) for pair in pairs.tolist())
    return CodedArray.of([function(left.values[i], right.values[j]) for i, j in operands], places)


def extreme(
    array: CodedArray,
    passing: CodedArray | None,
    axes: tuple[int, ...],
    *,
    greatest: bool,
    empty: object,
) -> tuple[CodedArray, NDArray[np.bool_]]:
    """Return the least or greatest entry along some axes, and which entries attain it.

    Only entries that pass count, and `empty` stands in if none does. The result is undefined if
    one of them is, or if `passing` is anywhere.
    """
    defined = [code for code, value in enumerate(array.values) if value is not None]
    rising, places = ranked([array.values[code] for code in defined])
    # Undefined ranks first, so it takes over; what does not pass ranks last.
    ranks = np.zeros(len(array.values), dtype=np.min_scalar_type(len(rising) + 1))
    ranks[defined] = len(rising) - places if greatest else places + 1
    entries = ranks[array.codes]
    if passing is not None:
        entries = np.where(passing.where(False), len(rising) + 1, entries) * ~passing.where(None)
    least = entries.min(axis=axes, keepdims=True)
    values = [None, *(reversed(rising) if greatest else rising), empty]
    present, codes = distinct(least, len(values))
    return CodedArray(codes, [values[rank] for rank in present]), entries == least

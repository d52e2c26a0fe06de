"""Arrays of any exact values, held as codes, so that each distinct value is computed once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cmp_to_key
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._budget import checkpoint
from daexact._exact import extended
from daexact._exact.ratios import Ratios, Reshaping, Wholes
from daexact._exact.reals import Irrational
from daexact._exact.vectors import Ints


class Coded(NamedTuple):
    """The array `values[codes]`."""

    codes: NDArray[np.int64]
    values: Sequence[Any]

    @classmethod
    def of(cls, value: object) -> Coded:
        """Code an array of ratios or of truths, or one value."""
        if isinstance(value, Coded):
            return value
        if isinstance(value, np.ndarray):
            return cls(value.astype(np.int64), (False, True))
        if not isinstance(value, Ratios):
            return cls(np.zeros(1, dtype=np.int64), [value])
        tops = _coded(value.tops)
        if value.bottoms.is_one and not value.tops.is_one:
            return cls(tops.codes, [Fraction(top, value.bottoms.entries) for top in tops.values])
        return mapped(Fraction, tops, _coded(value.bottoms))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.codes.shape

    def reshaped(self, change: Reshaping) -> Coded:
        return Coded(change(self.codes), self.values)

    def sorted(self) -> Coded:
        """Return the same array with its values rising. It may raise `Undecided`."""
        key = cmp_to_key(extended.order)
        order = sorted(range(len(self.values)), key=lambda code: key(self.values[code]))
        return Coded(np.argsort(order)[self.codes], [self.values[code] for code in order])

    def item(self) -> Any:
        """Return the only entry."""
        return self.values[self.codes.item()]


def _coded(wholes: Wholes) -> Coded:
    if wholes.is_one:
        return Coded.of(wholes.entries)
    lowest = int(wholes.entries.min())
    keys, codes = distinct(wholes.typed(2 * wholes.bound) - lowest, 2 * wholes.bound + 1)
    return Coded(codes, [key + lowest for key in keys.tolist()])


def mapped(function: Callable[..., object], *arrays: Coded) -> Coded:
    """Apply a function entry by entry, calling it once for each choice of values that occurs."""
    codes, choices = np.zeros(1, dtype=np.int64), list[tuple[Any, ...]]([()])
    for array in arrays:
        width = len(array.values)
        if width == 1:
            choices = [(*choice, array.values[0]) for choice in choices]
            continue
        keys = codes * width + array.codes if codes.size > 1 else array.codes
        pairs, codes = distinct(keys, len(choices) * width)
        choices = [(*choices[pair // width], array.values[pair % width]) for pair in pairs.tolist()]
    known: dict[Hashable, int] = {}
    values, places = list[object](), []
    for choice in choices:
        checkpoint()
        value = function(*choice)
        places.append(known.setdefault(identity(value), len(known)))
        if len(known) > len(values):
            values.append(value)
    if len(values) < len(places):
        codes = np.array(places)[codes]
    rank = max(array.codes.ndim for array in arrays)
    return Coded(codes.reshape((1,) * (rank - codes.ndim) + codes.shape), values)


def identity(value: object) -> Hashable:
    """Return a key that is the same for values that are written alike, and is quick to hash."""
    if isinstance(value, Fraction):
        return value.numerator, value.denominator
    return value.form if isinstance(value, Irrational) else value


def distinct(keys: Ints, bound: int) -> tuple[Ints, NDArray[np.int64]]:
    """Return the distinct keys, which lie in [0, bound), and each key's place among them."""
    if bound > 8 * keys.size + 1_000 or keys.dtype == object:
        found, places = np.unique(keys, return_inverse=True)
        return found, places.reshape(keys.shape)
    is_present = np.zeros(bound, dtype=bool)
    is_present[keys] = True
    if is_present.all():
        return np.arange(bound), keys.astype(np.int64, copy=False)
    return np.flatnonzero(is_present), (np.cumsum(is_present) - 1)[keys]

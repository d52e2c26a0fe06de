"""Vectors of rationals over one denominator, in int64 while that is safe."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._budget import counted_off
from daexact._exact.rationals import to_fraction
from daexact._exact.reprs import exact_repr
from daexact.errors import InvalidInput, quoted

Ints: TypeAlias = NDArray[Any]
"""Integers: int64 if length × largest magnitude is below INT64_ROOM, else Python's, as objects."""

INT64_ROOM = 2**62
"""Half the range of int64, so that the difference of two subset sums fits as well."""


def magnitude(ints: Ints) -> int:
    """Return the largest absolute value, as a Python integer."""
    return max(int(ints.max()), -int(ints.min())) if ints.size else 0


def sized_for(ints: Ints, bound: int) -> Ints:
    """Return `ints` in a type that can hold any intermediate result up to `bound`."""
    return ints.astype(np.int64 if bound < INT64_ROOM else object, copy=False)


def narrowest(bound: int) -> np.dtype[Any]:
    """Return the narrowest type for integers up to `bound` in size: past int64, Python's."""
    fitting = ((2**7, "i1"), (2**15, "i2"), (2**31, "i4"), (INT64_ROOM, "i8"))
    return np.dtype(next((name for room, name in fitting if bound < room), "O"))


def narrowed(ints: Ints) -> Ints:
    """Return `ints` in int64 if every sum of them is safe there, else as Python integers."""
    return sized_for(ints, magnitude(ints) * ints.size)


def as_list(values: object, name: str) -> Sequence[Any] | NDArray[Any]:
    """Return an ordered collection as a list or an array, and refuse anything else."""
    # Asking for a mask first saves loading numpy.ma.
    if hasattr(values, "mask") and isinstance(values, np.ma.MaskedArray) and values.mask.any():
        row = int(np.nonzero(values.mask)[0][0])
        raise InvalidInput(f"{name}[{row}] is masked. Leave that row out, or fill it.")
    if hasattr(values, "toarray") and hasattr(values, "nnz"):  # One of SciPy's sparse matrices.
        cells = math.prod(np.shape(values))  # type: ignore[call-overload]
        limits.SPARSE_CELLS.enforce(cells, f"Filling in {name}", "Choose fewer columns or rows.")
        return np.asarray(values.toarray())
    if hasattr(values, "__array__") and np.ndim(values) > 0:
        return np.asarray(values)
    unordered = isinstance(values, str | bytes | Mapping | Set | np.ndarray)
    if unordered or not isinstance(values, Iterable):
        raise InvalidInput(f"{name} is {quoted(values)}; it must be a list.")
    return values if isinstance(values, list | tuple) else list(values)


class Rationals:
    """An immutable vector whose entries are `numerators[i] / denominator`.

    >>> list(Rationals.of(["1/2", 0.25]) * 2)
    [Fraction(1, 1), Fraction(1, 2)]
    """

    def __init__(self, numerators: Ints, denominator: int = 1) -> None:
        self.magnitude = magnitude(numerators)
        self.numerators = sized_for(numerators, self.magnitude * numerators.size)
        self.denominator = denominator

    @classmethod
    def of(cls, values: object, name: str = "values") -> Rationals:
        """Read any list of numbers exactly. Errors call it `name`."""
        if isinstance(values, Rationals):
            return values
        items = as_list(values, name)
        if isinstance(items, np.ndarray):
            if items.ndim == 1 and items.dtype.kind in "biu":
                return cls(items.astype(np.int64) if items.dtype == bool else items.copy())
        elif (kinds := set(map(type, items))) <= {int} or kinds <= {bool, np.bool_}:
            return cls(np.array(list(map(int, items)), dtype=object))
        listed = counted_off(enumerate(items), len(items), "Reading numbers")
        fractions = (to_fraction(item, f"{name}[{index}]") for index, item in listed)
        return cls.of_ratios([fraction.as_integer_ratio() for fraction in fractions], name)

    @classmethod
    def of_ratios(cls, ratios: Sequence[tuple[int, int]], name: str) -> Rationals:
        """Put pairs of a numerator and a positive denominator over one denominator."""
        denominator = 1
        for other in {bottom for _, bottom in ratios}:
            denominator = math.lcm(denominator, other)
            limits.VECTOR_BITS.enforce(denominator.bit_length() * len(ratios), name)
        numerators = [top * (denominator // bottom) for top, bottom in ratios]
        return cls(np.array(numerators, dtype=object), denominator)

    @classmethod
    def filled(cls, length: int, value: int) -> Rationals:
        """Return `length` copies of a small integer."""
        return cls(np.full(length, value, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: int) -> Fraction:
        return Fraction(int(self.numerators[index]), self.denominator)

    def __iter__(self) -> Iterator[Fraction]:
        return (Fraction(top, self.denominator) for top in self.numerators.tolist())

    def __repr__(self) -> str:
        with np.printoptions(formatter={"object": exact_repr}):
            return f"Rationals({self.numerators!r}, {exact_repr(self.denominator)})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rationals):
            return NotImplemented
        return len(self) == len(other) and (self - other).magnitude == 0

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        lowest = self.reduced()
        return hash((lowest.denominator, *lowest.numerators.tolist()))

    def __add__(self, other: Rationals) -> Rationals:
        denominator = math.lcm(self.denominator, other.denominator)
        # Each side is below INT64_ROOM or is held as objects, so the sum cannot wrap.
        return Rationals(self.over(denominator) + other.over(denominator), denominator)

    def __neg__(self) -> Rationals:
        return Rationals(-self.numerators, self.denominator)

    def __sub__(self, other: Rationals) -> Rationals:
        return self + -other

    def __abs__(self) -> Rationals:
        return Rationals(abs(self.numerators), self.denominator)

    def __mul__(self, other: Rationals | Fraction | int) -> Rationals:
        """Multiply entry by entry, or by one number."""
        if isinstance(other, Rationals):
            products = self._times(other.numerators, other.magnitude)
        else:
            products = self._times(other.numerator, abs(other.numerator))
        return Rationals(products, self.denominator * other.denominator)

    def __pow__(self, exponent: int) -> Rationals:
        bits = max(self.magnitude, self.denominator).bit_length() * exponent
        limits.POWER_BITS.enforce(bits, f"Raising to the power {exponent}")
        limits.VECTOR_BITS.enforce(bits * len(self), f"Raising to the power {exponent}")
        powers = sized_for(self.numerators, self.magnitude**exponent) ** exponent
        return Rationals(powers, self.denominator**exponent)

    def _times(self, factor: Ints | int, size: int) -> Ints:
        return sized_for(self.numerators, max(self.magnitude, 1) * max(size, 1)) * factor

    def over(self, denominator: int) -> Ints:
        """Return the numerators over a multiple of this vector's denominator."""
        factor = denominator // self.denominator
        return self.numerators if factor == 1 else narrowed(self._times(factor, factor))

    def reduced(self) -> Rationals:
        """Return the same vector over the least denominator."""
        if math.gcd(self.denominator, *self.numerators[:16].tolist()) == 1:
            return self  # As most vectors are, without reading them through.
        divisor = math.gcd(self.denominator, *self.numerators.tolist())
        return Rationals(
            sized_for(self.numerators, max(self.magnitude, divisor)) // divisor,
            self.denominator // divisor,
        )

    def sum(self) -> Fraction:
        return Fraction(int(self.numerators.sum()), self.denominator)

    def dot(self, other: Rationals) -> Fraction:
        bound = max(self.magnitude, 1) * max(other.magnitude, 1) * len(self)
        total = sized_for(self.numerators, bound) @ sized_for(other.numerators, bound)
        return Fraction(int(total), self.denominator * other.denominator)

    def take(self, indices: NDArray[Any]) -> Rationals:
        return Rationals(self.numerators[indices], self.denominator)

    def summed_by(self, groups: NDArray[Any], length: int) -> Rationals:
        """Return a vector of `length` entries, where entry i of this one is added to groups[i]."""
        totals = np.zeros(length, dtype=self.numerators.dtype)
        np.add.at(totals, groups, self.numerators)
        return Rationals(totals, self.denominator)

    @cached_property
    def is_binary(self) -> bool:
        return (self * (Rationals.filled(len(self), 1) - self)).magnitude == 0

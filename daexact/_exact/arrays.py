"""Exact operations on numbers, truths and arrays of them, which broadcast as NumPy's do.

An array holds `Ratios` while it can, and is `Coded` once a value may be irrational or infinite.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from math import prod
from typing import Any, TypeAlias

import numpy as np

from daexact._exact import extended, ratios
from daexact._exact.coded import Coded, mapped
from daexact._exact.extended import Extended
from daexact._exact.ratios import Ratios, Reshaping, Truths
from daexact._exact.vectors import Ints, Rationals
from daexact.errors import Undecided

Number: TypeAlias = Extended | Ratios | Coded
Truth: TypeAlias = bool | Truths
_ARRAYS = (Ratios, Coded, np.ndarray)
_ZERO = Fraction(0)
_WORTH_SORTING = 20


def _better(relation: np.ufunc, x: Ratios, y: Ratios) -> Ratios:
    return ratios.selected(ratios.compared(relation, x, y), x, y)


_ON_RATIOS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(ratios.added, terms),
    "*": lambda *factors: reduce(ratios.multiplied, factors),
    "/": ratios.divided,
    "abs": ratios.absolute,
    "min": lambda *values: reduce(partial(_better, np.less_equal), values),
    "max": lambda *values: reduce(partial(_better, np.greater_equal), values),
    "<": partial(ratios.compared, np.less),
    "<=": partial(ratios.compared, np.less_equal),
    "==": partial(ratios.compared, np.equal),
}


def apply(name: str, function: Callable[..., Any], *operands: Any) -> Any:
    """Apply a function of single numbers, which has this name, entry by entry."""
    if not any(isinstance(operand, _ARRAYS) for operand in operands):
        return function(*operands)
    if all(isinstance(operand, Ratios | Fraction) for operand in operands):
        if name in _ON_RATIOS:
            return _ON_RATIOS[name](*map(Ratios.of, operands))
        if name == "**" and isinstance(operands[1], Fraction) and operands[1].denominator == 1:
            return ratios.raised(operands[0], int(operands[1]))
    if len(operands) > 2:  # In pairs, the few distinct values of a small part stay few.
        by_size = sorted(operands, key=lambda x: (prod(shape(x)), isinstance(x, Coded)))
        return reduce(partial(apply, name, function), by_size)
    found = mapped(function, *map(Coded.of, operands))
    return np.array(found.values)[found.codes] if isinstance(found.values[0], bool) else found


def shape(value: object) -> tuple[int, ...]:
    return value.shape if isinstance(value, _ARRAYS) else ()


def negation(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else ~truth


def both(first: Truth, second: Truth) -> Truth:
    """Return `and`, as one truth value if every entry has it."""
    joined = first & second
    return (
        joined
        if isinstance(joined, bool)
        else bool(joined.any()) and (bool(joined.all()) or joined)
    )


def either(first: Truth, second: Truth) -> Truth:
    return negation(both(negation(first), negation(second)))


def where(test: Truth, then: Any, otherwise: Any) -> Any:
    if isinstance(test, bool):
        return then if test else otherwise
    if isinstance(then, bool | np.ndarray):
        return np.where(test, then, otherwise)
    if isinstance(then, Ratios | Fraction) and isinstance(otherwise, Ratios | Fraction):
        return ratios.selected(test, Ratios.of(then), Ratios.of(otherwise))
    first, second = Coded.of(then), Coded.of(otherwise)
    codes = np.where(test, first.codes, second.codes + len(first.values))
    return Coded(codes, [*first.values, *second.values])


def reshaped(value: Any, change: Reshaping) -> Any:
    """Move an array's entries about. One value stands for any number of equal entries."""
    if isinstance(value, np.ndarray):
        return change(value)
    return value.reshaped(change) if isinstance(value, Ratios | Coded) else value


def entry(value: Any, index: Sequence[int]) -> Any:
    """Return the entry that broadcasting puts at an index."""
    if not (own := shape(value)):
        return value
    at = zip(index[-len(own) :], own, strict=True)
    window = tuple(slice(0, 1) if size == 1 else slice(i, i + 1) for i, size in at)
    return reshaped(value, lambda entries: entries[window]).item()


def gathered(vector: Rationals, places: Any) -> Number:
    """Return a vector's entry at one place, or at each of an array of them."""
    if isinstance(places, int):
        return vector[places]
    return Ratios.over(vector.numerators[places], vector.denominator, vector.magnitude)


def as_vector(value: Number, length: int) -> Rationals | None:
    """Return an array along one axis as a vector, or None if an entry may be irrational."""
    if isinstance(value, Ratios | Fraction) and (plain := Ratios.of(value)).bottoms.is_one:
        tops = np.broadcast_to(plain.tops.typed(plain.tops.bound), length)
        return Rationals(tops, plain.bottoms.entries)
    codes, values = Coded.of(value)
    if not all(isinstance(each, Fraction) for each in values):
        return None
    return Rationals.of(values).take(np.broadcast_to(codes, length))


def distinct_values(value: Number, passing: Truth) -> list[Extended]:
    codes, values = Coded.of(value)
    codes, passing = np.broadcast_arrays(codes, passing)
    return [values[code] for code in np.unique(codes[passing]).tolist()]


# Reductions. Each is over the first axes, of these `sizes`, of an array with `rank` more.


def _flattened(value: Any, sizes: Sequence[int], rank: int) -> Any:
    def flat(entries: Any) -> Any:
        kept = ((1,) * rank + entries.shape)[entries.ndim :]
        return np.broadcast_to(entries, (*sizes, *kept)).reshape(-1, *kept)

    return reshaped(value, flat)


def _unstacked(value: Any, rank: int) -> Any:
    return reshaped(value, lambda entries: entries[0]) if rank else entry(value, [0])


def any_of(truth: Truth, sizes: Sequence[int], rank: int) -> Truth:
    if isinstance(truth, bool) or truth.ndim <= rank:
        return truth
    found = np.asarray(truth.any(axis=tuple(range(truth.ndim - rank))))
    return both(True, found) if rank else bool(found)


def total(value: Number, sizes: Sequence[int], rank: int) -> Any:
    if len(shape(value)) <= rank:
        return apply("*", extended.product, value, Fraction(prod(sizes))) if sizes else value
    flat = _flattened(value, sizes, rank)
    if isinstance(flat, Ratios) and flat.bottoms.is_one:
        return _unstacked(flat.summed(), rank)
    if rank:
        return _unstacked(_halved(partial(apply, "+", extended.total), flat), rank)
    if isinstance(flat, Ratios):
        return flat.total()
    counts = zip(np.bincount(flat.codes).tolist(), flat.values, strict=False)
    return extended.total(
        *(x if n == 1 else extended.product(Fraction(n), x) for n, x in counts if n)
    )


def extreme(kind: str, value: Number, passing: Truth, sizes: Sequence[int], rank: int) -> Any:
    """Return the min or max of the entries that pass. Where none does, it may be anything."""
    if len(shape(value)) <= rank:
        return value
    flat, passing = _flattened(value, sizes, rank), _flattened(passing, sizes, rank)
    if isinstance(flat, Ratios) and flat.bottoms.is_one:
        tops, bound = flat.tops.typed(flat.tops.bound), flat.tops.bound
        best = Ratios.over(_best(kind, tops, passing, -bound, bound), flat.bottoms.entries, bound)
        return _unstacked(best, rank)
    if isinstance(flat, Coded) and rank and len(flat.values) * _WORTH_SORTING < flat.codes.size:
        with suppress(Undecided):  # Two values that are too close may never have to meet.
            codes, rising = flat.sorted()
            return _unstacked(Coded(_best(kind, codes, passing, 0, len(rising) - 1), rising), rank)
    if not isinstance(passing, bool):  # One entry that passes stands in for those that do not.
        places = passing.argmax(axis=0, keepdims=True)
        stand_in = reshaped(flat, lambda entries: np.take_along_axis(entries, places, axis=0))
        flat = where(passing, flat, stand_in)
    function = extended.least if kind == "min" else extended.greatest
    if not rank and isinstance(flat, Coded):
        return function(*distinct_values(flat, True))
    return _unstacked(_halved(partial(apply, kind, function), flat, overlapping=True), rank)


def _best(kind: str, keys: Ints, passing: Truth, lowest: int, highest: int) -> Ints:
    """Return the min or max, along the first axis, of the integers that pass."""
    if not isinstance(passing, bool):
        keys = np.where(passing, keys, np.array(highest if kind == "min" else lowest, keys.dtype))
    return np.asarray((np.min if kind == "min" else np.max)(keys, axis=0, keepdims=True))


def _halved(join: Callable[[Any, Any], Any], value: Any, *, overlapping: bool = False) -> Any:
    """Join the entries along the first axis in pairs, until there is one."""
    length = shape(value)[0]
    while length > 1:
        half = -(-length // 2)
        first, second = (
            reshaped(value, partial(np.take, indices=places, axis=0, mode="clip"))
            for places in (np.arange(half), np.arange(half, 2 * half))
        )
        if length % 2 and not overlapping:
            is_there = np.arange(half).reshape(-1, *[1] * (len(shape(value)) - 1)) < half - 1
            second = where(is_there, second, _ZERO)
        value, length = join(first, second), half
    return value

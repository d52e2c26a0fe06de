"""Turning narrow floats into the float64 values that print as the same decimals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._exact.rationals import float_text

_CHUNK = 1 << 15
TENS = np.array([float(10**power) for power in range(23)])
"""The powers of ten that a float64 holds exactly."""


def widened(column: NDArray[Any]) -> NDArray[np.float64]:
    """Return floats of 64 bits or fewer as float64, where a float32's 0.1 stays 0.1."""
    if column.dtype.itemsize == 8:
        return column.astype(np.float64, copy=False)
    if column.dtype.itemsize == 2:
        return _through_text(column)
    starts = range(0, len(column), _CHUNK)
    return np.concatenate([_from_float32(column[start : start + _CHUNK]) for start in starts])


def narrowed_down(values: NDArray[np.float64]) -> NDArray[np.float32]:
    """Return for each value the greatest float32 that, once `widened`, is no greater."""
    with np.errstate(over="ignore", under="ignore"):
        # Two roundings may disagree at a midpoint, so the neighbour above gets its chance too.
        found: NDArray[np.float32] = np.nextafter(values.astype(np.float32), np.float32("inf"))
        for _ in range(2):
            np.nextafter(found, np.float32("-inf"), out=found, where=widened(found) > values)
    return found


def _through_text(column: NDArray[Any]) -> NDArray[np.float64]:
    # These decimals have at most 9 digits, and a float64 prints any with up to 15 unchanged.
    levels, ranks = np.unique(column, return_inverse=True)
    return np.array([float(float_text(level)) for level in levels])[ranks]


def _from_float32(column: NDArray[Any]) -> NDArray[np.float64]:
    """Round to 6, 7, 8, then 9 digits, until the decimal lies nearer this float32 than any other.

    That is how a float32 prints. Whatever is close to a borderline is printed instead.
    """
    size = np.abs(column.astype(np.float64))
    result: NDArray[np.float64] = size.copy()
    mantissas, exponents = np.frexp(size)
    # The floats below a power of two are closer together than those above it.
    borderline = (mantissas == 0.5) | ((size < 1e-13) & (size > 0)) | (size >= 1e22)
    rows = np.flatnonzero(~borderline & (size > 0))
    size, reach = size[rows], np.ldexp(1.0, exponents[rows] - 25)
    places = 5 - np.floor(np.log10(size)).astype(np.int64)
    for _ in range(4):
        up, down = TENS[np.maximum(places, 0)], TENS[np.maximum(-places, 0)]
        scaled = size * up / down
        digits = np.rint(scaled)
        decimal = digits * down / up  # One rounding, of exact operands.
        miss = np.abs(decimal - size)
        done = miss <= reach
        halfway = np.abs(scaled - digits) > 0.4999
        borderline[rows[(miss == reach) | (done & halfway)]] = True
        result[rows] = decimal
        left = np.flatnonzero(~done)
        rows, size, reach, places = rows[left], size[left], reach[left], places[left] + 1
    borderline[rows] = True
    result[borderline] = _through_text(column[borderline])
    np.copysign(result, column, out=result)
    return result

"""Cutting, indexing and adding up arrays of samples."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from daexact._exact.reals import Real
from daexact._exact.vectors import Ints

Indices = NDArray[np.int64]


LIMB_BITS = 32


def blocks(lengths: Sequence[int], most: int) -> Iterator[tuple[slice, ...]]:
    """Cut a grid into boxes of about `most` entries, as long as possible along the last axes."""
    cuts: list[list[slice]] = []
    for length in reversed(lengths):
        step = max(1, min(length, most))
        cuts.insert(0, [slice(at, min(at + step, length)) for at in range(0, length, step)])
        most //= step
    return product(*cuts)


def ragged(lengths: Indices) -> tuple[Indices, Indices]:
    """Return every (i, j) with j < lengths[i], in order."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]


def from_limbs(limbs: Ints, bits: int = LIMB_BITS) -> Ints:
    """Return Σ limbs[i]·2**(bits·i), as Python integers."""
    if len(limbs) == 1:
        return np.asarray(limbs[0].astype(object))
    half = len(limbs) // 2
    low, high = from_limbs(limbs[:half], bits), from_limbs(limbs[half:], bits)
    return np.asarray(low + (high << bits * half))


def ranked(values: Sequence[Real]) -> tuple[list[Real], Indices]:
    """Return the distinct values, rising, and each value's place among them."""
    rising: list[Real] = []
    places = np.empty(len(values), dtype=np.int64)
    for index in sorted(range(len(values)), key=values.__getitem__):
        if not rising or values[index] != rising[-1]:
            rising.append(values[index])
        places[index] = len(rising) - 1
    return rising, places

"""Binary rows packed 64 to a word, and the weight that each row covers."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from daexact._budget import checkpoint
from daexact._exact.vectors import Ints, magnitude
from daexact._jit import kernel

Bits: TypeAlias = NDArray[np.uint64]
"""Rows of words. Entry j of a row is bit j % 64 of word j // 64, and spare bits are 0."""


def packed(ones: NDArray[Any]) -> Bits:
    """Pack each row of booleans, or of the integers 0 and 1."""
    octets = np.zeros((len(ones), -(-ones.shape[1] // 64) * 8), dtype=np.uint8)
    octets[:, : -(-ones.shape[1] // 8)] = np.packbits(ones, axis=1, bitorder="little")
    return octets.view("<u8").astype(np.uint64, copy=False)


def unpacked(bits: Bits, count: int) -> NDArray[np.uint8]:
    """Return the first `count` entries of a row, or of each row."""
    octets = np.ascontiguousarray(bits, dtype="<u8").view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=count, bitorder="little")


def distinct(rows: NDArray[Any]) -> NDArray[np.intp]:
    """Return the index of each row that differs, byte for byte, from all before it."""
    whole = np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}")[:, 0]
    firsts: dict[bytes, int] = {}
    for index, row in enumerate(whole.tolist()):
        firsts.setdefault(row, index)
    return np.array(list(firsts.values()))


def transposed(bits: Bits) -> Bits:
    """Swap rows and entries, both counted up to a whole number of words."""
    result = np.empty((64 * bits.shape[1], -(-len(bits) // 64)), dtype=np.uint64)
    _transpose.pays_off(bits.size)  # This call loads Numba anyway, so `weigh` may as well gain.
    _transpose(bits, result)
    return result


class Scales:
    """Weighs packed rows exactly, with weights of any size cut into pieces that fit 64 bits."""

    def __init__(self, weights: Ints) -> None:
        self._width = 62 - len(weights).bit_length()
        count = magnitude(weights).bit_length() // self._width if weights.dtype == object else 0
        self._pieces = np.zeros((count + 1, -(-len(weights) // 64) * 64), dtype=np.int64)
        for piece in self._pieces[:-1]:
            piece[: len(weights)] = weights & ((1 << self._width) - 1)
            weights = weights >> self._width
        self._pieces[-1, : len(weights)] = weights

    def weigh(self, bits: Bits) -> Ints:
        """Return the total weight under the ones of each row."""
        sums = np.empty((len(self._pieces), len(bits)), dtype=np.int64)
        step = max(1, 20_000_000 // self._pieces.size)
        compiled = _weigh.pays_off(bits.size * len(self._pieces) // 4)
        for start in range(0, len(bits), step):
            checkpoint()
            rows = bits[start : start + step]
            for piece, out in zip(self._pieces, sums[:, start : start + step], strict=True):
                if compiled:
                    _weigh(rows, piece, out)
                else:
                    out[:] = unpacked(rows, len(piece)) @ piece
        totals: Ints = sums[-1]
        for lower in sums[-2::-1]:
            totals = (totals.astype(object) << self._width) + lower
        return totals


@kernel
def _weigh(bits: Bits, weights: Ints, sums: Ints) -> None:
    # Each total sums a subset of the weights, whose sizes sum to less than 2^62.
    for row in range(len(bits)):
        total = 0
        for word in range(bits.shape[1]):
            ones, part = np.int64(bits[row, word]), weights[64 * word : 64 * word + 64]
            if ones:
                for bit in range(len(part)):
                    total += part[bit] & -((ones >> bit) & 1)
        sums[row] = total


@kernel
def _transpose(bits: Bits, result: Bits) -> None:
    square = np.empty(64, dtype=np.uint64)
    for band in range(result.shape[1]):
        for word in range(bits.shape[1]):
            square[:] = 0
            for row in range(min(64, len(bits) - 64 * band)):
                square[row] = bits[64 * band + row, word]
            # Swap the off-diagonal quarters of the square, then those of each quarter, and so on.
            width, mask = np.uint64(32), np.uint64(0xFFFFFFFF)
            while width:
                for pair in range(32):
                    low = np.uint64(pair) + (np.uint64(pair) & ~(width - np.uint64(1)))
                    swap = ((square[low] >> width) ^ square[low + width]) & mask
                    square[low] ^= swap << width
                    square[low + width] ^= swap
                width >>= np.uint64(1)
                mask ^= mask << width
            for row in range(64):
                result[64 * word + row, band] = square[row]

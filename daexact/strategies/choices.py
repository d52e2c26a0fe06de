"""Turning Hypothesis's draws into the choices that build a case."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from hypothesis import strategies as st

from daexact._drawing.draws import Pick

T = TypeVar("T")
_BLOCK = st.binary(min_size=64, max_size=64)


@st.composite
def built(draw: st.DrawFn, build: Callable[[Pick], T]) -> T:
    """Run `build`, whose first choice is an integer and whose others are read from bytes.

    Hypothesis follows an example of many integers with mutations of it, which here mostly give
    the same case again. A block of bytes has no parts to mutate, and still shrinks byte by byte.
    """
    unread = bytearray()
    is_first = True

    def pick(count: int) -> int:
        nonlocal is_first
        if is_first:
            is_first = False
            return draw(_below(count))
        width = (count - 1).bit_length() // 8 + 1
        while len(unread) < width:
            unread.extend(draw(_BLOCK))
        number = int.from_bytes(unread[:width])
        del unread[:width]
        return number * count >> 8 * width  # Smaller bytes give a smaller choice.

    return build(pick)


@lru_cache(maxsize=256)
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)

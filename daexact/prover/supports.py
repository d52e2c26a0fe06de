"""The fewest points on which an obligation can fail, and then the fewest hypotheses.

A smallest case has one point for each of some patterns. When a set of patterns is not enough,
the proof of that names the absent patterns it relies on, and every case has one of those. So only
sets that meet each such core need to be tried.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_

from daexact._budget import checkpoint
from daexact._drawing.small_cases import SmallCase
from daexact._exact.constraints import Constraint
from daexact.certificates.facts import differs, patterns
from daexact.certificates.goals import Encoding
from daexact.limits import Limit
from daexact.prover.branch import Brancher, Model
from daexact.prover.fact_sets import FactSets
from daexact.prover.realising import realised

_FUNCTIONS = Limit(12, "functions")
_MERGINGS = 250


class Supports:
    """Searches sets of patterns, each held as the bits of an integer. It may raise `TooLarge`."""

    def __init__(self, encoding: Encoding) -> None:
        fact_sets = FactSets(encoding)
        self._frame = fact_sets.whole.functions
        _FUNCTIONS.enforce(len(self._frame), "The search for a smallest case")
        self._patterns = patterns(self._frame)
        absent = [
            Constraint({("mass", 0, k, p): 1 for k in fact_sets.whole.domains}, "<=", 0)
            for p in self._patterns
        ]
        self._search = Brancher(encoding, fact_sets.complete([fact_sets.whole]), absent)
        self._encoding = encoding
        self._cores = [(1 << len(self._patterns)) - 1]
        self._members = [t for t, name in enumerate(self._frame) if encoding.functions.get(name)]
        self._member_bits = sum(1 << t for t in self._members) >> 1
        self._enough: set[int] = set()

    def with_points(self, points: int) -> SmallCase | None:
        """Return a case with at most this many points, or None if there is none."""
        return self._extend(0, self._cores[0], points)

    def with_hypotheses(self, points: int, fewer_than: int) -> SmallCase | None:
        """Return such a case with as few hypotheses as can be found, by making members equal."""
        ways = (way for size in range(1, fewer_than) for way in _partitions(self._members, size))
        for _, blocks in zip(range(_MERGINGS), ways, strict=False):
            allowed = sum(
                1 << p
                for p in self._patterns
                if all(differs(p, t) == differs(p, block[0]) for block in blocks for t in block)
            )
            if found := self._extend(0, allowed, points):
                return found
        return None

    def _extend(self, chosen: int, allowed: int, room: int) -> SmallCase | None:
        while True:
            checkpoint()
            unmet = [core & allowed for core in self._cores if not core & chosen]
            if not unmet:
                if found := self._attempt(chosen):
                    return found
                continue
            choices = reduce(and_, unmet) if room == 1 else min(unmet, key=int.bit_count)
            if not (room and choices):
                return None
            pattern = choices & -choices
            if found := self._extend(chosen | pattern, allowed, room - 1):
                return found
            allowed ^= pattern

    def _attempt(self, chosen: int) -> SmallCase | None:
        # If these patterns fail whatever their labels, one core rules out all those choices.
        kinds = {p & self._member_bits for p in self._patterns if chosen >> p & 1}
        relabelled = sum(1 << p for p in self._patterns if p & self._member_bits in kinds)
        if relabelled not in self._enough and self._solve(relabelled) is None:
            return None
        self._enough.add(relabelled)
        return self._solve(chosen)

    def _solve(self, chosen: int) -> SmallCase | None:
        found = self._search.run([p for p in self._patterns if not chosen >> p & 1])
        if isinstance(found, Model):
            return realised(self._encoding, [self._frame], found)
        size = len(self._patterns)
        self._cores.append(sum(1 << p for p in found.needs if isinstance(p, int) and p < size))
        return None


def _partitions(items: Sequence[int], size: int) -> Iterator[list[list[int]]]:
    """Yield each way to divide the items into this many blocks."""
    if not items or not 0 < size <= len(items):
        yield from [[]] if not items and size == 0 else []
        return
    first, rest = items[0], items[1:]
    for blocks in _partitions(rest, size - 1):
        yield [[first], *blocks]
    for blocks in _partitions(rest, size):
        for index in range(size):
            yield [*blocks[:index], [first, *blocks[index]], *blocks[index + 1 :]]

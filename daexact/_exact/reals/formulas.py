"""Formulas as they were written. They may nest to any depth, so nothing here recurses."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from typing import Any, Literal, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

from daexact._budget import checkpoint

Operation: TypeAlias = Literal["sum", "product", "power", "log", "exp", "series"]
ZERO, ONE, HALF = Fraction(0), Fraction(1), Fraction(1, 2)


class Series(NamedTuple):
    """Σ weight·f(scale·top/bottom), where f is the atom's power or, if that is 0, the logarithm."""

    weights: dict[tuple[int, int], int]
    scale: Fraction


class Form:
    """A rational plus rational multiples of atoms. Two are equal if they are written alike."""

    __slots__ = ("_key", "constant", "terms")

    def __init__(self, constant: Fraction, terms: dict[Atom, Fraction]) -> None:
        self.constant, self.terms = constant, terms
        self._key: Hashable = None

    @property
    def key(self) -> Hashable:
        if self._key is None:
            # Integers hash several times as fast as fractions do.
            ratio = self.constant.as_integer_ratio()
            terms = [(atom, weight.as_integer_ratio()) for atom, weight in self.terms.items()]
            self._key = (ratio, frozenset(terms)) if terms else ratio
        return self._key

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.key == other.key

    def __reduce__(self) -> tuple[Any, ...]:
        flat = self.flattened()
        return Form, (flat.constant, flat.terms)

    def flattened(self) -> Form:
        """Return the same number with every long sum written out, and like terms merged."""
        constant = ZERO
        weights: dict[Atom, Fraction] = {}
        sums: list[tuple[int, Atom]] = []
        form, factor = self, ONE
        while True:
            checkpoint()
            constant += factor * form.constant
            is_scaled = factor != 1
            for atom, weight in form.terms.items():
                if atom.operation == "sum" and atom not in weights:
                    heappush(sums, (-atom.age, atom))
                share = factor * weight if is_scaled else weight
                weights[atom] = weights[atom] + share if atom in weights else share
            # The youngest sum is in no other that remains, so its weight is complete.
            while sums and not weights[sums[0][1]]:
                heappop(sums)
            if not sums:
                return Form(constant, {atom: w for atom, w in weights.items() if w})
            youngest = heappop(sums)[1]
            form, factor = youngest.arguments[0], weights.pop(youngest)


_ages = count()
_interned: WeakValueDictionary[Hashable, Atom] = WeakValueDictionary()


class Atom:
    """One operation on forms. A "sum" stands for a long form, so that it is never copied."""

    __slots__ = ("__weakref__", "age", "arguments", "balls", "exponent", "operation", "series")

    def __init__(
        self,
        operation: Operation,
        arguments: tuple[Form, ...],
        exponent: Fraction = ZERO,
        series: Series | None = None,
    ) -> None:
        self.operation, self.arguments = operation, arguments
        self.exponent, self.series = exponent, series
        self.age = next(_ages)
        self.balls: dict[int, Any] = {}

    @staticmethod
    def of(operation: Operation, *arguments: Form, exponent: Fraction = ZERO) -> Atom:
        """Return the one atom that is written so. Like terms then cancel as they are added."""
        key = (operation, exponent.as_integer_ratio(), frozenset([a.key for a in arguments]))
        if (atom := _interned.get(key)) is None:
            atom = _interned[key] = Atom(operation, arguments, exponent)
        return atom

    def __reduce__(self) -> tuple[Any, ...]:
        return Atom, (self.operation, self.arguments, self.exponent, self.series)

    @property
    def size(self) -> int:
        return len(self.series.weights) if self.series else 1

    def parts(self) -> Iterator[Atom]:
        return (atom for argument in self.arguments for atom in argument.terms)


def inside_out(atoms: Iterable[Atom], parts: Callable[[Atom], Iterable[Atom]]) -> list[Atom]:
    """List the atoms and all that they are made of, each after its parts."""
    found: set[Atom] = set()
    pending = list(atoms)
    while pending:
        if (atom := pending.pop()) not in found:
            found.add(atom)
            pending.extend(parts(atom))
    return sorted(found, key=lambda atom: atom.age)

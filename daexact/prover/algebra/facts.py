"""What a search for an algebraic proof works with: facts, and alternatives to split on."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from daexact._language.core import Expr, Var
from daexact.certificates.algebra import steps
from daexact.certificates.algebra.polynomials import Poly


@dataclass(eq=False)
class Fact:
    """0 `relation` `poly`, at all values of its generic `variables`."""

    source: steps.Source
    relation: str
    poly: Poly
    variables: frozenset[Var]
    cost: float
    degree: int

    @property
    def bounded(self) -> Expr | None:
        """The one atom that this is a bound on, if that is all it is."""
        terms = [term for term in self.poly if term]
        return terms[0][0] if len(terms) == 1 == len(terms[0]) else None

    @property
    def slack(self) -> Fraction:
        """For a bound, what is greater the weaker it is."""
        [scale] = (coefficient for term, coefficient in self.poly.items() if term)
        return Fraction(self.poly.get((), 0)) / abs(Fraction(scale))


class Alternatives(NamedTuple):
    source: steps.Source
    cases: tuple[Expr, ...]
    is_urgent: bool


def origin_of(source: steps.Source) -> steps.Given | steps.Axiom | steps.Cited | steps.Shown:
    """Return what a source is a part, an instance or a consequence of."""
    while isinstance(source, steps.Instance | steps.Conjunct | steps.Detached):
        source = source.source
    return source

"""Saying which of the prover's quantities each atom of the polynomial form is.

Only what is listed here has a reading. Anything else is `Outside`.
"""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import TypeAlias

from daexact._language import core
from daexact._language.claim import Claim
from daexact._language.core import ONE, Bind, Builtin, Const, Expr, Op, Sort, Var, op
from daexact._language.polynomial import Monomial, expanded, linear
from daexact._language.printer import to_text
from daexact.certificates.formulas import EVERYWHERE, Name, gathered, total_variation
from daexact.certificates.spelling import spelt
from daexact.errors import quoted

LinearForm: TypeAlias = dict[Name | Expr, Fraction]
"""A coefficient for each risk, tv, number, extremum, abs and conditional, and for ONE."""
Mixture: TypeAlias = tuple[tuple[int, Fraction], ...]

_NOT_OF_RISKS = "is not a function of the risks"
_NOT_LINEAR = "is not piecewise linear in the risks"


class Outside(Exception):
    """The claim is outside the fragment that can be decided. The message says why."""


class LinearForms:
    """Reads one claim's numbers. Terms that are equal by their linear forms become one part.

    Domain k's sample counts as the domain `claim.domain_count + k`, and a mixture under tv as one
    below `EVERYWHERE`.
    """

    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._forms: dict[Expr, LinearForm] = {}
        self._standard: dict[Hashable, tuple[Expr, int]] = {}
        self.mixtures: dict[Mixture, int] = {}
        self.shown_as: dict[Name | Expr, Expr] = {}
        """The built-in that a part first came from."""

    def of(self, number: Expr) -> LinearForm:
        if number not in self._forms:
            self._forms[number] = self._read(number)
        return self._forms[number]

    def outside(self, part: Expr, complaint: str = _NOT_OF_RISKS) -> Outside:
        if not part.uses.isdisjoint(("domains", "sources", "K")):
            complaint = "depends on the number of sources, which setting(sources=2) would fix"
        return Outside(f"{quoted(to_text(spelt(part, self._claim.written)))} {complaint}")

    def masses(self, number: Expr, whole: Expr) -> dict[int, Fraction]:
        """Read a part of `whole` as a combination of the domains' masses at one point."""
        found = linear(expanded(number, _varies))
        if found is None or "inf" in number.uses:
            raise self.outside(whole)
        terms = []
        for atom, weight in found.items():
            match atom, weight:
                case Op("mass" | "drawn" as kind, (k, Var(level=level), *_)), Const(value) if level:
                    first = self._claim.domain_count * (kind == "drawn")
                    terms.append(((first + self._domain(k, whole),), value))
                case _:
                    raise self.outside(whole)
        return {k: Fraction(weight) for (k,), weight in gathered(terms).items()}

    def function(self, function: Expr) -> Var | str:
        match function:
            case Var(sort=Sort.MEMBER):
                return function
            case Op("labeling", (k,)):
                return f"f{self._domain(k, function)}"
            case Op("seen", (k, j, _)):
                own, other = self._domain(k, function), self._domain(j, function)
                return f"f{other}'" if own == other else f"f{other}"
        if (value := core.constant_of(function)) in (0, 1):
            return str(value)
        raise self.outside(function, "is not a hypothesis, a labeling, 0 or 1")

    def require_closed(self, loop: Bind, moving: Iterable[Var] = ()) -> None:
        """Require a loop over H that has one value in the whole claim."""
        if set(loop.over) != {core.H}:
            raise self.outside(loop)
        if any(variable.level for variable in loop.free) or not loop.free.isdisjoint(moving):
            raise self.outside(loop, "uses the variable of an enclosing loop")

    def _domain(self, k: Expr, whole: Expr) -> int:
        if not isinstance(k, Const) or k.value not in range(self._claim.domain_count):
            raise self.outside(whole, "does not name one of the domains")
        return int(k.value)

    def _read(self, number: Expr) -> LinearForm:
        polynomial = expanded(number, _varies)
        forms = [(weight, self._product(atoms, number)) for atoms, weight in polynomial.items()]
        if "inf" in number.uses:  # The polynomial form is for finite numbers.
            raise self.outside(number, "may be infinite")
        for weight, _ in forms:
            if not isinstance(weight, Const):
                raise self.outside(weight, "is a constant that is not known to be rational")
        return _combined((weight.value, form) for weight, form in forms)

    def _product(self, atoms: Monomial, number: Expr) -> LinearForm:
        """Take a conditional or a hidden constant out of a product, which may leave it linear."""
        if (alone := linear({atoms: ONE})) is not None:
            return self._atom(*alone)
        powers = dict(atoms)
        ordered = [part for part in core.walk(number) if part in powers]

        def with_factor(old: Expr, new: Expr) -> Expr:
            return op("*", *(op("**", new if a is old else a, Const(powers[a])) for a in ordered))

        for atom in ordered if len(ordered) == len(powers) else ():
            if isinstance(atom, Op) and atom.name == "if":
                sides = (with_factor(atom, side) for side in atom.args[1:])
                return {Op("if", (atom.args[0], *sides), None): Fraction(1)}
            if (constant := self._folded(atom)) is not atom:
                return self.of(with_factor(atom, constant))
        raise self.outside(with_factor(ONE, ONE), _NOT_LINEAR)

    def _folded(self, number: Expr) -> Expr:
        """Return a number as a constant if all else in it cancels."""
        form = self.of(number)
        return core.const(form.get(ONE, 0)) if form.keys() <= {ONE} else number

    def _atom(self, atom: Expr) -> LinearForm:
        part: Name | Expr
        match atom:
            case Const() | Op("if"):
                part = atom
            case Var(name, Sort.REAL, 0):
                part = ("value", name)
            case Op("size", (k,)):
                part = ("size", self._domain(k, atom))
            case Builtin("risk", (Bind(body=mass), a, b)):
                pair = sorted((self.function(a), self.function(b)), key=str)
                masses = self.masses(mass, atom) if a is not b else {}
                return {("risk", k, *pair): weight for k, weight in masses.items()}
            case Builtin("tv", (Bind(over=(core.X,)) as first, Bind(over=(core.X,)) as second)):
                return self._total_variation(core.difference(first.body, second.body), atom)
            case Builtin(body=Builtin() | Bind("min" | "max", over=(core.H, *_)) as body):
                form = self.of(body)
                for inner in form if len(form) == 1 else ():
                    if self.shown_as.get(inner, body) is body:
                        self.shown_as[inner] = atom
                return form
            case Op("abs", (inner,)):
                return self._greatest(atom, 1, [self.of(inner), _combined([(-1, self.of(inner))])])
            case Op("min" | "max" as kind, pieces):
                return self._greatest(atom, 1 if kind == "max" else -1, map(self.of, pieces))
            case Bind("min" | "max" as kind, variables, _, body, test):
                self.require_closed(atom)
                sign = 1 if kind == "max" else -1
                return self._greatest(atom, sign, [self.of(body)], variables, test)
            case Op("/" | "**" | "sqrt" | "log" | "exp" as name, arguments):
                if (simpler := op(name, *map(self._folded, arguments))) is atom:
                    raise self.outside(atom, _NOT_LINEAR)
                return self.of(simpler)
            case _:
                raise self.outside(atom)
        return {part: Fraction(1)}

    def _greatest(
        self, atom: Expr, sign: int, pieces: Iterable[LinearForm], *loop: Hashable
    ) -> LinearForm:
        """Read an atom that is `sign` times the greatest of its pieces, each times `sign`."""
        signed = [_combined([(sign, piece)]) for piece in pieces]
        if not loop and all(piece.keys() <= {ONE} for piece in signed):
            return _combined([(sign * max(p.get(ONE, 0) for p in signed), {ONE: Fraction(1)})])
        key = (frozenset(frozenset(piece.items()) for piece in signed), *loop)
        first, its_sign = self._standard.setdefault(key, (atom, sign))
        return {first: Fraction(sign * its_sign)}

    def _total_variation(self, gap: Expr, atom: Expr) -> LinearForm:
        weights = sorted(self.masses(gap, atom).items())
        if sum(weight for _, weight in weights):
            raise self.outside(atom, "compares masses with different totals")
        scale = sum(weight for _, weight in weights if weight > 0)
        sides = [tuple((k, s * w / scale) for k, w in weights if s * w > 0) for s in (1, -1)]
        name = total_variation(*map(self._mixed, sides)) if weights else None
        return {} if name is None else {name: Fraction(scale)}

    def _mixed(self, mixture: Mixture) -> int:
        if len(mixture) == 1:
            return mixture[0][0]
        return self.mixtures.setdefault(mixture, EVERYWHERE - 1 - len(self.mixtures))


def _varies(part: Expr) -> bool:
    return part.value is None


def _combined(weighted: Iterable[tuple[Fraction | int, LinearForm]]) -> LinearForm:
    total: LinearForm = {}
    for weight, form in weighted:
        for part, coefficient in form.items():
            total[part] = total.get(part, 0) + weight * coefficient
    return {part: coefficient for part, coefficient in total.items() if coefficient}

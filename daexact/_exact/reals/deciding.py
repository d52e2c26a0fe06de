"""The sign and the ends of a formula: by balls where they suffice, else by its normal form."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

from flint import arb, fmpq

from daexact import limits
from daexact._budget import checkpoint
from daexact._exact.reals import balls
from daexact._exact.reals.balls import PRECISIONS, cost, enclose, rational
from daexact._exact.reals.factoring import Factoring
from daexact._exact.reals.formulas import ONE, ZERO, Atom, Form, inside_out
from daexact._exact.reals.normal_form import NormalForms
from daexact._exact.reals.polynomials import UNIT, GaveUp, Polynomial, Ring
from daexact.errors import Undecided

_ACCURATE_BITS = 90
_CHEAP = 200
_STEPS_PER_TERM = 50
_REFINEMENTS = 3
_MANY_INTEGERS = 1_000

_Radical: TypeAlias = tuple[int, tuple[tuple[int, int], ...]]
"""A degree d and pairs (n, k), for the product of the n**(k/d)."""


def sign(form: Form) -> int:
    for ball in _balls(form):
        if (way := balls.side(ball)) is not None:
            return way
    raise Undecided(
        "two irrational numbers are too close to be told apart, and are not shown to be equal"
    )


def ends(form: Form) -> tuple[Fraction, Fraction]:
    """Return rationals around a form, which agree to 25 digits unless it is all but 0."""
    best = None
    for ball in _balls(form):
        if ball.rel_accuracy_bits() >= _ACCURATE_BITS:
            return balls.ends(ball)
        if ball.is_finite() and (best is None or ball.rad() < best.rad()):
            best = ball
    if best is None:
        raise Undecided("a number is too near a pole to be enclosed")
    return balls.ends(best)


def _balls(form: Form) -> Iterator[arb]:
    """Yield balls around a form, the cheapest first."""
    yield enclose(form, PRECISIONS[0])
    size = sum(atom.size for atom in inside_out(form.terms, Atom.parts))
    work = {bits: size * cost(bits) for bits in PRECISIONS[1:]}
    yield from (enclose(form, bits) for bits in work if work[bits] <= _CHEAP)
    with suppress(GaveUp):
        yield from _normal_balls(form, size)
    yield from (enclose(form, b) for b in work if _CHEAP < work[b] <= limits.BALL_WORK.most)


def _normal_balls(form: Form, size: int) -> Iterator[arb]:
    """Yield exactly 0, or balls around what is left once all that can has cancelled."""
    factors, refining = Factoring(), Ring()
    refining.steps_left += _STEPS_PER_TERM * size
    for _ in range(_REFINEMENTS):
        forms, rest, revisions = NormalForms(factors), None, factors.revisions
        forms.steps_left += _STEPS_PER_TERM * size
        with suppress(GaveUp):
            rest = forms.expanded(_FormReader(forms).read(form))
            if forms.vanishes(rest):
                yield arb(0)
                return
        factors.refine(refining.spend)
        if factors.revisions == revisions:
            break
    if rest is not None:
        yield from (forms.ball(rest, bits) for bits in PRECISIONS)


class _FormReader:
    """Puts formulas in normal form. Like terms cancel first, so that few integers are factored."""

    def __init__(self, forms: NormalForms) -> None:
        self._forms = forms
        self._arguments: dict[Atom, list[Form]] = {}
        self._values: dict[Atom, Polynomial] = {}

    def read(self, form: Form) -> Polynomial:
        """Return a form's polynomial. f(a) - f(b) cancels through a - b, which may be short."""
        form = form.flattened()
        firsts: dict[Hashable, Atom] = {}
        weights: dict[Atom, Fraction] = defaultdict(Fraction)
        for atom, weight in form.terms.items():
            if len(atom.arguments) == 1 and atom.arguments[0].terms:
                near = atom.operation, atom.exponent, float(atom.balls[PRECISIONS[0]].mid())
                first = firsts.setdefault(near, atom)
                atom = first if first is atom or self._are_twins(first, atom) else atom
            weights[atom] += weight
        return self._polynomial(Form(form.constant, {a: w for a, w in weights.items() if w}))

    def _are_twins(self, first: Atom, second: Atom) -> bool:
        gap = Form(ZERO, {Atom("sum", first.arguments): ONE, Atom("sum", second.arguments): -ONE})
        return self._forms.vanishes(self._polynomial(gap.flattened()))

    def _polynomial(self, form: Form) -> Polynomial:
        for atom in inside_out(form.terms, self._parts):
            if atom in self._arguments and atom not in self._values:
                self._values[atom] = self._applied(atom, *map(self._sum, self._arguments[atom]))
        return self._sum(form)

    def _parts(self, atom: Atom) -> list[Atom]:
        """Flatten an atom's arguments, unless it is made of logarithms or roots of rationals."""
        is_plain = atom.operation in ("log", "power") and not atom.arguments[0].terms
        if atom.series or is_plain or atom in self._values:
            return []
        self._arguments[atom] = [argument.flattened() for argument in atom.arguments]
        return [part for argument in self._arguments[atom] for part in argument.terms]

    def _applied(self, atom: Atom, *arguments: Polynomial) -> Polynomial:
        match atom.operation:
            case "product":
                return self._forms.product(*arguments)
            case "power":
                return self._forms.power(arguments[0], atom.exponent)
            case "log":
                return self._forms.log(*arguments)
        return self._forms.exp(*arguments)

    def _sum(self, form: Form) -> Polynomial:
        parts = [(rational(form.constant), UNIT)]
        logs: dict[int, fmpq] = defaultdict(fmpq)
        radicals: dict[_Radical, fmpq] = defaultdict(fmpq)
        for atom, share in form.terms.items():
            weight = rational(share)
            if atom in self._values:
                parts.append((weight, self._values[atom]))
                continue
            rows, scale = atom.series or ({(1, 1): 1}, atom.arguments[0].constant)
            above, below = scale.as_integer_ratio()
            if not atom.exponent:
                for (top, bottom), times in (*rows.items(), ((above, below), sum(rows.values()))):
                    checkpoint()
                    logs[top] += (both := weight * times)
                    logs[bottom] -= both
                continue
            degree = atom.exponent.denominator
            whole, k = divmod(atom.exponent.numerator, degree)
            for (top, bottom), times in rows.items():
                checkpoint()
                powers = ((top, k), (above, k), (bottom, degree - k), (below, degree - k))
                radical = degree, tuple(sorted([power for power in powers if power[0] > 1]))
                ratio = fmpq(top * above, bottom * below) ** whole if whole else 1
                radicals[radical] += weight * times * ratio / (bottom * below)
        self._factor(
            {whole for whole, weight in logs.items() if weight}
            | {whole for (_, powers), weight in radicals.items() if weight for whole, _ in powers}
        )
        return self._forms.combined([*parts, *self._logs(logs), *self._radicals(radicals)])

    def _factor(self, integers: set[int]) -> None:
        for whole in integers:
            checkpoint()
            self._forms.factors(whole)
        if len(integers) > _MANY_INTEGERS:  # Else a long sum might have to be read twice.
            self._forms.factors.refine(self._forms.spend)

    def _logs(self, logs: dict[int, fmpq]) -> Iterable[tuple[fmpq, Polynomial]]:
        merged: dict[int, fmpq] = defaultdict(fmpq)
        for whole, weight in logs.items():
            if weight:
                checkpoint()
                for factor, times in self._forms.factors(whole):
                    merged[factor] += weight * times
        return ((weight, self._forms.log_of(base)) for base, weight in merged.items() if weight)

    def _radicals(self, radicals: dict[_Radical, fmpq]) -> Iterable[tuple[fmpq, Polynomial]]:
        merged: dict[_Radical, fmpq] = defaultdict(fmpq)
        for (degree, powers), weight in radicals.items():
            if weight:
                checkpoint()
                counts: dict[int, int] = defaultdict(int)
                for whole, k in powers:
                    for factor, times in self._forms.factors(whole):
                        counts[factor] += k * times
                for factor, k in counts.items():
                    if k >= degree:
                        weight *= factor ** (k // degree)
                left = sorted([(factor, k % degree) for factor, k in counts.items() if k % degree])
                merged[degree, tuple(left)] += weight
        return (
            (weight, self._forms.term({base: Fraction(k, degree) for base, k in powers}))
            for (degree, powers), weight in merged.items()
            if weight
        )

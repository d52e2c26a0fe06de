"""The value of the core's expressions on one case, exactly, for whole arrays of choices at once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, cmp_to_key, partial
from itertools import pairwise
from operator import is_not
from typing import Any, TypeVar

import numpy as np

from daexact import limits
from daexact._check.choices import Chosen, Held, extent
from daexact._check.loops import Loops, Plan, plan_of
from daexact._check.natives import NATIVES, slopes_of_risk
from daexact._check.readings import ARITHMETIC, NeedsSingles, Readings
from daexact._check.shortcuts import Slopes, is_linear_sum
from daexact._exact import arrays, extended
from daexact._exact.arrays import Truth
from daexact._exact.coded import Coded
from daexact._exact.ratios import Ratios
from daexact._exact.vectors import Rationals
from daexact._language.core import Bind, Builtin, Expr, Op, Sort, Var, domain_of
from daexact._language.fold import Fold
from daexact._model.case import Case
from daexact._model.distribution import Distribution
from daexact.classes import Hypothesis

T = TypeVar("T")
_ZERO = Fraction(0)


class Evaluator(Fold[Chosen]):
    """Evaluates expressions on a case, and keeps what does not change.

    The variable SAMPLE holds a case with a sample's masses and labels, of these `sizes`. `forms`
    adds readings of the caller's own, and `limit` bounds the steps of any one loop.
    """

    def __init__(
        self,
        case: Case,
        sizes: Sequence[int] = (),
        *,
        forms: Mapping[str, Callable[[Any, Any, Held], Any]] | None = None,
        limit: limits.Limit | None = None,
    ) -> None:
        self.case, self.readings = case, Readings(case, sizes)
        self.operations = self.readings.operations()
        self.forms = {**_FORMS, **NATIVES, **(forms or {})}
        self.loops = Loops(self, limit or limits.ENUMERATION)
        self._latest: dict[Hashable, tuple[list[Any], Any]] = {}

    def value(self, node: Expr, held: Held | None = None) -> Any:
        """Return an expression's value. It may raise `Undecided`."""
        return self.retrying(partial(self.of, node, held or {}))

    def retrying(self, work: Callable[[], T]) -> T:
        """Do some work, and again whenever a loop in it turns out to need single choices."""
        while True:
            try:
                return work()
            except NeedsSingles as need:
                origins = {choice.origin for choice in need.args} - {None}
                if origins <= self.loops.singly:
                    raise
                self.loops.singly |= origins

    def of(self, node: Expr, held: Held) -> Any:
        if node.value is not None:
            return node.value
        if isinstance(node, Var):
            return held[node].value
        if isinstance(node, Op) and any(v.sort is Sort.POINT for v in node.free):
            return super().of(node, held)  # There are many points, and such a value is soon stale.
        return self._kept(node, node.free, held, partial(super().of, node, held))

    def _kept(self, key: Hashable, inputs: frozenset[Var], held: Held, work: Callable[[], T]) -> T:
        values = [held[variable].value for variable in inputs]
        latest = self._latest.get(key)
        if latest is None or any(map(is_not, latest[0], values)):
            latest = self._latest[key] = (values, work())
        return latest[1]

    # Loops

    def loop(self, node: Bind, held: Held) -> Any:
        if extent(held, node.free)[0] and (totals := self._for_members(node, held)) is not None:
            return totals
        return self.reduced(plan_of(node), held)[0]

    def reduced(self, plan: Plan, held: Held) -> tuple[Any, Truth]:
        """Return a loop's value, and where some choice settles it or, in a min or max, passes."""
        rank, kind = extent(held, plan.outer)[0], plan.reducer
        found: Any = _ZERO
        met: Truth = False
        for inner, passing, sizes in self.loops.blocks(plan, held):
            body = self.of(plan.body, inner)
            if kind == "sum":
                found = ARITHMETIC["+"](
                    found, arrays.total(arrays.where(passing, body, _ZERO), sizes, rank)
                )
            elif kind in ("all", "any"):
                settles = arrays.both(passing, body if kind == "any" else arrays.negation(body))
                if (met := arrays.either(met, arrays.any_of(settles, sizes, rank))) is True:
                    break
            else:
                best = arrays.extreme(kind, body, passing, sizes, rank)
                if met is not False:
                    best = arrays.where(met, ARITHMETIC[kind](found, best), best)
                passes = arrays.any_of(passing, sizes, rank)
                found, met = arrays.where(passes, best, found), arrays.either(met, passes)
        return (met if kind == "any" else arrays.negation(met) if kind == "all" else found), met

    def _for_members(self, node: Bind, held: Held) -> Any:
        """Return a sum for an array of members from its slopes, or None if it has none."""
        readings = self.readings
        if not readings.family.is_binary or readings.is_small:
            return None
        match [variable for variable in node.free if extent(held, [variable])[0]]:
            case [member] if member.sort is Sort.MEMBER and is_linear_sum(node, member):
                if (line := self._line(node, member, held)) is not None:
                    base, slopes = line

                    def totals() -> Ratios:
                        return Ratios.over(
                            readings.family.totals(slopes.numerators), slopes.denominator
                        )

                    every = self._kept(("totals", node, member), node.free - {member}, held, totals)
                    places = held[member].value
                    return ARITHMETIC["+"](every.reshaped(lambda entries: entries[places]), base)
        return None

    def slopes(self, member: Var, held: Held) -> Slopes:
        def is_settled(node: Expr) -> bool:
            others = node.free - {member}
            return others <= held.keys() and not extent(held, others)[0]

        def of_sum(node: Bind | Builtin) -> Rationals | None:
            if not is_settled(node):
                return None
            if isinstance(node, Builtin):
                work = partial(slopes_of_risk, self, node, member, held)
                return self._kept(("slopes", node, member), node.free - {member}, held, work)
            return None if (line := self._line(node, member, held)) is None else line[1]

        def fixed(node: Expr) -> Any:
            return self.of(node, held) if is_settled(node) else None

        return Slopes(member, self._constants[0].value.values, of_sum, fixed)

    def _line(self, node: Bind, member: Var, held: Held) -> tuple[Fraction, Rationals] | None:
        """Return a linear sum at the constant 0, and what predicting 1 at each point adds."""

        def work() -> tuple[Fraction, Rationals] | None:
            low, high = (self.at_points(node, {**held, member: c}) for c in self._constants)
            return None if low is None or high is None else (low.sum(), high - low)

        return self._kept(("line", node, member), node.free - {member}, held, work)

    @cached_property
    def _constants(self) -> list[Chosen]:
        filled = partial(Rationals.filled, self.readings.points)
        return [Chosen(Hypothesis.fixed(str(value), filled(value))) for value in (0, 1)]

    # Functions and distributions, as vectors

    def at_points(self, node: Bind, held: Held) -> Rationals | None:
        """Return a binder's body at every point, 0 where it is filtered out, if it is rational."""
        if (domain := domain_of(node)) is not None:
            return self.readings.domain(Fraction(domain)).masses
        count, [x] = self.readings.points, node.variables
        if (node, x) in self.loops.singly:
            values = (self._at_one(node, {**held, x: Chosen(place)}) for place in range(count))
            return arrays.as_vector(Coded(np.arange(count), list(values)), count)
        inner = {**held, x: Chosen(self.loops.span(0, count, 0), count, 1, (node, x))}
        return arrays.as_vector(self._at_one(node, inner), count)

    def _at_one(self, node: Bind, held: Held) -> Any:
        return arrays.where(self.of(node.filter, held), self.of(node.body, held), _ZERO)

    def values(self, function: Expr, held: Held) -> Rationals | None:
        """Return a function at every point, if each value is one rational number."""
        match function:
            case Op("rule", (Bind() as rule,)):
                return self.at_points(rule, held)
        found = self.of(function, held)
        is_uncertain = isinstance(found, Distribution) and found.uncertain is not None
        return None if is_uncertain else self.readings.vector(found)


def _joined(evaluator: Evaluator, node: Op, held: Held) -> Truth:
    join, found = (arrays.both, True) if node.name == "and" else (arrays.either, False)
    truth: Truth = found
    for part in node.args:
        if (truth := join(truth, evaluator.of(part, held))) is (not found):
            break
    return truth


def _chosen(evaluator: Evaluator, node: Op, held: Held) -> Any:
    test, then, otherwise = node.args
    if isinstance(truth := arrays.both(True, evaluator.of(test, held)), bool):
        return evaluator.of(then if truth else otherwise, held)
    return arrays.where(truth, evaluator.of(then, held), evaluator.of(otherwise, held))


def _at_a_point(evaluator: Evaluator, node: Op, held: Held) -> Any:
    """Read `at`, `chance` or `apart`. A rule has no value of its own, so it is applied here."""
    count = 2 if node.name == "apart" else 1
    point = node.args[count]
    assert isinstance(point, Var)
    given = []
    for argument in node.args:
        match argument:
            case Op("rule", (Bind(variables=(x,), body=body),)):
                given.append(evaluator.of(body, {**held, x: held[point]}))
            case _:
                given.append(evaluator.of(argument, held))
    try:
        return getattr(evaluator.readings, node.name)(*given)
    except NeedsSingles as need:
        raise NeedsSingles(*(held[v] for v in node.free if held[v].value is need.args[0])) from None


def _values(evaluator: Evaluator, node: Op, held: Held) -> Coded:
    if extent(held, node.free)[0]:
        raise NeedsSingles(*(held[v] for v in node.free if extent(held, [v])[0]))
    found: list[Any] = []
    for function in node.args:
        assert isinstance(function, Bind)
        for inner, passing, _ in evaluator.loops.blocks(plan_of(function), held):
            found += arrays.distinct_values(evaluator.of(function.body, inner), passing)
            limits.LAW_VALUES.enforce(len(found), "A law", "Use fewer points.")
    found.sort(key=cmp_to_key(extended.order))
    values = found[:1] + [b for a, b in pairwise(found) if extended.order(a, b)]
    if all(isinstance(value, Fraction) for value in values):
        return arrays.gathered(Rationals.of(values), np.arange(len(values)))  # type: ignore[return-value]
    return Coded(np.arange(len(values)), values)


def _labels(evaluator: Evaluator, node: Op, held: Held) -> Any:
    labels = evaluator.case.label_values
    labels = labels if len(labels) else Rationals.filled(1, 0)  # No loop is over an empty Y.
    return arrays.gathered(labels, np.arange(len(labels)))


_FORMS: dict[str, Callable[[Evaluator, Any, Held], Any]] = {
    "and": _joined,
    "or": _joined,
    "if": _chosen,
    "at": _at_a_point,
    "chance": _at_a_point,
    "apart": _at_a_point,
    "values": _values,
    "Y": _labels,
    "vector": lambda evaluator, node, held: node.datum,
    "admitted": lambda evaluator, node, held: node.datum.admits(
        evaluator.case, *(evaluator.of(factor, held) for factor in node.args)
    ),
}

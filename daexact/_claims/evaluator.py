"""The value of a claim's terms and conditions on one case."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from operator import add, mul
from typing import NamedTuple, TypeAlias

import numpy as np

from daexact._budget import checkpoint, counted_off
from daexact._claims import tree
from daexact._claims.builtins import RELATIONS, combine, definition
from daexact._claims.shortcuts import Slopes
from daexact._claims.tree import Condition, Function, Node, Term, Variable
from daexact._exact.reals import Irrational, Real, total
from daexact._exact.vectors import Rationals
from daexact._model.case import Case
from daexact._quantities.capacity import vc_dimension
from daexact._quantities.enumeration import require_affordable, tied_best
from daexact._quantities.gaps import divergence
from daexact._quantities.risks import risk_slopes
from daexact.classes import Hypothesis
from daexact.errors import InvalidInput, Undefined

_FEW_MEMBERS = 8
_KEPT_PREDICTIONS = 200_000


class Bound(NamedTuple):
    """A variable's hypothesis, and how many times the loops so far will bind that variable."""

    hypothesis: Hypothesis
    repeats: int = 1


Bindings: TypeAlias = Mapping[Variable, Bound]


class Evaluator:
    """Evaluates nodes on a case, and remembers what does not change. It raises `Undefined`.

    `sample` holds the empirical masses and mean labels on the same points, and `sizes` the sizes.
    """

    def __init__(self, case: Case, sample: Case | None = None, sizes: Sequence[int] = ()) -> None:
        self.case = case
        self.sample = sample
        self.sizes = sizes
        self._variables: dict[int, tuple[Node, tuple[Variable, ...]]] = {}
        self._latest: dict[int, tuple[list[Hypothesis], Real]] = {}
        self._builtins: dict[Term, Real] = {}
        self._definitions: dict[Term, Term] = {}

    def value(self, term: Term, bindings: Bindings) -> Real:
        if isinstance(term, tree.Number):
            return term.value
        inputs = [bindings[variable].hypothesis for variable in self.variables(term)]
        latest = self._latest.get(id(term))
        if latest is None or any(a is not b for a, b in zip(latest[0], inputs, strict=True)):
            latest = self._latest[id(term)] = (inputs, self._compute(term, bindings))
        return latest[1]

    def truth(self, condition: Condition, bindings: Bindings) -> bool:
        match condition:
            case tree.Comparison(relation, left, right):
                return RELATIONS[relation](self.value(left, bindings), self.value(right, bindings))
            case tree.Connective(kind, parts):
                return (all if kind == "and" else any)(self.truth(p, bindings) for p in parts)
            case tree.Not(inner):
                return not self.truth(inner, bindings)
            case tree.Quantifier(kind, _, body):
                # A set, so that a member at which the body is undefined is never skipped.
                truths = {self.truth(body, inner) for inner in self._passing(condition, bindings)}
                return all(truths) if kind == "all" else any(truths)
            case tree.SameFunction(first, second):
                return self.values(first, bindings) == self.values(second, bindings)
            case tree.InClass(function):
                return self.case.family.contains(self.values(function, bindings))
            case tree.MassRelation():
                return self._masses_meet(condition, bindings)

    def variables(self, node: Node) -> tuple[Variable, ...]:
        """Return a node's open variables, in the order of their names."""
        # Keeping the node keeps its id from being reused.
        if (known := self._variables.get(id(node))) is None:
            found = tuple(sorted(tree.open_variables(node), key=lambda variable: variable.name))
            known = self._variables[id(node)] = (node, found)
        return known[1]

    def values(self, function: Function, bindings: Bindings, on: int | None = None) -> Rationals:
        """Return a function at every point. A labeling need be known only where `on` has mass."""
        match function:
            case Variable():
                return bindings[function].hypothesis.values
            case tree.Labeling(domain):
                return self.case.labels(domain, on=on)
            case tree.Constant(value):
                return Rationals.filled(len(self.case.points), value)

    def defined(self, builtin: tree.Excess | tree.Divergence) -> Term:
        """Return a built-in's definition, as the same object each time, so its parts are cached."""
        if builtin not in self._definitions:
            self._definitions[builtin] = definition(builtin)
        return self._definitions[builtin]

    def slopes(self, risk: tree.Risk, variable: Variable, bindings: Bindings) -> Rationals | None:
        """Return the slopes of a risk between `variable` and some other function."""
        other = risk.second if risk.first == variable else risk.first
        return risk_slopes(self._world(risk), risk.domain, self._side(risk, other, bindings))

    @cached_property
    def takes_shortcuts(self) -> bool:
        return self.case.family.is_binary and self.case.family.size() > _FEW_MEMBERS

    def bind(
        self,
        variable: Variable,
        bindings: Bindings,
        repeats: int,
        choices: Iterable[Hypothesis] | None = None,
        count: int = 0,
    ) -> Iterator[Bindings]:
        """Bind a variable to each of `count` choices, or to each member, if that is affordable."""
        checkpoint()
        if choices is None:
            count = self.case.family.size()
            choices = self._kept_members or self.case.family.members()
        if repeats * count > 1_000:
            require_affordable(self.case, repeats * count, "The claim")
            choices = counted_off(choices, count, f"Trying each {variable.name}")
        return ({**bindings, variable: Bound(h, repeats * count)} for h in choices)

    def ties(self, among: tree.Extremum, bindings: Bindings) -> tuple[Iterable[Hypothesis], int]:
        """Return every member that attains an extremum over one variable, and their number."""
        [variable] = among.variables
        best = self.value(among, bindings)
        if (objective := self.objective(among, bindings)) is not None:
            count, listed = tied_best(self.case, objective.numerators)
            return listed(), count
        tied = [
            inner[variable].hypothesis
            for inner in self._passing(among, bindings, every=True)
            if self.value(among.body, inner) == best
        ]
        return tied, len(tied)

    def objective(self, among: tree.Extremum, bindings: Bindings) -> Rationals | None:
        """Return weights whose best members are exactly those that attain the extremum."""
        if among.filter is not None or not self.takes_shortcuts:
            return None
        sign = 1 if among.kind == "max" else -1
        pieces = Slopes(self, among.variables[0], bindings).of_term(among.body, sign)
        return pieces[0] if pieces is not None and len(pieces) == 1 else None

    @cached_property
    def _kept_members(self) -> list[Hypothesis]:
        fits = self.case.family.size() * len(self.case.points) <= _KEPT_PREDICTIONS
        return list(self.case.family.members()) if fits else []

    def _compute(self, term: Term, bindings: Bindings) -> Real:
        checkpoint()
        match term:
            case tree.Risk(domain, first, second):
                sides = self._side(term, first, bindings), self._side(term, second, bindings)
                return self.case.loss.mean(self._world(term).masses(domain), *sides)
            case tree.Named() | tree.Sum() | tree.Negative() | tree.Operation() | tree.Call():
                return combine(term, [self.value(part, bindings) for part in tree.operands(term)])
            case tree.Excess() | tree.Divergence("lambda_star"):
                return self.value(self.defined(term), bindings)
            case tree.Divergence(name, first_domain, second_domain):
                if term not in self._builtins:
                    found = divergence(name, self.case, first_domain, second_domain)
                    self._builtins[term] = found.value
                return self._builtins[term]
            case tree.VcDimension():
                return Fraction(vc_dimension(self.case).value)
            case tree.Extremum(kind, _, body):
                values = (self.value(body, inner) for inner in self._passing(term, bindings))
                best = min(values, default=None) if kind == "min" else max(values, default=None)
                if best is None:
                    raise Undefined(f"no hypothesis passes the filter of a {kind}")
                return best
            case tree.SampleSize(domain) if self.sizes:
                return Fraction(self.sizes[domain])
            case tree.Parameter(name):
                raise InvalidInput(f"The constant {name} has no value. Give it with --set.")
        raise InvalidInput("The claim speaks of sample sizes, so it needs --n.")

    def _world(self, risk: tree.Risk) -> Case:
        if not risk.empirical:
            return self.case
        if self.sample is None:
            raise InvalidInput("The claim speaks of empirical risks, so it needs --n.")
        if not self.sizes[risk.domain]:
            raise Undefined(f"Rhat{risk.domain} is a mean over an empty sample")
        return self.sample

    def _side(self, risk: tree.Risk, function: Function, bindings: Bindings) -> Rationals:
        if risk.empirical and function == tree.Labeling(risk.domain):
            return self._world(risk).labels(risk.domain, on=risk.domain)
        return self.values(function, bindings, on=risk.domain)

    def _passing(
        self, node: tree.Extremum | tree.Quantifier, bindings: Bindings, *, every: bool = False
    ) -> Iterator[Bindings]:
        """Yield the bindings that pass the filter or, where it is enough, the extreme ones."""

        def extend(outer: Bindings, repeats: int, position: int) -> Iterator[Bindings]:
            variable, is_last = node.variables[position], position == len(node.variables) - 1
            extremes = None
            if is_last and node.filter is None and self.takes_shortcuts and not every:
                extremes = Slopes(self, variable, outer).deciding(node)
            for inner in self.bind(variable, outer, repeats, extremes, len(extremes or ())):
                if not is_last:
                    yield from extend(inner, inner[variable].repeats, position + 1)
                elif node.filter is None or self.truth(node.filter, inner):
                    yield inner

        # A number is computed again only when its own variables change; a condition always is.
        changing = self.variables(node) if isinstance(node, tree.Extremum) else bindings
        return extend(bindings, max((bindings[v].repeats for v in changing), default=1), 0)

    def _masses_meet(self, premise: tree.MassRelation, bindings: Bindings) -> bool:
        factors = [self.value(term, bindings) for term in premise.coefficients]
        masses = [self.case.masses(domain) for domain in premise.domains]
        holds = RELATIONS[premise.relation]
        if masses and not any(isinstance(factor, Irrational) for factor in factors):
            sums = reduce(add, map(mul, masses, factors))
            return bool(np.all(holds(sums.numerators, 0)))
        return all(
            holds(total(factor * mass for factor, mass in zip(factors, row, strict=True)), 0)
            for row in set(zip(*masses, strict=True))
        )

"""The ways in which a claim could fail, each as a formula about finitely many functions.

A case on which the claim fails in that way satisfies the formula, once each variable has its true
value and each witness is a member that attains its extremum or settles its quantifier. So a proof
is sound if it shows that nothing satisfies the formula. docs/prover.md proves the converse.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count, product
from typing import Literal, NamedTuple, TypeAlias

from daexact import limits
from daexact._budget import checkpoint
from daexact._claims import tree
from daexact._claims.builtins import RELATIONS
from daexact._claims.tree import Claim, Condition, Extremum, Node, Statement, Term, Variable
from daexact._exact.constraints import Constraint, Rational
from daexact.certificates.formulas import (
    EVERYWHERE,
    FALSE,
    TRUE,
    Atom,
    Name,
    Proposition,
    Reason,
    asserted,
    gathered,
    joined,
    risk,
    total_variation,
)
from daexact.certificates.terms import Outside, Terms, require_closed
from daexact.certificates.theories import Theory

Slots: TypeAlias = Mapping[Variable, str]
"""The function that stands for each `for` variable."""
Summand: TypeAlias = tuple[Rational, Term, Slots]
Loop: TypeAlias = Extremum | tree.Quantifier

_OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
_PREMISE = Reason("premise")
_ONE = tree.Number(Fraction(1))


class Event(NamedTuple):
    """A statement is reached, and is false there, or has no value, or just is reached."""

    kind: Literal["false", "undefined", "reached"]
    position: int


def statements(claim: Claim) -> list[Statement]:
    """Return a claim's steps, with an assumed `a and b` split as a required one is."""

    def split(step: Statement) -> Iterator[Statement]:
        match step:
            case tree.Assume(tree.Connective("and", parts)):
                for part in parts:
                    yield from split(tree.Assume(part))
            case _:
                yield step

    return [part for step in claim.steps for part in split(step)]


def failures(claim: Claim) -> Iterator[Event]:
    """Yield every event that must be impossible for the claim to be true."""
    terms = Terms()
    for position, step in enumerate(statements(claim)):
        if isinstance(step, tree.Require):
            yield Event("false", position)
        try:
            is_total = terms.is_total(step)
        except Outside:
            is_total = False
        if not is_total:
            yield Event("undefined", position)


class Goal:
    """The formula for one event, under the losses of a theory."""

    def __init__(self, claim: Claim, event: Event, theory: Theory) -> None:
        self.claim, self.event, self.theory = claim, event, theory
        *self._before, self.statement = statements(claim)[: event.position + 1]
        nodes = list(tree.walk(claim))
        if not theory.is_binary and any(getattr(n, "name", "") == "dh" for n in nodes):
            raise Outside("dh is about binary hypotheses, which a general loss need not have")
        self.domains = sorted({0, *(k for node in nodes for k in tree.domains_of(node))})
        self._taken = {node.name for node in nodes if isinstance(node, Variable | tree.Named)}
        self.terms = Terms()
        self.functions: dict[str, bool] = {}
        """Each function's name, and whether it is a member of H."""
        self.witnesses: dict[Hashable, tuple[Node, tuple[str, ...]]] = {}
        self.meanings: dict[Name, tuple[Term, Slots]] = {}
        self._values: dict[Hashable, Name] = {}
        for step in self._before:
            if isinstance(step, tree.Pick):
                among = self.terms.standard(step.among)
                self.witnesses.setdefault(id(among), (among, (self._name(step.variable, {}),)))
        # Writing the formula adds witnesses, which its loops must then range over too.
        known = None
        while known != self.functions or not self._members:
            if known == self.functions:
                self.functions[self._fresh("g")] = True
            known = dict(self.functions)
            self.formula = self._write()
        self.nodes = asserted(self.formula, in_any_case=True)
        """The atoms and alternatives, which a proof names by position."""

    def _write(self) -> Proposition:
        self._others = list(self.functions)
        self._members = [name for name, is_member in self.functions.items() if is_member]
        self._written: dict[Hashable, Proposition] = {}
        self.steps = 0
        self.premises: list[Constraint] = []
        """The premises on the masses at each point, with a coefficient for each domain."""
        last, parts = _subject(self.statement), []
        if self.event.kind != "reached":
            parts.append(self._defined(last, {}, self.event.kind == "false"))
        if self.event.kind == "false":
            assert isinstance(last, Condition)
            parts.append(self._holds(last, {}, False, Reason("denial")))
        # An earlier condition is not taken as true: where it is false, the claim fails as well.
        for step in self._before:
            parts.append(self._defined(_subject(step), {}, True))
            match step:
                case tree.Assume(tree.MassRelation(relation, domains, coefficients)):
                    factors = (self.terms.linear(term).constant for term in coefficients)
                    terms = gathered(((k,), c) for k, c in zip(domains, factors, strict=True))
                    self.premises.append(
                        Constraint({k: c for (k,), c in terms.items()}, relation, 0)
                    )
                case tree.Assume(condition):
                    parts.append(self._holds(condition, {}, True, _PREMISE))
                case tree.Pick():
                    parts.append(self._picked(step))
        return joined(True, parts)

    # Conditions

    def _holds(self, condition: Condition, slots: Slots, truth: bool, why: Reason) -> Proposition:
        """Say that a condition has this truth value, provided that it has one."""
        self._spend()
        match condition:
            case tree.Comparison(relation, left, right):
                wanted = relation if truth else _OPPOSITE[relation]
                signs = {"<": (1,), "<=": (1,), ">": (-1,), ">=": (-1,)}.get(wanted, (1, -1))
                is_strict = wanted in ("<", ">", "!=")
                gaps = ([(sign, left, slots), (-sign, right, slots)] for sign in signs)
                return joined(wanted == "==", (self._at_most(g, why, is_strict) for g in gaps))
            case tree.Connective(kind, parts):
                each = (self._holds(part, slots, truth, why) for part in parts)
                return joined((kind == "and") == truth, each)
            case tree.Not(inner):
                return self._holds(inner, slots, not truth, why)
            case tree.Quantifier(kind, _, body):
                require_closed(condition)
                loop = self._every if (kind == "all") == truth else self._some
                return self._once(
                    (id(condition), truth),
                    lambda: loop(condition, lambda at: self._holds(body, at, truth, why), why),
                )
            case tree.SameFunction(first, second):
                return self._same(self._name(first, slots), self._name(second, slots), truth, why)
            case tree.InClass(Variable()):
                return TRUE if truth else FALSE
            case tree.InClass(function):
                name = self._name(function, slots)
                members = self._witness(function, condition, 1) if truth else self._members
                return joined(True, (self._same(name, member, truth, why) for member in members))
        raise AssertionError("A premise on the masses stands only in an `assume`.")

    def _defined(self, node: Term | Condition, slots: Slots, truth: bool) -> Proposition:
        """Say that a term or a condition has a value or, if not `truth`, that it has none."""
        self._spend()
        if self.terms.is_total(node):
            return TRUE if truth else FALSE
        if isinstance(node, Term):
            if (form := self.terms.linear(node)).broken:
                return FALSE if truth else TRUE
            return joined(truth, (self._loop_defined(loop, truth) for loop in form.needs))
        match node:
            case tree.Quantifier():
                return self._loop_defined(node, truth)
            case tree.Connective(kind, parts):
                rest = self._defined(parts[-1], slots, truth)
                for part in reversed(parts[:-1]):
                    stops = self._holds(part, slots, (kind == "or") == truth, _PREMISE)
                    after = joined(not truth, (stops, rest))
                    rest = joined(truth, (self._defined(part, slots, truth), after))
                return rest
        inner = (part for part in node.children() if isinstance(part, Term | Condition))
        return joined(truth, (self._defined(part, slots, truth) for part in inner))

    def _loop_defined(self, loop: Loop, truth: bool) -> Proposition:
        require_closed(loop)
        test = loop.filter

        def at_one(at: Slots) -> Proposition:
            body = self._defined(loop.body, at, truth)
            if test is None:
                return body
            unless_skipped = joined(not truth, (self._holds(test, at, not truth, _PREMISE), body))
            return joined(truth, (self._defined(test, at, truth), unless_skipped))

        def write() -> Proposition:
            parts = []
            if not all(map(self.terms.is_total, loop.children())):
                places = self._all(loop) if truth else [self._at(loop, ("undefined", id(loop)))]
                parts += [at_one(at) for at in places]
            if isinstance(loop, Extremum) and test is not None:
                if truth:
                    parts.append(self._some(loop, lambda at: TRUE, _PREMISE))
                else:
                    parts.append(self._every(loop, lambda at: FALSE, _PREMISE))
            return joined(truth, parts)

        return self._once(("defined", id(loop), truth), write)

    def _picked(self, pick: tree.Pick) -> Proposition:
        among, why = pick.among, Reason("pick", pick)
        own = {among.variables[0]: self._name(pick.variable, {})}
        sign = 1 if among.kind == "min" else -1

        def is_no_worse(at: Slots) -> Proposition:
            gap = [(sign, among.body, own), (-sign, among.body, at)]
            return TRUE if at == own else self._at_most(gap, why)

        return joined(True, (self._passes(among, own, why), self._every(among, is_no_worse, why)))

    def _same(self, first: str, second: str, truth: bool, why: Reason) -> Proposition:
        if not truth:
            return self._atom([(risk(EVERYWHERE, first, second), -1)], 0, why, True)
        domains = (*self.domains, EVERYWHERE)
        parts = [self._atom([(risk(k, first, second), 1)], 0, why) for k in domains]
        if not self.theory.is_binary:  # The triangle inequality would lose a factor β here.
            for k, other, sign in product(self.domains, self._others, (1, -1)):
                swap = [(risk(k, first, other), sign), (risk(k, second, other), -sign)]
                parts.append(self._atom(swap, 0, why))
        return joined(True, parts)

    # Loops over the class

    def _every(self, loop: Loop, body: Callable[[Slots], Proposition], why: Reason) -> Proposition:
        def at_one(at: Slots) -> Proposition:
            skipped = FALSE if loop.filter is None else self._holds(loop.filter, at, False, why)
            return joined(False, (skipped, body(at)))

        return joined(True, map(at_one, self._all(loop)))

    def _some(self, loop: Loop, body: Callable[[Slots], Proposition], why: Reason) -> Proposition:
        at = self._at(loop, id(loop))
        return joined(True, (self._passes(loop, at, why), body(at)))

    def _passes(self, loop: Loop, at: Slots, why: Reason) -> Proposition:
        return TRUE if loop.filter is None else self._holds(loop.filter, at, True, why)

    def _all(self, loop: Loop) -> Iterator[Slots]:
        for names in product(self._members, repeat=len(loop.variables)):
            self._spend()
            yield dict(zip(loop.variables, names, strict=True))

    def _at(self, loop: Loop, key: Hashable) -> Slots:
        return dict(zip(loop.variables, self._witness(key, loop, len(loop.variables)), strict=True))

    def _witness(self, key: Hashable, of: Node, size: int, letter: str = "g") -> Sequence[str]:
        if key not in self.witnesses:
            self.witnesses[key] = (of, tuple(self._fresh(letter) for _ in range(size)))
            self.functions |= dict.fromkeys(self.witnesses[key][1], letter == "g")
        return self.witnesses[key][1]

    def _fresh(self, letter: str) -> str:
        name = next(f"{letter}{n}" for n in count(1) if f"{letter}{n}" not in self._taken)
        self._taken.add(name)
        return name

    def _name(self, function: tree.Function, slots: Slots) -> str:
        match function:
            case Variable(name, depth):
                if depth:
                    return slots[function]
            case tree.Labeling(domain):
                name = f"f{domain}"
            case tree.Constant(value):
                name = str(value)
        self.functions[name] = isinstance(function, Variable)
        return name

    # Terms

    def _at_most(
        self, summands: Sequence[Summand], why: Reason, strict: bool = False
    ) -> Proposition:
        """Say that a sum is at most 0, or below 0 if `strict`."""
        forms = [(factor, self.terms.linear(term), slots) for factor, term, slots in summands]
        constant = sum(factor * form.constant for factor, form, _ in forms)
        parts: list[Summand] = [
            (factor * coefficient, part, slots)
            for factor, form, slots in forms
            for part, coefficient in form.parts.items()
        ]
        calls = [summand for summand in parts if isinstance(summand[1], tree.Call)]
        if len(calls) == 1 and self._is_flat(calls[0][1]):
            rest = [summand for summand in parts if summand is not calls[0]]
            rest.append((constant, _ONE, {}))
            return self._by_argument(calls[0], rest, why, strict)
        terms, sides = [], []
        for factor, part, slots in parts:
            terms.append((self._variable(part, slots), factor))
            sides.append(self._bounded(part, slots, 1 if factor > 0 else -1))
        return joined(True, (self._atom(terms, -constant, why, strict), *sides))

    def _is_flat(self, call: Term) -> bool:
        arguments = (self.terms.linear(a) for a in call.children() if isinstance(a, Term))
        return not any(isinstance(part, tree.Call) for form in arguments for part in form.parts)

    def _by_argument(
        self, summand: Summand, rest: Sequence[Summand], why: Reason, strict: bool = False
    ) -> Proposition:
        """Say that factor·call + rest is at most 0, for each argument or for one of them."""
        factor, call, slots = summand
        assert isinstance(call, tree.Call)
        pieces = product((1, -1) if call.function == "abs" else (1,), call.arguments)
        each = (self._at_most([(s * factor, a, slots), *rest], why, strict) for s, a in pieces)
        return joined((call.function != "min") == (factor > 0), each)

    def _variable(self, part: Term, slots: Slots) -> Name | None:
        match part:
            case tree.Risk(domain, first, second):
                return risk(domain, self._name(first, slots), self._name(second, slots))
            case tree.Divergence(_, first_domain, second_domain):
                return total_variation(first_domain, second_domain)
            case tree.Parameter(name):  # A number that the prover has left free.
                return ("value", name)
        used = slots if isinstance(part, tree.Call) else {}
        key = (id(part), *used.values())
        if key not in self._values:
            self._values[key] = ("value", f"#{len(self._values)}")
            self.meanings[self._values[key]] = (part, used)
        return self._values[key]

    def _bounded(self, part: Term, slots: Slots, sign: int) -> Proposition:
        """Say that a part's variable is at least its true value, or at most if `sign` is -1."""
        if isinstance(part, tree.Risk | tree.Parameter):
            return TRUE
        if (variable := self._variable(part, slots)) is None:
            return TRUE
        return self._once((variable, sign), lambda: self._bound(part, slots, sign, variable))

    def _bound(self, part: Term, slots: Slots, sign: int, variable: Name) -> Proposition:
        if isinstance(part, tree.Divergence):
            if sign > 0 or not self.theory.is_binary:
                return TRUE  # That tv is not too small is among the facts.
            [event] = self._witness(variable, part, 1, "A")
            zero = self._name(tree.Constant(0), {})
            gap = [(risk(variable[1], event, zero), -1), (risk(variable[2], event, zero), 1)]
            return self._atom([(variable, 1), *gap], 0, Reason("attained", part))
        own: Summand = (-sign, tree.Parameter(variable[1]), {})
        if isinstance(part, Extremum):
            for_every = (part.kind == "max") == (sign > 0)
            why = Reason("definition" if for_every else "attained", part)
            loop = self._every if for_every else self._some
            return loop(part, lambda at: self._at_most([(sign, part.body, at), own], why), why)
        return self._by_argument((sign, part, slots), [own], Reason("definition", part))

    def _atom(
        self,
        terms: Sequence[tuple[Name | None, Rational]],
        bound: Rational,
        why: Reason,
        strict: bool = False,
    ) -> Proposition:
        self._spend()
        constraint = Constraint(gathered(terms), "<" if strict else "<=", bound)
        if not constraint.terms:
            return TRUE if RELATIONS[constraint.relation](0, bound) else FALSE
        key = (frozenset(constraint.terms.items()), strict, bound, why.kind)
        return self._once(key, lambda: Atom(constraint, why))

    def _once(self, key: Hashable, write: Callable[[], Proposition]) -> Proposition:
        if key not in self._written:
            self._written[key] = write()
        return self._written[key]

    def _spend(self) -> None:
        self.steps += 1
        limits.GOAL_STEPS.enforce(self.steps, "The claim")
        checkpoint()


def _subject(statement: Statement) -> Term | Condition:
    if isinstance(statement, tree.Define):
        return statement.value
    return statement.among if isinstance(statement, tree.Pick) else statement.condition

"""Compiling a claim's obligations into one gate, its severity, with every loop unrolled."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import accumulate, product
from math import prod
from typing import Any, TypeAlias

from daexact import limits
from daexact._budget import checkpoint
from daexact._check.evaluator import Evaluator
from daexact._language import core
from daexact._language.claim import Claim
from daexact._language.core import Bind, Builtin, Const, Expr, Op, Sort, Var, op
from daexact._language.fold import Fold, Unsupported
from daexact._language.obligations import Obligation
from daexact._search.circuit import FALSE, TRUE, Circuit
from daexact._search.curves import common_unit
from daexact._search.numbers import ALWAYS, NEVER, GateArithmetic, GateNumber, GateTruth
from daexact._search.space import SearchSpace

Unrolled: TypeAlias = Mapping[Var, Any]
"""What each variable holds: a point its place, a member its code, and any other a `GateNumber`."""

_PAIRWISE = ("risk", "equal")
_LABEL_REACH = 2**40
_ZERO, _ONE = Fraction(0), Fraction(1)


class Severity(IntEnum):
    """An instance's verdict. That of a set of instances is the greatest of theirs."""

    INAPPLICABLE, HOLDS, UNKNOWN, REFUTED = range(4)


def failure(obligation: Obligation) -> Expr:
    """Say that some members fail an obligation, with each loop around just the tests it needs."""
    tests = [*obligation.tests, op("not", obligation.goal)]
    for variable in reversed(obligation.binders):
        if own := [test for test in tests if variable in test.free]:
            tests = [test for test in tests if variable not in test.free]
            tests.append(Bind("any", (variable,), (core.H,), op("and", *own), core.TRUE))
    return op("and", *tests)


class GateCompiler(Fold[Any]):
    """Gives a number its `GateNumber` and a condition its `GateTruth`, or raises `Unsupported`.

    `masses` and `labels` have the gates that hold each domain's inputs, point by point.
    """

    def __init__(
        self,
        circuit: Circuit,
        space: SearchSpace,
        masses: Sequence[Sequence[int]],
        labels: Sequence[Sequence[int]],
    ) -> None:
        self.circuit, self.space, self.masses, self.labels = circuit, space, masses, labels
        self.numbers = numbers = GateArithmetic(circuit)
        self.points, self.unit = range(space.points), Fraction(1, space.denominator)
        self.family = space.first.family
        self.members = {
            self._code(place, member): (place, member.values)
            for place, member in enumerate(self.family.members())
        }
        self._known: dict[Expr, tuple[list[tuple[Var, ...]], dict[Hashable, Any]]] = {}
        self._groups: dict[Expr, set[frozenset[Var]]] = {}
        self.operations = {
            "+": lambda *terms: numbers.total(terms),
            "*": lambda *factors: reduce(numbers.product, factors),
            "/": numbers.quotient,
            "**": numbers.power,
            "abs": numbers.absolute,
            "min": lambda *values: numbers.extreme("min", values),
            "max": lambda *values: numbers.extreme("max", values),
            "sqrt": partial(numbers.function, "sqrt"),
            "exp": partial(numbers.function, "exp"),
            "<": numbers.less,
            "<=": lambda x, y: numbers.negation(numbers.less(y, x)),
            "==": numbers.equal,
            "whole": numbers.whole,
            "not": numbers.negation,
            "guard": lambda truth: truth,
            "mass": lambda k, x: self._mass([masses[self._index(k, space.domains)][x]]),
            "same": lambda x, z: ALWAYS if x == z else NEVER,
            "dist": lambda x, z: self.constant(Fraction(abs(x - z))),
            "loss": self._loss,
        }
        own = GateCompiler
        self.forms = {
            **dict.fromkeys(("and", "or"), own._joined),
            **dict.fromkeys(("at", "chance", "apart"), own._at_a_point),
            **dict.fromkeys(_OF_THE_SPACE, own._of_the_space),
            "if": own._chosen,
            "log": own._logarithm,
            "entry": own._entry,
            "transport": own._transport,
            "risk": own._risk,
            "equal": own._equal,
            "tv": own._tv,
        }

    def severity(self, claim: Claim) -> int:
        """Return the gate that holds a claim's `Severity`."""
        c, failures = self.circuit, [failure(each) for each in (*claim.obligations, claim.reach)]
        self._require_affordable(failures)
        *found, met = (self.of(each, {}) for each in failures)
        pairs = list(zip(claim.obligations, found, strict=True))
        refuted = c.any(fails.surely for each, fails in pairs if not each.is_guard)
        unknown = c.any(f.maybe for each, f in pairs if each.is_guard or f.maybe != f.surely)
        ranked = zip((met.maybe, unknown, refuted), list(Severity)[1:], strict=True)
        return c.any(c.times(gate, int(severity)) for gate, severity in ranked)

    def of(self, node: Expr, held: Unrolled) -> Any:
        if (entry := self._known.get(node)) is None:
            entry = self._known[node] = ([tuple(group) for group in self._read(node)], {})
        groups, known = entry
        key = tuple([held[g[0]] if len(g) == 1 else held[g[0]] ^ held[g[1]] for g in groups])
        if (found := known.get(key)) is None:
            if isinstance(node.value, float):
                found = self.numbers.infinity(1 if node.value > 0 else -1)
            else:
                found = super().of(node, held)
            known[key] = found
        return found

    def constant(self, value: Fraction) -> GateNumber:
        return self.numbers.number(value)

    def variable(self, held: Any) -> Any:
        return held

    # Loops

    def loop(self, node: Bind, held: Unrolled) -> GateNumber | GateTruth:
        numbers, kind, zero = self.numbers, node.reducer, self.constant(_ZERO)
        if kind == "sum":
            terms = [numbers.chosen(test, x, zero) for x, test in self._turns(node, held)]
            return numbers.total(terms or [zero])
        distinct = {(id(x), test): (x, test) for x, test in self._turns(node, held)}.values()
        if kind in ("min", "max"):
            values, tests = zip(*distinct or [(zero, ALWAYS)], strict=True)
            return numbers.extreme(kind, values, () if set(tests) == {ALWAYS} else tests)
        every = kind == "all"
        filtered = (
            x
            if test == ALWAYS
            else numbers.joined([numbers.negation(test) if every else test, x], every=not every)
            for x, test in distinct
        )
        return numbers.joined(filtered, every=every)

    def _turns(self, node: Bind, held: Unrolled) -> Iterator[tuple[Any, GateTruth]]:
        """Yield the body and the filter for each choice that may pass."""
        checkpoint()
        inner, is_filtered = dict(held), node.filter is not core.TRUE
        for chosen in product(*map(self._elements, node.over)):
            inner.update(zip(node.variables, chosen, strict=True))
            if (test := self.of(node.filter, inner) if is_filtered else ALWAYS) != NEVER:
                yield self.of(node.body, inner), test

    def _elements(self, over: Expr) -> Sequence[Any]:
        match over:
            case Op("X" | "H" as name):
                return self.points if name == "X" else list(self.members)
            case Op("domains" | "sources" as name):
                domains = range(name == "sources", self.space.domains)
                return [self.constant(Fraction(k)) for k in domains]
            case Op("Y") if not self.space.first.label_set.is_real:
                return list(map(self.constant, self.space.labels))
        raise Unsupported("a set that changes with the instance")

    def _read(self, node: Expr) -> set[frozenset[Var]]:
        """Return a node's free variables, with a pair for two members that it only compares."""
        if isinstance(node, Var) or not node.free:
            return {node.free} - {frozenset()}
        if node not in self._groups:
            pair = node.args[-2:] if isinstance(node, Builtin) and node.name in _PAIRWISE else ()
            if isinstance(node, Builtin) and pair and self.family.is_binary and _are_members(pair):
                found = {pair[0].free | pair[1].free}.union(*map(self._read, node.args[:-2]))
            elif isinstance(node, Bind):
                inner = self._read(node.body) | self._read(node.filter)
                found = {group.difference(node.variables) for group in inner} - {frozenset()}
                found = found.union(*map(self._read, node.over))
            else:
                found = set[frozenset[Var]]().union(*map(self._read, node.parts))
            self._groups[node] = found
        return self._groups[node]

    def _code(self, place: int, member: Any) -> int:
        """Bit x of a binary member's code is its prediction, so `^` gives where two disagree."""
        if not self.family.is_binary:
            return place
        return sum(bit << x for x, bit in enumerate(member.values.numerators.tolist()))

    def _require_affordable(self, roots: Sequence[Expr]) -> None:
        """Counting the unrolled terms refuses most claims that the circuit would, and at once."""
        sizes = {Sort.MEMBER: len(self.members), Sort.POINT: len(self.points)}
        sizes |= {Sort.DOMAIN: self.space.domains, Sort.REAL: len(self.space.labels)}

        def choices(variables: frozenset[Var]) -> int:
            return prod(sizes[variable.sort] for variable in variables)

        def versions(node: Expr) -> int:
            groups = self._read(node)
            each = (
                choices(group) if len(group) == 1 else 2 ** len(self.points) for group in groups
            )
            return min(choices(node.free), prod(each))

        loops = [part for part in core.walk(*roots, opaque=_PAIRWISE) if isinstance(part, Bind)]
        turns = max([0, *(choices(loop.free.union(loop.variables)) for loop in loops)])
        limits.SEARCH_BINDINGS.enforce(turns, "The claim", limits.SMALLER_CLASS)
        builtins = {name for root in roots for name in root.uses}
        terms = sum(map(versions, core.walk(*roots, opaque=builtins)))
        limits.SEARCH_GATES.enforce(terms, "The claim", limits.SMALLER_CLASS)

    # Primitives that do not need all their arguments' values

    def _joined(self, node: Op, held: Unrolled) -> GateTruth:
        parts = (self.of(part, held) for part in node.args)
        return self.numbers.joined(parts, every=node.name == "and")

    def _chosen(self, node: Op, held: Unrolled) -> Any:
        numbers, test = self.numbers, self.of(node.args[0], held)
        if test in (ALWAYS, NEVER):
            return self.of(node.args[1 if test == ALWAYS else 2], held)
        then, otherwise = (self.of(side, held) for side in node.args[1:])
        if isinstance(then, GateNumber):
            return numbers.chosen(test, then, otherwise)
        ways = ((test, then), (numbers.negation(test), otherwise))
        return numbers.joined((numbers.joined(way, every=True) for way in ways), every=False)

    def _logarithm(self, node: Op, held: Unrolled) -> GateNumber:
        numbers, log = self.numbers, partial(self.numbers.function, "log")
        match node.args[0]:
            case Op("/", sides):  # A quotient's enclosure is too wide to tabulate well.
                top, bottom = (self.of(side, held) for side in sides)
                if numbers.is_never_negative(top) and numbers.is_never_negative(bottom):
                    return numbers.difference(log(top), log(bottom))
        return log(self.of(node.args[0], held))

    def _of_the_space(self, node: Op, held: Unrolled) -> GateNumber | GateTruth:
        value = self._evaluator.value(node)
        return self.constant(value) if isinstance(value, Fraction) else ALWAYS if value else NEVER

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self.space.first)

    def _entry(self, node: Op, held: Unrolled) -> GateNumber:
        vector, place = node.args
        assert isinstance(vector, Op)
        at = self.of(place, held)
        if isinstance(at, GateNumber):
            at = self._index(at, len(vector.datum))
        elif _are_members([place]):
            at = self.members[at][0]
        return self.constant(vector.datum[at])

    def _index(self, number: GateNumber, count: int) -> int:
        """An index that is out of range has been guarded against, so any place will do for it."""
        if (value := self.numbers.fixed(number)) is None:
            raise Unsupported("an index that is not a fixed rational")
        return min(max(int(value), 0), count - 1)

    def _transport(self, node: Op, held: Unrolled) -> GateNumber:
        """On a line, the least cost is the mass that must cross each gap between neighbours."""
        numbers, masses = self.numbers, partial(self._applied, held=held)
        gaps = (numbers.difference(*(masses(side, x) for side in node.args)) for x in self.points)
        crossing = accumulate(gaps, lambda before, gap: numbers.total([before, gap]))
        return numbers.total([self.constant(_ZERO), *map(numbers.absolute, list(crossing)[:-1])])

    # Functions on the points

    def _at_a_point(self, node: Op, held: Unrolled) -> GateNumber:
        count = 2 if node.name == "apart" else 1
        x = self.of(node.args[count], held)
        values = [self._applied(function, x, held) for function in node.args[:count]]
        if node.name == "chance":  # Every label is certain.
            return self.numbers.indicator(
                self.numbers.equal(values[0], self.of(node.args[2], held))
            )
        return self._loss(*values) if node.name == "apart" else values[0]

    def _applied(self, function: Expr, x: int, held: Unrolled) -> GateNumber:
        match function:
            case Var(sort=Sort.MEMBER):
                return self.constant(self.members[held[function]][1][x])
            case Op("labeling", (k,)):
                return self._label(self._inputs(self.labels, k, held)[x])
            case Op("rule", (rule,)):
                return self._applied(rule, x, held)
            case Bind("lambda", (point,), (core.X,), body, core.TRUE):
                value: GateNumber = self.of(body, {**held, point: x})
                return value
        raise Unsupported("a function of another kind")

    def _inputs(self, gates: Sequence[Sequence[int]], k: Expr, held: Unrolled) -> Sequence[int]:
        if isinstance(k, Const) and 0 <= (index := int(k.value)) < len(gates):
            return gates[index]
        return gates[self._index(self.of(k, held), len(gates))]

    def _label(self, place: int) -> GateNumber:
        if not self.space.first.label_set.is_real:
            return GateNumber(_ONE, place, place)
        unit = common_unit(self.space.labels)
        entries = tuple(int(label / unit) for label in self.space.labels)
        if max(map(abs, entries)) > _LABEL_REACH:
            raise Unsupported("labels with no common unit that fits a gate")
        gate = self.circuit.look_up(place, 0, entries)
        return GateNumber(unit, gate, gate)

    def _loss(self, u: GateNumber, v: GateNumber) -> GateNumber:
        numbers, power = self.numbers, self.space.first.loss.power
        if power is None:
            return numbers.indicator(numbers.negation(numbers.equal(u, v)))
        gap = numbers.absolute(numbers.difference(u, v))
        return gap if power == 1 else numbers.power(gap, self.constant(power))

    # Built-ins that take fewer and narrower gates than their definitions, in the commonest cases

    def _risk(self, node: Builtin, held: Unrolled) -> Any:
        masses, apart = self._domain(node.args[0], held), self._apart(node.args[1:], held)
        if masses is None or apart is None:
            return NotImplemented
        return self._mass(list(map(self.circuit.multiply, masses, apart)))

    def _equal(self, node: Builtin, held: Unrolled) -> Any:
        if (apart := self._apart(node.args, held)) is None:
            return NotImplemented
        gate = self.circuit.negation(self.circuit.any(apart))
        return GateTruth(gate, gate)

    def _tv(self, node: Builtin, held: Unrolled) -> Any:
        c, (first, second) = self.circuit, (self._domain(side, held) for side in node.args)
        if first is None or second is None:
            return NotImplemented
        return self._mass([c.greatest(gap, FALSE) for gap in map(c.subtract, first, second)])

    def _domain(self, distribution: Expr, held: Unrolled) -> Sequence[int] | None:
        """Return the gates of a distribution that is just one domain's masses."""
        match distribution:
            case Bind("lambda", (x,), _, Op("mass", (k, z))) if z is x:
                return self._inputs(self.masses, k, held)
        return None

    def _apart(self, functions: Sequence[Expr], held: Unrolled) -> list[int] | None:
        """Return where two functions differ, if each is plainly 0 or 1 at every point."""
        if not self.space.is_binary:
            return None
        sides: list[Sequence[int]] = []
        for function in functions:
            if isinstance(function, Op) and function.name == "labeling":
                sides.append(self._inputs(self.labels, function.args[0], held))
                continue
            if isinstance(function, Var):
                code = held[function]
            elif (value := core.constant_of(function)) in (0, 1):
                code = -1 if value else 0
            else:
                return None
            sides.append([TRUE if code >> x & 1 else FALSE for x in self.points])
        return list(map(self.circuit.differ, *sides))

    def _mass(self, parts: Sequence[int]) -> GateNumber:
        """Add up parts of one distribution's masses."""
        gate = reduce(partial(self.circuit.add, most=self.space.denominator), parts, FALSE)
        return GateNumber(self.unit, gate, gate)


_OF_THE_SPACE = ("K", "shattered", "binary", "discrete", "classifies", "admitted")
"""The primitives that are the same on every instance."""


def _are_members(parts: Sequence[Expr]) -> bool:
    return all(isinstance(part, Var) and part.sort is Sort.MEMBER for part in parts)

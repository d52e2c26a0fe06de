"""Compiling a claim into one gate, its status, with every loop over the class unrolled."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from daexact import limits
from daexact._claims import tree
from daexact._claims.builtins import definition
from daexact._claims.tree import Claim, Condition, Function, Node, Term, Variable
from daexact._search.arithmetic import Arithmetic, Truth, Value
from daexact._search.circuit import FALSE, TRUE, Circuit

Bindings: TypeAlias = Mapping[Variable, int]
"""Each variable's hypothesis, whose prediction at point x is bit x."""


class Status(IntEnum):
    """An instance's verdict. That of a set of instances is the greatest of theirs."""

    INAPPLICABLE, HOLDS, UNKNOWN, REFUTED = range(4)


class World(NamedTuple):
    """The class, and the gates that hold each domain's masses and labels point by point."""

    members: Sequence[int]
    vc: int
    denominator: int
    masses: Sequence[Sequence[int]]
    labels: Sequence[Sequence[int]]


class _Ending(NamedTuple):
    """Whether, for some hypotheses, the last condition is reached, one is undefined, one fails."""

    applies: int
    undefined: int
    fails: int


def compile_claim(claim: Claim, circuit: Circuit, world: World) -> int:
    """Return the gate that holds the claim's `Status`."""
    size, functions = len(world.members), 2 ** len(world.masses[0])
    limits.SEARCH_BINDINGS.enforce(
        size ** _most_variables(claim), "The claim", limits.SMALLER_CLASS
    )
    # Counting the unrolled terms first refuses most claims that the circuit would, and at once.
    versions = (
        min(size ** len(tree.open_variables(node)), functions ** len(_compared_variables(node)))
        for node in set(tree.walk(claim))
        if isinstance(node, tree.Term | tree.Condition)
    )
    limits.SEARCH_GATES.enforce(sum(versions), "The claim", limits.SMALLER_CLASS)
    ending = _Compiler(claim, circuit, world).ending(0, {})
    ranked = zip(ending, (Status.HOLDS, Status.UNKNOWN, Status.REFUTED), strict=True)
    return circuit.any(circuit.times(gate, int(status)) for gate, status in ranked)


def _most_variables(claim: Claim) -> int:
    """Return how many variables are looped over together, at most."""
    counts, seen = [1], set[Variable]()
    for position, step in enumerate(claim.steps):
        seen |= tree.open_variables(step) | (
            {step.variable} if isinstance(step, tree.Pick) else set()
        )
        later = set[Variable]().union(*map(tree.open_variables, claim.steps[position:]))
        counts.append(len(seen & later))
    for node in tree.walk(claim):
        if isinstance(node, tree.Extremum | tree.Quantifier):
            counts.append(len(node.variables) + len(tree.open_variables(node)))
        elif isinstance(node, tree.Divergence) and node.name in ("hdh", "disc"):
            counts.append(2)
    return max(counts)


class _Compiler:
    def __init__(self, claim: Claim, circuit: Circuit, world: World) -> None:
        self.steps, self.circuit, self.world = claim.steps, circuit, world
        self.numbers = Arithmetic(circuit)
        self.points = range(len(world.masses[0]))
        self.unit = Fraction(1, world.denominator)
        self.opened = [sorted(tree.open_variables(s), key=lambda v: v.name) for s in self.steps]
        self._endings: dict[tuple[int, frozenset[tuple[Variable, int]]], _Ending] = {}
        self._definitions: dict[Term, Term] = {}
        self._known: dict[int, tuple[set[frozenset[Variable]], dict[tuple[int, ...], Any]]] = {}

    # Statements

    def ending(self, position: int, bindings: Bindings) -> _Ending:
        """Return how the statements from this position on can end."""
        # The recursion is over variables alone, so that many statements cannot exhaust the stack.
        wanted = {variable for variables in self.opened[position:] for variable in variables}
        key = (position, frozenset(item for item in bindings.items() if item[0] in wanted))
        if key not in self._endings:
            self._endings[key] = self._joined(list(self._ways(position, bindings)))
        return self._endings[key]

    def _ways(self, start: int, bindings: Bindings) -> Iterator[tuple[int, _Ending]]:
        """Yield each way to end, with the condition on which it is reached."""
        c, reached = self.circuit, TRUE
        for position, step in enumerate(self.steps[start:], start):
            if free := next((v for v in self.opened[position] if v not in bindings), None):
                members = self.world.members
                yield (
                    reached,
                    self._joined(
                        [(TRUE, self.ending(position, {**bindings, free: h})) for h in members]
                    ),
                )
                return
            if isinstance(step, tree.Assume | tree.Require):
                true, undefined = self.of(step.condition, bindings)
            else:
                meaning = step.among if isinstance(step, tree.Pick) else step.value
                true, undefined = TRUE, self.of(meaning, bindings).undefined
            yield reached, _Ending(FALSE, undefined, FALSE)
            reached = c.least(reached, c.negation(undefined))
            if isinstance(step, tree.Pick):
                for h, is_tied in self._ties(step.among, bindings):
                    rest = self.ending(position + 1, {**bindings, step.variable: h})
                    yield c.least(reached, is_tied.true), rest
                    yield reached, _Ending(FALSE, is_tied.undefined, FALSE)
                return
            if isinstance(step, tree.Require):
                is_last = position == len(self.steps) - 1
                yield reached, _Ending(TRUE if is_last else FALSE, FALSE, c.negation(true))
            reached = c.least(reached, true)

    def _joined(self, ways: Sequence[tuple[int, _Ending]]) -> _Ending:
        c = self.circuit
        return _Ending(*(c.any(c.least(way, end[kind]) for way, end in ways) for kind in range(3)))

    def _ties(self, among: tree.Extremum, bindings: Bindings) -> Iterator[tuple[int, Truth]]:
        best = self.of(among, bindings)
        for h, (value, test) in zip(self.world.members, self._looped(among, bindings), strict=True):
            equal = self.numbers.compare("==", value, best)
            tied = self._chain("and", [test, equal])
            yield (
                h,
                Truth(
                    self.circuit.least(tied.true, self.circuit.negation(tied.undefined)),
                    tied.undefined,
                ),
            )

    # Terms and conditions

    def of(self, node: Term | Condition, bindings: Bindings) -> Any:
        """Return a term's `Value` or a condition's `Truth`."""
        if id(node) not in self._known:
            self._known[id(node)] = (_compared_variables(node), {})
        groups, known = self._known[id(node)]
        # Two hypotheses that are compared matter only through where they disagree.
        key = tuple(reduce(int.__xor__, map(bindings.__getitem__, group)) for group in groups)
        if key not in known:
            known[key] = self._built(node, bindings)
        return known[key]

    def _built(self, node: Term | Condition, bindings: Bindings) -> Value | Truth:
        if isinstance(node, tree.Condition):
            return self._truth(node, bindings)
        if isinstance(node, tree.Named | tree.Sum | tree.Negative | tree.Operation | tree.Call):
            return self._combined(node, [self.of(part, bindings) for part in tree.operands(node)])
        c, masses = self.circuit, self.world.masses
        match node:
            case tree.Number(value):
                return self.numbers.number(value)
            case tree.VcDimension():
                return self.numbers.number(Fraction(self.world.vc))
            case tree.Risk(domain, first, second):
                apart = self._apart(first, second, bindings)
                return self._mass(list(map(c.multiply, masses[domain], apart)))
            case tree.Divergence("tv", first_domain, second_domain):
                gaps = map(c.subtract, masses[first_domain], masses[second_domain])
                return self._mass([c.greatest(gap, FALSE) for gap in gaps])
            case tree.Excess() | tree.Divergence():
                meaning: Value = self.of(
                    self._definitions.setdefault(node, definition(node)), bindings
                )
                return meaning
            case tree.Extremum(kind, _, _, test):
                values, tests = zip(*self._distinct(node, bindings), strict=True)
                return self.numbers.extreme(kind, values, () if test is None else tests)
        raise AssertionError(f"{node} should have been refused or given its value")

    def _combined(self, node: Term, parts: list[Value]) -> Value:
        numbers = self.numbers
        match node:
            case tree.Sum():
                return numbers.total(parts)
            case tree.Negative():
                return numbers.negative(*parts)
            case tree.Operation(symbol):
                meanings = {"*": numbers.product, "/": numbers.quotient, "**": numbers.power}
                return meanings[symbol](*parts)
            case tree.Call("min" | "max" as kind):
                return numbers.extreme(kind, parts)
            case tree.Call(name):
                return numbers.absolute(*parts) if name == "abs" else numbers.function(name, *parts)
        return parts[0]

    def _truth(self, node: Condition, bindings: Bindings) -> Truth:
        c = self.circuit
        match node:
            case tree.Comparison(relation, left, right):
                return self.numbers.compare(
                    relation, self.of(left, bindings), self.of(right, bindings)
                )
            case tree.Connective(kind, parts):
                return self._chain(kind, [self.of(part, bindings) for part in parts])
            case tree.Not(inner):
                true, undefined = self.of(inner, bindings)
                return Truth(c.negation(true), undefined)
            case tree.Quantifier(kind):
                pairs = self._distinct(node, bindings)
                undefined = c.any(
                    self._chain("and", [test, body]).undefined for body, test in pairs
                )
                if kind == "any":
                    return Truth(c.any(c.least(t.true, body.true) for body, t in pairs), undefined)
                misses = (c.least(test.true, c.negation(body.true)) for body, test in pairs)
                return Truth(c.negation(c.any(misses)), undefined)
            case tree.SameFunction(first, second):
                return Truth(c.negation(c.any(self._apart(first, second, bindings))))
            case tree.InClass(function):
                bits = self._bits(function, bindings)
                apart = (c.any(map(c.differ, bits, self._spelt(h))) for h in self.world.members)
                return Truth(c.negation(c.all(apart)))
            case tree.MassRelation():
                truths = list(self._pointwise(node, bindings))
                return Truth(c.all(t.true for t in truths), c.any(t.undefined for t in truths))

    def _pointwise(self, premise: tree.MassRelation, bindings: Bindings) -> Iterator[Truth]:
        numbers = self.numbers
        factors = [self.of(term, bindings) for term in premise.coefficients]
        for x in self.points:
            masses = [self._mass([self.world.masses[domain][x]]) for domain in premise.domains]
            total = numbers.total(list(map(numbers.product, factors, masses)))
            yield numbers.compare(premise.relation, total, numbers.number(Fraction(0)))

    def _chain(self, kind: str, parts: Sequence[Truth]) -> Truth:
        """Join conditions by `and` or `or`. A part that is not reached may be undefined."""
        c, going, undefined = self.circuit, TRUE, FALSE
        for part in parts:
            undefined = c.greatest(undefined, c.least(going, part.undefined))
            going = c.least(going, part.true if kind == "and" else c.negation(part.true))
        return Truth(going if kind == "and" else c.negation(going), undefined)

    def _looped(
        self, node: tree.Extremum | tree.Quantifier, bindings: Bindings
    ) -> Iterator[tuple[Any, Truth]]:
        """Yield the body and the filter for each choice of the node's variables."""
        inner, passes = dict(bindings), Truth(TRUE)
        for chosen in product(self.world.members, repeat=len(node.variables)):
            inner.update(zip(node.variables, chosen, strict=True))
            yield (
                self.of(node.body, inner),
                passes if node.filter is None else self.of(node.filter, inner),
            )

    def _distinct(
        self, node: tree.Extremum | tree.Quantifier, bindings: Bindings
    ) -> list[tuple[Any, Truth]]:
        return list({(id(x), test): (x, test) for x, test in self._looped(node, bindings)}.values())

    def _mass(self, parts: Sequence[int]) -> Value:
        """Add up parts of one distribution's masses."""
        gate = FALSE
        for part in parts:
            gate = self.circuit.add(gate, part, most=self.world.denominator)
        return Value(self.unit, gate, gate)

    def _apart(self, first: Function, second: Function, bindings: Bindings) -> list[int]:
        return list(map(self.circuit.differ, *(self._bits(f, bindings) for f in (first, second))))

    def _bits(self, function: Function, bindings: Bindings) -> Sequence[int]:
        if isinstance(function, tree.Labeling):
            return self.world.labels[function.domain]
        return self._spelt(
            bindings[function] if isinstance(function, Variable) else -function.value
        )

    def _spelt(self, mask: int) -> list[int]:
        return [TRUE if mask >> x & 1 else FALSE for x in self.points]


def _compared_variables(node: Node) -> set[frozenset[Variable]]:
    """Return the open variables, alone or in the pairs in which a risk or an equality has them."""
    if isinstance(node, tree.Risk | tree.SameFunction | tree.Excess | tree.InClass):
        groups = {tree.open_variables(node)}
    else:
        groups = set().union(*map(_compared_variables, node.children()))
    if isinstance(node, tree.Extremum | tree.Quantifier):
        groups = {group.difference(node.variables) for group in groups}
    return groups - {frozenset()}

"""Rewriting a claim as inequalities in each of which a named constant appears linearly."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

from daexact._claims import tree
from daexact._claims.builtins import constant_value, difference
from daexact._claims.printing import to_text
from daexact._claims.tree import Claim, Condition, N, Node, Statement, Term
from daexact.certificates.goals import statements
from daexact.certificates.terms import Outside, Terms
from daexact.errors import Undefined, quoted

ZERO, _ONE = tree.Number(Fraction(0)), tree.Number(Fraction(1))


class Clause(NamedTuple):
    """Under the premises, excess <= c·factor, or < if `is_strict`. Only that c is the constant."""

    premises: Sequence[Statement]
    excess: Term
    factor: Term
    is_strict: bool

    def claim(self, *conditions: Condition) -> Claim:
        """Return the claim that the premises and all but the last condition imply the last."""
        steps = (*self.premises, *map(tree.Assume, conditions[:-1]), tree.Require(conditions[-1]))
        return Claim(steps, (), "")


class Clauses:
    """A claim that is defined everywhere is true exactly if each of its clauses is."""

    def __init__(self, claim: Claim, name: str) -> None:
        self._claim, self._constant = claim, tree.Parameter(name)
        self._fresh = count()

    def __iter__(self) -> Iterator[Clause]:
        premises: list[Statement] = []
        escapes: list[Condition] = []
        for step in statements(self._claim):
            if escapes:
                self._require_total(step)
            match step:
                case tree.Require(condition):
                    yield from self._any_of(premises, [*escapes, condition])
                case tree.Define():
                    pass  # Its uses hold its value.
                case _ if not self._varies(step):
                    premises.append(step)
                case tree.Assume(condition) if not isinstance(condition, tree.MassRelation):
                    escapes.append(tree.Not(condition))
                case _:
                    raise self._outside(step)

    def _any_of(self, premises: list[Statement], parts: Sequence[Condition]) -> Iterator[Clause]:
        varying = [part for part in parts if self._varies(part)]
        if len(varying) > 1:
            raise self._outside(tree.Connective("or", tuple(varying)))
        for part in parts if len(parts) > 1 else ():
            self._require_total(part)
        premises = premises + [tree.Assume(tree.Not(p)) for p in parts if not self._varies(p)]
        if varying:
            yield from self._condition(premises, varying[0], True)
        else:
            yield Clause(premises, _ONE, ZERO, False)

    def _condition(
        self, premises: list[Statement], node: Condition, truth: bool
    ) -> Iterator[Clause]:
        match node:
            case tree.Not(inner):
                yield from self._condition(premises, inner, not truth)
            case tree.Connective(kind, parts):
                signed = [part if truth else tree.Not(part) for part in parts]
                self._require_total(node)
                for group in [[part] for part in signed] if (kind == "and") == truth else [signed]:
                    yield from self._any_of(premises, group)
            case tree.Quantifier(kind) if (kind == "all") == truth:
                passes, body = self._opened(node)
                yield from self._any_of(premises + passes, [body if truth else tree.Not(body)])
            case tree.Comparison("<" | "<=" | ">" | ">=" as relation, left, right):
                low, high = (left, right) if (relation[0] == "<") == truth else (right, left)
                yield from self._gap(premises, difference(low, high), (len(relation) == 1) == truth)
            case _:
                raise self._outside(node)

    def _gap(self, premises: list[Statement], gap: Term, is_strict: bool) -> Iterator[Clause]:
        summands = list(self._summands(gap, Fraction(1)))
        bent = next((each for each in summands if not self._is_linear(each[1])), None)
        if bent is None:
            at_zero = self._at(gap, ZERO)
            yield Clause(premises, at_zero, difference(at_zero, self._at(gap, _ONE)), is_strict)
            return
        weight, node = bent
        rest = [times(*each) for each in summands if each is not bent]

        def with_piece(piece: Term) -> Condition:
            total = tree.Sum((*rest, times(weight, piece)))
            return tree.Comparison("<" if is_strict else "<=", total, ZERO)

        match node:
            case tree.Call("min" | "max" as kind, pieces):
                word: Any = "and" if (kind == "max") == (weight > 0) else "or"
                whole = tree.Connective(word, tuple(map(with_piece, pieces)))
                yield from self._condition(premises, whole, True)
            case tree.Extremum(kind, _, _, None) if (kind == "max") == (weight > 0):
                yield from self._any_of(premises, [with_piece(self._opened(node)[1])])
            case _:
                raise self._outside(node)

    def _summands(self, term: Term, weight: Fraction) -> Iterator[tuple[Fraction, Term]]:
        match term:
            case tree.Named() | tree.Sum() | tree.Negative():
                for part in tree.operands(term):
                    yield from self._summands(
                        part, weight * (-1) ** isinstance(term, tree.Negative)
                    )
            case tree.Operation("*", by, inner) if number := _number(by):
                yield from self._summands(inner, weight * number)
            case tree.Operation("*" | "/" as symbol, inner, by) if number := _number(by):
                yield from self._summands(inner, weight * number ** (1 if symbol == "*" else -1))
            case _:
                yield weight, term

    def _is_linear(self, term: Term) -> bool:
        match term:
            case tree.Named() | tree.Sum() | tree.Negative():
                return all(map(self._is_linear, tree.operands(term)))
            case tree.Operation("*" | "/", inner, by) if not self._varies(by):
                return self._is_linear(inner)
            case tree.Operation("*", by, inner) if not self._varies(by):
                return self._is_linear(inner)
        return term == self._constant or not self._varies(term)

    def _opened(self, loop: tree.Extremum | tree.Quantifier) -> tuple[list[Statement], Any]:
        """Return a loop's filter as a premise, and its body, with free variables for its own."""
        inner = (n for child in loop.children() for n in tree.walk(child))
        rebinds = any(set(getattr(n, "variables", ())) & set(loop.variables) for n in inner)
        if rebinds or (loop.filter is not None and self._varies(loop.filter)):
            raise self._outside(loop)
        free = {old: tree.Variable(f"#{next(self._fresh)}") for old in loop.variables}
        opened = tree.rewrite(loop, lambda node: free.get(node, node))
        return [] if opened.filter is None else [tree.Assume(opened.filter)], opened.body

    def _varies(self, node: Node) -> bool:
        return any(part == self._constant for part in tree.walk(node))

    def _at(self, node: N, value: Term) -> N:
        return tree.rewrite(node, lambda part: value if part == self._constant else part)

    def _require_total(self, node: Node) -> None:
        # Clauses change the order of conditions, which matters if one guards another.
        if not Terms().is_total(self._at(node, _ONE)):
            raise self._outside(node)

    def _outside(self, node: Node) -> Outside:
        return Outside(
            f"{quoted(to_text(node))} does not come down to inequalities that are each "
            f"linear in {self._constant.name}"
        )


def times(weight: Fraction, term: Term) -> Term:
    return tree.Operation("*", tree.Number(weight), term)


def _number(term: Term) -> Fraction | None:
    try:
        value = constant_value(term)
    except Undefined:
        return None
    return value if isinstance(value, Fraction) else None

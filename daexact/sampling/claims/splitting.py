"""Taking the constant of `--least` out of a claim."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from daexact._claims import tree
from daexact._claims.builtins import constant_value, difference
from daexact._claims.printing import to_text
from daexact._claims.tree import Claim, Node, Term
from daexact._exact.reals import Real, power, sign
from daexact.classes import Hypothesis
from daexact.errors import InvalidInput, Undefined
from daexact.sampling.claims.needs import NEVER, NOTHING, Need

_ZERO, _ONE = tree.Number(Fraction(0)), tree.Number(Fraction(1))


class Inequality(NamedTuple):
    """The condition rest + factor·C**exponent ≥ 0, or > 0 if `is_strict`."""

    name: str
    rest: Term
    factor: Term
    exponent: Fraction
    is_strict: bool

    def need(self, rest: Real, factor: Real) -> Need:
        if (slope := sign(factor)) < 0:
            raise Undefined(f"a greater {self.name} makes the condition harder to meet")
        if (side := sign(rest)) > 0 or (side == 0 and not self.is_strict):
            return NOTHING
        if slope == 0:
            return NEVER
        return Need(False, power(-rest / factor, 1 / self.exponent), self.is_strict)


@dataclass(frozen=True)
class ReducedClaim:
    """A claim without its constant. `bounds` says which conditions stand for an `Inequality`."""

    claim: Claim
    bounds: dict[int, Inequality]
    fixed: Mapping[tree.Variable, Hypothesis] = field(default_factory=dict)
    """The free variables that stand for one member, and do not range over the class."""

    @classmethod
    def of(cls, claim: Claim, least: str | None) -> ReducedClaim:
        if least is None:
            return cls(claim, {})
        splitter, bounds = _Splitter(least), dict[int, Inequality]()
        steps = tuple(new for step in claim.steps for new in splitter.without(step, bounds))
        return cls(Claim(steps, claim.free, claim.text), bounds)

    @property
    def premises(self) -> int:
        """How many steps there are up to the last premise."""
        steps = enumerate(self.claim.steps, 1)
        return max((count for count, step in steps if isinstance(step, tree.Assume)), default=0)


class _Splitter:
    """Writes terms as rest + factor·C**exponent, with C in neither part."""

    def __init__(self, name: str) -> None:
        self.name = name

    def without(
        self, step: tree.Statement, bounds: dict[int, Inequality]
    ) -> Iterator[tree.Statement]:
        """Yield steps that are undefined where this one is, and note the bound that it sets."""

        def noted(bound: Inequality) -> tree.Condition:
            # The class's shortcuts look for the least `rest`, where the need is greatest. They
            # leave an `or` alone, which they must if the factor varies too.
            stand_in: tree.Condition = tree.Comparison(">=", bound.rest, _ZERO)
            if tree.open_variables(bound.factor):
                both = (stand_in, tree.Comparison(">=", bound.factor, _ZERO))
                stand_in = tree.Connective("or", both)
            bounds[id(stand_in)] = bound
            return stand_in

        match step:
            case _ if not self._uses(step):
                yield step
            case tree.Require(condition):
                yield tree.Require(self._replaced(condition, noted))
            case tree.Define(name, value) if isinstance(value, Term):
                parts = self._split(value)[:2]
                yield from (tree.Define(name, part) for part in parts if part is not None)
            case tree.Define(name, value) if isinstance(value, tree.Condition):
                read = self._replaced(value, lambda b: tree.Comparison(">=", b.rest, b.factor))
                yield tree.Define(name, read)
            case _:
                raise self._refusal(step)

    def _replaced(
        self, condition: tree.Condition, stand_in: Callable[[Inequality], tree.Condition]
    ) -> tree.Condition:
        """Put a stand-in in the place of a condition's bound, and keep whatever guards it."""
        match condition:
            case tree.Connective(kind, (*guards, last)) if not any(map(self._uses, guards)):
                return tree.Connective(kind, (*guards, self._replaced(last, stand_in)))
            case tree.Quantifier(kind, variables, _, test) if test and not self._uses(test):
                # Where nothing passes the filter, `all` and `any` have values, but min has none.
                some = tree.Quantifier("any", variables, test)
                bound = stand_in(self._bound(replace(condition, filter=None), test))
                if kind == "all":
                    return tree.Connective("or", (tree.Not(some), bound))
                return tree.Connective("and", (some, bound))
        return stand_in(self._bound(condition))

    def _bound(self, condition: tree.Condition, test: tree.Condition | None = None) -> Inequality:
        match condition:
            case tree.Comparison("<" | "<=" | ">=" | ">" as relation, left, right):
                gap = difference(right, left) if "<" in relation else difference(left, right)
                rest, factor, exponent = self._split(gap)
                return Inequality(self.name, rest or _ZERO, factor, exponent, "=" not in relation)
            case tree.Quantifier(kind, variables, body, None):
                inner = self._bound(body)
                if not tree.open_variables(inner.factor) & set(variables):
                    extreme: Literal["min", "max"] = "min" if kind == "all" else "max"
                    return inner._replace(rest=tree.Extremum(extreme, variables, inner.rest, test))
        raise self._refusal(condition)

    def _split(self, term: Term) -> tuple[Term | None, Term, Fraction]:
        match term:
            case tree.Parameter():
                return None, _ONE, Fraction(1)
            case tree.Named(_, value):
                return self._split(value)
            case tree.Negative(inner):
                return self._mapped(inner, tree.Negative)
            case tree.Sum(terms):
                rests, factors, exponents = zip(
                    *map(self._split, filter(self._uses, terms)), strict=True
                )
                others = [t for t in terms if not self._uses(t)] + [r for r in rests if r]
                if len(set(exponents)) == 1:
                    return (
                        tree.Sum(tuple(others)) if others else None,
                        tree.Sum(factors),
                        exponents[0],
                    )
            case tree.Operation("*", by, inner) if not self._uses(by):
                return self._mapped(inner, lambda part: tree.Operation("*", by, part))
            case tree.Operation("*" | "/" as symbol, inner, by) if not self._uses(by):
                return self._mapped(inner, lambda part: tree.Operation(symbol, part, by))
            case tree.Call("sqrt", (inner,)):
                rest, factor, exponent = self._split(inner)
                if rest is None:
                    return None, tree.Call("sqrt", (factor,)), exponent / 2
            case tree.Operation("**", inner, by) if isinstance(q := constant_value(by), Fraction):
                rest, factor, exponent = self._split(inner)
                if rest is None and q > 0:
                    return None, tree.Operation("**", factor, by), exponent * q
        raise self._refusal(term)

    def _mapped(
        self, term: Term, change: Callable[[Term], Term]
    ) -> tuple[Term | None, Term, Fraction]:
        rest, factor, exponent = self._split(term)
        return rest and change(rest), change(factor), exponent

    def _uses(self, node: Node) -> bool:
        return tree.Parameter(self.name) in tree.walk(node)

    def _refusal(self, node: Node) -> InvalidInput:
        return InvalidInput(
            f"--least {self.name}: the claim is not shown to get easier as {self.name} grows, "
            f"because of {to_text(node)}. Use {self.name}, or one power of it, as a factor "
            f"in inequalities, or try values with --set {self.name}=0:2:1/10."
        )

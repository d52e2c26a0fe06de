"""The syntax tree of a claim. Nodes are immutable, and equal when they are written alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypeVar

Relation: TypeAlias = Literal["<", "<=", "==", "!=", ">=", ">"]


@dataclass(frozen=True)
class Node:
    """Any part of a claim."""

    def children(self) -> Iterator[Node]:
        for field in fields(self):
            value = getattr(self, field.name)
            for part in value if isinstance(value, tuple) else (value,):
                if isinstance(part, Node):
                    yield part


# Functions on the points


@dataclass(frozen=True)
class Variable(Node):
    """A member of H. Depth 0 is free or picked for the whole claim; a `for` variable is deeper.

    The same `for` variable may be bound in several places, and the nearest binding counts.
    """

    name: str
    depth: int = 0


@dataclass(frozen=True)
class Labeling(Node):
    domain: int


@dataclass(frozen=True)
class Constant(Node):
    """The function that is 0 everywhere, or 1 everywhere."""

    value: int


Function: TypeAlias = Variable | Labeling | Constant

# Numbers


@dataclass(frozen=True)
class Number(Node):
    value: Fraction


@dataclass(frozen=True)
class Parameter(Node):
    """A named constant that has not been given its value."""

    name: str


@dataclass(frozen=True)
class Risk(Node):
    """The mean loss between two functions in a domain, or in its sample if `empirical`."""

    domain: int
    first: Function
    second: Function
    empirical: bool = False


@dataclass(frozen=True)
class Excess(Node):
    domain: int
    function: Function


@dataclass(frozen=True)
class Divergence(Node):
    name: Literal["tv", "dh", "hdh", "disc", "lambda_star"]
    first: int = 0
    second: int = 1


@dataclass(frozen=True)
class SampleSize(Node):
    domain: int


@dataclass(frozen=True)
class VcDimension(Node):
    pass


@dataclass(frozen=True)
class Named(Node):
    """A use of a defined number. `value` is its definition, which has no open `for` variable."""

    name: str
    value: Term


@dataclass(frozen=True)
class Sum(Node):
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Negative(Node):
    term: Term


@dataclass(frozen=True)
class Operation(Node):
    operator: Literal["*", "/", "**"]
    left: Term
    right: Term


@dataclass(frozen=True)
class Call(Node):
    function: Literal["abs", "min", "max", "sqrt", "log", "exp"]
    arguments: tuple[Term, ...]


@dataclass(frozen=True)
class Extremum(Node):
    """The least or greatest `body` over the members that pass the filter.

    It is undefined if none passes, if the filter is undefined for any, or if the body is
    undefined for one that passes.
    """

    kind: Literal["min", "max"]
    variables: tuple[Variable, ...]
    body: Term
    filter: Condition | None = None


Term: TypeAlias = (
    Number | Parameter | Risk | Excess | Divergence | SampleSize | VcDimension | Named
    | Sum | Negative | Operation | Call | Extremum
)  # fmt: skip

# Conditions


@dataclass(frozen=True)
class Comparison(Node):
    relation: Relation
    left: Term
    right: Term


@dataclass(frozen=True)
class Connective(Node):
    """`and` or `or`, read from the left and stopping early.

    A use of a defined condition is an `and` of that one part, which carries its `name`.
    """

    kind: Literal["and", "or"]
    parts: tuple[Condition, ...]
    name: str = ""


@dataclass(frozen=True)
class Not(Node):
    condition: Condition


@dataclass(frozen=True)
class Quantifier(Node):
    """`all` or `any` over H. If nothing passes the filter, `all` is true and `any` is false.

    H has no order to stop early in, so this is undefined if the filter is undefined for any
    member, or the body for one that passes.
    """

    kind: Literal["all", "any"]
    variables: tuple[Variable, ...]
    body: Condition
    filter: Condition | None = None


@dataclass(frozen=True)
class SameFunction(Node):
    """Equality at every point, massless ones included."""

    first: Function
    second: Function


@dataclass(frozen=True)
class InClass(Node):
    function: Function


@dataclass(frozen=True)
class MassRelation(Node):
    """Σ coefficient·P_domain(x) `relation` 0 at every point x. Coefficients are constant.

    It stands only in a premise, alone or joined by `and`.
    """

    relation: Literal["<=", "=="]
    domains: tuple[int, ...]
    coefficients: tuple[Term, ...]


Condition: TypeAlias = (
    Comparison | Connective | Not | Quantifier | SameFunction | InClass | MassRelation
)

# Statements, which take effect in order


@dataclass(frozen=True)
class Define(Node):
    """`name = value`. If the value is undefined, the claim is undefined from here on."""

    name: str
    value: Term | Condition


@dataclass(frozen=True)
class Pick(Node):
    """`variable = argmin(…)` or `argmax(…)`: what follows must hold for every tie."""

    variable: Variable
    among: Extremum


@dataclass(frozen=True)
class Assume(Node):
    condition: Condition


@dataclass(frozen=True)
class Require(Node):
    condition: Condition


Statement: TypeAlias = Define | Pick | Assume | Require


@dataclass(frozen=True)
class Claim(Node):
    """A parsed claim. It must hold for every member of H in place of each `free` variable.

    It is refuted if any `Require` that is reached is false, and applicable if the last is reached.
    """

    statements: tuple[Statement, ...]
    free: tuple[Variable, ...]
    text: str

    @cached_property
    def steps(self) -> tuple[Statement, ...]:
        """The statements, with each required `a and b` split into `a; b`, which means the same."""

        def split(statement: Statement) -> Iterator[Statement]:
            match statement:
                case Require(Connective("and", parts)):
                    for part in parts:
                        yield from split(Require(part))
                case _:
                    yield statement

        return tuple(step for statement in self.statements for step in split(statement))

    @property
    def picks(self) -> tuple[Pick, ...]:
        return tuple(statement for statement in self.statements if isinstance(statement, Pick))

    @cached_property
    def domain_count(self) -> int:
        """How many domains a case needs for this claim, the target included."""
        return 1 + max((domain for node in walk(self) for domain in domains_of(node)), default=0)

    @cached_property
    def is_sampled(self) -> bool:
        """Whether the claim speaks of samples or their sizes."""
        return any(
            isinstance(node, SampleSize) or (isinstance(node, Risk) and node.empirical)
            for node in walk(self)
        )


N = TypeVar("N", bound=Node)


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and everything below it, parents first."""
    yield node
    for child in node.children():
        yield from walk(child)


def operands(term: Named | Sum | Negative | Operation | Call) -> tuple[Term, ...]:
    """Return the children of an arithmetic node."""
    match term:
        case Named(_, inner) | Negative(inner):
            return (inner,)
        case Sum(parts) | Call(_, parts):
            return parts
        case Operation(_, left, right):
            return left, right


def rewrite(node: N, change: Callable[[Any], Any]) -> N:
    """Rebuild a tree from the leaves up, putting `change(node)` in the place of each node."""

    def rebuilt(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(rebuilt, value))
        return rewrite(value, change) if isinstance(value, Node) else value

    parts = {field.name: rebuilt(getattr(node, field.name)) for field in fields(node)}
    changed: N = change(replace(node, **parts))
    return changed


def open_variables(node: Node) -> frozenset[Variable]:
    """Return the variables that a node uses and does not itself bind."""
    if isinstance(node, Variable):
        return frozenset({node})
    if isinstance(node, Pick):
        return open_variables(node.among)
    used = frozenset[Variable]().union(*map(open_variables, node.children()))
    return used.difference(node.variables) if isinstance(node, Extremum | Quantifier) else used


def domains_of(node: Node) -> tuple[int, ...]:
    """Return the domains that this node itself names."""
    match node:
        case Labeling(domain) | Risk(domain) | Excess(domain) | SampleSize(domain):
            return (domain,)
        case Divergence(_, first, second):
            return first, second
        case MassRelation(_, domains):
            return domains
    return ()

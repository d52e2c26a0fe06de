"""A claim as it is written. Only the printers and the lowering read this tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any, Literal, TypeAlias, TypeVar

Relation: TypeAlias = Literal["<", "<=", "==", "!=", ">=", ">", "in", "not in"]


@dataclass(frozen=True)
class Node:
    """Any part of a claim. Nodes are equal when they are written alike."""

    def children(self) -> Iterator[Node]:
        for field in fields(self):
            value = getattr(self, field.name)
            for part in value if isinstance(value, tuple) else (value,):
                if isinstance(part, Node):
                    yield part


@dataclass(frozen=True)
class Number(Node):
    value: Fraction


@dataclass(frozen=True)
class Name(Node):
    name: str


@dataclass(frozen=True)
class Word(Node):
    """Text in quotes, which only `setting` takes."""

    text: str


@dataclass(frozen=True)
class Tuple(Node):
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Index(Node):
    name: str
    index: Node


@dataclass(frozen=True)
class Call(Node):
    function: Name | Index
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Addition(Node):
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Negative(Node):
    term: Node


@dataclass(frozen=True)
class Operation(Node):
    operator: Literal["*", "/", "**"]
    left: Node
    right: Node


@dataclass(frozen=True)
class Relating(Node):
    relation: Relation
    left: Node
    right: Node


@dataclass(frozen=True)
class Connective(Node):
    """`and` or `or`. The links of a chain, as in a < b < c, are joined by `and`."""

    kind: Literal["and", "or"]
    parts: tuple[Node, ...]
    is_chain: bool = False


@dataclass(frozen=True)
class Not(Node):
    condition: Node


@dataclass(frozen=True)
class Conditional(Node):
    condition: Node
    then: Node
    otherwise: Node


@dataclass(frozen=True)
class For(Node):
    names: tuple[str, ...]
    over: Node
    tests: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Loop(Node):
    """`kind(body for … in … if …)`."""

    kind: str
    body: Node
    clauses: tuple[For, ...]


@dataclass(frozen=True)
class Define(Node):
    name: str
    value: Node
    parameters: tuple[str, ...] = ()


@dataclass(frozen=True)
class Assume(Node):
    condition: Node


@dataclass(frozen=True)
class Require(Node):
    condition: Node


@dataclass(frozen=True)
class State(Node):
    """`setting(key=value, …)`."""

    keys: tuple[str, ...]
    values: tuple[Node, ...]


Sentence: TypeAlias = Define | Assume | Require | State
N = TypeVar("N", bound=Node)


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and everything below it, parents first."""
    yield node
    for child in node.children():
        yield from walk(child)


def rewrite(node: N, change: Callable[[Any], Any]) -> N:
    """Rebuild a tree from the leaves up, putting `change(node)` in the place of each node."""

    def rebuilt(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(rebuilt, value))
        return rewrite(value, change) if isinstance(value, Node) else value

    parts = {field.name: rebuilt(getattr(node, field.name)) for field in fields(node)}
    changed: N = change(replace(node, **parts))
    return changed


def names_in(node: Node) -> set[str]:
    """Return every name that a node mentions."""
    return {part.name for part in walk(node) if isinstance(part, Name | Index)}

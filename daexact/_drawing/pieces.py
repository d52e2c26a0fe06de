"""A condition taken apart into what it says at each element of its loops."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from daexact._language import core
from daexact._language.core import TRUE, Bind, Const, Expr, Op, Var, bind, op

_OF_DOMAINS = frozenset({"domains", "sources", "K"})


class Piece(NamedTuple):
    """`body` holds for all values of the variables that pass the `test`."""

    body: Expr
    variables: tuple[Var, ...] = ()
    over: tuple[Expr, ...] = ()
    test: Expr = TRUE

    def table(self, entry: Expr) -> Expr:
        return bind("lambda", self.variables, self.over, entry)

    @property
    def holds(self) -> Expr:
        return core.implies(self.test, self.body)

    @property
    def comparison(self) -> tuple[str, Expr, Expr] | None:
        match self.body:
            case Op("<" | "<=" | "==" as relation, (left, right)):
                return relation, left, right
        return None


def pieces(whole: Piece) -> Iterator[Piece]:
    match whole.body:
        case Op("and", parts):
            for part in parts:
                yield from pieces(whole._replace(body=part))
        case Bind("all", bound, over, body, test) if not any(each.free for each in over):
            named = {v: Var(f"#{n}", v.sort, 0) for n, v in enumerate(bound, len(whole.variables))}
            variables = (*whole.variables, *named.values())
            test = op("and", whole.test, core.substitute(test, named))
            yield from pieces(
                Piece(core.substitute(body, named), variables, whole.over + over, test)
            )
        case _:
            yield whole


def unrolled(expr: Expr, sources: int) -> Expr:
    """Write out each `sum` and `all` over the domains, for this many sources."""
    numbers: dict[Expr, range] = {
        core.DOMAINS: range(sources + 1),
        core.SOURCES: range(1, sources + 1),
    }

    def written_out(part: Expr) -> Expr:
        match part:
            case Op("K"):
                return core.const(sources)
            case Bind("sum" | "all" as reducer, variables, over, body, test):
                sets = dict(zip(variables, over, strict=True))
                fixed = {v: numbers[sets.pop(v)] for v in variables if sets[v] in numbers}
                if fixed:
                    if reducer == "sum":
                        body = op("if", test, body, core.ZERO)
                    else:
                        body = core.implies(test, body)
                    inner = bind(reducer, list(sets), list(sets.values()), body) if sets else body
                    each = (
                        zip(fixed, map(core.const, ks), strict=True)
                        for ks in product(*fixed.values())
                    )
                    parts = (core.substitute(inner, dict(pairs)) for pairs in each)
                    return op("+" if reducer == "sum" else "and", *parts)
        return part

    return core.rewrite(expr, written_out, _OF_DOMAINS)


def domains_in(expr: Expr, primitive: str) -> list[int]:
    """List the domains whose number is given to a primitive, a built-in's arguments first."""
    parts = (*core.walk(expr, opaque=expr.uses), *core.walk(expr))
    firsts = (part.args[0] for part in parts if isinstance(part, Op) and part.name == primitive)
    return list(dict.fromkeys(int(k.value) for k in firsts if isinstance(k, Const)))

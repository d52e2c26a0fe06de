"""A condition taken apart into what it says at each element of its loops."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from daexact._language import core
from daexact._language.core import TRUE, Bind, Const, Expr, Op, Var, bind, op


class Condition(NamedTuple):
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


def pieces(whole: Condition) -> Iterator[Condition]:
    match whole.body:
        case Op("and", parts):
            for part in parts:
                yield from pieces(whole._replace(body=part))
        case Bind("all", bound, over, body, test) if not any(each.free for each in over):
            named = {v: Var(f"#{n}", v.sort, 0) for n, v in enumerate(bound, len(whole.variables))}
            variables = (*whole.variables, *named.values())
            test = op("and", whole.test, core.substitute(test, named))
            yield from pieces(
                Condition(core.substitute(body, named), variables, whole.over + over, test)
            )
        case _:
            yield whole


def domains_in(expr: Expr, primitive: str) -> list[int]:
    """List the domains whose number is given to a primitive, a built-in's arguments first."""
    parts = (*core.walk(expr, opaque=expr.uses), *core.walk(expr))
    firsts = (part.args[0] for part in parts if isinstance(part, Op) and part.name == primitive)
    return list(dict.fromkeys(int(k.value) for k in firsts if isinstance(k, Const)))

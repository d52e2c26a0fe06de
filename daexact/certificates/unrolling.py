"""Writing out a claim's loops over domains, for one number of sources."""

from functools import partial
from itertools import product

from daexact import limits
from daexact._budget import checkpoint
from daexact._language import core
from daexact._language.core import ZERO, Bind, Const, Expr, Op, bind, op

_OF_DOMAINS = frozenset({"domains", "sources", "K"})
_JOINS = {"all": "and", "any": "or", "sum": "+", "min": "min", "max": "max"}


def unrolled(expr: Expr, sources: int) -> Expr:
    """Return what is equal to an expression on each case with this many sources."""
    expr = core.rewrite(expr, partial(_written_out, sources=sources), _OF_DOMAINS)
    return core.rewrite(expr, _looked_up, frozenset({"entry"}))


def _written_out(part: Expr, sources: int) -> Expr:
    if isinstance(part, Op) and part.name == "K":
        return core.const(sources)
    if not isinstance(part, Bind) or part.reducer not in _JOINS:
        return part
    sets = {core.DOMAINS: range(sources + 1), core.SOURCES: range(1, sources + 1)}
    pairs = list(zip(part.variables, part.over, strict=True))
    indices = {variable: sets[over] for variable, over in pairs if over in sets}
    rest = {variable: over for variable, over in pairs if over not in sets}
    if not indices:
        return part
    limits.GOAL_STEPS.enforce((sources + 1) ** len(indices) * part.size, "The claim")
    kind, pieces = part.reducer, []
    for choice in product(*indices.values()):
        checkpoint()
        values = dict(zip(indices, map(core.const, choice), strict=True))
        if (test := core.substitute(part.filter, values)) is not core.FALSE:
            pieces.append((core.substitute(part.body, values), test))
    inner = partial(bind, kind, list(rest), list(rest.values()))
    if kind in ("all", "any"):
        return op(_JOINS[kind], *(inner(*piece) for piece in pieces))
    if kind == "sum":
        return part if rest else op("+", *(op("if", test, body, ZERO) for body, test in pieces))
    if len({test for _, test in pieces}) < 2:  # If one piece is over nothing, so is the whole.
        return _extreme(kind, [inner(*piece) for piece in pieces])
    if rest:
        return part
    worst = _extreme("max" if kind == "min" else "min", [body for body, _ in pieces])
    return _extreme(kind, [op("if", test, body, worst) for body, test in pieces])


def _extreme(kind: str, values: list[Expr]) -> Expr:
    return op(kind, *values) if values[1:] else values[0] if values else ZERO


def _looked_up(part: Expr) -> Expr:
    match part:
        case Op("entry", (Op("vector", _, entries), Const(place))) if place in range(len(entries)):
            return core.const(entries[int(place)])
    return part

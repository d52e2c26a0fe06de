"""Spelling a core expression for a reader. It plays no part in a check."""

from collections.abc import Callable, Mapping
from functools import reduce

from daexact._language import core, tree
from daexact._language.core import Bind, Builtin, Const, Expr, Op, Sort, Var

_LETTERS = {Sort.MEMBER: "u", Sort.POINT: "x", Sort.DOMAIN: "k"}
_FAMILIES = {"labeling": "f", "seen": "f", "size": "n", "mass": "P", "drawn": "Phat"}


def spelt(
    expr: Expr, written: Mapping[Expr, tree.Node], names: Mapping[Var, str] | None = None
) -> tree.Node:
    """Return an expression as the claim has `written` it, or else with these `names` in it."""
    given = names or {}

    def visit(part: Expr) -> tree.Node:
        if isinstance(part, Const):
            return tree.Number(part.value)
        if isinstance(part, Var):
            own = part.name or f"{_LETTERS.get(part.sort, 'y')}{part.level}"
            return tree.Name(given.get(part, own))
        if part in written and part.free.isdisjoint(given):
            return written[part]
        match part:
            case Builtin("risk", (Bind(body=Op("mass" | "drawn" as kind, (k, *_))), a, b)):
                is_own = isinstance(b, Op) and b.name in ("labeling", "seen") and b.args[0] is k
                is_own &= not (isinstance(a, Op) and a.name in ("labeling", "seen"))
                head = numbered("R" if kind == "mass" else "Rhat", k, visit)
                return tree.Call(head, tuple(map(visit, [a] if is_own else [a, b])))
            case Builtin("E", (k, h)):
                return tree.Call(numbered("E", k, visit), (visit(h),))
            case Builtin("equal", (a, b)):
                return tree.Relating("==", visit(a), visit(b))
            case Bind("lambda", body=body):
                return visit(body) if (n := core.domain_of(part)) is None else visit(core.const(n))
            case Bind(kind, variables, over, body, test):
                sets = zip(map(visit, variables), map(visit, over), strict=True)
                *first, last = (tree.For((getattr(v, "name", ""),), each) for v, each in sets)
                tests = () if test is core.TRUE else (visit(test),)
                return tree.Loop(
                    kind, visit(body), (*first, tree.For(last.names, last.over, tests))
                )
            case Op("rule" | "guard", (inner,)):
                return visit(inner)
            case Op("mass" | "drawn" as name, (k, x, *_)):
                return tree.Call(numbered(_FAMILIES[name], k, visit), (visit(x),))
            case Op(name, (k, *_)) if name in _FAMILIES:
                return numbered(_FAMILIES[name], k, visit)
        assert isinstance(part, Op | Builtin)
        return applied(part.name, tuple(map(visit, part.args)))

    return visit(expr)


def numbered(family: str, k: Expr, spell: Callable[[Expr], tree.Node]) -> tree.Name | tree.Index:
    return tree.Name(f"{family}{k.value}") if isinstance(k, Const) else tree.Index(family, spell(k))


def applied(name: str, parts: tuple[tree.Node, ...]) -> tree.Node:
    match name, parts:
        case "+", _:
            return tree.Addition(parts)
        case "*", (tree.Number(-1), *rest):
            return tree.Negative(applied(name, tuple(rest)))
        case "*" | "/" | "**", _:
            return reduce(lambda left, right: tree.Operation(name, left, right), parts)
        case "<" | "<=" | "==", (left, right):
            return tree.Relating(name, left, right)
        case "and" | "or", (_, *_):
            return tree.Connective(name, parts)
        case "not", (inner,):
            return tree.Not(inner)
        case "if", _:
            return tree.Conditional(*parts)
        case "at", (tree.Name() | tree.Index() as function, point):
            return tree.Call(function, (point,))
    return tree.Call(tree.Name(name), parts) if parts else tree.Name(name)

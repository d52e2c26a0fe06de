"""Taking a condition apart, one level at a time."""

from daexact._language import core
from daexact._language.core import ONE, TRUE, ZERO, Bind, Expr, Op, bind, implies, negative, op
from daexact.certificates.algebra.sorts import is_plain, witnesses

RELATIONS = ("<", "<=", "==")


def is_comparison(condition: Expr) -> bool:
    return isinstance(condition, Op) and condition.name in RELATIONS


def unfolded(condition: Expr) -> Expr:
    """Return an equivalent `and`, `or`, `all` over plain sets, or comparison."""
    match condition:
        case Op("<=" | "<" as relation, (Op("abs", (x,)), bound)):
            return op("and", op(relation, x, bound), op(relation, negative(x), bound))
        case Op("and" | "or" | "<" | "<=" | "=="):
            return condition
        case Op("if", (test, then, otherwise)):
            return unfolded(op("and", implies(test, then), op("or", test, otherwise)))
        case Bind("all") if is_plain(condition):
            return condition
        case Bind("any", variables, _, body, test) if is_plain(condition):
            wanted = op("and", test, body)
            chosen = dict(zip(variables, witnesses(condition, ZERO, wanted), strict=True))
            return unfolded(core.substitute(wanted, chosen))
        case Op("not", (inner,)):
            return _denied(inner)
    return op("==", op("if", condition, ONE, ZERO), ONE)


def _denied(condition: Expr) -> Expr:
    match condition:
        case Op("and" | "or" as kind, parts):
            return unfolded(op("or" if kind == "and" else "and", *(op("not", p) for p in parts)))
        case Op("==", (left, right)):
            return op("or", op("<", left, right), op("<", right, left))
        case Op("if", (test, then, otherwise)):
            return unfolded(op("if", test, op("not", then), op("not", otherwise)))
        case Bind(kind, variables, over, body, test) if is_plain(condition):
            other = "any" if kind == "all" else "all"
            return unfolded(bind(other, variables, over, op("not", body), test))
    return op("==", op("if", condition, ONE, ZERO), ZERO)


def parts_of(condition: Expr, kind: str) -> tuple[Expr, ...]:
    """Return the parts that `and` or `or` joins in a condition, which may be just itself."""
    found = unfolded(condition)
    return found.args if isinstance(found, Op) and found.name == kind else (found,)


def instance(loop: Bind, terms: tuple[Expr, ...]) -> Expr:
    whole = loop.body if loop.filter is TRUE else implies(loop.filter, loop.body)
    return core.substitute(whole, dict(zip(loop.variables, terms, strict=True)))

"""The axioms. Each gives a condition that holds on every case of a world, or None.

A law is about one atom, and a few take further terms. None needs its arguments to have a value in
the claim's sense, since every operation is total: x/0, sqrt(-1) and log(0) are 0.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from daexact._exact.reals import Irrational, enclosure
from daexact._language import core
from daexact._language.core import (
    ONE,
    TRUE,
    ZERO,
    Bind,
    Const,
    Expr,
    Op,
    Sort,
    Var,
    bind,
    const,
    difference,
    implies,
    negative,
    op,
)
from daexact.certificates.algebra.sorts import (
    SETS,
    TermKind,
    is_member,
    is_plain,
    kind_of,
    witnesses,
)
from daexact.certificates.algebra.world import World

_all, _either, _times = partial(op, "and"), partial(op, "or"), partial(op, "*")
_le, _lt, _eq = partial(op, "<="), partial(op, "<"), partial(op, "==")
_GRAIN = 10**9


def law(world: World, name: str, terms: Sequence[Expr]) -> Expr | None:
    """Return a law at some terms, which must be well sorted."""
    for laws in (_of_constants, _of_numbers, _of_functions, _of_loops, _of_cases, _of_losses):
        if (found := laws(world, name, tuple(terms))) is not None:
            return found
    return None


def _of_numbers(world: World, name: str, terms: tuple[Expr, ...]) -> Expr | None:
    match name, terms:
        case "square", (x,) if kind_of(x) is TermKind.NUMBER:
            return _le(ZERO, _times(x, x))
        case "cases", (test,) if kind_of(test) is TermKind.CONDITION:
            return _either(test, op("not", test))
        case "range", (Op("abs") as atom,):
            return _le(ZERO, atom)
        case "bound", (Op("abs", (x,)) as atom,):
            return _all(_le(x, atom), _le(negative(x), atom))
        case "attained", (Op("abs", (x,)) as atom,):
            return _either(_le(atom, x), _le(atom, negative(x)))
        case "squared", (Op("abs", (x,)) as atom,):
            return _eq(_times(atom, atom), _times(x, x))
        case "bound", (Op("min" | "max" as kind, args) as atom,):
            return _all(*(_ordered(kind, each, atom) for each in args))
        case "attained", (Op("min" | "max" as kind, args) as atom,):
            return _either(*(_ordered(kind, atom, each) for each in args))
        case "range", (Op("if", (_, core.ONE, core.ZERO)) as atom,):
            return _within(atom, ZERO, ONE)
        case "attained", (Op("if", (test, core.ONE, core.ZERO)) as atom,):
            return _either(_all(_eq(atom, ONE), test), _all(_eq(atom, ZERO), op("not", test)))
        case "bound", (Op("if", (Op("<=", (core.ZERO, x)), core.ONE, core.ZERO)) as atom,):
            return _all(_le(ZERO, _times(atom, x)), _le(x, _times(atom, x)))
        case "bound", (Op("if", (Op("==", (core.ZERO, x)), core.ONE, core.ZERO)) as atom,):
            return _eq(_times(atom, x), ZERO)
    return None


def _of_constants(world: World, name: str, terms: tuple[Expr, ...]) -> Expr | None:
    """These are built as they stand, since `op` would work each out to be just true."""
    if len(terms) != 1 or not isinstance(value := terms[0].value, Irrational):
        return None
    match name, terms[0]:
        case "below", atom:
            low = Fraction(enclosure(value).low * _GRAIN // 1, _GRAIN)
            return Op("<=", (Const(low), atom), None)
        case "above", atom:
            high = Fraction(-(-enclosure(value).high * _GRAIN // 1), _GRAIN)
            return Op("<=", (atom, Const(high)), None)
        case "range", atom if enclosure(value).low > 0:
            return Op("<", (ZERO, atom), None)
        case "root", Op("sqrt", (x,)) as atom:  # An irrational root is that of a positive number.
            return Op("==", (Op("*", (atom, atom), None), x), None)
    return None


def _of_functions(world: World, name: str, terms: tuple[Expr, ...]) -> Expr | None:
    match name, terms:
        case "inverse", (Op("/", (core.ONE, x)) as atom,):
            is_one = _eq(_times(x, atom), ONE)
            return _all(
                implies(_lt(ZERO, x), _all(is_one, _lt(ZERO, atom))),
                implies(_lt(x, ZERO), _all(is_one, _lt(atom, ZERO))),
                implies(_le(ZERO, x), _le(ZERO, atom)),
                implies(_eq(x, ZERO), _eq(atom, ZERO)),
                _eq(_times(x, x, atom), x),
                _eq(op("+", _times(x, atom), op("if", _eq(x, ZERO), ONE, ZERO)), ONE),
            )
        case "range", (atom,) if root_of(atom):
            return _le(ZERO, atom)
        case "root", (atom,) if root := root_of(atom):
            x, power = root[0], op("**", atom, const(root[1]))
            is_positive = implies(_lt(ZERO, x), _lt(ZERO, atom))
            return _all(_le(x, power), implies(_le(ZERO, x), _eq(power, x)), is_positive)
        case "monotone", (a, b) if (r := root_of(a)) and (s := root_of(b)) and r[1] == s[1]:
            return implies(_le(r[0], s[0]), _le(a, b))
        case "sign", (Op("**", (x, _)) as atom,):
            return _all(
                implies(_le(ZERO, x), _le(ZERO, atom)), implies(_lt(ZERO, x), _lt(ZERO, atom))
            )
        case "range", (Op("exp") as atom,):
            return _lt(ZERO, atom)
        case "tangent", (Op("exp", (x,)), z) if kind_of(z) is TermKind.NUMBER:
            return _le(_times(op("exp", z), op("+", ONE, difference(x, z))), terms[0])
        case "monotone", (Op("exp", (x,)) as a, Op("exp", (z,)) as b):
            return _all(implies(_le(x, z), _le(a, b)), implies(_lt(x, z), _lt(a, b)))
        case "product", (Op("exp", (x,)) as a, Op("exp", (z,)) as b):
            return _eq(_times(a, b), op("exp", op("+", x, z)))
        case "tangent", (Op("log", (x,)) as atom, z) if kind_of(z) is TermKind.NUMBER:
            rise = difference(atom, op("log", z))
            bounds = (
                _le(_times(z, rise), difference(x, z)),
                _le(difference(x, z), _times(x, rise)),
            )
            return implies(_all(_lt(ZERO, x), _lt(ZERO, z)), _all(*bounds))
        case "monotone", (Op("log", (x,)) as a, Op("log", (z,)) as b):
            return _all(
                implies(_all(_lt(ZERO, x), _le(x, z)), _le(a, b)),
                implies(_all(_lt(ZERO, x), _lt(x, z)), _lt(a, b)),
            )
        case "product", (Op("log", (x,)) as a, Op("log", (z,)) as b):
            whole = _eq(op("+", a, b), op("log", _times(x, z)))
            return implies(_all(_lt(ZERO, x), _lt(ZERO, z)), whole)
        case "inverse", (Op("exp", (x,)) as atom,):
            return _eq(op("log", atom), x)
        case "inverse", (Op("log", (x,)) as atom,):
            return implies(_lt(ZERO, x), _eq(op("exp", atom), x))
    return None


def _of_loops(world: World, name: str, terms: tuple[Expr, ...]) -> Expr | None:
    match name, terms:
        case "bound", (Bind("min" | "max" as kind, variables, over, body, test) as atom,):
            return _for_all(atom, _ordered(kind, body, atom), test) if is_plain(atom) else None
        case "attained", (Bind("min" | "max" as kind, variables, over, body, test) as atom,):
            if is_plain(atom):
                best = witnesses(atom, body if kind == "max" else negative(body), test)
                at_best = partial(core.substitute, values=dict(zip(variables, best, strict=True)))
                is_met = _all(at_best(test), _ordered(kind, atom, at_best(body)))
                return implies(bind("any", variables, over, TRUE, test), is_met)
        case "term", (Bind("sum", variables, over, body, core.TRUE) as atom,) if is_plain(atom):
            are_signed = bind("all", variables, over, _le(ZERO, body))
            return implies(are_signed, _for_all(atom, _le(body, atom), TRUE))
        case "range", (Bind("sum", _, over, core.ONE, core.TRUE) as atom,):
            return _le(ONE, atom) if is_plain(atom) else None
    return None


def _of_cases(world: World, name: str, terms: tuple[Expr, ...]) -> Expr | None:
    match name, terms:
        case "range", (Op("mass" | "drawn") as atom,):
            return _within(atom, ZERO, ONE)
        case "total", (Op("mass" | "drawn" as kind, (k, _, *sample)),):
            return _eq(_over(core.X, k, lambda x: op(kind, k, x, *sample)), ONE)
        case "range", (Op("size") as atom,):
            return _le(ONE, atom)
        case "range", (Op("K") as atom,):
            return _le(const(max(1, world.domains - 1)), atom)
        case "range", (Op("shattered" | "transport" | "dist") as atom,):
            return _le(ZERO, atom)
        case "metric", (Op("dist", (x, z)) as atom,):
            return _either(op("same", x, z), _lt(ZERO, atom))
        case "range", (Op("at", (function, _)) as atom,) if ends := _range(world, function):
            return _within(atom, *map(Const, ends))
        case "attained", (Op("at", (function, _)) as atom,) if is_member(function) and world.labels:
            return _either(*(_eq(atom, const(label)) for label in range(world.labels)))
        case "range", (Op("chance", (function, _, _)) as atom,) if _has_chances(world, function):
            return _within(atom, ZERO, ONE)
        case "total", (Op("chance", (function, x, _)) as atom,) if _has_chances(world, function):
            return _eq(_over(core.Y, atom, lambda y: op("chance", function, x, y)), ONE)
        case "factor", () if world.factor is not None:
            return _le(ONE, world.factor)
    return None


def _of_losses(world: World, name: str, terms: tuple[Expr, ...]) -> Expr | None:
    match terms:
        case (Op("loss") as atom,) if name == "range":
            return _le(ZERO, atom)
        case (Op("apart", (f, g, x)) as atom, *others):
            pass
        case _:
            return None
    ranges = [_range(world, function) for function in (f, g)]
    ends = [end for each in ranges for end in each or ()] if all(ranges) else []
    match name, others:
        case "range", [] if ends and world.power is not None:
            return _within(atom, ZERO, op("**", Const(max(ends) - min(ends)), Const(world.power)))
        case "range", [] if _has_chances(world, f) and _has_chances(world, g):
            return _within(atom, ZERO, ONE)
        case "range", []:
            return _le(ZERO, atom)
        case "triangle", [h] if kind_of(h) is TermKind.FUNCTION and world.triangle is not None:
            detour = op("+", op("apart", f, h, x), op("apart", h, g, x))
            return _le(atom, _times(world.triangle, detour))
        case "perimeter", [h] if all(_is_chance(world, each) for each in (f, g, h)):
            return _le(op("+", atom, op("apart", f, h, x), op("apart", h, g, x)), const(2))
        case "loss", [] if is_member(f) and _is_chance(world, g):
            u, v = op("at", f, x), op("at", g, x)
            return _eq(atom, op("+", u, v, _times(const(-2), u, v)))
        case "loss", [] if world.power is not None:
            gap = difference(op("at", f, x), op("at", g, x))
            gap = op("abs", gap) if world.power % 2 else gap
            return _eq(atom, op("**", gap, Const(world.power)))
        case "loss", [] if world.classifies and is_member(f) and is_member(g):
            return _eq(atom, op("if", _eq(op("at", f, x), op("at", g, x)), ZERO, ONE))
        case "loss", [] if is_member(f) and _has_chances(world, g):
            return _eq(op("+", atom, op("chance", g, x, op("at", f, x))), ONE)
    return None


def root_of(atom: Expr) -> tuple[Expr, int] | None:
    """Return x and n, if this is the n-th root of x."""
    match atom:
        case Op("sqrt", (x,)):
            return x, 2
        case Op("**", (x, Const(power))) if power.numerator == 1 < power.denominator:
            return x, power.denominator
    return None


def _range(world: World, function: Expr) -> tuple[Fraction, Fraction] | None:
    """Return the ends of a function's values. A sample has no labels off its own points."""
    if (value := core.constant_of(function)) is not None:
        return value, value
    if world.is_binary and _is_given(function, "labeling", "seen"):
        return Fraction(0), Fraction(1)
    has_range = world.universe.loss is not None and _is_given(function, "labeling")
    return world.universe.range if has_range else None


def _is_given(function: Expr, *names: str) -> bool:
    return is_member(function) or (isinstance(function, Op) and function.name in names)


def _is_chance(world: World, function: Expr) -> bool:
    ends = _range(world, function)
    return world.is_binary and ends is not None and ends[0] >= 0 and ends[1] <= 1


def _has_chances(world: World, function: Expr) -> bool:
    return world.classifies and _is_given(function, "labeling")


def _within(x: Expr, low: Expr, high: Expr) -> Expr:
    return _all(_le(low, x), _le(x, high))


def _ordered(kind: str, x: Expr, extreme: Expr) -> Expr:
    return _le(x, extreme) if kind == "max" else _le(extreme, x)


def _for_all(loop: Bind, body: Expr, test: Expr) -> Expr:
    """A loop's variables are not free in the loop itself, so the body may speak of it."""
    return bind("all", loop.variables, loop.over, body, test)


def _over(each: Expr, beside: Expr, body: Callable[[Var], Expr]) -> Expr:
    lowest = min([0, *(variable.level for variable in beside.free)])
    variable = Var("", SETS.get(each, Sort.REAL), lowest - 1)
    return bind("sum", [variable], [each], body(variable))

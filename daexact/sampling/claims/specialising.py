"""Rewriting a claim for one case and one list of sizes, so that its sums over the draws show."""

from contextlib import suppress
from functools import partial

from daexact._check.evaluator import Evaluator
from daexact._language import core
from daexact._language.claim import Claim
from daexact._language.core import ONE, TRUE, ZERO, Bind, Const, Expr, Op, Sort, X, bind, op
from daexact.errors import Undecided
from daexact.sampling.sizes import Sizes

_LONGEST_UNROLLED = 200_000
_SPECIAL = frozenset({"drawn", "seen", "size", "K"})
_BEATEN_BY_ALL = {"min": core.INF, "max": core.negative(core.INF)}
_JOINS = {"sum": "+", "all": "and", "any": "or", "min": "min", "max": "max"}


def with_draws(claim: Claim, sizes: Sizes) -> Claim:
    """Drop the guards against an empty sample that these sizes meet."""

    def granted(node: Expr) -> Expr:
        match node:
            case Op("<", (zero, Op("size", (k,)))) if zero is ZERO:
                drawn = [domain for domain, size in enumerate(sizes) if size]
                return TRUE if all(sizes) or k.value in drawn else node
        return node

    return claim.changed(partial(core.rewrite, change=granted, names=frozenset({"size"}), known={}))


class Specialiser:
    """Gives an expression that has the same value on every sample of these sizes.

    In it each empirical risk names its domain by a number, and a guard on the points that were
    drawn is gone or is itself an empirical risk.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._readings = evaluator, evaluator.readings
        self._known: dict[Expr, Expr] = {}

    def __call__(self, expr: Expr) -> Expr:
        return core.rewrite(expr, self._changed, _SPECIAL, self._known)

    def _changed(self, node: Expr) -> Expr:
        match node:
            case Op("K"):
                return core.const(len(self._readings.sizes) - 1)
            case Op():
                return self._sized(node)
            case Bind() if core.SAMPLE in node.free:
                is_by_domain = any(variable.sort is Sort.DOMAIN for variable in node.variables)
                return self._unrolled(node) if is_by_domain else self._counted(node)
        return node

    def _unrolled(self, node: Bind) -> Expr:
        """Write out a loop over the domains."""
        count = len(self._readings.sizes)
        if node.reducer not in _JOINS or node.size * count > _LONGEST_UNROLLED:
            return node
        sets = dict(zip(node.variables, node.over, strict=True))
        k = next(variable for variable in sets if variable.sort is Sort.DOMAIN)
        first, parts = int(sets.pop(k) is core.SOURCES), []
        for domain in range(first, count):
            at = partial(core.substitute, values={k: core.const(domain)})
            body, test, over = at(node.body), at(node.filter), list(map(at, sets.values()))
            if node.reducer == "sum" and not sets:
                parts.append(self(op("if", test, body, ZERO)))
                continue
            part = self(bind(node.reducer, list(sets), over, body, test))
            if node.reducer in ("min", "max"):
                passes = self(bind("any", list(sets), over, TRUE, test))
                part = op("if", passes, part, _BEATEN_BY_ALL[node.reducer])
            parts.append(part)
        return op(_JOINS[node.reducer], *parts)

    def _sized(self, node: Expr) -> Expr:
        """An empty sample has been guarded against, so the domain itself will do for it."""
        match node:
            case Op("size" | "drawn" | "seen" as name, (Const(value) as k, *others)):
                size = self._readings.sizes[self._readings.index(value)]
                if name == "size":
                    return core.const(size)
                if name == "drawn" and not size:
                    return op("mass", k, others[0])
                if name == "seen" and (not size or op("==", k, others[0]).value is False):
                    return op("labeling", others[0])
        return node

    def _counted(self, node: Expr) -> Expr:
        """Turn "at every point that was drawn" into "the share of draws at the others is 0"."""
        match node:
            case Bind("all", variables, sets, Op("and", parts), test) if sets == (X,):
                return op("and", *(self(bind("all", variables, sets, p, test)) for p in parts))
            case Bind("all", (x,), (over,), Op("or", (unseen, *others)), test) if over is X:
                holds = core.implies(test, op("or", *others))
            case _:
                return node
        match unseen:
            case Op("==", (Op("drawn", (Const() as k, z, _)) as share, zero)) if (
                z is x and zero is ZERO and core.SAMPLE not in holds.free
            ):
                has_mass = core.related("!=", op("mass", k, x), ZERO)
                if self._always(bind("all", [x], [X], holds, has_mass)):
                    return TRUE
                marks = op("if", holds, ZERO, ONE)
                rules = (op("rule", bind("lambda", [x], [X], each)) for each in (marks, ZERO))
                total = bind("sum", [x], [X], op("*", share, marks))
                risk = core.Builtin("risk", (bind("lambda", [x], [X], share), *rules), total)
                return op("==", risk, ZERO)
        return node

    def _always(self, condition: Expr) -> bool:
        """Say whether a condition is known to hold for all the members that are free in it."""
        members = sorted(condition.free, key=lambda variable: (variable.level, variable.name))
        if all(variable.sort is Sort.MEMBER for variable in members):
            with suppress(Undecided):
                everywhere = bind("all", members, [core.H] * len(members), condition)
                return bool(self._evaluator.value(everywhere))
        return False

"""Spelling the terms of an algebraic proof as the claim would: as risks, built-ins and names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, count, groupby, product

from daexact._language import core, names, tree
from daexact._language.core import TRUE, Bind, Builtin, Const, Expr, Op, Sort, Var, X
from daexact.certificates.algebra.finite import parts_of_number
from daexact.certificates.algebra.normal import Normaliser, is_sum
from daexact.certificates.algebra.polynomials import Poly, Term, combined, minus
from daexact.certificates.algebra.problems import Posed
from daexact.certificates.algebra.sorts import TermKind, kind_of
from daexact.certificates.linear_forms import Outside
from daexact.certificates.rejected import Rejected
from daexact.certificates.spelling import applied, numbered
from daexact.prover.algebra.terms import GENERIC

_LETTERS = {Sort.MEMBER: "guvw", Sort.POINT: "xz", Sort.DOMAIN: "kji", Sort.REAL: "yv"}
_FAMILIES = {"labeling": "f", "size": "n", "mass": "P", "drawn": "Phat"}


class Speller:
    """`witnesses` gathers each one that it has named, in order."""

    def __init__(self, posed: Posed, normaliser: Normaliser, domains: Sequence[Expr]) -> None:
        self.normaliser, self._posed = normaliser, posed
        self.witnesses: dict[Op, str] = {}
        self._taken = set(posed.claim.own_names) - _loop_names(posed)
        self._names: dict[Var, str] = {}
        for variable in GENERIC:
            self._names[variable] = self._fresh(variable.sort, set(self._names.values()))
        self._written: dict[Expr, tree.Node | Builtin] = {}
        for expr, node in posed.claim.written.items():
            if isinstance(node, tree.Name):
                self._note(expr, node)
        indices = [*domains, *(v for v in GENERIC if v.sort is Sort.DOMAIN)]
        for part in core.walk(*posed.claim.expressions, *posed.cited_expressions):
            if isinstance(part, Builtin) and names.is_defined_by_prelude(part.name):
                loose = [v for v in part.free if v.level]
                loose.sort(key=lambda variable: variable.level)
                if all(variable.sort is Sort.DOMAIN for variable in loose):
                    for values in product(indices, repeat=len(loose)):
                        own = core.substitute(part, dict(zip(loose, values, strict=True)))
                        self._note(own, own)  # type: ignore[arg-type]

    def _note(self, expr: Expr, spelling: tree.Node | Builtin) -> None:
        with suppress(Outside, Rejected):
            value = parts_of_number(expr, self._posed.world.truths).value
            if kind_of(value) is TermKind.NUMBER:
                match list(self.normaliser.poly(value).items()):
                    case [((Bind() | Op("max" | "sqrt" | "transport" | "shattered") as atom,), 1)]:
                        self._written.setdefault(atom, spelling)

    def _fresh(self, sort: Sort, others: set[str], suffix: str = "") -> str:
        letters = _LETTERS[sort]
        options = chain(letters, (f"{letters[0]}{number}" for number in count(1)))
        return next(o + suffix for o in options if o + suffix not in self._taken | others)

    def name(self, variable: Var) -> str:
        return self._names.get(variable, variable.name)

    def comparison(self, relation: str, poly: Poly) -> tree.Node:
        """Write 0 `relation` poly with no minus sign."""
        poly = self.plain(poly)
        right = {term: coefficient for term, coefficient in poly.items() if coefficient > 0}
        return applied(relation, (self.sum(minus(right, poly)), self.sum(right)))

    def plain(self, poly: Poly) -> Poly:
        """Put 1 for each total mass."""
        return combined((c, {tuple(a for a in t if not _is_total(a)): 1}) for t, c in poly.items())

    def sum(self, poly: Poly) -> tree.Node:
        ordered = sorted(poly.items(), key=lambda pair: (pair[1] < 0, len(pair[0])))
        parts = tuple(self._term(term, Fraction(c)) for term, c in ordered)
        return (
            tree.Addition(parts) if parts[1:] else parts[0] if parts else tree.Number(Fraction(0))
        )

    def _term(self, term: Term, coefficient: Fraction) -> tree.Node:
        if coefficient < 0:
            return tree.Negative(self._term(term, -coefficient))
        factors: list[tree.Node] = [tree.Number(coefficient)] * (coefficient != 1 or not term)
        for atom, alike in groupby(
            sorted(term, key=lambda atom: (isinstance(atom, Bind), atom.size))
        ):
            power, base = len(list(alike)), self._atom(atom)
            factors.append(
                base if power == 1 else applied("**", (base, tree.Number(Fraction(power))))
            )
        return applied("*", tuple(factors))

    def node(self, expr: Expr) -> tree.Node:
        match expr:
            case Op("<" | "<=" | "==" as relation, (left, right)):
                return applied(relation, (self.node(left), self.node(right)))
        is_number = kind_of(expr) is TermKind.NUMBER
        return self.sum(self.normaliser.poly(expr)) if is_number else self._atom(expr)

    def _atom(self, atom: Expr) -> tree.Node:
        match self._written.get(atom):
            case Builtin(name, args) if not any(a is None for a in map(_index, args)):
                given = [_index(each) for each in args]
                given = given[:-2] if given[-2:] == [core.ZERO, core.ONE] else given
                return applied(name, tuple(self.node(each) for each in given if each))
            case Builtin() as whole if whole in self._posed.claim.written:
                return self._posed.claim.written[whole]
            case tree.Node() as node:
                return node
        match atom:
            case Var():
                return tree.Name(self.name(atom))
            case Op("witness", (Bind(variables=variables),), place):
                own = self.normaliser.canonical(atom)
                assert isinstance(own, Op)
                if own not in self.witnesses:
                    taken = set(self.witnesses.values())
                    self.witnesses[own] = self._fresh(variables[place].sort, taken, "_star")
                inputs = tuple(tree.Name(self.name(v)) for v in self._names if v in atom.free)
                name = self.witnesses[own]
                return tree.Index(name, inputs[0]) if inputs else tree.Name(name)
            case Op("mass" | "drawn" as name, (k, x, *_)):
                return tree.Call(numbered(_FAMILIES[name], k, self.node), (self.node(x),))
            case Op("labeling" | "size" as name, (k,)):
                return numbered(_FAMILIES[name], k, self.node)
            case Op("seen", (k, j, _)):
                return numbered("fhat" if k is j else "f", j, self.node)
            case Op("entry", (Var(name), place)):
                shift = int(self._posed.claim.unknowns.get(name) is core.SOURCES)
                index = self.node(core.op("+", place, core.const(shift)) if shift else place)
                is_function = kind_of(place) is TermKind.POINT
                return (
                    tree.Call(tree.Name(name), (index,)) if is_function else tree.Index(name, index)
                )
            case Op("apart", (f, g, x)):
                return applied("loss", tuple(self.node(core.op("at", each, x)) for each in (f, g)))
            case Op("rule", (Bind() as rule,)):
                return self._loop(rule) if core.constant_of(atom) is None else self.node(rule.body)
            case Op(name, args):
                return applied(name, tuple(map(self.node, args)))
            case Bind():
                return self._risk(atom) or self._loop(atom)
        return tree.Number(atom.value)

    def _risk(self, atom: Bind) -> tree.Node | None:
        if not is_sum(atom) or atom.over != (X,) or not isinstance(atom.body, Op):
            return None
        match atom.body.name, sorted(atom.body.args, key=lambda each: getattr(each, "name", "")):
            case "*", [Op("apart", (f, g, _)), Op("mass" | "drawn" as kind, (k, *_))]:
                own = (
                    core.op("labeling", k) if kind == "mass" else core.op("seen", k, k, core.SAMPLE)
                )
                given = [each for each in (f, g) if each is not own]
                given.sort(key=lambda each: (not isinstance(each, Var), each.size < 4))
                head = numbered("R" if kind == "mass" else "Rhat", k, self.node)
                return tree.Call(head, tuple(map(self.node, given)))
        return None

    def _loop(self, loop: Bind) -> tree.Node:
        """Write a sum with its points innermost, where they may make a risk."""
        has_points = is_sum(loop) and len(loop.over) > 1 and loop.over[-1] is X
        own, clauses = self.opened(loop, len(loop.over) - has_points)
        body = core.bind("sum", loop.variables[-1:], [X], loop.body) if has_points else loop.body
        if loop.filter is not TRUE:
            test = self.node(core.substitute(loop.filter, own))
            clauses[-1] = tree.For(clauses[-1].names, clauses[-1].over, (test,))
        kind = "function" if loop.reducer == "lambda" else loop.reducer
        return tree.Loop(kind, self.node(core.substitute(body, own)), tuple(clauses))

    def opened(self, loop: Bind, size: int) -> tuple[dict[Var, Expr], list[tree.For]]:
        """Give a loop's first variables names that nothing free in it has."""
        own: dict[Var, Expr] = {}
        clauses = []
        for variable, over in list(zip(loop.variables, loop.over, strict=True))[:size]:
            named = next(
                v for v in self._spare(variable.sort) if v not in (*loop.free, *own.values())
            )
            own[variable] = named
            clauses.append(tree.For((self.name(named),), self._atom(over)))
        return own, clauses

    def _spare(self, sort: Sort) -> Iterator[Var]:
        yield from [variable for variable in self._names if variable.sort is sort]
        while True:
            variable = Var(f"#{len(self._names)}", sort, 0)
            self._names[variable] = self._fresh(sort, set(self._names.values()))
            yield variable


def _loop_names(posed: Posed) -> set[str]:
    """Return the names that the claim has only inside its loops."""
    claim = posed.claim
    defined = {each.name for each in claim.statements if isinstance(each, tree.Define)}
    return set(claim.own_names).difference(defined, claim.free, claim.constants)


def _index(argument: Expr) -> Expr | None:
    """Return a built-in's argument as it is written, if it is a number, a function or a domain."""
    match argument:
        case Bind("lambda", _, _, Op("mass", (k, _))):
            return k
        case Const() | Var() | Op("witness"):
            return argument
    return None


def _is_total(atom: Expr) -> bool:
    match atom:
        case Bind("sum", _, (core.X,), Op("mass" | "drawn", (k, *_))):
            return atom.variables[0] not in k.free
    return False

"""A claim: its statements as written, and the obligations that they are compiled to, once."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import TypeAlias

from daexact._exact.vectors import Rationals
from daexact._language import core, names, terms, tree
from daexact._language.core import FALSE, TRUE, Const, Expr, Op, Sort, Var, bind, op
from daexact._language.lower import Lowering
from daexact._language.obligations import Change, Obligation, Pick, Premise, Side, Sides
from daexact._language.printer import to_text
from daexact._language.syntax import read
from daexact._language.terms import Kind, Term
from daexact._language.universe import Universe, stated
from daexact._language.vocabulary import Hides, Item, Macro, Meaning, Vocabulary, invalid
from daexact.errors import InvalidInput, quoted

Setting: TypeAlias = Mapping[str, Fraction | Rationals]
"""A value for each of some constants and declared names."""


@dataclass(frozen=True)
class Claim:
    """It is true on a case where every obligation holds, and applies where `reach` does not.

    `unknowns` has what `real`, `weights` and `function` declare: for each name, the set that it
    has an entry for, or None for one number. `written` says how a number was spelt, or named.
    """

    text: str
    statements: tuple[tree.Sentence, ...]
    obligations: tuple[Obligation, ...]
    reach: Obligation
    constants: tuple[str, ...]
    free: tuple[str, ...]
    universe: Universe
    domain_count: int
    """How many domains a case needs, the target included."""
    builtins: frozenset[str]
    self_risks: tuple[int, ...]
    """Each k for which the claim has Rk(fk), which is 0 and not the Bayes risk."""
    own_names: frozenset[str]
    unknowns: Mapping[str, Expr | None] = field(compare=False)
    written: Mapping[Expr, tree.Node] = field(compare=False, repr=False)

    @cached_property
    def expressions(self) -> tuple[Expr, ...]:
        every = (*self.obligations, self.reach)
        return tuple(dict.fromkeys(part for each in every for part in each.expressions))

    @cached_property
    def uses(self) -> frozenset[str]:
        """The names of all the primitives and built-ins in it."""
        return frozenset[str]().union(*(part.uses for part in self.expressions))

    @property
    def is_sampled(self) -> bool:
        """Whether the claim speaks of samples or their sizes."""
        return not self.uses.isdisjoint(("drawn", "size"))

    @property
    def is_about_any_sources(self) -> bool:
        """Whether its meaning depends on how many sources a case has."""
        return not self.uses.isdisjoint(("domains", "sources", "K"))

    def at(self, setting: Setting) -> Claim:
        """Put values in the place of constants and declared names."""
        values: dict[Var, Expr] = {}
        for name, value in setting.items():
            if isinstance(value, Rationals):
                values[Var(name, Sort.VECTOR, 0)] = op("vector", datum=value)
            else:
                values[Var(name, Sort.REAL, 0)] = Const(value)
        return self.changed(partial(core.substitute, values=values)) if values else self

    def given(self, facts: frozenset[str]) -> Claim:
        """Simplify it for cases on which these primitives, such as `known`, are always true."""
        return _given(self, facts) if facts & self.uses else self

    def changed(self, change: Change) -> Claim:
        obligations = (obligation.changed(change) for obligation in self.obligations)
        return replace(
            self,
            obligations=tuple(o for o in obligations if not (o.is_guard and o.goal is TRUE)),
            reach=self.reach.changed(change),
            written={change(value): node for value, node in reversed(list(self.written.items()))},
        )

    def derived(self, statements: Sequence[tree.Sentence]) -> Claim:
        """Return the claim with these statements, and this one's constants. Some may go unused."""
        text = "; ".join(map(to_text, statements))
        return _compiled(tuple(statements), text, self.constants, is_strict=False)


def parse(text: str, constants: Collection[str] = ()) -> Claim:
    """Parse and lower a claim in which the names in `constants` are given values from outside.

    >>> parse("R0(h) <= R1(h) + lambda_star + hdh").free
    ('h',)
    """
    if not isinstance(text, str):
        raise InvalidInput(f"A claim must be text, not {quoted(text)}.")
    return _parse(text, tuple(constants))


@lru_cache(maxsize=512)
def _parse(text: str, constants: tuple[str, ...]) -> Claim:
    return _compiled(read(text), text, constants, is_strict=True)


@lru_cache(maxsize=512)
def _given(claim: Claim, facts: frozenset[str]) -> Claim:
    def granted(part: Expr) -> Expr:
        return TRUE if isinstance(part, Op) and part.name in facts else part

    return claim.changed(partial(core.rewrite, change=granted, names=facts))


def _compiled(
    statements: tuple[tree.Sentence, ...], text: str, constants: tuple[str, ...], *, is_strict: bool
) -> Claim:
    hidden = {*constants, *(s.name for s in statements if isinstance(s, tree.Define))}
    while True:
        try:
            hiding = {name for name in hidden if not names.is_reserved(str(name))}
            return _Compiler(statements, constants, hiding).claim(text, is_strict=is_strict)
        except Hides as hides:
            hidden.add(hides.args[0])


class _Compiler:
    def __init__(
        self, statements: tuple[tree.Sentence, ...], constants: tuple[str, ...], hidden: set[str]
    ) -> None:
        self.statements, self.constants = statements, constants
        self.names = Vocabulary(hidden)
        self.names.defined = {s.name for s in statements if isinstance(s, tree.Define)}
        self.lowering = Lowering(self.names)
        self.universe, self.stated = Universe(), tree.State((), ())
        self.unknowns: dict[str, Expr | None] = {}
        self.conditions: dict[str, tree.Node] = {}
        self.binders: dict[Var, None] = {}
        self.premises: list[Premise] = []
        self.obligations: list[Obligation] = []
        self.reach = Obligation(tree.Require(tree.Name("")), (), (), FALSE)
        declared = {s.name for s in statements if isinstance(s, tree.Define) and self._declares(s)}
        for name in constants:
            if not str(name).isidentifier() or names.is_reserved(name):
                raise InvalidInput(f"{quoted(name)} cannot be the name of a constant.")
            if name not in declared:
                self._name(name, Meaning(terms.number(Var(name, Sort.REAL, 0))))

    def claim(self, text: str, *, is_strict: bool) -> Claim:
        for statement in self.statements:
            self._statement(statement)
        if not self.statements or not isinstance(self.statements[-1], tree.Require):
            raise InvalidInput(
                f"The claim {quoted(text)} must end with a condition, such as hdh <= tv. "
                "Equality is written ==."
            )
        for name in self.names.unused if is_strict else ():
            if name not in self.names.defined:
                raise InvalidInput(f"The constant {name} is given, but the claim does not use it.")
            raise InvalidInput(f"{name} is defined but never used. Use it, or remove it.")
        universe, lowering = self.universe, self.lowering
        if universe.sources is not None and lowering.last_domain > universe.sources:
            raise InvalidInput(f"The claim names domain {lowering.last_domain}, past its setting.")
        nodes = [node for statement in self.statements for node in tree.walk(statement)]
        local = [
            n.names if isinstance(n, tree.For) else getattr(n, "parameters", ()) for n in nodes
        ]
        claim = Claim(
            text,
            self.statements,
            tuple(self.obligations),
            self.reach._replace(statement=self.statements[-1]),
            self.constants,
            tuple(self.names.free),
            universe,
            1 + (universe.sources or lowering.last_domain),
            frozenset(lowering.builtins),
            tuple(sorted(lowering.self_risks)),
            frozenset(self.names.hidden).union(self.names.free, *local),
            self.unknowns,
            lowering.written,
        )
        needs_source = claim.is_about_any_sources and claim.domain_count == 1
        return replace(claim, domain_count=2) if needs_source else claim

    def _statement(self, statement: tree.Sentence) -> None:
        match statement:
            case tree.Define(name):
                meaning = self.lowering.measured(lambda: self._definition(statement))
                self._name(name, meaning)
            case tree.State():
                self._setting(statement)
            case tree.Assume(whole) | tree.Require(whole):
                for part in self._conjuncts(whole):
                    own = type(statement)(part)
                    test = self.lowering.condition(part)
                    self._guard(own, test.defined)
                    if isinstance(own, tree.Assume):
                        self._assume(own, test.value)
                    else:
                        self._oblige(own, test.value, sides=self._sides(part))

    def _conjuncts(self, node: tree.Node) -> Iterator[tree.Node]:
        """Split `a and b` into `a; b`, which means the same."""
        if isinstance(node, tree.Name) and node.name in self.conditions:
            self.names.lookup(node.name)
            yield from self._conjuncts(self.conditions[node.name])
        elif isinstance(node, tree.Connective) and node.kind == "and":
            for part in node.parts:
                yield from self._conjuncts(part)
        else:
            yield node

    def _sides(self, node: tree.Node) -> Sides | None:
        lowered = self.lowering.lowered
        if (
            not isinstance(node, tree.Relating)
            or not {id(node.left), id(node.right)} <= lowered.keys()
        ):
            return None
        sides = []
        for side in (node.left, node.right):
            parts = side.terms if isinstance(side, tree.Addition) else (side,)
            sides.append(Side(lowered[id(side)], tuple((p, lowered[id(p)]) for p in parts)))
        return Sides(node.relation, *sides)

    def _oblige(
        self,
        statement: tree.Sentence,
        goal: Expr,
        *,
        is_guard: bool = False,
        sides: Sides | None = None,
    ) -> None:
        self.binders |= dict.fromkeys(self.names.free.values())
        binders, premises = tuple(self.binders), tuple(self.premises)
        self.obligations.append(Obligation(statement, binders, premises, goal, is_guard, sides))

    def _guard(self, statement: tree.Sentence, defined: Expr) -> None:
        if defined is not TRUE:
            self._oblige(statement, defined, is_guard=True)
            self.premises.append(Premise(defined, statement, is_guard=True))

    def _assume(self, statement: tree.Sentence, test: Expr) -> None:
        self.binders |= dict.fromkeys(self.names.free.values())
        self.premises.append(Premise(test, statement))
        self.reach = self.reach._replace(binders=tuple(self.binders), premises=tuple(self.premises))

    def _name(self, name: str, meaning: Meaning) -> None:
        if names.is_reserved(name):
            raise InvalidInput(f"{name} is built in and cannot be redefined. Equality is ==.")
        if self.names.is_own(name):
            raise InvalidInput(f"{name} is defined after it already has a meaning. Rename one.")
        self.names.visible[name] = self.names.unused[name] = meaning

    def _definition(self, statement: tree.Define) -> Item:
        name, value = statement.name, statement.value
        if statement.parameters:
            for parameter in filter(names.is_reserved, statement.parameters):
                raise invalid(statement, f"redefines {parameter}. Equality is ==.")
            return Macro(statement, dict(self.names.visible))
        if isinstance(value, tree.Loop) and value.kind in ("argmin", "argmax"):
            return self._picked(statement, value)
        if self._declares(statement):
            assert isinstance(value, tree.Call)
            return self._declared(statement, value.function.name, value.arguments)
        found = self.lowering.item(value)
        if not isinstance(found, Term) or found.kind is Kind.FUNCTION:
            return found
        self._guard(statement, found.defined)
        if found.kind is Kind.CONDITION:
            self.conditions[name] = value
        self.lowering.written[found.value] = tree.Name(name)
        return found._replace(defined=TRUE)

    def _picked(self, statement: tree.Define, node: tree.Loop) -> Term:
        with self.names.local(self.names.visible):
            loop = self.lowering.opened(node)
            body = self.lowering.number(node.body)
        if loop.over != (core.H,):
            raise invalid(node, "picks one hypothesis, so it takes one `for g in H`.")
        if node.kind == "argmax":
            body = body._replace(value=core.negative(body.value))
        least = terms.reduced("min", loop, body)
        self._guard(statement, least.defined)
        variable = Var(statement.name, Sort.MEMBER, 0)
        at_own = partial(core.substitute, values={loop.variables[0]: variable})
        pick = Pick(variable, at_own(body.value), at_own(loop.test.value), least.value)
        self.binders |= dict.fromkeys([*self.names.free.values(), variable])
        self.premises.append(Premise(pick.condition, statement, pick))
        return Term(Kind.FUNCTION, variable)

    def _declares(self, statement: tree.Define) -> bool:
        match statement:
            case tree.Define(_, tree.Call(tree.Name(name)), ()) if name in names.DECLARERS:
                return name not in self.names.hidden
        return False

    def _declared(self, statement: tree.Define, kind: str, arguments: Sequence[tree.Node]) -> Term:
        name = statement.name
        if kind == "weights":
            return self._weights(statement, arguments)
        if len(arguments) not in (0, 2):
            raise invalid(
                statement, f"takes two ends or none, as in {kind}(0, 1) or {kind}(1, inf)."
            )
        ends = [self.lowering.number(argument) for argument in arguments]
        self._guard(statement, op("and", *(end.defined for end in ends)))
        self.unknowns[name] = core.X if kind == "function" else None
        [x] = terms.fresh([Sort.POINT])
        value = (
            Var(name, Sort.REAL, 0) if kind == "real" else op("entry", Var(name, Sort.VECTOR, 0), x)
        )
        pairs = [(ends[0].value, value), (value, ends[1].value)] if ends else []
        finite = [(a, b) for a, b in pairs if a.value != -core.INF.value and b is not core.INF]
        if finite:
            within = op("and", *(op("<=", low, high) for low, high in finite))
            self._assume(statement, bind("all", [x], [core.X], within))
        return terms.number(value) if kind == "real" else terms.rule(x, terms.number(value))

    def _weights(self, statement: tree.Define, arguments: Sequence[tree.Node]) -> Term:
        sorts = {"domains": Sort.DOMAIN, "sources": Sort.DOMAIN, "H": Sort.MEMBER, "X": Sort.POINT}
        match arguments:
            case [tree.Name(name)] if name in sorts and self.names.is_builtin(name):
                over, [element] = op(name), terms.fresh([sorts[name]])
            case _:
                raise invalid(statement, "takes one of domains, sources, H and X.")
        self.unknowns[statement.name] = over
        place = op("+", element, core.MINUS_ONE) if over is core.SOURCES else element
        weight = op("entry", Var(statement.name, Sort.VECTOR, 0), place)
        each = partial(bind, variables=[element], over=[over])
        is_whole = op("==", each("sum", body=weight), core.ONE)
        self._assume(statement, op("and", each("all", body=op("<=", core.ZERO, weight)), is_whole))
        return Term(Kind.DISTRIBUTION, each("lambda", body=weight), sums_to_one=True)

    def _setting(self, statement: tree.State) -> None:
        """A setting is about the whole claim, so it is the first premise of every obligation."""
        if any(not each.is_guard for each in self.obligations):
            raise invalid(statement, "is about the whole claim, so put it before the conditions.")

        def lower(node: tree.Node) -> Expr:
            term = self.lowering.number(node)
            if term.defined is not TRUE or any(v.sort is not Sort.REAL for v in term.value.free):
                raise invalid(statement, "takes plain numbers, or names declared with real(…).")
            return term.value

        keys, values = self.stated.keys + statement.keys, self.stated.values + statement.values
        self.stated = tree.State(keys, values)
        self.universe, factor = stated(self.stated, lower)
        self.lowering.has_any_constant = not self.universe.is_binary
        first = Premise(op("admitted", *factor, datum=self.universe), statement)
        self.premises.insert(0, first)
        *self.obligations, self.reach = (
            each._replace(premises=(first, *each.premises))
            for each in (*self.obligations, self.reach)
        )

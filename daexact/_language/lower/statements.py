"""Compiling a claim's statements into obligations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from daexact._language import core, names, tree
from daexact._language.core import FALSE, TRUE, Expr, Sort, Var, bind, op
from daexact._language.lower import terms
from daexact._language.lower.expressions import Lowering
from daexact._language.lower.terms import Kind, Term
from daexact._language.lower.vocabulary import Item, Macro, Meaning, Vocabulary
from daexact._language.obligations import Obligation, Pick, Premise, Side, Sides
from daexact._language.printer import invalid
from daexact._language.universe import Universe, stated
from daexact.errors import InvalidInput, quoted


class Compiler:
    """Runs the statements once, in order. Each premise and each value needed joins what follows."""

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
        self.guarded: set[Expr] = {TRUE}
        self.obligations: list[Obligation] = []
        self.reach = Obligation(tree.Require(tree.Name("")), (), (), FALSE)
        declared = {s.name for s in statements if isinstance(s, tree.Define) and self._declares(s)}
        for name in constants:
            if not str(name).isidentifier() or names.is_reserved(name):
                raise InvalidInput(f"{quoted(name)} cannot be the name of a constant.")
            if name not in declared:
                self._name(name, Meaning(terms.number(Var(name, Sort.REAL, 0))))

    def compile(self, text: str, *, is_strict: bool) -> None:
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
        if defined not in self.guarded:
            self.guarded.add(defined)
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

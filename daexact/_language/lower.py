"""Lowering the surface tree's expressions to the core, with their sorts checked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from daexact import limits
from daexact._budget import checkpoint
from daexact._language import core, distributions, names, terms, tree
from daexact._language.core import Bind, Builtin, Const, Expr, Sort, Var, op
from daexact._language.distributions import Mismatch, lambda_of, pointwise
from daexact._language.terms import Kind, Range, Term, calculated, condition, number
from daexact._language.vocabulary import Item, Macro, Meaning, Vocabulary, invalid
from daexact.errors import InvalidInput, TooLarge

_HINTS = {
    (Kind.NUMBER, Kind.CONDITION): "Compare it to another.",
    (Kind.FUNCTION, Kind.NUMBER): (
        "Its risk is written R0(h), and its prediction h(x). A constant needs --set or real(…)."
    ),
    (Kind.FUNCTION, Kind.POINT): "Points come from `for x in X`, and R0(h, g) compares hypotheses.",
    (Kind.NUMBER, Kind.POINT): "Points come from `for x in X`.",
    (Kind.DISTRIBUTION, Kind.NUMBER): "Read it at a point, as in P0(x), or by index, as in a[k].",
    (Kind.POINT, Kind.NUMBER): "Write h(x), P0(x) or dist(x, z).",
}
_SORTS: dict[Expr, Sort] = {
    core.X: Sort.POINT,
    core.H: Sort.MEMBER,
    core.DOMAINS: Sort.DOMAIN,
    core.SOURCES: Sort.DOMAIN,
}
_KINDS = {Sort.POINT: Kind.POINT, Sort.MEMBER: Kind.FUNCTION}
_OF_INDICES = frozenset("+ * / ** abs min max K".split())
_UNLIKE = "joins distributions that are on different things, such as points and labels."


class Lowering:
    """Gives each expression its term. `written` keeps how the claim first spelt each number."""

    def __init__(self, vocabulary: Vocabulary, *, in_prelude: bool = False) -> None:
        self.names, self.in_prelude = vocabulary, in_prelude
        self.last_domain = 0
        self.builtins: set[str] = set()
        self.self_risks: set[int] = set()
        self.has_any_constant = in_prelude
        """Whether a constant function may be other than 0 and 1."""
        self.written: dict[Expr, tree.Node] = {}
        self.lowered: dict[int, Expr] = {}
        """The value of each node of a statement, by its id."""
        self._macros = 0

    # Sorts

    def expect(self, node: tree.Node, kind: Kind, item: Item | None = None) -> Term:
        """Lower a node, unless its `item` is given, to a term of this kind."""
        is_open = item is None and (self.names.is_new(node) or self.names.may_hide(node))
        if is_open and kind is Kind.FUNCTION and isinstance(node, tree.Name):
            return self.names.hypothesis(node)
        found = self.item(node) if item is None else item
        if isinstance(found, Macro):
            if kind is not Kind.FUNCTION or len(found.definition.parameters) != 1:
                raise invalid(node, "is a definition with arguments, and is given none.")
            with self.names.local(self.names.visible):
                x = self.names.variable(Sort.POINT)
                body = self.expanded(found, [Meaning(Term(Kind.POINT, x))])
                return terms.rule(x, self.expect(found.definition.value, Kind.NUMBER, body))
        if not isinstance(found, Term):
            raise invalid(node, f"is a tuple, where {kind.value} is needed.")
        if found.kind is kind:
            return found
        match found.kind, kind, found.value:
            case Kind.CONDITION, Kind.NUMBER, _:
                return terms.as_number(found)
            case Kind.NUMBER, Kind.FUNCTION, Const(c) if c in (0, 1) or self.has_any_constant:
                return terms.rule(terms.fresh([Sort.POINT], found.defined)[0], found)
            case Kind.NUMBER, Kind.DISTRIBUTION, _:
                return terms.masses(self.domain(node, found))
            case _, Kind.FUNCTION, _:
                raise invalid(node, "is not a hypothesis, a labeling such as f0, or 0 or 1.")
        hint = _HINTS.get((found.kind, kind), "")
        raise invalid(node, f"is {found.kind.value}, not {kind.value}. {hint}".rstrip())

    def number(self, node: tree.Node, item: Item | None = None) -> Term:
        return self.expect(node, Kind.NUMBER, item)

    def condition(self, node: tree.Node) -> Term:
        return self.expect(node, Kind.CONDITION)

    def domain(self, node: tree.Node, item: Item | None = None, among: Expr = core.DOMAINS) -> Term:
        index = self.number(node, item)
        value, first = index.value, int(among is core.SOURCES)
        if isinstance(value, Const) and value.value.denominator == 1 and value.value >= first:
            self.last_domain = max(self.last_domain, int(value.value))
            limits.DOMAINS.enforce(self.last_domain + 1, "The claim")
            return index
        is_from_domains = all(not v.level or v.sort is Sort.DOMAIN for v in value.free)
        if not (tree.names_in(node) and value.uses <= _OF_INDICES and is_from_domains):
            what = "source's" if first else "domain's"
            raise invalid(node, f"is not a {what} number, such as 1, or k in `for k in sources`.")
        return terms.indexed(index, among)

    def measured(self, lower: Callable[[], Item]) -> Meaning:
        """Lower something that is to be given a name."""
        own = self.names
        size, deepest, own.deepest = own.size, own.deepest, own.depth
        meaning = Meaning(lower(), own.size - size, own.deepest - own.depth)
        own.deepest = max(deepest, own.deepest)
        return meaning

    # Expressions

    def item(self, node: tree.Node) -> Item:
        checkpoint()
        self.names.depth += 1
        self.names.grow(1, 0)
        try:
            found = self._item(node)
        except Mismatch:
            raise invalid(node, _UNLIKE) from None
        except TooLarge as error:
            if isinstance(node, tree.Operation | tree.Call) and not tree.names_in(node) - {"exp"}:
                raise invalid(node, f"is too large. {error}") from None
            raise
        self.names.depth -= 1
        if isinstance(found, Term) and not self._macros:
            if found.kind in (Kind.NUMBER, Kind.CONDITION):
                self.lowered[id(node)] = self.number(node, found).value
            if all(variable.level == 0 for variable in found.value.free):
                self.written.setdefault(found.value, node)
        return found

    def _item(self, node: tree.Node) -> Item:
        match node:
            case tree.Number(value):
                return number(Const(value))
            case tree.Name(name):
                return self.names.lookup(name) or self._builtin_value(node)
            case tree.Tuple(parts):
                return tuple(map(self._term, parts))
            case tree.Index(name, index) if self.names.is_own(name):
                return self._applied(node, self._term(tree.Name(name)), [index])
            case tree.Call(head, arguments):
                return self._call(node, head, arguments)
            case tree.Index():
                return self._builtin_value(node)
            case tree.Addition(parts):
                return self._arithmetic(node, "+", parts)
            case tree.Negative(inner):
                return self._arithmetic(node, "*", (inner,), number(core.MINUS_ONE))
            case tree.Operation(symbol, left, right):
                return self._arithmetic(node, symbol, (left, right))
            case tree.Relating():
                return self._relating(node)
            case tree.Connective(kind, parts):
                return terms.connected(kind, list(map(self.condition, parts)))
            case tree.Not(inner):
                return _negated(self.condition(inner))
            case tree.Conditional(test, then, otherwise):
                choose = partial(terms.chosen, self.condition(test))
                sides = [self._term(then), self._term(otherwise)]
                if sides[0].kind is sides[1].kind is Kind.CONDITION:
                    return choose(*sides)
                return choose(*map(self.number, (then, otherwise), sides))
            case tree.Loop():
                return self._loop(node)
        raise invalid(node, "is not part of the claim language.")

    def _term(self, node: tree.Node) -> Term:
        found = self.item(node)
        if isinstance(found, Term):
            return found
        return self.expect(node, Kind.FUNCTION if isinstance(found, Macro) else Kind.NUMBER, found)

    def _operands(self, nodes: Sequence[tree.Node]) -> list[Term]:
        found = zip(nodes, map(self._term, nodes), strict=True)
        return [t if t.kind is Kind.DISTRIBUTION else self.number(n, t) for n, t in found]

    def _arithmetic(
        self, node: tree.Node, name: str, nodes: Sequence[tree.Node], *more: Term
    ) -> Term:
        operands = [*self._operands(nodes), *more]
        spread = [operand.kind is Kind.DISTRIBUTION for operand in operands]
        if not any(spread):
            return calculated(name, *operands)
        is_mixture = {
            "+": all(map(_is_spread_or_zero, operands)),
            "*": not all(spread),
            "/": spread == [True, False],
        }
        if not is_mixture.get(name) or any("inf" in each.value.uses for each in operands):
            raise invalid(node, "must be a sum of masses with finite factors, as in P1/2 + P2/2.")
        return pointwise(partial(calculated, name), operands)

    def _relating(self, node: tree.Relating) -> Term:
        relation, sides = node.relation, (node.left, node.right)
        if relation in ("in", "not in"):
            if node.right != tree.Name("H"):
                raise invalid(node, "must test membership in H.")
            function = self.expect(node.left, Kind.FUNCTION)
            is_member = isinstance(function.value, Var)
            found = condition(core.TRUE) if is_member else builtin("_in_class", function)
            return found if relation == "in" else _negated(found)
        if relation in ("==", "!="):
            if self._are_functions(sides):
                found = builtin("_equal", *(self.expect(side, Kind.FUNCTION) for side in sides))
            elif all(self._kind_named(side) is Kind.POINT for side in sides):
                found = condition(op("same", *(self._term(side).value for side in sides)))
            else:
                found = self._compared(node, "==")
            return found if relation == "==" else _negated(found)
        return self._compared(node, relation)

    def _compared(self, node: tree.Relating, relation: str) -> Term:
        def compare(left: Term, right: Term) -> Term:
            holds = core.related(relation, left.value, right.value)
            return condition(holds, left.defined, right.defined)

        operands = self._operands((node.left, node.right))
        if all(operand.kind is Kind.NUMBER for operand in operands):
            return compare(*operands)
        if relation in ("<", ">"):
            raise invalid(node, f"has {relation}, but masses take <=, == or >=.")
        if not all(map(_is_spread_or_zero, operands)):
            raise invalid(node, "compares masses with a number. Write all(P0(x) <= … for x in X).")
        return pointwise(compare, operands)

    def _are_functions(self, sides: Sequence[tree.Node]) -> bool:
        if any(self._kind_named(side) is Kind.FUNCTION for side in sides):
            return True
        own = self.names
        return any(map(own.is_new, sides)) and all(own.is_new(s) or own.may_hide(s) for s in sides)

    def _kind_named(self, node: tree.Node) -> Kind | None:
        """Return the kind of a bare name, if the claim defines it or it is a labeling."""
        if isinstance(node, tree.Name) and node.name in self.names.visible:
            item = self.names.visible[node.name].item
            return Kind.FUNCTION if isinstance(item, Macro) else getattr(item, "kind", None)
        is_free = isinstance(node, tree.Name) and node.name in self.names.free
        return Kind.FUNCTION if is_free or self._family(node) == "f" else None

    # Names and calls

    def _family(self, node: tree.Node) -> str | None:
        if isinstance(node, tree.Index) and node.name in names.FAMILIES:
            is_hidden = not self.in_prelude and self.names.is_own(node.name)
            return None if is_hidden else node.name
        if isinstance(node, tree.Name) and self.names.is_builtin(node.name):
            return (names.numbered(node.name) or (None,))[0]
        return None

    def _domain_of(self, node: tree.Name | tree.Index) -> Term:
        if isinstance(node, tree.Index):
            return self.domain(node.index)
        return self.domain(node, number(core.const(int(node.name.lstrip("RhatEPDfn")))))

    def _builtin_value(self, node: tree.Name | tree.Index) -> Term:
        values: dict[Any, Callable[[Term], Term]] = {
            "P": terms.masses,
            "D": terms.joint,
            "f": terms.labeling,
            "n": lambda k: number(op("size", k.value), k.defined),
        }
        name, family = node.name, self._family(node)
        if family in values:
            return values[family](self._domain_of(node))
        if family is None and isinstance(node, tree.Index):
            raise invalid(node, f"has an index, which takes weights: {name} = weights(domains).")
        if self.in_prelude and name in ("binary", "discrete", "classifies", "shattered"):
            return (number if name == "shattered" else condition)(op(name))
        if family is None and not self.names.is_builtin(name):
            self.names.require_not_later(name)
            raise InvalidInput(names.unknown_number(name, self.names.visible))
        if name in names.SETS:
            return Term(Kind.SET, op(name))
        if name in ("K", "inf"):
            return number(op(name))
        if names.is_defined_by_prelude(name):
            return self._from_prelude(node, name, ())
        raise invalid(node, "is not a number. It takes arguments, as in R0(h) or R0(h, g).")

    def _call(
        self, node: tree.Call, head: tree.Name | tree.Index, arguments: Sequence[tree.Node]
    ) -> Item:
        name, family = head.name, self._family(head)
        if family in ("R", "Rhat", "E"):
            return self._risk(node, family, self._domain_of(head), arguments)
        if family or self.names.is_own(name) or isinstance(head, tree.Index):
            if not isinstance(called := self.item(head), Macro):
                return self._applied(node, called, arguments)
            if len(arguments) != len(called.definition.parameters):
                raise invalid(node, "has the wrong number of arguments.")
            given = [self.measured(partial(self._argument, each)) for each in arguments]
            return self.expanded(called, given)
        if self.in_prelude and (special := self._for_prelude(node, name, arguments)):
            return special
        if not self.names.is_builtin(name) or name == "inf":
            if len(arguments) == 1 and self._kind_named(arguments[0]) is Kind.POINT:
                return self._applied(node, self.names.hypothesis(head, is_called=True), arguments)
            self.names.require_not_later(name)
            raise invalid(node, names.unknown_call(name, self.names.visible))
        if names.is_defined_by_prelude(name):
            return self._from_prelude(node, name, arguments)
        if name in ("argmin", "argmax", "all", "any", "sum", "mean", "law"):
            raise invalid(node, f"takes a loop, as in {name}(… for g in H).")
        if name in names.DECLARERS:
            raise invalid(node, f"needs a name of its own, as in a = {name}(…).")
        if name not in (*names.FUNCTIONS, "loss", "dist"):
            raise invalid(node, "cannot be called in this way here.")
        count = 2 if name in ("loss", "dist") else 1
        if len(arguments) < 2 if name in ("min", "max") else len(arguments) != count:
            raise invalid(node, "has the wrong number of arguments.")
        kind = Kind.POINT if name == "dist" else Kind.NUMBER
        return calculated(name, *(self.expect(argument, kind) for argument in arguments))

    def _argument(self, node: tree.Node) -> Item:
        return self.expect(node, Kind.FUNCTION) if self.names.is_new(node) else self.item(node)

    def expanded(self, macro: Macro, arguments: Sequence[Meaning]) -> Item:
        """Write out a definition. As in Python, each argument must have a value, used or not."""
        given = dict(zip(macro.definition.parameters, arguments, strict=True))
        self._macros += 1
        with self.names.local({**macro.visible, **given}):
            found = self.item(macro.definition.value)
        self._macros -= 1
        if not isinstance(found, Term) or found.kind is Kind.FUNCTION:
            return found
        strict = [a for a, _, _ in arguments if isinstance(a, Term) and a.kind is not Kind.FUNCTION]
        return found._replace(defined=op("and", *(a.defined for a in strict), found.defined))

    def _risk(
        self, node: tree.Call, family: str, domain: Term, arguments: Sequence[tree.Node]
    ) -> Term:
        if len(arguments) not in ((1,) if family == "E" else (1, 2)):
            raise invalid(node, "has the wrong number of hypotheses.")
        labels = terms.labeling(domain)
        functions = [self.expect(argument, Kind.FUNCTION) for argument in arguments]
        if isinstance(domain.value, Const) and [f.value for f in functions] == [labels.value]:
            self.self_risks.add(int(domain.value.value))
        if family == "E":
            return builtin("E", domain, *functions)
        sides = [*functions, labels][:2]
        if family == "Rhat":
            sides = [terms.as_seen(side, domain) for side in sides]
        return builtin("_risk", terms.masses(domain, is_drawn=family == "Rhat"), *sides)

    def _applied(self, node: tree.Node, called: Item, arguments: Sequence[tree.Node]) -> Term:
        if not isinstance(called, Term) or called.kind not in (Kind.FUNCTION, Kind.DISTRIBUTION):
            raise invalid(node, "cannot be called or indexed. Write a product with *.")
        if called.kind is Kind.FUNCTION:
            if len(arguments) != 1:
                raise invalid(node, "must be given one point, as in h(x).")
            return terms.prediction(called, self.expect(arguments[0], Kind.POINT).value)
        masses = lambda_of(called)
        if self.in_prelude and not isinstance(outcome := self.item(arguments[0]), Term):
            return number(core.applied(masses, *(part.value for part in outcome)), called.defined)
        if len(arguments) != len(masses.over):
            raise invalid(node, "has the wrong number of arguments, as against P0(x) and D0(x, y).")
        given = list(map(self._element, arguments, masses.over))
        mass = core.applied(masses, *(each.value for each in given))
        return number(mass, called.defined, *(each.defined for each in given))

    def _element(self, node: tree.Node, over: Expr) -> Term:
        if _SORTS.get(over) is Sort.DOMAIN:
            return self.domain(node, among=over)
        found = self.expect(node, _KINDS.get(_SORTS.get(over, Sort.REAL), Kind.NUMBER))
        if over is core.H and not isinstance(found.value, Var):
            raise invalid(node, "is not a member of H, so it has no weight.")
        return found

    def _from_prelude(self, node: tree.Node, name: str, arguments: Sequence[tree.Node]) -> Term:
        parameters = names.prelude()[name].parameters
        has_pair = parameters[-2:] in (("P", "Q"), ("U", "V"), ("j", "k"))
        if has_pair and len(arguments) == len(parameters) - 2:
            arguments = [*arguments, *(tree.Number(n.value) for n in (core.ZERO, core.ONE))]
        if len(arguments) != len(parameters):
            shown = (
                {"P": "0", "U": "0", "j": "0", "Q": "2", "V": "2"}.get(p, p) for p in parameters
            )
            form = f"{name}({', '.join(shown)})" if parameters else name
            raise invalid(node, f"has the wrong arguments. Write {form}, with domains by number.")
        given = []
        for parameter, argument in zip(parameters, arguments, strict=True):
            if parameter in ("j", "k"):
                given.append(self.domain(argument))
            elif parameter in ("P", "Q", "U", "V"):
                given.append(self.expect(argument, Kind.DISTRIBUTION))
                if parameter in "PQ" and lambda_of(given[-1]).over != (core.X,):
                    raise invalid(node, "takes distributions on the points, such as P0 and P1.")
            else:
                given.append(
                    self.expect(
                        argument, Kind.FUNCTION if parameter in ("a", "b", "h") else Kind.NUMBER
                    )
                )
        self.builtins.add(name)
        return builtin(name, *given)

    def _for_prelude(self, node: tree.Call, name: str, arguments: Sequence[Any]) -> Term | None:
        match name:
            case "provided":
                test, value = self.condition(arguments[0]), self.number(arguments[2])
                holds = terms.guard(test.value, arguments[1].text)
                return number(value.value, test.defined, holds, value.defined)
            case "apart":
                first, second = (self.expect(each, Kind.FUNCTION) for each in arguments[:2])
                x = self._term(arguments[2]).value
                needs = (terms.defined_at(function, x) for function in (first, second))
                return number(op(name, first.value, second.value, x), *needs)
            case "transport":
                return calculated(name, *map(self._term, arguments))
        return self._from_prelude(node, name, arguments) if name[0] == "_" else None

    # Loops

    def _loop(self, node: tree.Loop) -> Term:
        kind = node.kind
        if kind in ("argmin", "argmax"):
            raise invalid(node, f"is not a hypothesis until it has a name: h = {kind}(…).")
        if kind not in ("sum", "min", "max", "all", "any", "mean", "law"):
            raise invalid(node, names.unknown_call(kind, ()))
        if not self.names.is_builtin(kind):
            raise invalid(node, f"needs the built-in {kind}, but the claim uses that name itself.")
        with self.names.local(self.names.visible):
            loop = self.opened(node)
            if kind in ("all", "any"):
                return terms.reduced(kind, loop, self.condition(node.body))
            body = self.item(node.body)
            if kind == "law":
                node.body.parts if isinstance(node.body, tree.Tuple) else (node.body,)
                parts = (
                    [self.expect(node.body, Kind.NUMBER, body)]
                    if isinstance(body, Macro)
                    else [body]
                    if isinstance(body, Term)
                    else body
                )
                return distributions.law(
                    loop, [terms.as_number(p) if p.kind is Kind.CONDITION else p for p in parts]
                )
            if kind == "sum" and isinstance(body, Term) and body.kind is Kind.DISTRIBUTION:
                return distributions.summed(loop, body)
            if kind == "mean":
                return distributions.mean(loop, self.number(node.body, body))
            return terms.reduced(kind, loop, self.number(node.body, body))

    def opened(self, node: tree.Loop) -> Range:
        """Give a loop's names their meaning, in a `local` block, and return what it goes over."""
        variables, over, tests, weights, sums_to_one = list[Var](), list[Expr](), [], [], True
        taken = [name for clause in node.clauses for name in clause.names]
        for name in taken:
            if names.is_reserved(name) or taken.count(name) > 1:
                raise invalid(node, f"redefines {name}. Choose another name.")
        for clause in node.clauses:
            sets, masses = self._ranged(node, clause)
            if any(not each.free.isdisjoint(variables) for each in sets):
                raise invalid(node, "has a law that uses an earlier `for`. Nest two loops instead.")
            own = [self.names.variable(_SORTS.get(each, Sort.REAL)) for each in sets]
            items = tuple(Term(_KINDS.get(v.sort, Kind.NUMBER), v) for v in own)
            given = [items] if self.in_prelude and clause.names == ("w",) else items
            if len(given) != len(clause.names):
                raise invalid(
                    node, "must name each part of a draw: `for x in P0`, `for x, y in D0`."
                )
            self.names.visible.update(zip(clause.names, map(Meaning, given), strict=True))
            if masses is not None:
                weights.append(core.applied(lambda_of(masses), *own))
                tests.append(condition(core.related("!=", weights[-1], core.ZERO), masses.defined))
            tests += map(self.condition, clause.tests)
            sums_to_one &= masses is not None and masses.sums_to_one and not clause.tests
            variables += own
            over += sets
        test = terms.connected("and", tests or [condition(core.TRUE)])
        return Range(tuple(variables), tuple(over), test, op("*", *weights), sums_to_one)

    def _ranged(self, node: tree.Loop, clause: tree.For) -> tuple[Sequence[Expr], Term | None]:
        """Return the sets that a `for` goes over, and its distribution if it has one."""
        match clause.over:
            case tree.Call(tree.Name("outcomes"), arguments) if self.in_prelude:
                return distributions.outcomes(list(map(self._term, arguments))).over, None
        found = None if self.names.is_new(clause.over) else self.item(clause.over)
        if isinstance(found, Term) and found.kind is Kind.SET:
            return [found.value], None
        if (
            not isinstance(found, Term)
            or not isinstance(found.value, Bind)
            or found.kind is not Kind.DISTRIBUTION
        ):
            raise invalid(
                node, "must range over H, X, Y, domains, sources or a distribution: `for g in H`."
            )
        if node.kind == "sum":
            raise invalid(node, "sums over a distribution. Write mean(…), or sum(… for x in X).")
        return found.value.over, found


def _negated(test: Term) -> Term:
    return test._replace(value=op("not", test.value))


def _is_spread_or_zero(operand: Term) -> bool:
    return operand.kind is Kind.DISTRIBUTION or operand.value is core.ZERO


@lru_cache(maxsize=4096)
def builtin(name: str, *arguments: Term) -> Term:
    """Return a definition from the prelude, at these arguments, under its own name."""
    definition = names.prelude()[name]
    free = (v for each in arguments for part in (each.value, each.defined) for v in part.free)
    lowering = Lowering(Vocabulary(open_loops=max([0, *(-v.level for v in free)])), in_prelude=True)
    found = lowering.expanded(Macro(definition, {}), list(map(Meaning, arguments)))
    assert isinstance(found, Term)
    named = Builtin(name.lstrip("_"), tuple(each.value for each in arguments), found.value)
    return found._replace(value=named)

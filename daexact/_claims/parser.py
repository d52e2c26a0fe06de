"""Parsing a claim into its syntax tree. Only the forms of the claim language are accepted."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from daexact import limits
from daexact._claims import tree
from daexact._claims.builtins import FUNCTIONS, constant_value
from daexact._claims.masses import MASS, mass_relation, mentions_mass
from daexact._claims.syntax import python_statements
from daexact._claims.tree import Claim, Condition, Function, Node, Statement, Term, Variable
from daexact._exact.rationals import to_fraction
from daexact.errors import InvalidInput, TooLarge, Undefined, quoted, suggestion

_DIVERGENCES = ("tv", "dh", "hdh", "disc", "lambda_star")
_WORDS = {*_DIVERGENCES, *FUNCTIONS, "vc", "H", "argmin", "argmax", "all", "any", "assume"}
_INDEXED = re.compile(r"(Rhat|R|E|P|f|n)(0|[1-9]\d{0,8})", re.ASCII)
_MISSPELT_LABELING = re.compile(r"[fF](_?(\d+|[sStTkK]|src|tgt|source|target))?")
_MISSPELT_RISK = re.compile(r"(R|r|L|eps|epsilon|ε|err|risk)_?(\d*|[sStTPQk]|source|target)")
_RELATIONS: dict[type, tree.Relation] = {
    ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">",
}  # fmt: skip
_OPERATORS: dict[type, Any] = {ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


def parse(text: str, constants: Collection[str] = ()) -> Claim:
    """Parse a claim in which the names in `constants` stand for numbers.

    >>> [variable.name for variable in parse("R0(h) <= R1(h) + lambda_star + hdh").free]
    ['h']
    """
    if not isinstance(text, str):
        raise InvalidInput(f"A claim must be text, not {quoted(text)}.")
    return _parse(text, tuple(constants))


@lru_cache(maxsize=512)
def _parse(text: str, constants: tuple[str, ...]) -> Claim:
    return _Parser(text, constants).claim()


def _is_builtin(name: str) -> bool:
    return name in _WORDS or _INDEXED.fullmatch(name) is not None


class _Parser:
    def __init__(self, text: str, constants: tuple[str, ...]) -> None:
        self.text = text
        self.source, self.lines = python_statements(text)
        self.names: dict[str, Node] = {}
        self.unused: dict[str, str] = {}
        self.locals: list[dict[str, Variable]] = []
        self.free: dict[str, Variable] = {}
        self.size = self.depth = self.deepest = 0
        self.extents: dict[str, tuple[int, int]] = {}
        for name in constants:
            if not str(name).isidentifier() or _is_builtin(name):
                raise InvalidInput(f"{quoted(name)} cannot be the name of a constant.")
            self.names[name] = tree.Parameter(name)
            self.unused[name] = f"The constant {name} is given, but the claim does not use it."

    def claim(self) -> Claim:
        limits.CLAIM_STATEMENTS.enforce(len(self.source), "The claim")
        parsed = [self.statement(node) for node in self.source]
        if not parsed or not isinstance(parsed[-1], tree.Require):
            raise InvalidInput(
                f"The claim {quoted(self.text)} must end with a condition, such as hdh <= tv. "
                "Equality is written ==."
            )
        for complaint in self.unused.values():
            raise InvalidInput(complaint)
        statements = tuple(statement for statement in parsed if statement is not None)
        return Claim(statements, tuple(self.free.values()), self.text)

    def statement(self, node: ast.stmt) -> Statement | None:
        match node:
            case ast.Assign([ast.Name(name)], value):
                return self.definition(name, value)
            case ast.Expr(ast.Call(ast.Name("assume"), [premise], [])):
                return tree.Assume(self.condition(premise, premise=True))
            case ast.Expr(value):
                return tree.Require(self.condition(value))
        raise self.invalid(node, "is not a definition, a premise or a condition.")

    def definition(self, name: str, value: ast.expr) -> Statement | None:
        size, self.deepest = self.size, 0
        statement: Statement | None = None
        match value:
            case ast.Call(ast.Name("argmin" | "argmax" as kind), [ast.GeneratorExp() as over], []):
                among = self.over_class(kind[3:], over)
                if len(among.variables) != 1:
                    raise self.invalid(value, "picks one hypothesis, so it takes one `for`.")
                meaning: Node = Variable(name)
                statement = tree.Pick(Variable(name), among)
            case _ if self.is_function(value) and not self.is_new(value):
                meaning = self.function(value)
            case _ if self.is_condition(value):
                condition = self.condition(value)
                meaning = tree.Connective("and", (condition,), name)
                statement = tree.Define(name, condition)
            case _:
                term = self.term(value)
                meaning, statement = tree.Named(name, term), tree.Define(name, term)
        if _is_builtin(name):
            raise InvalidInput(f"{name} is built in and cannot be redefined. Equality is ==.")
        if name in self.names or name in self.free:
            raise InvalidInput(f"{name} is defined after it already has a meaning. Rename one.")
        self.names[name] = meaning
        self.unused[name] = f"{name} is defined but never used. Use it, or remove it."
        if isinstance(statement, tree.Define):
            self.extents[name] = (self.size - size, self.deepest)
        return statement

    def condition(self, node: ast.expr, *, premise: bool = False) -> Condition:
        with self.nested():
            match node:
                case ast.BoolOp(word, values):
                    is_and = isinstance(word, ast.And)
                    parts = [self.condition(part, premise=premise and is_and) for part in values]
                    return tree.Connective("and" if is_and else "or", tuple(parts))
                case ast.UnaryOp(ast.Not(), operand):
                    return tree.Not(self.condition(operand))
                case ast.Compare(left, operators, rest):
                    links = zip(operators, pairwise([left, *rest]), strict=True)
                    parts = [self.comparison(node, op, *pair, premise) for op, pair in links]
                    return parts[0] if len(parts) == 1 else tree.Connective("and", tuple(parts))
                case ast.Call(ast.Name("all" | "any" as kind), [ast.GeneratorExp() as over], []):
                    quantifier: Condition = self.over_class(kind, over)
                    return quantifier
                case ast.Name(name) if isinstance(meaning := self.lookup(name), Condition):
                    return meaning
        self.term(node)  # Its complaint, if it has one, is the more exact.
        raise self.invalid(node, "is a number where a condition is needed. Compare it to another.")

    def comparison(
        self, whole: ast.expr, operator: ast.cmpop, left: ast.expr, right: ast.expr, premise: bool
    ) -> Condition:
        result: Condition
        if isinstance(operator, ast.In | ast.NotIn):
            if not (isinstance(right, ast.Name) and right.id == "H"):
                raise self.invalid(whole, "must test membership in H.")
            result = tree.InClass(self.function(left))
            return tree.Not(result) if isinstance(operator, ast.NotIn) else result
        if (relation := _RELATIONS.get(type(operator))) is None:
            raise self.invalid(whole, "is not a comparison of the claim language. Use == or !=.")
        if premise and (mentions_mass(left) or mentions_mass(right)):
            return mass_relation(relation, left, right, self.term, self.invalid)
        sides = (left, right)
        known = [side for side in sides if self.is_function(side) and not self.is_new(side)]
        if relation in ("==", "!=") and (known or all(map(self.is_new, sides))):
            result = tree.SameFunction(self.function(left), self.function(right))
            return tree.Not(result) if relation == "!=" else result
        return tree.Comparison(relation, self.term(left), self.term(right))

    def term(self, node: ast.expr) -> Term:
        with self.nested():
            term = self.unchecked_term(node)
        if isinstance(term, tree.Operation | tree.Call):
            try:
                constant_value(term)  # Refuses 9**9**9 now, whichever reader comes next.
            except TooLarge as error:
                raise self.invalid(node, f"is too large. {error}") from None
            except Undefined:
                pass
        return term

    def unchecked_term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int() | float() as value) if not isinstance(value, bool):
                return tree.Number(to_fraction(self.spelling(node), "A number in the claim"))
            case ast.UnaryOp(ast.USub(), operand):
                return tree.Negative(self.term(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.term(operand)
            case ast.BinOp(_, ast.Add() | ast.Sub()):
                return self.sum(node)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return tree.Operation(_OPERATORS[type(operator)], self.term(left), self.term(right))
            case ast.Name(name):
                return self.named_number(name)
            case ast.Call(ast.Name(name), arguments, []):
                return self.call(node, name, arguments)
        if self.is_condition(node):
            raise self.invalid(node, "is a condition where a number is needed.")
        raise self.invalid(node, "is not part of the claim language.")

    def sum(self, node: ast.expr) -> Term:
        signed = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            signed.append((isinstance(node.op, ast.Sub), node.right))
            node = node.left
        parts = [(False, node), *reversed(signed)]
        return tree.Sum(
            tuple(tree.Negative(self.term(n)) if minus else self.term(n) for minus, n in parts)
        )

    def named_number(self, name: str) -> Term:
        meaning = self.lookup(name)
        if isinstance(meaning, tree.Named | tree.Parameter):
            return meaning
        if name in _DIVERGENCES:
            return tree.Divergence(name)  # type: ignore[arg-type]
        if name == "vc":
            return tree.VcDimension()
        if (indexed := _INDEXED.fullmatch(name)) and indexed[1] == "n":
            return tree.SampleSize(self.domain(indexed[2]))
        if MASS.fullmatch(name):
            raise InvalidInput(f"{name} can stand only in a premise, such as assume(P0 <= 2*P1).")
        if meaning is not None or _is_builtin(name):
            raise InvalidInput(f"{name} is not a number. A risk is written R0(h) or R0(h, g).")
        raise InvalidInput(
            f"The claim has the unknown name {quoted(name)}. If it is a constant, give it with "
            f"--set {name[:40]}=VALUE. {suggestion(name, [*_DIVERGENCES, 'vc', *self.names])}"
        )

    def call(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> Term:
        if (indexed := _INDEXED.fullmatch(name)) and indexed[1] in ("R", "Rhat", "E"):
            domain = self.domain(indexed[2])
            if len(arguments) not in ((1,) if indexed[1] == "E" else (1, 2)):
                raise self.invalid(node, "has the wrong number of hypotheses.")
            first, second, *_ = (*map(self.function, arguments), tree.Labeling(domain))
            if indexed[1] == "E":
                return tree.Excess(domain, first)
            return tree.Risk(domain, first, second, empirical=indexed[1] == "Rhat")
        match arguments:
            case [ast.Constant(), ast.Constant()] if name in _DIVERGENCES:
                first_domain, second_domain = (self.domain(self.spelling(a)) for a in arguments)
                return tree.Divergence(name, first_domain, second_domain)  # type: ignore[arg-type]
            case _ if name in _DIVERGENCES:
                raise self.invalid(node, f"takes two domains' numbers, as in {name}(0, 2).")
            case [ast.GeneratorExp() as over] if name in ("min", "max"):
                extremum: Term = self.over_class(name, over)
                return extremum
            case _ if name in FUNCTIONS:
                if not arguments or (len(arguments) > 1) != (name in ("min", "max")):
                    raise self.invalid(node, "has the wrong number of arguments.")
                return tree.Call(name, tuple(map(self.term, arguments)))  # type: ignore[arg-type]
        if name in ("argmin", "argmax"):
            raise self.invalid(node, f"needs a name of its own: h = {name}(R1(g) for g in H).")
        if _is_builtin(name) or name in self.names:
            raise self.invalid(node, "cannot be called in this way here.")
        if _MISSPELT_RISK.fullmatch(name):
            raise self.invalid(
                node, "looks like a risk: the target's is R0(h), the source's R1(h)."
            )
        known = ["R0", "R1", "E0", "E1", "Rhat0", "Rhat1", *_DIVERGENCES, *FUNCTIONS]
        raise self.invalid(
            node, f"calls the unknown name {quoted(name)}. {suggestion(name, known)}"
        )

    def over_class(self, kind: Any, node: ast.GeneratorExp) -> Any:
        scope: dict[str, Variable] = {}
        self.locals.append(scope)
        filters = []
        for clause in node.generators:
            match clause:
                case ast.comprehension(ast.Name(name), ast.Name("H"), tests, 0):
                    if _is_builtin(name) or name in scope:
                        raise self.invalid(node, f"redefines {name}. Choose another name.")
                    scope[name] = Variable(self.uncaptured(name), len(self.locals))
                    filters += [self.condition(test) for test in tests]
                case _:
                    raise self.invalid(node, "must range over the class, as in `for g in H`.")
        limits.CLAIM_DEPTH.enforce(sum(map(len, self.locals)), "The claim")
        test = tree.Connective("and", tuple(filters)) if filters[1:] else next(iter(filters), None)
        variables = tuple(scope.values())
        result = (
            tree.Extremum(kind, variables, self.term(node.elt), test)
            if kind in ("min", "max")
            else tree.Quantifier(kind, variables, self.condition(node.elt), test)
        )
        self.locals.pop()
        return result

    def uncaptured(self, name: str) -> str:
        """After `s = h`, s is printed as h, so a `for h` must be printed as something else."""
        if any(m == Variable(name) and alias != name for alias, m in self.names.items()):
            while name in self.text:
                name += "_"
        return name

    def function(self, node: ast.expr) -> Function:
        if isinstance(node, ast.Constant) and self.spelling(node) in ("0", "1"):
            return tree.Constant(int(self.spelling(node)))
        if not (isinstance(node, ast.Name) and self.is_function(node)):
            raise self.invalid(node, "is not a hypothesis, a labeling such as f0, or 0 or 1.")
        if isinstance(meaning := self.lookup(node.id), Function):
            return meaning
        if _is_builtin(node.id):
            return tree.Labeling(self.domain(node.id[1:]))
        if _MISSPELT_LABELING.fullmatch(node.id):
            raise self.invalid(
                node, "looks like a labeling. The target's is f0 and the first source's is f1."
            )
        limits.CLAIM_DEPTH.enforce(len(self.free) + 1, "The claim")
        return self.free.setdefault(node.id, Variable(node.id))

    def meaning(self, name: str) -> Node | None:
        scopes: tuple[Mapping[str, Node], ...] = (*reversed(self.locals), self.names, self.free)
        return next((scope[name] for scope in scopes if name in scope), None)

    def lookup(self, name: str) -> Node | None:
        """Return what a name means, and count that as a use of it."""
        meaning = self.meaning(name)
        if meaning is not None and meaning is self.names.get(name):
            self.unused.pop(name, None)
            self.grow(*self.extents.get(name, (0, 0)))
        return meaning

    def is_new(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and not (_is_builtin(node.id) or self.meaning(node.id))

    def is_function(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Name):
            return False
        is_labeling = node.id[0] == "f" and _is_builtin(node.id)
        return is_labeling or self.is_new(node) or isinstance(self.meaning(node.id), Function)

    def is_condition(self, node: ast.expr) -> bool:
        match node:
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return True
            case ast.Call(ast.Name(name)):
                return name in ("all", "any")
        return isinstance(node, ast.Name) and isinstance(self.meaning(node.id), Condition)

    def domain(self, digits: str) -> int:
        index = to_fraction(digits, "A domain's number")
        if index != Fraction(int(index)):
            raise InvalidInput(f"{quoted(digits)} is not a domain's number.")
        limits.DOMAINS.enforce(int(index) + 1, "The claim")
        return int(index)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        self.grow(1, 0)
        yield
        self.depth -= 1

    def grow(self, size: int, depth: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, self.depth + depth)
        limits.CLAIM_TERMS.enforce(self.size, "The claim")
        limits.CLAIM_DEPTH.enforce(self.deepest, "The claim")

    def spelling(self, node: ast.expr | ast.stmt) -> str:
        """Return a node's own text, or its first line. Digits never pass through a float."""
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        return self.lines[node.lineno - 1][node.col_offset : end].decode()

    def invalid(self, node: ast.expr | ast.stmt, complaint: str) -> InvalidInput:
        return InvalidInput(f"In the claim, {quoted(self.spelling(node))} {complaint}")

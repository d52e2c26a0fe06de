"""A claim's verdict by brute force, straight from its text. It shares no code with daexact.

Besides the four verdicts, the twin may answer one of NO_OPINION.
"""

import ast
import operator
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, product
from math import factorial, prod

from tests.differential.arithmetic import INF, TOO_CLOSE, UNSPECIFIED, NoOpinion, power
from tests.differential.distributions import Masses, total
from tests.differential.plain import PlainCase
from tests.differential.reading import (
    DECLARATIONS,
    DIVERGENCES,
    NUMBERED,
    called,
    names_in,
    read,
)
from tests.differential.world import Point, Tabulated, World, extreme

NO_OPINION = (TOO_CLOSE, UNSPECIFIED)
_WORST_FIRST = ("refuted", *NO_OPINION, "unknown", "holds", "inapplicable")
_OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: power, ast.Lt: operator.lt, ast.LtE: operator.le, ast.Eq: operator.eq,
    ast.NotEq: operator.ne, ast.GtE: operator.ge, ast.Gt: operator.gt,
}  # fmt: skip
_REDUCERS = {
    "sum": total,
    "min": partial(extreme, min),
    "max": partial(extreme, max),
    "all": lambda values: Fraction(all(values)),
    "any": lambda values: Fraction(any(values)),
}


def verdict(text, masses, labels, rows, constants=None):
    """Return the verdict on a case with two labels and zero-one loss."""
    return check(text, PlainCase(masses, labels, rows), constants)


def check(text, case, constants=None):
    """Return the verdict on a plain case."""
    return _worst(_by_hypotheses(text, case, constants))


def sampled(text, case, n, delta=0, constants=None, each=False):
    """Return the verdict over all samples of the sizes `n`, and the chances of failure and of no
    value. A sample on which the claim is false somewhere counts only as a failure.

    With `each`, every choice of the free hypotheses is judged alone, and the worst counts.
    """
    world, chances = World(case), Counter()
    for drawn in product(*(_samples(world.joint(k), size) for k, size in enumerate(n))):
        with_sample = replace(case, samples=[draws for draws, _ in drawn])
        found = _by_hypotheses(text, with_sample, constants)
        for choice, outcome in enumerate(found if each else [_worst(found)]):
            chances[outcome, choice] += prod(chance for _, chance in drawn)
    greatest = Counter()
    for (outcome, _), chance in chances.items():
        greatest[outcome] = max(greatest[outcome], chance)
    outcomes = {"holds" if outcome == "refuted" else outcome for outcome in greatest}
    if greatest["refuted"] > Fraction(delta) and outcomes.isdisjoint(NO_OPINION):
        outcomes.add("refuted")
    return _worst(outcomes), greatest["refuted"], greatest["unknown"]


def value_of(text, case):
    """Return the value of an expression that follows any definitions, or raise ArithmeticError."""
    evaluator, names = Evaluator(case), {}
    *before, last = read(text).statements
    for statement in before:
        if isinstance(statement, ast.Assign):
            name, *parameters = names_in(statement.targets[0])
            [meaning] = evaluator.meanings(name, parameters, statement.value, names)
            names = names | {name: meaning}
    return evaluator.value(last.value, names)


def _worst(outcomes):
    return min(outcomes, key=_WORST_FIRST.index)


def _by_hypotheses(text, case, constants):
    constants = {name: _given(value) for name, value in (constants or {}).items()}
    evaluator, reading = Evaluator(replace(case, values=case.values | constants)), read(text)
    free = [name for name in reading.free if name not in constants]
    return [
        evaluator.run(reading.statements, constants | dict(zip(free, chosen, strict=True)))
        for chosen in product(evaluator.world.rows, repeat=len(free))
    ]


def _given(value):
    return list(map(Fraction, value)) if isinstance(value, list) else Fraction(value)


def _samples(joint, size):
    """Yield each possible sample, without its order, and its chance."""
    for draws in combinations_with_replacement(joint.support(), size):
        orders = factorial(size) // prod(map(factorial, Counter(draws).values()))
        yield draws, orders * prod(joint[draw] for draw in draws)


class Evaluator:
    """A condition is the number 1 or 0, and whatever is undefined raises ArithmeticError."""

    def __init__(self, case):
        self.world = World(case)
        self.outcomes = []

    def run(self, statements, names):
        statement, *rest = statements
        try:
            if isinstance(statement, ast.Assign):
                name, *parameters = names_in(statement.targets[0])
                meanings = self.meanings(name, parameters, statement.value, names)
                following = [names | {name: meaning} for meaning in meanings]
            elif called(statement.value) in ("assume", "setting"):
                following = [names] if self.value(statement.value, names) else []
            elif self.value(statement.value, names):
                following = [names]
            else:
                return "refuted"
        except ArithmeticError:
            return "unknown"
        except NoOpinion as cause:
            return str(cause)
        if not rest:
            return "holds"
        return _worst(["inapplicable", *(self.run(rest, inner) for inner in following)])

    def meanings(self, name, parameters, node, names):
        """Return what a definition may mean: every tie, or nothing for a value out of range."""
        if parameters:
            return [
                lambda *given: self.value(node, names | dict(zip(parameters, given, strict=True)))
            ]
        kind = called(node) if called(node) not in names else None
        if kind in ("argmin", "argmax"):
            [over] = node.args
            passed = [inner for inner, _ in self.passing(over.generators, names)]
            scores = [self.value(over.elt, inner) for inner in passed]
            best, variable = _REDUCERS[kind[3:]](scores), over.generators[0].target.id
            return [p[variable] for p, score in zip(passed, scores, strict=True) if score == best]
        if kind not in DECLARATIONS:
            return [self.value(node, names)]
        given = _given(self.world.case.values[name])
        arguments = [self.value(argument, names) for argument in node.args]
        if kind == "weights":
            fits = len(given) == len(arguments[0]) and min(given) >= 0 and sum(given) == 1
            return [Masses(zip(arguments[0], given, strict=True))] if fits else []
        low, high = arguments or (-INF, INF)
        if kind == "real":
            return [given] if low <= given <= high else []
        return [Tabulated(given)] if low <= min(given) and max(given) <= high else []

    def value(self, node, names):
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name):
                return names[name] if name in names else self.built_in(name)
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as over]):
                return self.reduced(name, over, names)
            case ast.Call(function, arguments, keywords):
                arguments = [self.value(argument, names) for argument in arguments]
                name = called(node) if called(node) not in names else None
                if name in DIVERGENCES:
                    return self.world.divergence(name, *arguments)
                if name == "setting":
                    stated = {word.arg: self.value(word.value, names) for word in keywords}
                    return self.world.is_in_setting(**stated)
                if name == "assume":
                    return arguments[0]
                function = self.value(function, names)  # A number stands for a constant function.
                return function(*arguments) if callable(function) else function
            case ast.Subscript(ast.Name(name), index):
                index = self.value(index, names)
                if name not in names:
                    return self.world.families[name](self.world.domain(index))
                if index not in names[name]:
                    raise ArithmeticError
                return names[name][index]
            case ast.Tuple(parts):
                return tuple(self.value(part, names) for part in parts)
            case ast.UnaryOp(ast.Not(), inner):
                return Fraction(not self.value(inner, names))
            case ast.UnaryOp(sign, inner):
                return self.value(inner, names) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left, sign, right):
                left, right = self.value(left, names), self.value(right, names)
                if isinstance(sign, ast.Mult) and isinstance(right, Masses):
                    left, right = right, left
                return _OPERATORS[type(sign)](left, right)
            case ast.BoolOp(word, parts):
                join = all if isinstance(word, ast.And) else any
                return Fraction(join(self.value(part, names) for part in parts))
            case ast.IfExp(test, chosen, otherwise):
                return self.value(chosen if self.value(test, names) else otherwise, names)
            case ast.Compare(left, relations, rest):
                left = self.value(left, names)
                for relation, side in zip(relations, rest, strict=True):
                    right = self.value(side, names)
                    if not self.compare(type(relation), left, right):
                        return Fraction(0)
                    left = right
                return Fraction(1)
        raise SyntaxError(f"The twin cannot read {ast.dump(node)}.")

    def built_in(self, name):
        if name in DIVERGENCES:
            return self.world.divergence(name)
        if name == "vc":
            return self.world.once("vc", self.world.vc)
        if numbered := NUMBERED.fullmatch(name):
            return self.world.families[numbered[1]](int(numbered[2]))
        return self.world.names[name]

    def compare(self, relation, left, right):
        if relation in (ast.In, ast.NotIn):
            return any(self.compare(ast.Eq, left, each) for each in right) == (relation is ast.In)
        if relation is ast.NotEq:
            return not self.compare(ast.Eq, left, right)
        if isinstance(left, Masses):
            return all(_OPERATORS[relation](left(value), right(value)) for value in left | right)
        if callable(left) or callable(right):
            return self.world.same(left, right)
        return _OPERATORS[relation](left, right)

    def passing(self, clauses, names):
        """Yield the names and the chance of each draw that passes the filters."""
        if not clauses:
            yield names, Fraction(1)
            return
        clause, *rest = clauses
        over, variables = self.value(clause.iter, names), names_in(clause.target)
        masses = over.support() if isinstance(over, Masses) else dict.fromkeys(over, 1)
        whole = total(masses.values())
        for member, mass in masses.items():
            parts = member if isinstance(clause.target, ast.Tuple) else [member]
            inner = names | dict(zip(variables, parts, strict=True))
            if all(self.value(test, inner) for test in clause.ifs):
                for innermost, chance in self.passing(rest, inner):
                    yield innermost, chance * mass / whole

    def reduced(self, name, over, names):
        found = [(self.value(over.elt, at), p) for at, p in self.passing(over.generators, names)]
        if name in _REDUCERS:
            return _REDUCERS[name]([value for value, _ in found])
        if not found:
            raise ArithmeticError
        passed = total(chance for _, chance in found)
        if name == "mean":
            return total(value * chance for value, chance in found) / passed
        return total(Masses({self.outcome(value): chance / passed}) for value, chance in found)

    def outcome(self, value):
        """Return one object for all equal numbers, so that irrational ones can be keys."""
        if isinstance(value, Point | tuple | Tabulated):
            return value
        if value not in self.outcomes:
            self.outcomes.append(value)
        return self.outcomes[self.outcomes.index(value)]

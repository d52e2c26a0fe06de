"""A claim's verdict by brute force, straight from its text. It shares no code with daexact."""

import ast
import operator
import re
from collections import Counter
from decimal import Context
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import factorial, prod

_DIGITS = Context(prec=90)
_TIE = Fraction(1, 10**60)  # Irrationals are rounded to 90 digits, and equal if this near.
_OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Eq: operator.eq,
    ast.NotEq: operator.ne, ast.GtE: operator.ge, ast.Gt: operator.gt,
}  # fmt: skip
_DIVERGENCES = ("tv", "dh", "hdh", "disc", "lambda_star")


def verdict(text, masses, labels, rows, constants=None, samples=None):
    """Return "refuted", "unknown", "holds" or "inapplicable", under zero-one loss.

    `masses` and `labels` have a list for each domain, and `rows` one for each hypothesis.
    `samples` has a list of draws (point, label) for each domain.
    """
    world = _World(text, masses, labels, rows, samples)
    given = {name: Fraction(value) for name, value in (constants or {}).items()}
    statements = ast.parse(text).body
    names = [node for s in statements for node in ast.walk(s) if isinstance(node, ast.Name)]
    called = {n.func.id for s in statements for n in ast.walk(s) if isinstance(n, ast.Call)}
    bound = {s.targets[0].id for s in statements if isinstance(s, ast.Assign)}
    local = {id(use) for s in statements for use in _local_uses(s)}
    free = {name.id for name in names if id(name) not in local} - called - bound - set(given)
    free = sorted(n for n in free - {"H", "vc", *_DIVERGENCES} if not re.fullmatch(r"[fPn]\d+", n))
    found = set()
    for chosen in product(world.rows, repeat=len(free)):
        found.update(world.run(statements, given | dict(zip(free, chosen, strict=True))))
    return next((v for v in ("refuted", "unknown", "holds") if v in found), "inapplicable")


def sampled(text, masses, labels, rows, n, delta=0, constants=None):
    """Return the verdict over all samples of the sizes `n`, and the chances of failure and of no
    value. A sample on which the claim is false somewhere counts only as a failure.
    """
    chances = Counter()
    for drawn in product(*map(_samples, masses, labels, n)):
        found = verdict(text, masses, labels, rows, constants, [draws for draws, _ in drawn])
        chances[found] += prod(chance for _, chance in drawn)
    if chances["refuted"] > Fraction(delta):
        found = "refuted"
    elif chances["unknown"]:
        found = "unknown"
    else:
        found = "inapplicable" if chances["inapplicable"] == 1 else "holds"
    return found, chances["refuted"], chances["unknown"]


def _samples(masses, labels, size):
    """Yield each possible sample, without its order, and its chance."""
    cells = {}
    for x, (mass, label) in enumerate(zip(masses, labels, strict=True)):
        cells[x, 0] = Fraction(mass) * (1 - Fraction(label))
        cells[x, 1] = Fraction(mass) * Fraction(label)
    for draws in combinations_with_replacement([cell for cell in cells if cells[cell]], size):
        orders = factorial(size) // prod(map(factorial, Counter(draws).values()))
        yield draws, orders * prod(cells[cell] for cell in draws)


def _local_uses(statement):
    for node in ast.walk(statement):
        if isinstance(node, ast.GeneratorExp):
            names = {clause.target.id for clause in node.generators}
            yield from (n for n in ast.walk(node) if isinstance(n, ast.Name) and n.id in names)


class _World:
    """Functions are tuples, and whatever is undefined raises ArithmeticError."""

    def __init__(self, text, masses, labels, rows, samples):
        self.samples = samples
        self.lines = text.encode().splitlines()
        self.masses = [tuple(map(Fraction, each)) for each in masses]
        self.labels = [tuple(map(Fraction, each)) for each in labels]
        self.rows = list(dict.fromkeys(tuple(map(int, row)) for row in rows))
        self.points = range(len(self.masses[0]))
        self.tie = 0
        self.known = {}

    def run(self, statements, names):
        statement, *rest = statements
        value = statement.value
        called = value.func.id if isinstance(value, ast.Call) else None
        try:
            if called in ("argmin", "argmax"):
                scored = self.listed(value.args[0], names)
                best = self.extreme(called[3:], [score for score, _ in scored])
                tied = [row for score, (row,) in scored if not self.sign(score - best)]
                following = [names | {statement.targets[0].id: row} for row in tied]
            elif isinstance(statement, ast.Assign):
                following = [names | {statement.targets[0].id: self.value(value, names)}]
            elif called == "assume":
                following = [names] if self.value(value.args[0], names) else []
            elif not self.value(value, names):
                return ["refuted"]
            else:
                following = [names]
        except ArithmeticError:
            return ["unknown"]
        return [v for inner in following for v in self.run(rest, inner)] if rest else ["holds"]

    def value(self, node, names):
        match node:
            case ast.Constant():
                spelt = self.lines[node.lineno - 1][node.col_offset : node.end_col_offset]
                return Fraction(spelt.decode())
            case ast.Name(name) if name in names:
                return names[name]
            case ast.Name("H"):
                return self.rows
            case ast.Name("vc"):
                return Fraction(max(map(len, self.shattered())))
            case ast.Name(name) if name in _DIVERGENCES:
                return self.divergence(name, 0, 1)
            case ast.Name(name) if name[0] == "n":
                return Fraction(len(self.samples[int(name[1:])]))
            case ast.Name(name):
                return self.labels[int(name[1:])]
            case ast.UnaryOp(sign, inner):
                apply = {ast.Not: operator.not_, ast.USub: operator.neg, ast.UAdd: operator.pos}
                return apply[type(sign)](self.value(inner, names))
            case ast.BinOp(left, sign, right):
                left, right = self.value(left, names), self.value(right, names)
                if isinstance(sign, ast.Div) and not self.sign(right):
                    raise ArithmeticError
                return _OPERATORS.get(type(sign), self.power)(left, right)
            case ast.BoolOp(word, parts):
                join = all if isinstance(word, ast.And) else any
                return join(self.value(part, names) for part in parts)
            case ast.Compare(left, relations, rest):
                links = zip(relations, [left, *rest], rest, strict=False)
                return all(self.compare(*link, names) for link in links)
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as over]):
                values = [value for value, _ in self.listed(over, names)]
                return {"all": all, "any": any}.get(name, lambda v: self.extreme(name, v))(values)
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, [self.value(argument, names) for argument in arguments])

    def call(self, name, arguments):
        if name in _DIVERGENCES:
            return self.divergence(name, *map(int, arguments))
        if name in ("min", "max"):
            return self.extreme(name, arguments)
        if name == "abs":
            return abs(arguments[0])
        if name in ("sqrt", "log", "exp"):
            return self.irrational(name, arguments[0])
        if name.startswith("Rhat"):
            return self.empirical(int(name[4:]), *map(self.function, arguments))
        domain = int(name[1:])
        risk = self.risk(domain, *map(self.function, arguments))
        return risk - min(self.risk(domain, g) for g in self.rows) if name[0] == "E" else risk

    def compare(self, relation, left, right, names):
        holds = _OPERATORS.get(type(relation))
        used = [n.id for side in (left, right) for n in ast.walk(side) if isinstance(n, ast.Name)]
        if any(re.fullmatch(r"P\d+", name) for name in used):
            at = [{f"P{k}": p[x] for k, p in enumerate(self.masses)} for x in self.points]
            gaps = [self.value(left, names | p) - self.value(right, names | p) for p in at]
            return all(holds(self.sign(gap), 0) for gap in gaps)
        left, right = self.value(left, names), self.value(right, names)
        if holds is None:
            return (self.function(left) in right) == isinstance(relation, ast.In)
        if isinstance(left, tuple) or isinstance(right, tuple):
            return holds(self.function(left), self.function(right))
        return holds(self.sign(left - right), 0)

    def listed(self, over, names):
        """Return the body's value and the variables' rows, wherever the filters pass."""
        found = []
        for chosen in product(self.rows, repeat=len(over.generators)):
            inner = names | {c.target.id: r for c, r in zip(over.generators, chosen, strict=True)}
            if all(self.value(test, inner) for clause in over.generators for test in clause.ifs):
                found.append((self.value(over.elt, inner), chosen))
        return found

    def function(self, value):
        return value if isinstance(value, tuple) else (value,) * len(self.points)

    def risk(self, domain, a, b=None):
        b = self.labels[domain] if b is None else b
        return sum(p * abs(u - v) for p, u, v in zip(self.masses[domain], a, b, strict=True))

    def empirical(self, domain, a, b=None):
        """The domain's own labeling stands for the mean label drawn at each point."""
        draws, own = self.samples[domain], self.labels[domain]
        drawn = {x: [y for z, y in draws if z == x] for x, _ in draws}
        seen = {x: Fraction(sum(ys), len(ys)) for x, ys in drawn.items()}
        a, b = (seen if f is None or f is own else f for f in (a, b))
        return Fraction(sum(abs(a[x] - b[x]) for x, _ in draws)) / len(draws)

    def divergence(self, name, i, j):
        if (name, i, j) not in self.known:
            if name == "lambda_star":
                found = min(self.risk(i, g) + self.risk(j, g) for g in self.rows)
            else:
                firsts = product((0, 1), repeat=len(self.points)) if name == "tv" else self.rows
                seconds = [self.function(0)] if name in ("tv", "dh") else self.rows
                pairs = product(firsts, seconds)
                found = max(abs(self.risk(i, a, b) - self.risk(j, a, b)) for a, b in pairs)
            self.known[name, i, j] = found
        return self.known[name, i, j]

    def shattered(self):
        for size in range(len(self.points) + 1):
            for some in combinations(self.points, size):
                if len({tuple(row[x] for x in some) for row in self.rows}) == 2**size:
                    yield some

    def extreme(self, kind, values):
        if not values:
            raise ArithmeticError
        return min(values) if kind == "min" else max(values)

    def sign(self, value):
        return (value > self.tie) - (value < -self.tie)

    def irrational(self, name, value):
        side = self.sign(value)
        if name != "exp" and side < (name == "log"):
            raise ArithmeticError
        self.tie = _TIE
        rounded = _DIGITS.divide(value.numerator if side else 0, value.denominator)
        return Fraction(getattr(_DIGITS, "ln" if name == "log" else name)(rounded))

    def power(self, base, exponent):
        if not self.sign(exponent - round(exponent)):
            return (base if self.sign(base) else Fraction(0)) ** round(exponent)
        if not self.sign(base) and exponent > 0:
            return Fraction(0)
        return self.irrational("exp", exponent * self.irrational("log", base))

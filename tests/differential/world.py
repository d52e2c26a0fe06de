"""What the built-in names mean on one plain case, each by its definition."""

from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product

from tests.differential import distributions
from tests.differential.arithmetic import INF, UNSPECIFIED, NoOpinion, exp, log, power, sqrt
from tests.differential.distributions import Masses, total
from tests.differential.plain import POWERS

ZERO, ONE = Fraction(0), Fraction(1)


class Point(int):
    """A position among the case's points."""


class Tabulated:
    """A function of the points. A noisy label among more than two is a tuple of chances."""

    def __init__(self, values):
        self.values = tuple(map(_exact, values))

    def __call__(self, x):
        if isinstance(self.values[x], tuple):
            raise ArithmeticError
        return self.values[x]


def _exact(label):
    if not isinstance(label, list | tuple):
        return Fraction(label)
    chances = tuple(map(Fraction, label))
    return Fraction(chances.index(1)) if 1 in chances else chances


def at(function, x):
    """A function is tabulated, defined by the claim, or a number that stands for a constant."""
    if isinstance(function, Tabulated):
        return function.values[x]
    return function(x) if callable(function) else function


def extreme(kind, values):
    if not values:
        raise ArithmeticError
    return kind(values)


class World:
    """`names` has the built-ins that stand alone, and `families` those with a domain's number."""

    def __init__(self, case):
        self.case = case
        self.points = [Point(x) for x in range(len(case.masses[0]))]
        self.masses = [
            Masses(zip(self.points, map(Fraction, each), strict=True)) for each in case.masses
        ]
        self.labels = [Tabulated(each) for each in case.labels]
        self.rows = [Tabulated(row) for row in dict.fromkeys(map(tuple, case.rows))]
        self.known = {}
        self.families = {
            "R": lambda k: partial(self.risk, k),
            "E": lambda k: partial(self.excess, k),
            "Rhat": lambda k: partial(self.empirical, k),
            "P": self.masses.__getitem__,
            "D": self.joint,
            "f": self.labels.__getitem__,
            "n": lambda k: Fraction(len(self.draws(k))),
        }
        domains = [Fraction(k) for k in range(len(self.masses))]
        self.names = {
            "X": self.points, "Y": self.label_set(), "H": self.rows, "inf": INF,
            "domains": domains, "sources": domains[1:], "K": domains[-1],
            "abs": abs, "sqrt": sqrt, "log": log, "exp": exp,
            "min": lambda *values: min(values), "max": lambda *values: max(values),
            "loss": self.loss, "dist": self.dist, "lipschitz": self.lipschitz, "bayes": self.bayes,
            "min_risk": self.min_risk,
            "renyi": lambda order, p=0, q=1: distributions.renyi(order, *self.two(p, q)),
        }  # fmt: skip

    def domain(self, number):
        for k in range(len(self.masses)):
            if number == k:
                return k
        raise ArithmeticError

    def once(self, key, compute):
        if key not in self.known:
            self.known[key] = compute()
        return self.known[key]

    # Labels and losses

    def label_set(self):
        if self.case.loss == "zero-one":
            return [Fraction(y) for y in range(self.case.label_count)]
        return sorted({y for labeling in self.labels for y in labeling.values})

    def chances(self, label):
        if isinstance(label, tuple):
            return Masses((Fraction(y), chance) for y, chance in enumerate(label))
        if self.case.loss == "zero-one" and self.case.label_count == 2:
            return Masses({ZERO: 1 - label, ONE: label})
        return Masses({label: ONE})

    def joint(self, k):
        return Masses(
            ((x, y), mass * chance)
            for x, mass in self.masses[k].items()
            for y, chance in self.chances(at(self.labels[k], x)).items()
        )

    def loss(self, u, v):
        if isinstance(u, tuple) or isinstance(v, tuple):
            return distributions.tv(self.chances(u), self.chances(v))
        if self.case.label_count > 2:
            return Fraction(u != v)
        exponent = POWERS[self.case.loss]
        return abs(u - v) if exponent == 1 else power(abs(u - v), exponent)

    def same(self, a, b):
        return all([at(a, x) == at(b, x) for x in self.points])  # noqa: C419 (no stopping early)

    # Risks

    def mean_loss(self, masses, a, b):
        return total(p * self.loss(at(a, x), at(b, x)) for x, p in masses.items() if p)

    def risk(self, k, a, b=None):
        b = self.labels[k] if b is None else b
        compute = partial(self.mean_loss, self.masses[k], a, b)
        is_tabulated = isinstance(a, Tabulated) and isinstance(b, Tabulated)
        return self.once((k, a, b), compute) if is_tabulated else compute()

    def excess(self, k, a):
        return self.risk(k, a) - self.min_risk(k)

    def min_risk(self, k):
        return min(self.risk(self.domain(k), g) for g in self.rows)

    def bayes(self, k):
        joint = self.joint(self.domain(k))
        return total(
            min(
                total(p * self.loss(guess, y) for (z, y), p in joint.items() if z == x)
                for guess in self.names["Y"]
            )
            for x in self.points
        )

    def draws(self, k):
        if self.case.samples is None:
            raise ArithmeticError
        return self.case.samples[k]

    def empirical(self, k, a, b=None):
        """The domain's own labeling stands for the labels drawn at each point."""
        draws, own = self.draws(k), self.labels[k]
        if not draws:
            raise ArithmeticError

        def seen(x):
            drawn = [Fraction(y) for z, y in draws if z == x]
            if self.case.label_count == 2:
                return total(drawn) / len(drawn)
            return tuple(Fraction(drawn.count(y), len(drawn)) for y in self.names["Y"])

        counts = Counter(Point(x) for x, _ in draws)
        a, b = (seen if f is None or f is own else f for f in (a, b))
        return self.mean_loss(counts, a, b) / len(draws)

    # Distances and divergences

    def dist(self, x, z):
        if not isinstance(x, Point):
            raise NoOpinion(UNSPECIFIED)
        if self.case.distances:
            return Fraction(self.case.distances[x][z])
        ends = (self.case.points[x], self.case.points[z]) if self.case.points else ([x], [z])
        return total(abs(u - v) for u, v in zip(*ends, strict=True))

    def lipschitz(self, h):
        value = h if callable(h) else lambda x: h
        pairs = combinations(self.points, 2)
        return max((abs(value(x) - value(z)) / self.dist(x, z) for x, z in pairs), default=ZERO)

    def two(self, *arguments):
        return [p if isinstance(p, Masses) else self.masses[self.domain(p)] for p in arguments]

    def divergence(self, name, i=0, j=1):
        compute = partial(self.fresh_divergence, name, i, j)
        return (
            compute()
            if isinstance(i, Masses) or isinstance(j, Masses)
            else self.once((name, i, j), compute)
        )

    def fresh_divergence(self, name, i, j):
        p, q = self.two(i, j)
        if name == "lambda_star":
            return min(sum(self.risk(self.domain(k), g) for k in (i, j)) for g in self.rows)
        if name == "drift":
            return self.risk(self.domain(j), self.labels[self.domain(i)])
        if name == "w1":
            return distributions.w1(p, q, cache(self.dist))
        if name not in ("dh", "hdh", "disc"):
            return getattr(distributions, name)(p, q)
        if name == "dh" or (name == "hdh" and self.case.label_count == 2):
            self.require_binary()
        pairs = product(self.rows, [ZERO] if name == "dh" else self.rows)
        return max(abs(self.mean_loss(p - q, a, b)) for a, b in pairs)

    def vc(self):
        self.require_binary()
        return max(
            Fraction(size)
            for size in range(len(self.points) + 1)
            for some in combinations(self.points, size)
            if len({tuple(map(row, some)) for row in self.rows}) == 2**size
        )

    def require_binary(self):
        if self.case.label_count > 2 or any(y not in (0, 1) for h in self.rows for y in h.values):
            raise ArithmeticError

    # Settings

    def is_in_setting(self, labels=None, loss=None, range=(0, 1), triangle=None, sources=None):
        values = [y for function in self.rows + self.labels for y in function.values]
        return (
            (
                labels is None
                or (self.case.loss == "zero-one" and labels in ("any", self.case.label_count))
            )
            and loss in (None, self.case.loss)
            and (loss in (None, "zero-one") or all(range[0] <= y <= range[1] for y in values))
            and (triangle is None or triangle >= (2 if self.case.loss == "squared" else 1))
            and sources in (None, self.names["K"])
        )

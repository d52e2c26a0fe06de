"""The twin's distributions, and the divergences that need no class."""

from collections import defaultdict
from fractions import Fraction
from itertools import pairwise, permutations

from tests.differential.arithmetic import (
    INF,
    UNSPECIFIED,
    NoOpinion,
    is_rational,
    log,
    power,
    sqrt,
)


class Masses(dict):
    """A mass for each value. The total need not be 1."""

    def __call__(self, *value):
        return self.get(value if len(value) > 1 else value[0], Fraction(0))

    def __add__(self, other):
        return Masses({value: self(value) + other(value) for value in self | other})

    def __radd__(self, zero):
        return self

    def __mul__(self, factor):
        if factor in (INF, -INF):
            raise NoOpinion(UNSPECIFIED)
        return Masses({value: mass * factor for value, mass in self.items()})

    def __rmul__(self, factor):
        return self * factor

    def __truediv__(self, divisor):
        return self * (1 / divisor)

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def support(self):
        if any(mass < 0 for mass in self.values()):
            raise NoOpinion(UNSPECIFIED)
        return {value: mass for value, mass in self.items() if mass}


def total(numbers):
    return sum(numbers, Fraction(0))


def _paired(p, q):
    return [(p(value), q(value)) for value in p.support() | q.support()]


def tv(p, q):
    gaps = [a - b for a, b in _paired(p, q)]
    return max(total(gap for gap in gaps if gap > 0), total(-gap for gap in gaps if gap < 0))


def kl(p, q):
    return total(a * log(a / b) if b else INF for a, b in _paired(p, q) if a)


def chi2(p, q):
    return total((a - b) * (a - b) / b if b else INF for a, b in _paired(p, q))


def renyi(order, p, q):
    pairs = [(a, b) for a, b in _paired(p, q) if a]
    if order <= 0 or order in (1, INF) or (order < 1 and not any(b for _, b in pairs)):
        raise NoOpinion(UNSPECIFIED)  # The formula has no value here, and its limit has one.
    if order > 1 and not all(b for _, b in pairs):
        return INF
    return log(total(power(a, order) * power(b, 1 - order) for a, b in pairs)) / (order - 1)


def hellinger(p, q):
    return sqrt(1 - total(sqrt(a * b) for a, b in _paired(p, q)))


def js(p, q):
    middle = (p + q) / Fraction(2)
    return (kl(p, middle) + kl(q, middle)) / 2


def w1(p, q, dist):
    """Move the surplus along cheapest paths. Undoing an earlier move earns its cost back."""
    if total(p.support().values()) != total(q.support().values()):
        raise ArithmeticError
    surplus, moved = p - q, defaultdict(Fraction)
    if not all(map(is_rational, surplus.values())):
        raise NoOpinion(UNSPECIFIED)
    while any(surplus.values()):
        cheapest = {u: (0, [u]) for u in surplus if surplus[u] > 0}
        for _ in surplus:
            for u, v in permutations(surplus, 2):
                if u in cheapest:
                    cost = cheapest[u][0] + (-dist(u, v) if moved[v, u] else dist(u, v))
                    if v not in cheapest or cost < cheapest[v][0]:
                        cheapest[v] = cost, [*cheapest[u][1], v]
        _, path = cheapest[min(surplus, key=surplus)]
        steps = list(pairwise(path))
        undone = [moved[v, u] for u, v in steps if moved[v, u]]
        amount = min(surplus[path[0]], -surplus[path[-1]], *undone)
        for u, v in steps:
            if moved[v, u]:
                moved[v, u] -= amount
            else:
                moved[u, v] += amount
        surplus[path[0]] -= amount
        surplus[path[-1]] += amount
    return total(amount * dist(u, v) for (u, v), amount in moved.items())

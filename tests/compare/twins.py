"""The definitions, on rows of numbers, words and None. Nothing here comes from daexact."""

import re
from fractions import Fraction
from itertools import combinations, product


def stumps_on(column):
    """Return the stumps on one column that do not turn round, with missing cells on either side."""
    values = {x for x in column if x is not None}
    if any(isinstance(x, str) for x in values):
        sets = [set(), *({x} for x in values)]
    else:
        sets = [set(), *({x for x in values if x <= cut} for cut in values)]
    return {
        tuple(side if x is None else int(x in chosen) for x in column)
        for chosen in sets
        for side in (0, 1)
    }


def members(name, rows):
    """Return every member's predictions on the rows."""
    if name == "table":
        return set(zip(*rows, strict=True))
    if name == "all":
        points = list(set(rows))
        choices = product((0, 1), repeat=len(points))
        return {tuple(choice[points.index(row)] for row in rows) for choice in choices}
    below = set().union(*map(stumps_on, zip(*rows, strict=True)))
    if name == "stumps":
        return below | {tuple(1 - bit for bit in h) for h in below}
    return below if name == "thresholds" else {xor(h, g) for h in below for g in below}


def xor(h, g):
    return tuple(int(a != b) for a, b in zip(h, g, strict=True))


def shares(bits, targets, weights=None):
    """A sample with no weight has the share None."""
    weights = weights or [1] * len(bits)
    found = []
    for part in (slice(targets), slice(targets, None)):
        inside = sum(w for w, bit in zip(weights[part], bits[part], strict=True) if bit)
        found.append(Fraction(inside) / sum(weights[part]) if any(weights[part]) else None)
    return tuple(found)


def divergences(name, target, source, weights=None):
    def gap(bits):
        first, second = shares(bits, len(target), weights)
        return abs(first - second)

    found = members(name, target + source)
    sets = {tuple(x == answer for x in h) for h in found for answer in h}
    return max(map(gap, sets)), max(gap(xor(h, g)) for h in found for g in found)


def meets(rule, row):
    """Read a witness's words on a row, which maps names to values."""
    if rule in ("no row", "every row"):
        return rule == "every row"
    if found := re.fullmatch(r"either (\(.*?\)|.*?) or (.*), but not both", rule):
        return meets(found[1].strip("()"), row) != meets(found[2].strip("()"), row)
    if found := re.fullmatch(r"(\w+) and (\w+) disagree", rule):
        return row[found[1]] != row[found[2]]
    for joint, combine in ((" or ", any), (" and ", all)):
        if joint in rule:
            return combine(meets(part, row) for part in rule.split(joint))
    match rule.split():
        case [name, "is", "missing"] | [name, "has", "no", "prediction"]:
            return row[name] is None
        case [name, "is", "not", "missing"]:
            return row[name] is not None
        case [name, "predicts", answer]:
            return str(row[name]) == {"positive": "1", "negative": "0"}.get(answer, answer)
        case [name, _, _] | [_, "<", name, "≤", _] if row[name] is None:
            return False
        case [name, "=", value]:
            return row[name] == value
        case [name, "≠", value]:
            return row[name] != value
        case [name, "≤", high]:
            return row[name] <= Fraction(high)
        case [name, ">", low]:
            return row[name] > Fraction(low)
        case [low, "<", name, "≤", high]:
            return Fraction(low) < row[name] <= Fraction(high)
    raise AssertionError(rule)


def shares_of(rule, names, target, source, weights=None):
    bits = [meets(rule, dict(zip(names, row, strict=True))) for row in target + source]
    return shares(bits, len(target), weights)


def applied(described, row):
    """Apply a stump as its JSON form describes it."""
    x = row[described["column"]]
    if x is None:
        return described["missing"]
    if "equal" in described:
        return (x == described["value"]) == described["equal"]
    return (x > described["threshold"]) == described["above"]


def chance(statistic, target, source):
    """Return the share of all deals of the pooled rows whose statistic is as large as theirs."""
    rows, seen = target + source, statistic(target, source)
    deals = list(combinations(range(len(rows)), len(target)))
    found = (
        statistic([rows[i] for i in deal], [x for i, x in enumerate(rows) if i not in deal])
        for deal in deals
    )
    return Fraction(sum(each >= seen for each in found), len(deals))


def share_gap(test):
    def gap(target, source):
        first, second = (Fraction(sum(map(test, side)), len(side)) for side in (target, source))
        return abs(first - second)

    return gap


def smirnov(target, source):
    return max(share_gap(lambda x, cut=cut: x <= cut)(target, source) for cut in target + source)


def column_chance(target, source):
    """Return a column's p-value before the correction for the number of columns."""
    values = set(target + source)
    if any(isinstance(x, str) for x in values):
        each = [chance(share_gap(lambda x, v=v: x == v), target, source) for v in values]
        return min(each) * (1 if len(values) == 2 else len(values))
    if None not in values:
        return chance(smirnov, target, source)
    present = [[x for x in side if x is not None] for side in (target, source)]
    ordered = chance(smirnov, *present) if all(present) else 1
    return min(
        10 * chance(share_gap(lambda x: x is None), target, source), ordered / Fraction(9, 10)
    )


def lattice_chance(n, m, height, cuts):
    """Count, in whole numbers, the deals whose walk reaches `height` at one of the cuts."""
    ways, every = {0: 1}, {0: 1}
    for k in range(1, n + m + 1):
        counts = range(max(0, k - m), min(k, n) + 1)
        ways, every = ({i: w.get(i, 0) + w.get(i - 1, 0) for i in counts} for w in (ways, every))
        if k in cuts:
            ways = {i: w for i, w in ways.items() if abs(i * m - (k - i) * n) < height}
    return 1 - Fraction(ways[n], every[n])

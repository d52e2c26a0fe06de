"""The definitions, on rows of Fractions. Nothing here comes from daexact."""

import re
from fractions import Fraction
from itertools import product


def members(name, rows):
    """Return every member's predictions on the rows."""
    if name == "table":
        return set(zip(*rows, strict=True))
    if name == "all":
        points = list(set(rows))
        choices = product((0, 1), repeat=len(points))
        return {tuple(choice[points.index(row)] for row in rows) for choice in choices}
    below = {
        tuple(int(x <= cut) for x in column)
        for column in zip(*rows, strict=True)
        for cut in [min(column) - 1, *column]
    }
    if name == "stumps":
        return below | {tuple(1 - bit for bit in h) for h in below}
    return below if name == "thresholds" else {xor(h, g) for h in below for g in below}


def xor(h, g):
    return tuple(a ^ b for a, b in zip(h, g, strict=True))


def shares(bits, targets):
    return tuple(Fraction(sum(part), len(part)) for part in (bits[:targets], bits[targets:]))


def divergences(name, target, source):
    def gap(bits):
        first, second = shares(bits, len(target))
        return abs(first - second)

    found = members(name, target + source)
    return max(map(gap, found)), max(gap(xor(h, g)) for h in found for g in found)


def meets(rule, row):
    """Read a witness's words on a row, which maps names to values."""
    if rule in ("no row", "every row"):
        return rule == "every row"
    if found := re.fullmatch(r"either (.*) or (.*), but not both", rule):
        return meets(found[1], row) != meets(found[2], row)
    if found := re.fullmatch(r"(\w+) and (\w+) disagree", rule):
        return row[found[1]] != row[found[2]]
    if " or " in rule:
        return any(meets(part, row) for part in rule.split(" or "))
    match rule.split():
        case [name, "predicts", "positive"]:
            return row[name] == 1
        case [name, "≤", high]:
            return row[name] <= Fraction(high)
        case [name, ">", low]:
            return row[name] > Fraction(low)
        case [low, "<", name, "≤", high]:
            return Fraction(low) < row[name] <= Fraction(high)
    raise AssertionError(rule)


def shares_of(rule, names, target, source):
    bits = [meets(rule, dict(zip(names, row, strict=True))) for row in target + source]
    return shares(bits, len(target))

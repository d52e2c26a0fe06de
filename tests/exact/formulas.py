"""Random formulas that are equal by construction, and their values by mpmath alone."""

from fractions import Fraction as F

import mpmath

from daexact._exact import reals


def positive(rng, depth):
    """Return a formula whose value is positive, and of moderate size."""
    if depth == 0:
        return F(rng.randint(1, 12), rng.randint(1, 6))
    a, b = positive(rng, depth - 1), positive(rng, rng.randrange(depth))
    return rng.choice(
        [
            ("+", a, b),
            ("*", a, b),
            ("/", a, b),
            ("**", a, F(1, 2)),
            ("**", a, rng.choice([F(1, 3), F(-2, 5), F(3, 2), F(2)])),
            ("log", ("+", a, F(1))),
            ("exp", ("/", a, ("+", a, b))),
        ]
    )


def rewritten(rng, x):
    """Return the value of a positive formula, written another way."""
    is_signed_inside = not isinstance(x, F) and x[0] == "exp" and x[1][0] in ("log", "-")
    if not isinstance(x, F) and not is_signed_inside and rng.random() < 0.6:
        name, a, *rest = x
        x = (name, rewritten(rng, a), *rest)
        if rng.random() < 0.7:
            return x
    y = positive(rng, 1)
    square = ("+", ("*", x, x), ("+", ("*", F(2), ("*", x, y)), ("*", y, y)))
    ways = [
        ("exp", ("log", x)),
        ("/", ("*", x, y), y),
        ("-", ("**", square, F(1, 2)), y),
        ("**", ("**", x, F(1, 3)), F(3)),
        ("/", ("-", ("*", x, ("+", y, F(1))), x), y),
        ("exp", ("-", ("log", ("*", x, y)), ("log", y))),
        ("/", ("**", ("*", x, y), F(1, 2)), ("**", ("/", y, x), F(1, 2))),
        ("+", x, ("-", ("log", F(6)), ("+", ("log", F(2)), ("log", F(3))))),
    ]
    return rng.choice(ways)


def value(formula, number, log, exp, power):
    def of(x):
        if isinstance(x, F):
            return number(x)
        a, b = of(x[1]), of(x[-1]) if len(x) > 2 else None
        return {
            "+": lambda: a + b,
            "-": lambda: a - b,
            "*": lambda: a * b,
            "/": lambda: a / b,
            "**": lambda: power(a, b),
            "log": lambda: log(a),
            "exp": lambda: exp(a),
        }[x[0]]()

    return of(formula)


def ours(formula):
    return value(formula, F, reals.log, reals.exp, reals.power)


def oracle(formula):
    """Return the value to about 150 digits, as a Fraction."""
    with mpmath.workdps(200):
        found = value(
            formula, lambda x: mpmath.mpf(x.numerator) / x.denominator, mpmath.log, mpmath.exp, pow
        )
        return F(mpmath.nstr(found, 190))

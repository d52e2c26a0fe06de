"""Seeded random claims, as text, and random small cases, as plain lists.

Most claims are sums of true inequalities, often nudged, so that many are true or nearly true.
"""

import random
import re
from fractions import Fraction
from itertools import product

_WEIGHTS = ("1", "1", "1", "1", "2", "1/2", "1/3", "3/2")
_NUMBERS = ("0", "0", "1", "1/2", "1/3", "1/4", "0.1", "2/3")
_NUDGES = ("1/2", "0.9", "0.99", "2/3", "0", "2")
_RELATIONS = ("<=", "<=", "<=", ">=", ">=", "<", ">", "==", "!=")


def random_claim(seed, *, sources=None, nested=False, nonlinear=False):
    """Return a valid claim on up to `sources` sources, by default 0 to 2.

    It is in the fragment that `prove` decides, unless `nested` lets a min, max, all or any use an
    enclosing one's variable, or `nonlinear` allows products, quotients, powers, sqrt, log and exp.
    """
    rng = random.Random(seed)
    sources = rng.choice((0, 1, 1, 1, 1, 2)) if sources is None else sources
    return ClaimWriter(rng, sources, nested, nonlinear).claim()


def random_sampled_claim(seed, *, sources=None, nested=False, nonlinear=False):
    """Return a valid claim that reads `Rhat` or the sample sizes, by default on 0 to 2 sources."""
    rng = random.Random(f"sampled {seed}")
    sources = rng.choice((0, 1, 1, 1, 1, 2)) if sources is None else sources
    while True:
        text = SampleWriter(rng, sources, nested, nonlinear).claim()
        if re.search(r"Rhat|\bn\d", text):
            return text


def random_least_claim(seed, *, sampled=False):
    """Return a claim on one source whose last condition is linear in the constant `C`."""
    writer = (SampleWriter if sampled else ClaimWriter)(
        random.Random(f"least {seed}"), 1, False, False
    )
    before = [writer.pick((writer.choice, writer.premise))() for _ in range(writer.pick((0, 0, 1)))]
    smaller, larger = writer.inequality()
    last = writer.pick(
        (
            f"{smaller} <= C*({larger})",
            f"{smaller} <= C*({larger})",
            f"{smaller} < C*({larger}) + 1/2",
            f"{smaller} <= C*({larger}) + 1/4",
            f"{smaller} <= ({larger})/2 + C",
            f"{smaller} < {larger} + C",
            f"{smaller} <= ({larger})/2 + C*({larger} + {writer.atom([])})",
        )
    )
    return "; ".join(without_unused(before, last))


def random_instance(rng, domains, *, most_points=4, most_rows=4, noisy=True):
    """Return masses, labels and rows. Massless points, shared parts and ties are common."""
    points = rng.randint(1, most_points)
    functions = list(product((0, 1), repeat=points))
    rows = rng.sample(functions, rng.randint(1, min(most_rows, len(functions))))
    values = (0, 1, Fraction(1, 2), Fraction(1, 3)) if noisy and rng.random() < 0.3 else (0, 1)
    masses, labels = [], []
    for _ in range(domains):
        weights = [rng.choice((0, 0, 1, 1, 2, 3, 7)) for _ in range(points)]
        weights[rng.randrange(points)] += not any(weights)
        fresh = [Fraction(weight, sum(weights)) for weight in weights]
        masses.append(rng.choice(masses) if masses and rng.random() < 0.2 else fresh)
        fresh = [rng.choice(values) for _ in range(points)]
        labels.append(list(rng.choice([*labels, *rows])) if rng.random() < 0.4 else fresh)
    return masses, labels, [list(row) for row in rows]


def without_unused(lines, last):
    """Return the statements, less the definitions that are never used and so would be invalid."""
    kept = [last]
    for line in reversed(lines):
        name = re.match(r"(\w+)(\([\w, ]+\))? = ", line)
        if not name or re.search(rf"\b{name[1]}\b", " ".join(kept)):
            kept.insert(0, line)
    return kept


class ClaimWriter:
    def __init__(self, rng, sources, nested, nonlinear):
        self.rng, self.pick = rng, rng.choice
        self.domains = range(sources + 1)
        self.nested, self.nonlinear = nested, nonlinear
        self.members = self.pick((["h"], ["h"], ["h"], ["h", "g"]))
        self.facts = []  # Pairs (smaller, larger) that the statements so far make true.
        self.numbers, self.conditions = [], []

    def chance(self, probability):
        return self.rng.random() < probability

    def claim(self):
        makers = (self.choice, self.choice, self.premise, self.premise, self.definition)
        makers += (self.requirement,)
        lines = [self.pick(makers)() for _ in range(self.pick((0, 0, 1, 1, 1, 2, 2, 3)))]
        kept = without_unused(lines, self.requirement())
        return self.pick(("; ", "; ", "\n")).join(kept)

    # Statements

    def choice(self):
        name = f"s{len(self.members)}"
        i, j = self.two_domains()
        body = self.pick(
            (f"R{j}(a)", f"R{i}(a) + R{j}(a)", f"R{i}(a)/4 + 3*R{j}(a)/4", self.term(1, ["a"]))
        )
        kind, test = self.pick(("min", "min", "max")), self.filter(1, ["a"])
        if not test:
            pair = [re.sub(r"\ba\b", who, body) for who in (name, self.pick(self.members))]
            self.facts.append(pair if kind == "min" else pair[::-1])
        self.members += [name]
        return f"{name} = arg{kind}({body} for a in H{test})"

    def premise(self):
        i, j = self.two_domains()
        k, a, b = self.pick(self.domains), self.function(), self.function()
        h, term, number = self.pick(self.members), self.term(1), self.pick(_NUMBERS)
        risks = [f"R{domain}({a}, {b})" for domain in (i, j, k)]
        premise, *fact = self.pick(
            (
                (f"f{i} == f{j}", f"R{k}(f{i}, f{j})", "0"),
                (f"f{i} in H", f"R{i}({h})", f"E{i}({h})"),
                (f"f{i} in H and f{i} == f{j}", f"lambda_star({i}, {j})", "0"),
                (f"P{i} <= 2*P{j}", risks[0], f"2*{risks[1]}"),
                (f"P{i} == P{j}", f"tv({i}, {j})", "0"),
                (f"P{i} == P{j}/2 + P{k}/2", f"2*{risks[0]}", f"{risks[1]} + {risks[2]}"),
                (f"3*P{j} >= P{i} and {term} <= {number}", risks[0], f"3*{risks[1]}"),
                (f"{term} <= {number}", term, number),
                (f"{term} > {number}", number, term),
                (self.condition(1), *self.inequality()),
                (self.condition(2), *self.inequality()),
            )
        )
        self.facts.append(fact)
        return f"assume({premise})"

    def definition(self):
        name = f"d{len(self.numbers) + len(self.conditions)}"
        if self.chance(0.25):
            line = f"{name} = {self.condition(1)}"
            self.conditions.append(name)
            return line
        smaller, larger = self.inequality()
        self.numbers.append(name)
        self.facts.append((smaller, name))
        return f"{name} = {larger}"

    def requirement(self):
        roll = self.rng.random()
        if roll < 0.12:
            return self.condition(2)
        bound = self.bound()
        if self.conditions and roll < 0.7:
            return f"{self.pick(self.conditions)} or {bound}"
        if roll < 0.3:
            return self.pick(
                (
                    f"{bound} or {self.condition(1)}",
                    f"not ({self.condition(1)}) or {bound}",
                    f"{bound} and {self.bound()}",
                )
            )
        return bound

    def bound(self):
        """Return a weighted sum of true inequalities, perhaps nudged."""
        pairs = [fact for fact in self.facts if self.chance(0.75)]
        pairs += [self.inequality() for _ in range(self.pick((0, 0, 1) if pairs else (1, 1, 2)))]
        weights = [self.pick(_WEIGHTS) for _ in pairs]
        sides = [[_times(w, p[n]) for w, p in zip(weights, pairs, strict=True)] for n in (0, 1)]
        if self.chance(0.3):
            at = self.rng.randrange(len(pairs))
            sides[1][at] = _times(self.pick(_NUDGES), sides[1][at])
        left, right = (" + ".join(side) for side in sides)
        if self.nonlinear and self.chance(0.7):
            rising = ("sqrt({})", "exp({})", "log(1 + {})", "({})**2", "-1/(1 + {})", "2**({})")
            shape = self.pick((*rising, "({})**(1/3)", f"({{}})*{self.atom([])}"))
            left, right = shape.format(left), shape.format(right)
        return self.pick(
            (
                *[f"{left} <= {right}"] * 8,
                *[f"{right} >= {left}"] * 2,
                f"not {left} > {right}",
                f"{left} < {right}",
                f"{left} < {right} + 1/100",
                f"{left} == {right}",
                f"max({left}, {right}) == {right}",
                f"{left} != {right} + 1/7",
                f"-1 <= {left} <= {right}",
            )
        )

    def inequality(self):
        """Return two sides that are in order on every case, or that are a well-known slip."""
        i, j = self.two_domains()
        a, b, c = self.function(), self.function(), self.function()
        h, g = self.pick(self.members), self.pick(self.members)
        tv, dh, hdh, joint = (
            self.divergence(name, i, j) for name in ("tv", "dh", "hdh", "lambda_star")
        )
        body, test = self.term(1, ["a"]), self.filter(1, ["a"])
        at_h, term = re.sub(r"\ba\b", h, body), self.term(1)
        true = (
            (f"R{i}({a}, {c})", f"R{i}({a}, {b}) + R{i}({b}, {c})"),
            (f"R{i}({a}, {b})", f"R{j}({a}, {b}) + {tv}"),
            (f"abs(R{i}({h}, {g}) - R{j}({h}, {g}))", hdh),
            (f"R{i}({h}, 0)", f"R{j}({h}, 0) + {dh}"),
            (f"R{i}({h})", f"R{j}({h}) + {joint} + {hdh}"),
            (f"R{i}({h})", f"R{j}({h}) + R{j}(f{i}, f{j}) + {tv}"),
            (f"R{i}({h})", f"R{j}({h}) + {joint} + max(R{i}({h}, a) - R{j}({h}, a) for a in H)"),
            (joint, f"R{i}({h}) + R{j}({h})"),
            (self.pick((hdh, dh)), tv),
            (f"E{i}({h})", f"R{i}({h})"),
            (f"E{i}({h})", f"E{j}({h}) + 2*{joint} + {hdh}"),
            (f"R{i}({a}, {b}) + R{i}({a}, {c}) + R{i}({b}, {c})", "2"),
            ("1", f"R{i}({a}, 0) + R{i}({a}, 1)"),
            (f"min({body} for a in H{test})", at_h),
            (at_h, f"max({body} for a in H{test})"),
            (f"min({term}, {self.term(1)})", term),
        )
        slips = (
            (f"R{i}({a}, {b})", f"R{j}({a}, {b}) + {hdh}"),
            (f"R{i}({h})", f"R{j}({h}) + {joint} + 2*{dh}"),
            (f"min({body} for a in H)", re.sub(r"\ba\b", f"f{i}", body)),
            (dh, hdh),
            (term, self.term(2)),
        )
        return self.pick(slips if self.chance(0.15) else true)

    # Expressions. `local` lists the `for` variables that may be used.

    def two_domains(self):
        if len(self.domains) == 1:
            return 0, 0
        return (0, 1) if self.chance(0.5) else self.rng.sample(self.domains, 2)

    def divergence(self, name, i, j):
        return name if (i, j) == (0, 1) else f"{name}({i}, {j})"

    def function(self, local=()):
        labelings = [f"f{domain}" for domain in self.domains]
        return self.pick([*local, *self.members] * 3 + labelings * 2 + ["0", "1"])

    def atom(self, local):
        domain = self.pick(self.domains)
        own = local[-1] if local and self.chance(0.8) else self.pick([*local, *self.members])
        name = self.pick(("tv", "dh", "hdh", "hdh", "disc", "lambda_star", "lambda_star"))
        return self.pick(
            (
                *[f"R{domain}({own})"] * 3,
                *[f"R{domain}({own}, {self.function(local)})"] * 3,
                f"R{domain}({self.function(local)}, {self.function(local)})",
                f"E{domain}({own})",
                self.divergence(name, *self.two_domains()),
                *self.numbers,
            )
        )

    def term(self, depth, local=()):
        if depth <= 0 or self.chance(0.3):
            return self.atom(local)
        if self.chance(0.4 if self.nested else 0.15):
            return self.over_class(self.pick(("min", "max")), self.term, depth, local)
        x, y = self.term(depth - 1, local), self.term(depth - 1, local)
        if self.nonlinear and self.chance(0.5):
            return self.pick(
                (
                    f"({x})*({y})", f"({x})/({y})", f"({x})/(1 + abs({y}))", f"({x})**2",
                    f"sqrt({x})", f"sqrt(abs({x}))", f"log({x})", f"log(2 + {x})", f"exp(-({x}))",
                    f"({x})**({y})", f"({x})**-2", f"sqrt(2)*({x})", f"({x})**1.5",
                )
            )  # fmt: skip
        return self.pick(
            (
                f"{x} + {y}", f"{x} - ({y})", f"abs({x} - ({y}))", f"min({x}, {y})",
                f"max({x}, {y})", _times(self.pick(_WEIGHTS), x), f"1 - ({x})", f"({x})/2",
            )
        )  # fmt: skip

    def over_class(self, kind, body, depth, local):
        outer = list(local) if self.nested else []
        unused = [name for name in "abcuvw" if name not in local]
        own = unused[: 2 if not local and self.chance(0.25) else 1]
        loops = " ".join(f"for {name} in H" for name in own)
        depth -= not (self.nested and len(outer + own) < 2)
        return f"{kind}({body(depth, outer + own)} {loops}{self.filter(depth, outer + own)})"

    def filter(self, depth, local):
        if self.chance(0.7):
            return ""
        if self.chance(0.4):  # A free or chosen hypothesis passes this one.
            domain = self.pick(self.domains)
            return f" if R{domain}({local[-1]}) <= R{domain}({self.pick(self.members)})"
        return f" if {self.condition(depth - 1, local)}"

    def condition(self, depth, local=()):
        roll = self.rng.random()
        if depth > 0 and roll < 0.25:
            parts = [f"({self.condition(depth - 1, local)})" for _ in range(2)]
            return self.pick((" and ".join(parts), " or ".join(parts), f"not {parts[0]}"))
        if depth > 0 and roll < 0.5:
            return self.over_class(self.pick(("all", "any")), self.condition, depth, local)
        if self.chance(0.25):
            labeling = f"f{self.pick(self.domains)}"
            one = self.pick([*local, labeling])
            return self.pick(
                (
                    f"{one} {self.pick(('==', '!='))} {self.function(local)}",
                    f"{self.pick((labeling, labeling, '0', '1'))} {self.pick(('in', 'not in'))} H",
                )
            )
        right = self.pick(_NUMBERS) if self.chance(0.5) else self.term(depth - 1, local)
        return f"{self.term(depth, local)} {self.pick(_RELATIONS)} {right}"


class SampleWriter(ClaimWriter):
    def choice(self):
        if self.chance(0.3):
            return super().choice()
        name = f"s{len(self.members)}"
        i, j = self.two_domains()
        body = self.pick(
            (
                f"Rhat{j}(a)",
                f"Rhat{i}(a)/4 + 3*Rhat{j}(a)/4",
                f"n{i}*Rhat{i}(a) + n{j}*Rhat{j}(a)",
                f"Rhat{j}(a) + R{i}(a, {self.function()})/2",
            )
        )
        self.members += [name]
        self.facts.append((f"E{i}({name})", self.pick(_NUMBERS)))
        return f"{name} = arg{self.pick(('min', 'min', 'min', 'max'))}({body} for a in H)"

    def inequality(self):
        if self.chance(0.4):
            return super().inequality()
        k, h = self.pick(self.domains), self.pick(self.members)
        a, b, c = self.function(), self.function(), self.function()
        rates = (f"1/(2*n{k})", f"sqrt(vc/(4*n{k}))") if self.nonlinear else (f"n{k}/8",)
        rate = self.pick((*_NUMBERS, *rates, *rates))
        return self.pick(
            (
                (f"R{k}({h})", f"Rhat{k}({h}) + {rate}"),
                (f"max(abs(R{k}(a) - Rhat{k}(a)) for a in H)", rate),
                (f"abs(Rhat{k}({a}, {b}) - R{k}({a}, {b}))", rate),
                (f"Rhat{k}({a}, {c})", f"Rhat{k}({a}, {b}) + Rhat{k}({b}, {c})"),
            )
        )

    def atom(self, local):
        atom = super().atom(local)
        if self.chance(0.05):
            return f"n{self.pick(self.domains)}"
        return re.sub(r"^R(?=\d)", "Rhat", atom) if self.chance(0.5) else atom


def _times(weight, term):
    return term if weight == "1" else f"({weight})*({term})"

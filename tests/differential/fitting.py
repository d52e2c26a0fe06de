"""Seeded random cases that fit a claim: its setting, sources, values, samples and premises."""

import ast
from fractions import Fraction
from itertools import product

from tests.differential import twin
from tests.differential.arithmetic import INF, NoOpinion
from tests.differential.plain import PlainCase
from tests.differential.reading import DECLARATIONS, NUMBERED, called, read
from tests.differential.world import World

_REALS = [Fraction(each) for each in "-3 -1/2 0 1/10 1/4 1/3 1/2 3/4 1 3/2 2 3 10".split()]
_RANGES = ((0, 1), (-2, 2), (-2, 2), (0, 36))


def fitting_case(rng, text, *, loss="zero-one", tries=20, most_points=4, most_rows=4, values=()):
    """Return a case that has all that the claim reads, and that meets its premises if one is found.

    `loss` is for a claim whose setting names none. `values` fixes constants and declared names.
    """
    for _ in range(tries):
        case = _Draft(rng, read(text), loss, most_points, most_rows).finished(dict(values))
        if twin.check(text, case, dict(values)) != "inapplicable":
            break
    return case


def random_chances(rng, count, *, full=False):
    weights = [rng.choice((1, 1, 2, 3, 7) if full else (0, 0, 1, 1, 2, 3, 7)) for _ in range(count)]
    weights[rng.randrange(count)] += not any(weights)
    if rng.random() < 0.1:  # Some bounds fail only where a mass is tiny.
        weights[rng.randrange(count)] += rng.choice((100, 10_000))
    return [Fraction(weight, sum(weights)) for weight in weights]


class _Draft:
    def __init__(self, rng, reading, loss, most_points, most_rows):
        self.rng, self.pick, self.reading = rng, rng.choice, reading
        self.size = rng.randint(1, most_points)
        self.case = PlainCase([[1]], [[0]], [[0]], loss)
        self.names = {}
        self.is_noisy, self.is_full = self.chance(0.5), self.chance(0.4)
        self.choose_setting()
        self.choose_rows(most_rows)
        self.choose_domains()
        self.choose_distances()

    def chance(self, probability):
        return self.rng.random() < probability

    def value(self, node, **more):
        return twin.Evaluator(self.case).value(node, self.names | more)

    def finished(self, values):
        self.case.values, self.names = values, dict(values)
        for statement in self.reading.statements:
            if called(statement.value) in DECLARATIONS:
                self.choose_value(statement.targets[0].id, statement.value)
            elif called(statement.value) == "assume":
                self.meet(statement.value.args[0])
        if self.reading.needs_samples:
            world = World(self.case)
            joints = [world.joint(k).support() for k in range(self.domain_count)]
            self.case.samples = [
                self.rng.choices([(int(x), y) for x, y in joint], k=self.rng.randint(1, 5))
                for joint in joints
            ]
        return self.case

    def choose_setting(self):
        settings = [s.value for s in self.reading.statements if called(s.value) == "setting"]
        stated = {word.arg: word.value for setting in settings for word in setting.keywords}
        if stated.pop("triangle", None):
            self.case.loss = self.pick(("zero-one", "absolute", "squared", "squared", "root"))
        stated = {key: self.value(node) for key, node in stated.items()}
        self.case.loss = stated.get("loss", self.case.loss)
        labels = stated.get("labels", 2)
        self.case.label_count = self.pick((2, 3, 3, 4)) if labels == "any" else int(labels)
        self.values = [Fraction(y) for y in range(self.case.label_count)]
        if self.case.loss != "zero-one":
            low, high = stated.get("range", (0, 1) if "loss" in stated else self.pick(_RANGES))
            self.values = [low + (high - low) * Fraction(step, 4) for step in range(5)]
        more = self.pick((0, 0, 1, 2)) if self.reading.has_any_sources else 0
        self.domain_count = 1 + int(stated.get("sources", self.reading.domain_count - 1 + more))

    def choose_rows(self, most):
        count = self.rng.randint(1, most)
        rows = [tuple(self.rng.choices(self.values, k=self.size)) for _ in range(count)]
        if self.chance(0.2):  # A class that holds each member's opposite.
            ends = self.values[0] + self.values[-1]
            rows = [each for row in rows[:2] for each in (row, tuple(ends - y for y in row))]
        self.case.rows = [list(row) for row in dict.fromkeys(rows)]

    def choose_domains(self):
        masses, labels = self.case.masses, self.case.labels = [], []
        if self.case.loss != "zero-one" and self.chance(0.3):
            self.values = self.pick((self.values[::4], self.values[1::2]))
        for _ in range(self.domain_count):
            fresh = random_chances(self.rng, self.size, full=self.is_full)
            masses.append(self.pick(masses) if masses and self.chance(0.2) else fresh)
            fresh = [self.label() for _ in range(self.size)]
            labels.append(self.pick(labels + self.case.rows) if self.chance(0.35) else fresh)
        if self.case.loss == "zero-one" and self.chance(0.15):  # Only the labels' shares shift.
            given = [random_chances(self.rng, self.size) for _ in self.values]
            for k in range(self.domain_count):
                shares = random_chances(self.rng, len(given), full=True)
                cells = product(range(self.size), range(len(given)))
                self.set_joint(k, {(x, y): shares[y] * given[y][x] for x, y in cells})

    def label(self):
        if self.case.loss != "zero-one" or not self.is_noisy or self.chance(0.4):
            return self.pick(self.values)
        return self.written(random_chances(self.rng, self.case.label_count))

    def written(self, chances):
        return chances[1] if self.case.label_count == 2 else chances

    def set_joint(self, k, joint):
        masses, labels = [], list(self.case.labels[k])
        for x in range(self.size):
            here = {y: mass for (z, y), mass in joint.items() if z == x and mass}
            masses.append(sum(here.values(), Fraction(0)))
            if here and self.case.loss == "zero-one":
                labels[x] = self.written([here.get(y, 0) / masses[x] for y in self.values])
            elif here:
                labels[x] = min(here)
        self.case.masses[k], self.case.labels[k] = masses, labels

    def choose_distances(self):
        if self.reading.built_ins.isdisjoint(("w1", "dist", "lipschitz")):
            return
        places = list(product(_REALS[1:9], repeat=self.pick((1, 2))))
        points = self.rng.sample(places, self.size)
        if self.chance(0.35):  # A metric that the features do not give.
            self.case.distances = [
                [max(min(abs(u - v), 1) for u, v in zip(x, z, strict=True)) for z in points]
                for x in points
            ]
        elif self.chance(0.8):
            self.case.points = [list(x) for x in points]

    def choose_value(self, name, declaration):
        arguments = [self.value(argument) for argument in declaration.args]
        if called(declaration) == "weights":
            chosen = random_chances(self.rng, len(arguments[0]))
        else:
            low, high = arguments or (-INF, INF)
            inside = [each for each in _REALS if low <= each <= high] or [low]
            chosen = self.rng.choices(inside, k=self.size)
            chosen = chosen[0] if called(declaration) == "real" else chosen
        self.case.values.setdefault(name, chosen)
        meanings = twin.Evaluator(self.case).meanings(name, [], declaration, self.names)
        [self.names[name]] = meanings or [chosen]  # A range may be empty.

    def meet(self, premise, **more):
        """Make an equality true by overwriting its left side, if that is one domain's part."""
        match premise:
            case ast.BoolOp(ast.And(), parts):
                for part in parts:
                    self.meet(part, **more)
            case ast.Call(ast.Name("all"), [ast.GeneratorExp(body, [clause])]):
                if getattr(clause.iter, "id", None) in ("domains", "sources"):
                    for k in self.value(clause.iter):
                        self.meet(body, **more, **{clause.target.id: k})
            case ast.Compare(left, [ast.Eq() | ast.In()], [right]):
                try:
                    self.overwrite(*self.part(left, more), self.value(right, **more))
                except (KeyError, ArithmeticError, NoOpinion):
                    return  # It reads a hypothesis or a definition, so it is left to chance.

    def part(self, node, more):
        match node:
            case ast.Name(name) if found := NUMBERED.fullmatch(name):
                return found[1], int(found[2])
            case ast.Subscript(ast.Name(name), index):
                return name, World(self.case).domain(self.value(index, **more))
        return None, None

    def overwrite(self, family, k, value):
        if family == "f":
            function = self.pick(value) if isinstance(value, list) else value
            self.case.labels[k] = (
                list(function.values) if callable(function) else [value] * self.size
            )
        elif family in ("P", "D") and sum(value.support().values()) == 1:
            if family == "P":
                self.case.masses[k] = [value(x) for x in range(self.size)]
            else:
                self.set_joint(k, value)

"""Seeded random claims with values, sets, sums, distributions, divergences and settings."""

import random

from tests.differential.grammar import without_unused

_SETTINGS = (
    *[""] * 8,
    "setting(sources=2)",
    "setting(labels=2)",
    *["setting(labels=3)", 'setting(labels="any")'] * 2,
    'setting(loss="absolute")',
    'setting(loss="absolute", range=(-2, 2))',
    'setting(loss="squared", range=(0, 3))',
    "setting(triangle=2)",
    "beta = real(1, inf); setting(triangle=beta)",
)
DECLARATIONS = (
    "t = real(0, 1)",
    "B = real(1, inf)",
    "r = real()",
    "a = weights(domains)",
    "b = weights(sources)",
    "Q = weights(H)",
    "w = function(0, inf)",
)
_NUMBERS = ("0", "1", "1", "2", "1/2", "1/3", "0.1")
_RELATIONS = ("<=", "<=", ">=", "<", ">", "==", "!=")
_OF_MASSES = ("tv", "tv", "kl", "chi2", "hellinger", "js")
_OF_POINTS = (*_OF_MASSES, "dh", "hdh", "disc", "w1")
# The letter that starts a variable's name gives its sort.
HYPOTHESIS, POINT, LABEL, DOMAIN, NUMBER = "gxykv"


def random_wide_claim(seed, *, sampled=False):
    """Return a valid claim. With `sampled` it reads a sample of each of domains 0 and 1."""
    writer = _Writer(seed, sampled)
    members = ["g"] if writer.chance(0.6) else []
    if writer.chance(0.25):
        score = writer.term(1, ["g0"])
        writer.lines.append(f"gs = arg{writer.pick(('min', 'max'))}({score} for g0 in H)")
        members.append("gs")
    if writer.chance(0.35):
        writer.lines.append(f"assume({writer.premise(members)})")
    last = writer.condition(2, members)
    if sampled:
        last = f"Rhat0({writer.function(members)}) <= Rhat1({writer.function(members)}) or {last}"
    return writer.text(last)


def random_wide_term(seed):
    """Return the lines of a claim whose last is a number, with no free or picked hypothesis."""
    writer = _Writer(seed, sampled=seed % 5 == 0)
    return writer.text(writer.term(writer.pick((1, 2, 2, 3)), []))


class _Writer:
    """`local` lists the variables that may be used."""

    def __init__(self, seed, sampled):
        self.rng = random.Random(f"wide {seed}")
        self.pick, self.sampled = self.rng.choice, sampled
        self.lines = [*filter(None, self.pick(_SETTINGS).split("; ")), *DECLARATIONS]
        self.rules, self.calls = [], []
        for number in range(self.pick((0, 1, 1, 2))):
            self.define(number)

    def chance(self, probability):
        return self.rng.random() < probability

    def text(self, last):
        return "\n".join(without_unused(self.lines, last))

    def define(self, number):
        if self.chance(0.35):  # This has a value at every point.
            test = self.pick(("P0(x) > P1(x)", "w(x) >= 1", "mean(g0(x) for g0 in Q) > 1/2"))
            label = self.pick(("1", "max(g0(x) for g0 in H)"))
            self.lines.append(f"rule{number}(x) = {label} if {test} else 0")
            self.rules.append(f"rule{number}")
            return
        sorts = self.rng.choices(
            (HYPOTHESIS, HYPOTHESIS, DOMAIN, NUMBER), k=self.pick((0, 1, 1, 2))
        )
        local = [f"{sort}_{place}" for place, sort in enumerate(sorts)]
        uses = {HYPOTHESIS: "R0({})", DOMAIN: "bayes({})", NUMBER: "{}"}
        body = " + ".join([self.term(1, local), *(uses[name[0]].format(name) for name in local)])
        self.lines.append(f"d{number}{_arguments(local)} = {body}")
        self.calls.append((f"d{number}", sorts))

    def premise(self, local):
        return self.pick(
            (
                "f0 == f1",
                "D0 == D1",
                "chi2 < inf",
                "P0 <= B*P1",
                "P0 == t*P1 + (1 - t)*P2",
                "D0 == sum(b[k]*D[k] for k in sources)",
                "all(P[k] == P0 for k in sources)",
                "all(f[k] == f0 for k in domains)",
                "all(P1(x) > 0 for x in X)",
                self.condition(1, local),
                self.condition(1, local),
            )
        )

    # One of each sort

    def variable(self, sort, local, others=()):
        return self.pick([name for name in local if name[0] == sort] * 3 + list(others))

    def domain(self, local):
        k = self.variable(DOMAIN, local, "01")
        return f"{k} - 1" if not k.isdigit() and self.chance(0.08) else k

    def of_domain(self, family, local):
        k = self.domain(local)
        return f"{family}{k}" if k.isdigit() and self.chance(0.85) else f"{family}[{k}]"

    def function(self, local):
        others = (self.of_domain("f", local), self.pick("01"), *self.rules)
        return self.variable(HYPOTHESIS, local, others)

    def label(self, local):
        x = self.variable(POINT, local)
        predictor = self.variable(HYPOTHESIS, local, (self.of_domain("f", local), *self.rules))
        return self.variable(LABEL, local, [f"{predictor}({x})"] * 3)

    def masses(self, family, local, scaled=False):
        p, q = self.of_domain(family, local), self.of_domain(family, local)
        k = _fresh(DOMAIN, local)
        return self.pick(
            (
                *[p] * 5,
                f"t*{p} + (1 - t)*{q}",
                f"({p} + {q})/2",
                f"sum(a[{k}]*{family}[{k}] for {k} in domains)",
                f"sum(b[{k}]*{family}[{k}] for {k} in sources)",
                *[f"B*{p}", f"{p}/2", f"sum(a[{k}]*{family}[{k}] for {k} in sources)"] * scaled,
            )
        )

    def draw(self, local):
        """Return a `for` over a distribution, and its variables."""
        x, y, g = (_fresh(sort, local) for sort in (POINT, LABEL, HYPOTHESIS))
        return self.pick(
            (
                *[(f"for {x} in {self.masses('P', local, self.chance(0.3))}", [x])] * 2,
                *[(f"for {x}, {y} in {self.masses('D', local)}", [x, y])] * 2,
                (f"for {g} in Q", [g]),
            )
        )

    def member(self, local):
        """Return a `for` over a set, and its variable."""
        sets = ((POINT, "X"), (POINT, "X"), (LABEL, "Y"), (HYPOTHESIS, "H"), (HYPOTHESIS, "H"))
        sort, name = self.pick((*sets, (DOMAIN, "domains"), (DOMAIN, "sources")))
        return f"for {_fresh(sort, local)} in {name}", [_fresh(sort, local)]

    def loop(self, kind, body, depth, local):
        loops = []
        for _ in range(self.pick((1, 1, 1, 2)) if len(local) < 3 else 1):
            clause, variables = (self.draw if kind in ("mean", "law") else self.member)(local)
            local = [*local, *variables]
            loops.append(clause)
        test = f" if {self.condition(0, local)}" if self.chance(0.25) else ""
        return f"{kind}({body(depth - 1, local)} {' '.join(loops)}{test})"

    def two_distributions(self, local):
        if self.chance(0.5):
            return self.masses("D", local), self.masses("D", local)
        x, y = _fresh(POINT, local), _fresh(LABEL, local)
        body = self.pick((x, y, self.atom([*local, x, y])))
        test = f" if {self.condition(0, [*local, x, y])}" if self.chance(0.3) else ""
        return [f"law({body} for {x}, {y} in {self.of_domain('D', local)}{test})" for _ in "pq"]

    def divergence(self, local):
        name = self.pick((*_OF_POINTS, "renyi"))
        if self.chance(0.25) and name in (*_OF_MASSES, "renyi"):
            arguments = list(self.two_distributions(local))
        elif self.chance(0.4):
            scaled = name in ("tv", "dh", "hdh", "disc")
            arguments = [self.masses("P", local, scaled) for _ in "pq"]
        else:
            name = self.pick((name, name, name, "lambda_star", "drift"))
            is_alone = name != "drift" and self.chance(0.3)
            arguments = [] if is_alone else [self.domain(local), self.domain(local)]
        order = [self.pick(("2", "3", "3/2", "1/2"))] if name == "renyi" else []
        return name + _arguments(order + arguments)

    def atom(self, local):
        """Return a number, which most often reads the latest variable."""
        name = self.pick([*local, *local[-2:] * 3]) if local and self.chance(0.85) else " "
        a, b, k = self.function(local), self.function(local), self.domain(local)
        risk = self.of_domain(self.pick(("R", "Rhat") if self.sampled else "R"), local)
        if name[0] == POINT:
            u, v, z = self.label(local), self.label(local), self.variable(POINT, local)
            y = self.variable(LABEL, local, ["1"])
            options = (
                u,
                u,
                f"loss({u}, {v})",
                f"loss({u}, {v})",
                f"w({name})",
                f"dist({name}, {z})",
            )
            options += (f"{self.of_domain('P', local)}({name})",) * 2
            options += (f"{self.of_domain('D', local)}({name}, {y})",)
        elif name[0] == LABEL:
            options = (name, f"loss({name}, {self.variable(LABEL, local, '01')})", f"({name} == 1)")
        elif name[0] == HYPOTHESIS:
            options = (f"{risk}({name})", f"{risk}({name}, {b})", f"{risk}({b}, {name})")
            options += (f"{self.of_domain('E', local)}({name})", f"lipschitz({name})")
            options += (f"Q[{name}]",) * ("_" not in name)  # A parameter may be a labeling.
        elif name[0] == DOMAIN:
            options = (name, f"a[{name}]", f"R[{name}]({a})", f"bayes({name})", f"drift(0, {name})")
            options += (f"{self.pick(_OF_POINTS)}({k}, {name})", *[f"n[{name}]"] * self.sampled)
        elif name[0] == NUMBER:
            options = (name,)
        else:
            options = (f"{risk}({a}, {b})", f"{risk}({a})", f"bayes({k})", self.pick(_NUMBERS))
            options += (self.pick(("t", "B", "r", "a[0]", "b[1]", "K", "vc")),) * 2
            options += (self.of_domain("n", local),) * self.sampled
        return self.pick(options)

    def term(self, depth, local):
        if depth <= 0:
            return self.atom(local)
        roll = self.rng.random()
        if roll < 0.4:
            kind = self.pick(("sum", "sum", "mean", "mean", "mean", "min", "max"))
            return self.loop(kind, self.term, depth, local)
        if roll < 0.6:
            return self.divergence(local)
        if roll < 0.75 and self.calls:
            name, sorts = self.pick(self.calls)
            makers = {HYPOTHESIS: self.function, DOMAIN: self.domain, NUMBER: self.atom}
            return name + _arguments([makers[sort](local) for sort in sorts])
        u, v = (f"({self.term(depth - 1, local)})" for _ in "uv")
        test = f"({self.condition(depth - 1, local)})"
        return self.pick(
            (
                f"{u} + {v}", f"{u} - {v}", f"{u}*{v}", f"{u}*{v}", f"{u}/{v}", f"{u}**2", f"-{u}",
                f"abs({u} - {v})", f"min({u}, {v})", f"max({u}, {v})", f"sqrt({u})",
                f"log(1 + {u})", f"exp(-abs({u}))", f"({u} if {test} else {v})", f"{test}*{u}",
                f"({u} if {test} else {v})",
            )
        )  # fmt: skip

    def condition(self, depth, local):
        roll = self.rng.random()
        if depth > 0 and roll < 0.15:
            u, v = (f"({self.condition(depth - 1, local)})" for _ in "uv")
            return self.pick((f"{u} and {v}", f"{u} or {v}", f"not {u}"))
        if depth > 0 and roll < 0.3:
            return self.loop(self.pick(("all", "any")), self.condition, depth, local)
        if depth > 0 and roll < 0.4:
            scaled = [self.masses("P", local, scaled=True) for _ in "pq"]
            p, q = self.pick((scaled, self.two_distributions(local)))
            return f"{p} {self.pick(('==', '<=', '>='))} {q}"
        right = self.pick(_NUMBERS) if self.chance(0.4) else self.term(depth - 1, local)
        return f"{self.term(depth, local)} {self.pick(_RELATIONS)} {right}"


def _fresh(sort, local):
    return f"{sort}{len(local)}"


def _arguments(texts):
    return f"({', '.join(texts)})" if texts else ""

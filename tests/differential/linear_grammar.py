"""Seeded random claims in the wider language that `prove` can often settle.

They are the plain grammar's sums of true inequalities, with reals, weights, loops over domains,
mixtures, conditionals, definitions, samples and settings.
"""

import random
import re

from tests.differential.grammar import ClaimWriter, SampleWriter, without_unused

_RANGES = ("0, 1", "0, inf", "1/2, 2", "-1, 0", "", "0, c", "c, 3", "0, tv(0, 0) + 1")
_SETTINGS = (*[""] * 6, "triangle=1", "triangle=2", "labels=2", "labels=3")
_WEIGHTS = {1: (["1/4", "3/4"], [0, 1]), 2: (["1/5", "2/5", "2/5"], ["1/2", 0, "1/2"])}


def random_linear_claim(seed):
    """Return a claim and the values of its constants. The least value of any `C` is sought."""
    rng = random.Random(f"linear {seed}")
    sources = rng.choice((1, 1, 2))
    writer = rng.choice((_Wider, _Wider, _WiderOnSamples))(rng, sources, False, False)
    lines = [f"t = real({rng.choice(_RANGES)})", "wt = weights(domains)"]
    lines += ["gap(u, j, k) = R[j](u) - R[k](u)"]
    if rng.random() < 0.15:
        shape = rng.choice(("{} <= C*({})", "{} < C*({}) + 1/2", "{} <= ({})/2 + C"))
        own = f"{writer.premise()}\n{shape.format(*writer.inequality())}"
    else:
        own = writer.claim().replace("; ", "\n")
    lines = without_unused(lines, own)
    stated = [rng.choice(_SETTINGS), f"sources={sources}" * (rng.random() < 0.7)]
    text = "\n".join([*(f"setting({each})" for each in stated if each), *lines])
    given = {"c": rng.choice((1, 2))} if re.search(r"real\((0, c|c, 3)\)", text) else {}
    return text, given | ({"wt": rng.choice(_WEIGHTS[sources])} if "wt[" in text else {})


class _Wider(ClaimWriter):
    def mixture(self):
        i, j = self.two_domains()
        options = (f"P{i}", f"P{i}/3 + 2*P{j}/3", "sum(wt[k]*P[k] for k in domains)")
        return self.pick(options)

    def over_domains(self, kind, local):
        body = self.pick(
            (f"R[k]({self.function(local)})", "lambda_star(0, k)", "tv(0, k)", "drift(k, 0)", "k")
        )
        test = self.pick(("", "", " if k != 1", f" if R[k]({self.function(local)}) < 1/2"))
        return f"{kind}({body} for k in {self.pick(('domains', 'sources'))}{test})"

    def premise(self):
        if self.chance(0.6):
            return super().premise()
        h, k, term = self.pick(self.members), self.pick(self.domains), self.term(1)
        premise, *fact = self.pick(
            (
                (f"{term} <= t", term, "t"),
                (f"all(R[k]({h}) <= t for k in sources)", f"R1({h})", "t"),
                ("all(P[k] == P0 for k in sources)", f"hdh(0, {k})", "0"),
                ("all(f[k] == f0 for k in domains)", f"drift({k}, 0)", "0"),
                (f"{(mixed := self.mixture())} <= 2*P{k}", f"tv({mixed}, P{k})", "1/2"),
            )
        )
        self.facts.append(fact)
        return f"assume({premise})"

    def inequality(self):
        if self.chance(0.45):
            return super().inequality()
        (i, j), h, a = self.two_domains(), self.pick(self.members), self.function()
        p, q, r = self.mixture(), self.mixture(), self.mixture()
        x, y, test = self.term(1), self.term(1), self.condition(0)
        name, each = self.pick(("tv", "hdh", "disc", "dh")), f"R[k]({a})"
        weighted = f"sum(wt[k]*{each} for k in domains)"
        return self.pick(
            (
                (f"gap({h}, {i}, {j})", f"lambda_star({i}, {j}) + hdh({i}, {j})"),
                (f"gap({h}, {i}, {j})", f"drift({j}, {i}) + tv({i}, {j})"),
                (f"min_risk({i}) + min_risk({j})", f"lambda_star({i}, {j})"),
                (f"min_risk({i})", f"R{i}({a})"),
                (f"{name}({p}, {q})", f"{name}({p}, {r}) + {name}({r}, {q})"),
                (f"hdh({p}, {q})", f"tv({p}, {q})"),
                (weighted, f"max({each} for k in {self.pick(('domains', 'sources'))})"),
                (f"min({each} for k in domains if {each} > 0)", f"R{i}({a}) + (R{i}({a}) == 0)"),
                (
                    f"sum({each} for k in sources)",
                    f"{self.pick('K12')}*max({each} for k in sources)",
                ),
                (f"({x} if {test} else {y})", f"max({x}, {y})"),
                (f"({test})*R{i}({a})", f"R{i}({a})"),
                (self.pick(("0", "-1", "t", "1/2")), self.pick(("t", "1", "2", "abs(t)"))),
                (f"R{i}({h})", f"2*R{i}({a}) + 2*R{i}({h}, {a})"),
            )
        )

    def atom(self, local):
        if self.chance(0.75):
            return super().atom(local)
        i, j = self.two_domains()
        loop = self.over_domains(self.pick(("sum", "min", "max")), local)
        chosen = f"(R{i}({self.function(local)}) if {self.condition(0, local)} else 1/2)"
        return self.pick((loop, loop, chosen, "t", "K", f"min_risk({i})", f"drift({i}, {j})"))


class _WiderOnSamples(_Wider, SampleWriter):
    pass

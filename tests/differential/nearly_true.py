"""Seeded claims that are true, or a slip or two from it. Only such claims tempt a prover."""

import random
import re

from tests.differential.field import BOUNDS, theorems
from tests.differential.grammar import without_unused
from tests.differential.wide_grammar import DECLARATIONS

_SETTINGS = (
    *[""] * 4,
    "setting(sources=2)",
    "setting(labels=3)",
    'setting(labels="any")',
    'setting(loss="absolute")',
    'setting(loss="absolute", range=(-2, 2))',
    'setting(loss="squared")',
    'setting(loss="root", range=(0, 4))',
    "setting(triangle=2)",
    "beta = real(1, inf); setting(triangle=beta)",
)
_DECLARATIONS = (
    *DECLARATIONS,
    "s = argmin(R1(v) for v in H)",
    "soft(z) = mean(v(z) for v in Q)",
)
# A premise, a smaller side and a greater. With two labels, each holds at every k, x and g.
_FACTS = (
    ("", "R[k](g)", "R[k](h) + R[k](g, h)"),
    ("", "R0(g, h)", "R[k](g, h) + disc(0, k)"),
    ("", "R0(g)", "R[k](g) + lambda_star(0, k) + disc(0, k)"),
    ("", "R[k](g)", "1"),
    ("", "R[k](g) + R[k](h) + R[k](g, h)", "2"),
    ("", "R[k](g, 0) + R[k](g, 1)", "1"),
    ("", "R[k](g)**2", "R[k](g)"),
    ("", "R[k](soft)", "mean(R[k](v) for v in Q)"),
    ("", "R1(s)", "R1(g)"),
    ("", "Rhat1(g)", "Rhat1(h) + Rhat1(g, h)"),
    ("", "bayes(k)", "R[k](g)"),
    ("", "disc(0, k)", "tv(0, k)"),
    ("", "2*tv(0, k)**2", "kl(0, k)"),
    ("", "hellinger(0, k)**2", "tv(0, k)"),
    ("", "P[k](x)*loss(g(x), f[k](x))", "R[k](g)"),
    ("", "D[k](x, 1)", "P[k](x)*f[k](x)"),
    ("", "loss(g(x), h(x))", "g(x) + h(x)"),
    ("", "g(x)", "g(x)**2"),
    ("", "abs(g(x) - f0(x))", "1"),
    ("", "min(P0(x), P[k](x))", "sqrt(P0(x)*P[k](x))"),
    ("", "2*r*w(x)", "r**2 + w(x)**2"),
    ("", "1 + r", "exp(r)"),
    ("", "log(B)", "B - 1"),
    ("", "t*(1 - t)", "1/4"),
    ("", "t**3", "t**(1/2)"),
    ("", "1/B", "1"),
    ("", "k", "K"),
    ("", "a[k]", "1"),
    ("", "0", "w1(0, k) + lipschitz(g)"),
    ("f0 == f1", "R0(g)", "R1(g) + tv"),
    ("f0 == f1 and P0 <= B*P1", "R0(g)", "B*R1(g)"),
    ("P0 == t*P1 + (1 - t)*P2", "R0(g, h)", "max(R1(g, h), R2(g, h))"),
    ("chi2 < inf", "4*tv**2", "chi2"),
    ("R1(h) > 0", "R1(h)", "R1(h)/R1(h)"),
)
# Each keeps the order of what is put in it.
_RISING = (
    "t*{}", "B*{}", "{}/B", "r**2*{}", "w(x)*{}", "R0(h)*{}", "{} + r", "{}**3", "exp({})",
    "max({}, t)", "min({}, R0(h))", "sqrt(max({}, 0))", "log(1 + max({}, 0))", "({} > t)",
    "({} if tv < t else r)",
)  # fmt: skip
_LOOPS = {
    "x": ("mean({} for x in P0)", "sum({} for x in X)", "max({} for x in X)"),
    "g": ("mean({} for g in Q)", "max({} for g in H)", "min({} for g in H)", "sum({} for g in H)"),
    "k": (
        "sum(a[k]*{} for k in domains)",
        "sum(b[k]*{} for k in sources)",
        "sum({} for k in sources)",
        "max({} for k in domains)",
        "min({} for k in sources)",
    ),
}
_SLIPS = (
    (r"(?<![\w.\[=])(\d+)(?![\w.\]])", (r"(\1 + 1/100)", r"(\1 - 1/100)", r"(\1 - 1)", r"(2*\1)")),
    (r"\b(R[01]\(\w+\)|tv\b(?!\()|hdh\b(?!\())", (r"(\1*0.99)", r"(\1*1.01)", r"(\1**2)")),
    (r"<=", ("<", "==", "<= -1/1000 +", "<= 0.99*")),
    (r" > ", (" >= ",)),
    (r" \+ ", (" - ", "*")),
    (r"\b(arg)?(min|max|sum)\(", (r"\1min(", r"\1max(")),
    (r"\b([RPDf])[01]\b", (r"\g<1>0", r"\g<1>1", r"\g<1>2")),
    (r"\b(?:sqrt|abs)\(", ("(",)),
    (r"\bsources\)", ("domains)",)),
    (r"assume\(.*\)\n", ("",)),
    (r"(real|function)\(\d, ", (r"\1(-1, ", r"\1(1/2, ")),
    (r"\A(?:setting\(.*\)\n)?", tuple(f"{each}\n" for each in _SETTINGS if "=beta" not in each)),
)


def true_bounds(path=BOUNDS):
    return [claim for _, verdict, claim in theorems(path.read_text()) if verdict == "proved"]


def nearly_true_claim(seed, bounds):
    """Return a claim that is built up from facts, or is one of the bounds. It may be invalid."""
    rng = random.Random(f"nearly true {seed}")
    text, slips = (rng.choice(bounds), (1, 1, 2)) if seed % 3 == 0 else (_built(rng), (0, 0, 1, 2))
    for _ in range(rng.choice(slips)):
        places = [(found, new) for old, new in _SLIPS for found in re.finditer(old, text)]
        found, new = rng.choice(places)
        text = text[: found.start()] + found.expand(rng.choice(new)) + text[found.end() :]
    return text.strip()


def _built(rng):
    """An earlier condition is a lemma for the later, so some claims have two."""
    facts = rng.choices(_FACTS, k=rng.choice((1, 1, 2)))
    pairs = [_wrapped(rng, sides) for _, *sides in facts]
    if rng.random() < 0.6:
        pairs = [[" + ".join(side) for side in zip(*pairs, strict=True)]]
    premises = [f"assume({premise})" for premise, _, _ in facts if premise]
    conditions = [" <= ".join(pair) for pair in pairs]
    lines = [*filter(None, rng.choice(_SETTINGS).split("; ")), *_DECLARATIONS]
    return "\n".join(without_unused(lines, "\n".join(premises + conditions)))


def _wrapped(rng, sides):
    for _ in range(rng.choice((0, 1, 1, 2))):
        rising = rng.choice(_RISING)
        sides = [rising.format(f"({side})") for side in sides]
    for name in rng.sample(list(_LOOPS), len(_LOOPS)):
        if not re.search(rf"\b{name}\b", " ".join(sides)) or (name == "g" and rng.random() < 0.5):
            continue
        if name == "k" and rng.random() < 0.3:
            sides = [re.sub(r"\bk\b", "1", side) for side in sides]
            continue
        loops = [rng.choice(_LOOPS[name])] * 2
        loops[1] = rng.choice(_LOOPS[name]) if rng.random() < 0.15 else loops[0]
        sides = [loop.format(f"({side})") for loop, side in zip(loops, sides, strict=True)]
    return sides

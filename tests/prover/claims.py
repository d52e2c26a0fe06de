"""Claims with known verdicts. A number is the fewest points that refute the claim."""

BOUNDS = [
    ("proved", "R0(h) <= R1(h) + R1(f0, f1) + tv"),
    (2, "R0(h) <= R1(h) + R1(f0, f1) + hdh"),
    ("proved", "R0(h) <= R1(h) + lambda_star + hdh"),
    (2, "R0(h) <= R1(h) + lambda_star + hdh/2"),
    ("proved", "hdh <= tv"),
    (2, "tv <= hdh"),
    (1, "R0(h) == R0(g) + R0(h, g)"),
    ("proved", "h = argmin(R1(g) for g in H); E0(h) <= 2*R1(f0, f1) + 2*tv"),
    (2, "h = argmin(R1(g) for g in H); E0(h) <= 2*R1(f0, f1) + 1.99*tv"),
    (
        "proved",
        "h = argmin(R1(g) for g in H); s = argmin(R0(g) for g in H); E0(h) <= 2*R1(s) + hdh",
    ),
    ("proved", "h = argmin(R0(g)/4 + 3*R1(g)/4 for g in H); E0(h) <= (3/4)*(hdh + 2*lambda_star)"),
    (
        2,
        "h = argmin(R0(g)/5 + 2*R1(g)/5 + 2*R2(g)/5 for g in H); E0(h) <= "
        "(2/5)*(2*lambda_star(0, 1) + hdh(0, 1)) + (2/5)*(2*lambda_star(0, 2) + hdh(0, 2))",
    ),
    (
        "proved",
        "h = argmin(R0(g)/5 + 2*R1(g)/5 + 2*R2(g)/5 for g in H); E0(h) <= "
        "(4/5)*(lambda_star(0, 1) + hdh(0, 1) + lambda_star(0, 2) + hdh(0, 2))",
    ),
    ("proved", "R0(h) <= R1(h) + lambda_star + max(R0(h, g) - R1(h, g) for g in H)"),
    ("proved", "hdh(0, 2) <= hdh(0, 1) + hdh(1, 2)"),
    (2, "lambda_star(0, 2) <= lambda_star(0, 1) + lambda_star(1, 2)"),
    ("proved", "assume(tv == 0); R0(h) + R1(h) >= R0(f0, f1)"),
    (
        "proved",
        "assume(R1(h) <= 1/10); R0(h) <= 1/10 + lambda_star + max(R0(a, b) - R1(a, b) for a "
        "in H for b in H if R1(a) <= 1/10)",
    ),
    (2, "R0(h) <= R1(h) + lambda_star + 0.999999999999*hdh"),
    (1, "R0(h) < R1(h) + lambda_star + hdh"),
    (4, "R0(h) <= R1(h) + lambda_star + 2*dh"),
    ("proved", "R0(h) + R1(h) >= abs(R0(f0, 0) - R1(f1, 0)) - tv"),
    (
        3,
        "s = argmin(R1(g) for g in H); R0(h) <= R1(h) + lambda_star + max(abs(R0(g, s) - "
        "R1(g, s)) for g in H)",
    ),
    ("proved", "h = argmin(R1(g) for g in H); E0(h) <= 2*lambda_star + hdh"),
    ("proved", "R0(a, b) + R0(a, c) + R0(b, c) <= 2"),
    (
        "proved",
        "h = argmin(R0(g)/2 + R1(g)/4 + R2(g)/4 for g in H); E0(h) <= 2*min(R0(g)/2 + R1(g)/4"
        " + R2(g)/4 for g in H) + max(abs(R1(a, b)/4 + R2(a, b)/4 - R0(a, b)/2) for a in H "
        "for b in H)",
    ),
]

PENTAGON = (
    "R0(a, b) + R0(c, d) + R0(c, e) + R0(d, e) <= "
    "R0(a, c) + R0(a, d) + R0(a, e) + R0(b, c) + R0(b, d) + R0(b, e)"
)

OTHERS = [
    ("proved", "dh <= tv"),
    (2, "dh <= hdh"),
    (3, "hdh <= dh"),
    ("proved", "hdh == disc == hdh(1, 0)"),
    ("proved", "tv(0, 2) <= tv(0, 1) + tv(1, 2)"),
    (2, "tv(0, 2) <= max(tv(0, 1), tv(1, 2))"),
    ("proved", "tv(1, 1) == 0 and tv <= 1"),
    ("proved", "R0(h, 0) + R0(h, 1) == 1"),
    ("proved", "abs(R0(h, 1) - R1(h, 1)) <= dh"),
    (1, "R0(0, 1) < 1"),
    ("proved", "0 <= E0(h) <= R0(h)"),
    (1, "E0(h) >= 0; E0(h) <= E1(h)"),
    ("proved", "lambda_star >= min(R0(g) for g in H) + min(R1(g) for g in H)"),
    (1, "lambda_star <= min(R0(g) for g in H) + min(R1(g) for g in H)"),
    ("proved", "assume(P0 <= 2*P1); R0(h) <= 2*R1(h, f0)"),
    (2, "assume(P0 <= 2*P1); R0(h) <= 1.9*R1(h, f0)"),
    ("proved", "assume(P0 <= 2*P1); tv <= 1/2"),
    ("proved", "assume(P0 == P1/2 + P2/2); tv(0, 1) == tv(1, 2)/2"),
    ("proved", "assume(P0 == P1 and f0 == f1); R0(h) == R1(h)"),
    ("inapplicable", "assume(P0 <= P1/2); R0(h) < 0"),
    ("inapplicable", "assume(hdh > tv); R0(h) < 0"),
    ("inapplicable", "assume(f0 in H); assume(all(R0(g) > 0 for g in H)); tv < 0"),
    (1, "tv > 0; assume(tv > 1); tv == 2"),
    ("proved", "R0(h) <= 1/2 or R0(h, 1) + R0(f0, 1) > 1/2"),
    ("proved", "any(E0(g) == 0 for g in H)"),
    (1, "any(E0(g) == 0 and E1(g) == 0 for g in H)"),
    ("proved", "h = argmax(R0(g) for g in H); all(R0(g) <= R0(h) for g in H)"),
    ("proved", "small = R0(h) < 1/2; assume(small); not R0(h) >= 1/2 and small"),
    ("proved", "abs(abs(R0(h) - R0(g)) - abs(R1(h) - R1(g))) <= max(R0(h, g), R1(h, g))"),
    (2, "R0(h) != 1/3"),
    ("proved", PENTAGON),
    (1, PENTAGON + " - R0(a, b)"),
    (2, "R0(h) <= R1(h) + lambda_star + (1 - 1e-30)*hdh"),
    ("proved", "R0(h) <= R1(h) + lambda_star + (1 + 1e-30)*hdh"),
    (2, "R0(h) <= R1(h) + lambda_star + (2**200 + 1)/(2**200 + 3)*hdh"),
    ("proved", "R0(h) <= R1(h) + lambda_star + (2**200 + 3)/(2**200 + 1)*hdh"),
    (2, "assume(R0(h) > 0); R0(h) >= 1e-30"),
]

TRAPS = {
    "a max that must be large needs its witness": ("proved", "max(R0(g) for g in H) <= 1"),
    "a max under abs needs both": (1, "abs(max(R0(g) for g in H) - R0(h)) <= 0"),
    "a min under == needs both": ("proved", "h = argmin(R0(g) for g in H); E0(h) == 0"),
    "a max under != needs both": ("proved", "hdh != 2"),
    "a max in a filter needs both": ("proved", "not any(R0(g) >= 0 for g in H if hdh > tv)"),
    "a max with both signs": (2, "2*hdh - max(hdh, 0) <= 0"),
    "a max in an argmin": (
        "proved",
        "h = argmin(abs(R0(g) - max(R0(a) for a in H)) for g in H); R0(h) >= R0(b)",
    ),
    "a labeling need not be in H": (1, "min(R0(g) for g in H) <= R0(f0)"),
    "a constant need not be in H": (1, "min(R0(g) for g in H) <= R0(0)"),
    "a set that attains tv need not be in H": (2, "tv <= dh"),
    "a filter limits the inequalities": (
        1,
        "assume(R1(g) == 0); R0(h) <= max(R0(a) for a in H if R1(a) == 0)",
    ),
    "a filter leaves something only where it is reached": (
        1,
        "any(R0(g) < 1 for g in H) and min(R0(g) for g in H if R0(g) < 1) < 1",
    ),
    "a guard keeps a filter from being reached": (
        "proved",
        "all(R0(g) == 1 for g in H) or min(R0(g) for g in H if R0(g) < 1) < 1",
    ),
    "an empty filter is not passed over": ("unknown", "max(R0(g) for g in H if R1(g) < 1) <= 1"),
    "nor is it times zero": ("unknown", "0*max(R0(g) for g in H if R1(g) < 1) <= 1"),
    "nor in an argmin": ("unknown", "h = argmin(R0(g) for g in H if R1(g) < 1); R0(h) <= 1"),
    "nor in a later part of a filter": (
        "unknown",
        "all(R0(g) <= 1 for g in H if R0(g) > 0 if min(tv for a in H if a != h) >= 0)",
    ),
    "a refutation outweighs it": (2, "max(R0(g) for g in H if R1(g) < 1) != 1/2"),
    "a constant zero divisor": ("unknown", "R0(h) <= 1/2 or R0(h)/0 <= 1"),
    "a zero divisor that is never reached": ("proved", "R0(h) <= 1 or R0(h)/(tv - tv) <= 1"),
    "an empty all is true": ("proved", "all(R0(g) < 0 for g in H if R1(g) > 1)"),
    "two argmins are two hypotheses": (
        2,
        "a = argmin(R0(g) for g in H); b = argmin(R0(g) for g in H); R1(a) == R1(b)",
    ),
    "equality is not visible in the masses": (2, "assume(R0(h, g) + R1(h, g) == 0); h == g"),
    "nor is membership": (2, "assume(R0(h) == 0); f0 in H"),
    "equality holds in every domain": ("proved", "assume(h == g); R2(h) == R2(g)"),
    "equality is transitive": ("proved", "assume(f0 == f1 == f2); f0 == f2"),
    "membership passes along equality": ("proved", "assume(f0 in H); assume(f0 == f1); f1 in H"),
    "a labeling outside H differs from all": ("proved", "assume(f0 not in H); h != f0"),
    "H is never empty": ("proved", "any(0 <= 1 for g in H)"),
    "a strict bound fails at equality": (1, "hdh < tv"),
    "a strict premise gives a strict bound": ("proved", "assume(tv < 1); hdh < 1"),
    "a loop variable hides a free one": (1, "R0(g) <= min(R0(g) for g in H)"),
    "a witness does not take a user's name": (1, "R0(g1) + R1(g1) <= lambda_star"),
    "nested extrema that are independent": (
        "proved",
        "max(R0(a) - max(R0(b) for b in H) for a in H) == 0",
    ),
    "nested extrema that are not": (
        "proved",
        "max(min(R0(a, b) for b in H) for a in H) == 0",
    ),
}


def pairwise(sources, factor):
    """The bound for equally weighted sources, which is true with factor 2 on each hdh."""
    objective = " + ".join(f"R{k}(g)" for k in range(sources + 1))
    terms = (f"2*lambda_star(0, {k}) + {factor}*hdh(0, {k})" for k in range(1, sources + 1))
    return f"h = argmin({objective} for g in H); {sources + 1}*E0(h) <= {' + '.join(terms)}"

from fractions import Fraction as F

import pytest

import daexact as dx
from daexact._language.claim import parse
from daexact._language.latex import formula, to_latex
from daexact._language.printer import to_text
from tests.differential.field import BOUNDS, theorems
from tests.differential.wide_grammar import random_wide_claim


def printed(text):
    return "; ".join(map(to_text, parse(text).statements))


@pytest.mark.parametrize(
    ("claim", "hint"),
    [
        ("R0(h, f) <= 1", "f0"),
        ("R0(h, f_1) <= 1", "f1"),
        ("R0(F1) <= 1", "f1"),
        *((f"R1({name}, f1) <= 1", "f0") for name in ("fo", "fO", "fl", "fI", "f_o", "f00", "FT")),
        ("sum(p0(x) for x in X) == 1", "P0(x)"),
        ("sum(fo(x) for x in X) <= 1", "f0"),
        ("Ro(h) <= 1", "the target's is R0(h)"),
        ("h(g) <= 1", "needs one point"),
        ("R0(h) <= h(g)", "unknown name 'g'"),
        ("R0(h, g) <= h(g)", "is a hypothesis, not a point"),
        ("sum(h for h in H) <= 1", "is a hypothesis, not a number. Its risk is written R0(h)"),
        ("sum(x for x in X) <= 1", "is a point, not a number"),
        ("sum(1 for x in P0) <= 1", "mean("),
        ("mean(y for y in D0) <= 1", "for x, y in D0"),
        ("kl(P0, D1) <= 1", "different things"),
        ("hdh(D0, D1) <= 1", "on the points"),
        ("renyi <= 1", "renyi(order, 0, 1)"),
        ("P0 <= 1/2", "all(P0(x)"),
        ("a = real(0, 1); a[0] <= 1", "cannot be called or indexed"),
        ("a[0] <= 1", "weights(domains)"),
        ("a = weights(sources); a[0] <= 1", "source's number"),
        ("a = weights(domains); a <= 1", "compares masses"),
        ("a = real(0); a <= 1", "two ends"),
        ("Q = weights(H); Q[f0] <= 1", "not a member"),
        ("R[tv](h) <= 1", "domain's number"),
        ("d(g) = d(g); d(h) <= 1", "in terms of itself"),
        ("d(g) = R0(g); d <= 1", "arguments"),
        ("d(g) = R0(g); d(h, h) <= 1", "number of arguments"),
        ("R0(h) = R1(h)", "Equality is =="),
        ("setting(lables=3); tv <= 1", "labels"),
        ("setting(labels=1); tv <= 1", "2 or more"),
        ("setting(range=(0, 2)); tv <= 1", "loss"),
        ("setting(sources=1); tv(0, 2) <= 1", "past its setting"),
        ("tv <= 1; setting(labels=3); tv <= 1", "before the conditions"),
        ("hdh <= eps", "eps = real("),
        (r"\epsilon_T(h) \le \epsilon_S(h) + \lambda", "LaTeX"),
        ("$R_0(h) <= 1$", "LaTeX"),
        ("sup(R0(g) for g in H) <= 1", "max("),
        ("inf(R0(g) for g in H) <= 1", "min("),
        ("sup_g R0(g) <= 1", "max(R0(g)"),
        ("R0(h) - R0(h*) <= 1", "argmin"),
        ("R0(h^*) <= 1", "argmin"),
        ("R1(h | y == 1) <= 1", "for x, y in D1 if"),
        ("KL(P0 || P1) <= 1", "kl(P0, P1)"),
        ("2(tv + 1) <= 1", "product with *"),
        ("theorem a:\n  tv <= 1", ".claims"),
        ("d(t) = t + t; " + "d(" * 30 + "tv" + ")" * 30 + " <= 1", "limit"),
        ("RT(h) <= 1", "the target's is R0(h)"),
        ("R_0(h) <= 1", "the target's is R0(h)"),
        ("tv^2 <= 1", "**"),
        ("λ* <= 2", "lambda_star"),
        ("lambda <= 2", "lambda_star"),
        ("2tv <= 1", "2*tv"),
        ("|tv| <= 1", "abs"),
        ("hdh <= C*tv", "--set C="),
        ("hdh <= tvv", "'tv'"),
        ("tv = 1; tv <= 1", "built in"),
        ("tv = hdh", "=="),
        ("a = tv; a = hdh; a <= 1", "already"),
        ("R0(h) <= 1; h = argmin(R0(g) for g in H); R0(h) <= 1", "already"),
        ("a = tv; hdh <= 1", "never used"),
        ("h = argmin(R1(g) for g in H); R0(g) <= 1", "never used"),
        ("assume(tv == 0)", "end with a condition"),
        ("", "end with a condition"),
        ("tv", "condition"),
        ("R0(h) <= h", "not a number"),
        ("R0(tv) <= 1", "not a hypothesis"),
        ("R0(2) <= 1", "not a hypothesis"),
        ("E0(h, g) <= 1", "number of hypotheses"),
        ("min(tv) <= 1", "several numbers"),
        ("hdh(0, 0.5) <= 1", "domain"),
        ("R0(argmin(R1(g) for g in H)) <= 1", "not a hypothesis"),
        ("min(R0(g) for g in G) <= 1", "for g in H"),
        ("min(R0(tv) for tv in H) <= 1", "redefines"),
        ("assume(P0 <= P1*P1); tv <= 1", "sum of masses"),
        ("assume(P0 < P1); tv <= 1", "<=, == or >="),
        ("tv <= 9**9**9", "too large"),
        ("tv <= 1e999999999", "limit"),
        ("(" * 10_000 + "tv" + ")" * 10_000 + " <= 1", "nested"),
        ("-" * 10_000 + "tv <= 1", "nest"),
        (
            "a0 = tv\n" + "".join(f"a{k + 1} = a{k} + a{k}\n" for k in range(25)) + "a25 <= 1",
            "limit",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_slips_get_a_hint(claim, hint):
    with pytest.raises(dx.InvalidInput) as caught:
        parse(claim)
    assert hint in str(caught.value)


@pytest.mark.parametrize(
    "claim",
    ["__import__('os').mkdir('ran')", "import os", "exit(1) <= 1", "tv.real <= 1", "[tv][0] <= 1"],
)
def test_a_claim_is_never_run(claim, six_points, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(dx.InvalidInput):
        dx.check(claim, six_points)
    assert not list(tmp_path.iterdir())


def test_decimals_are_exact():
    [statement] = parse("0.10000000000000000001 < 1e-400").statements
    assert statement.condition.left.value == F(10**19 + 1, 10**20)
    assert statement.condition.right.value == F(1, 10**400)


def test_a_claim_may_be_indented_commented_and_typeset():
    typed = parse("\n    assume(f0 ≠ f1)  # it's |odd|\r\n    2·hdh − tv ≤ (1 +\n 2)\n")
    assert typed.statements == parse("assume(f0 != f1); 2*hdh - tv <= 1 + 2").statements


def test_for_variables_are_local():
    claim = parse("h = argmin(R1(h) for h in H); R0(h, g) <= max(R0(g, a) for g in H)")
    assert claim.free == ("g", "a")


@pytest.mark.parametrize(
    "text",
    [
        "h = argmin(3*R1(g)/4 for g in H if g != f0); E0(h) <= 3/2*(hdh + lambda_star(0, 2))",
        "tv - (dh - hdh) - -(vc + n1) == (-2)**2 - 2**-(1/2)/(tv*dh)",
        "assume(P0 <= 2*P1 and f0 in H); not (tv < 1 or dh > 0) or all(Rhat1(g) > 0 for g in H)",
    ],
)
def test_printing_keeps_the_brackets_that_matter(text):
    assert printed(text) == text


def test_claims_print_and_parse_back_to_themselves():
    bounds = [claim for _, _, claim in theorems(BOUNDS.read_text())]
    for claim in [*bounds, *map(random_wide_claim, range(60))]:
        assert parse(printed(claim)).statements == parse(claim).statements


def test_an_alias_is_not_captured(six_points):
    assert dx.check("R0(h) >= 0; s = h; max(R0(s, h) for h in H) > 0", six_points)


@pytest.mark.parametrize(
    "claim",
    [
        "K = 7; kl = K*tv; X = kl + 1; X == 13/6",
        "R0(kl, X) <= R0(kl) + R0(X)",
        "assume(kl == js); R0(kl, js) == 0",
        "assume(D0 == g); R0(g, D0) == 0",
        "max(R0(K, Y) for K in H for Y in H) == 1",
        "inf = min(R0(g) for g in H); sum = inf + tv; mean = sum/2; mean == 1/12",
    ],
)
def test_a_claims_own_names_hide_the_newer_built_ins(claim, six_points):
    assert dx.check(claim, six_points)
    shown = [formula(each, parse(claim).own_names) for each in parse(claim).statements]
    assert not any(
        sign in each.text + each.latex for each in shown for sign in ("KL", "∞", "infty")
    )


def test_a_constant_hides_a_newer_built_in(six_points):
    assert dx.check("K*tv == w1", six_points, constants={"K": 12, "w1": 2})


def test_loops_that_differ_only_in_their_names_are_one_expression():
    first, second = (parse(f"max(R0({g}, h) for {g} in H) <= 1") for g in ("g", "u"))
    assert first.obligations[-1].goal is second.obligations[-1].goal


@pytest.mark.parametrize("form", ["abs({})", "max({} for g in H)", "({} if tv > 0 else 1)", "-{}"])
def test_the_deepest_claim_can_be_checked_and_shown(form, six_points):
    term = "R0(h)"
    for _ in range(56):
        term = form.format(term)
    result = dx.check(f"{term} <= 1", six_points)
    assert result.verdict == "holds" and result.to_latex() and str(result)


@pytest.mark.parametrize(
    ("text", "plain", "latex"),
    [
        (
            "alpha = weights(sources); sum(alpha[k]*kl(0, k) for k in sources) < inf",
            "Σ_{k ∈ sources}(α_k*KL(P0‖P_k)) < ∞",
            r"\sum_{k \in \{1, \dots, K\}} \alpha_{k}\,\mathrm{KL}(P_{0} \,\|\, P_{k}) < \infty",
        ),
        (
            "mean(h(x) for x, y in D0 if y == 1) <= 1",
            "𝔼_{x, y ~ D0}[h(x) | y == 1] <= 1",
            r"\mathbb{E}_{(x, y) \sim \mathcal{D}_{0}}\left[h(x) \mid y = 1\right] \le 1",
        ),
        (
            "sum(P0(x) for x in X)*2 == 2",
            "Σ_{x ∈ X}(P0(x))*2 == 2",
            r"\left(\sum_{x \in \mathcal{X}} P_{0}(x)\right) \cdot 2 = 2",
        ),
    ],
)
def test_a_claim_is_shown_as_a_paper_would(text, plain, latex):
    shown = formula(parse(text).statements[-1], parse(text).own_names)
    assert (shown.text, shown.latex) == (plain, latex)


def test_latex():
    assert to_latex(parse("R0(h_1) <= 2*(tv + my_c)/3", ["my_c"]).statements[0]) == (
        r"R_{0}(h_{1}) \le \frac{2\,\left(d_{\mathrm{TV}} + \mathrm{my\_c}\right)}{3}"
    )

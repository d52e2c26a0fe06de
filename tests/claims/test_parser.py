from fractions import Fraction as F

import pytest

import daexact as dx
from daexact._claims.parser import parse
from daexact._claims.printing import to_latex, to_text


@pytest.mark.parametrize(
    ("claim", "hint"),
    [
        ("R0(h, f) <= 1", "f0"),
        ("R0(h, f_1) <= 1", "f1"),
        ("R0(F1) <= 1", "f1"),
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
        ("(tv <= 1) + 1 <= 2", "number"),
        ("R0(h) <= h", "not a number"),
        ("R0(tv) <= 1", "not a hypothesis"),
        ("R0(2) <= 1", "not a hypothesis"),
        ("E0(h, g) <= 1", "number of hypotheses"),
        ("min(tv) <= 1", "number of arguments"),
        ("hdh(0, 0.5) <= 1", "domain"),
        ("R0(argmin(R1(g) for g in H)) <= 1", "not a hypothesis"),
        ("min(R0(g) for g in G) <= 1", "for g in H"),
        ("min(R0(tv) for tv in H) <= 1", "redefines"),
        ("P0 <= P1", "premise"),
        ("assume(P0 <= P1 or tv == 0); tv <= 1", "premise"),
        ("assume(P0 <= tv*P1); tv <= 1", "constant"),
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
    assert [variable.name for variable in claim.free] == ["g", "a"]


@pytest.mark.parametrize(
    "text",
    [
        "h = argmin(3*R1(g)/4 for g in H if g != f0); E0(h) <= 3/2*(hdh + lambda_star(0, 2))",
        "tv - (dh - hdh) - -(vc + n1) == (-2)**2 - 2**-(1/2)/(tv*dh)",
        "assume(P0 <= 2*P1 and f0 in H); not (tv < 1 or dh > 0) or all(Rhat1(g) > 0 for g in H)",
    ],
)
def test_printing_keeps_the_brackets_that_matter(text):
    assert to_text(parse(text)) == text


def test_printing_an_alias_does_not_capture_it():
    claim = parse("R0(h) >= 0; s = h; ok = max(R0(s, h) for h in H) > 0; not ok")
    assert to_text(claim) == "R0(h) >= 0; ok = max(R0(h, h_) for h_ in H) > 0; not ok"


def test_latex():
    assert to_latex(parse("R0(h_1) <= 2*(tv + my_c)/3", ["my_c"])) == (
        r"R_{0}(h_{1}) \le \frac{2\,\left(d_{\mathrm{TV}} + \mathrm{my\_c}\right)}{3}"
    )

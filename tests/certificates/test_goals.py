"""Each formula must have a solution exactly if its obligation can fail."""

from fractions import Fraction

import pytest

from daexact._check.evaluator import Evaluator
from daexact._check.outcomes import outcome as outcome_on
from daexact.certificates.checker import Checker
from daexact.certificates.format import Exclusion
from daexact.certificates.formulas import GivenConstraint
from daexact.certificates.goals import Encoding
from daexact.certificates.linear_forms import Outside
from daexact.certificates.theories import theory_for
from daexact.prover.decide import decide
from daexact.prover.minimise import case_of
from tests.certificates.encodings import encoded, plain

GAP = "max(R0(a) for a in H if R0(a) < 1)"  # It has no value if every member has risk 1.
NEVER = "max(R0(a) for a in H if R0(a) > 1)"

# The ways in which each claim does fail.
CLAIMS = {
    "": [
        "R0(h) <= 1",
        "R0(h) >= 0",
        "R0(h) > -1",
        "R0(h) != 2",
        "R0(h, h) == 0 and 1 <= 1",
        "R0(h, g) == R0(g, h)",
        "assume(R0(h) == 1/2); R0(h) >= 1/2 and R0(h) <= 1/2",
        "assume(R0(h) != 0); R0(h) > 0",
        "assume(R0(h) < 1); not R0(h) >= 1",
        "R0(h) < 1 or R0(h) > 0",
        "2*R0(h) == R0(h)*4/2 == R0(h) + R0(h)",
        "assume(R0(h) == 1); (R0(h) + 1/2)*3 - 1 == 7/2",
        "R0(h)/2 + R0(g)/3 <= 5/6",
        "abs(tv - tv - 2)*R0(h)/max(hdh - hdh(1, 0), 2) <= exp(tv - tv) + sqrt(tv - tv)",
        "(R0(h) + 1)**2 - R0(h)*R0(h) <= 3",
        "(R0(h) > 1/2)*R1(h) <= 2*R0(h)",
        "(R0(h) if R0(h) < R1(h) else R1(h)) == min(R0(h), R1(h))",
        "(R0(h) > 0) + (R0(h) < 1) >= 1",
        "R0(h) < 1 if R0(h) < 1/2 else R0(h) > 0",
        "max((R0(g) < 1)*(R1(g) < 1)*R0(g) for g in H) < 1",
        f"({GAP} if R0(h) < 1 else 0) < 1",
        "tv(P0, P1/2 + P2/2) <= tv/2 + tv(0, 2)/2",
        "tv(2*P0, 2*P1) == 2*tv",
        "hdh(P0/2 + P1/2, P0) == hdh/2",
        "a = real(0, 1); R0(h) - a <= 1",
        "setting(sources=2); max(R[k](h) for k in sources) == max(R1(h), R2(h))",
        "setting(sources=2); sum(k*R[k](h) for k in domains if k != 1) == K*R2(h)",
        "setting(sources=2); assume(R1(h) > 0); min(R[k](h) for k in sources if R[k](h) > 0) > 0",
        "x = R0(h); x - R0(h) == 0",
        "(R0(h) - R0(h) + 2)*R0(h) <= 2",
        "abs(R0(h) - R0(g)) <= R0(h, g)",
        "abs(R0(h) - 1) + R0(h) == 1",
        "abs(-R0(h)) + abs(R0(h) - 1) == 1",
        "min(R0(h), 1/2) + max(R0(h), 1/2) == R0(h) + 1/2",
        "max(min(R0(h), 0), -1) == 0",
        "E0(h) >= 0",
        "E0(h) + min(R0(g) for g in H) == R0(h)",
        "max(R0(g) for g in H) <= 1",
        "max(R0(a, b) for a in H for b in H) >= R0(h, g)",
        "h = argmin(R0(g) for g in H); E0(h) == 0",
        "h = argmax(R0(g) for g in H); R0(h) >= R0(b)",
        "assume(R0(b) < 1); h = argmax(R0(g) for g in H if R0(g) < 1); R0(b) <= R0(h) < 1",
        "hdh(1, 0) == hdh",
        "lambda_star(1, 0) <= R0(h) + R1(h)",
        "hdh <= tv",
        "tv(1, 0) == tv and tv(1, 1) == 0",
        "assume(P0 == P1); tv == 0",
        "assume(P0 <= 2*P1 and P1 <= P2); R0(h, g) <= 2*R2(h, g)",
        "assume(P0 + P0 <= P1 + P1); tv <= 0",
        "assume(h == g); R1(h) == R1(g) and not h != g",
        "h == h and h in H",
        "assume(f0 in H); any(R0(g) == 0 for g in H)",
        "assume(f0 not in H); h != f0",
        "assume(f0 not in H); h != f0 and g != f0 or 1 < 0",
        "min(R0(a) for a in H) == min(R0(b) for b in H)",
        "assume(all(R0(g) < 1 for g in H)); R0(h) < 1",
        "assume(any(R0(g) < 1 for g in H)); min(R0(g) for g in H) < 1",
        "all(R0(g) < 1 for g in H if R0(g) < 1)",
        "any(0 <= 1 for g in H)",
        f"assume(R0(h) < 1); R0(h) <= {GAP} < 1",
        f"R0(h) == 1 or {GAP} < 1",
        f"not (R0(h) < 1 and {GAP} == 1)",
        f"all({GAP} < 1 for g in H if R0(g) < 1)",
        f"all(R0(g) == 1 or {GAP} < 1 for g in H)",
        "R0(h) <= 1 or R0(h)/0 <= 1",
    ],
    "false": [
        "R0(h) < 1",
        "R0(h) > 0",
        "R0(h) <= 1/2",
        "R0(h) == 0",
        "R0(h)/2 > 3*R0(h)/4 - 1/4",
        "R0(h) == 1",
        "(R0(h) > 1/2)*R1(h) <= 1.9*R0(h)",
        "(R0(h) > 0) + (R0(h) < 1) == 1",
        "R0(h) < 1 if R0(h) > 1/2 else R0(h) < 1",
        "tv(P0, P1/2 + P2/2) == tv/2 + tv(0, 2)/2",
        "tv(P0/2 + P3/2, P1/2 + P2/2) < 1",
        "setting(sources=2); any(R[k](g) == 0 for k in sources for g in H)",
        "setting(sources=2); min(R[k](g) for k in sources for g in H) == min_risk(1)",
        "R0(h) != 1/2",
        "1 < 1",
        "h != h",
        "h not in H",
        "R0(h) < 1 or R1(h) < 1",
        "not (R0(h) == 1 and R1(h) == 0)",
        "abs(R0(h) - 1/2) > 0",
        "abs(R0(h) - 1) < 1",
        "abs(R0(h)) < 1",
        "abs(R0(h)) + abs(R1(h) - 1) < 2",
        "min(R0(h), 1/2) + max(R1(h), 1/2) > 1/2",
        "min(R0(h), 1) + max(R1(h), 0) < 2",
        "max(abs(R0(g) - 1) + abs(R1(g)) for g in H) == min(abs(R0(g) - 1) for g in H)",
        "max(abs(R0(g)) + abs(R1(g)) for g in H) <= R0(h) + R1(h)",
        "E0(h) <= 0",
        "E0(h) >= R0(h)",
        "min(R0(g) for g in H) <= R0(f0)",
        "min(R0(g) for g in H) <= R0(0)",
        "R0(g) <= min(R0(g) for g in H)",
        "R0(g1) <= min(R0(g) for g in H)",
        "max(R0(a, b) for a in H for b in H) == 0",
        "min(R0(g) for g in H) == max(R0(g) for g in H)",
        "max(R0(a) - max(R0(a) for a in H) for a in H) < 0",
        "a = argmin(R0(g) for g in H); b = argmin(R0(g) for g in H); a == b",
        "h = argmax(R0(g) for g in H); E0(h) == 0",
        "max(R0(a) - max(R0(a) for a in H) for a in H) == "
        "max(R0(a) - max(R1(b) for b in H) for a in H)",
        "hdh(0, 2) <= hdh",
        "hdh(2, 1) <= hdh(0, 2)",
        "tv <= dh",
        "tv < 1",
        "tv > 0",
        "tv(0, 2) <= tv",
        "assume(P0 <= 2*P1); P = R0(h, g); R1(h, g) <= 2*P",
        "assume(R0(h, g) == 0); h == g",
        "assume(R0(h) == 0); f0 in H",
        "assume(f0 in H); R0(h) == 0",
        "assume(f0 in H and f1 in H); f0 == f1",
        "assume(f0 == f1); f0 in H",
        "assume(any(R0(g) == 0 for g in H)); all(R0(g) == 0 for g in H)",
        "assume(R0(h) == 1); any(R0(g) == 1 for g in H if R0(g) < 1)",
        f"assume(R0(g) < 1); R0(h) <= {GAP}",
        f"R0(h) < 1 and {GAP} < 1 or 1 < 0",
    ],
    "undefined": [
        f"{GAP} < 1",
        f"0*{GAP} == 0",
        f"abs({GAP}) + max(R0(b) for b in H) <= 2",
        f"{NEVER} > 2",
        f"x = {GAP}; 1 > 0 or x > 0",
        f"assume({GAP} > 1); 1 < 0",
        f"R0(h) < 1 or {GAP} < 1",
        f"not (R0(h) == 1 and {GAP} == 1)",
        f"{NEVER} > 0 or R0(h) < 1",
        f"R0(h) > 1 or {NEVER} > 0 or R0(h) < 1",
        f"R0(h) > 1 or R0(h) < 1 or {GAP} < 1",
        f"max({GAP} for g in H) < 1",
        f"all({NEVER} > 1 for g in H if R0(g) == 1)",
        f"all(R0(g) > 1 for g in H if {NEVER} >= 0)",
        "h = argmin(R0(g) for g in H if R0(g) < 1); R0(h) < 1",
        "1/0 < R0(h)",
        f"({GAP} if R1(h) < 1 else 0) < 1",
        "setting(sources=2); max(R[k](h) for k in sources if R[k](h) < 1) < 1",
        "setting(sources=2); max(R[k](h) for k in sources if k > 2) < 1",
        "R0(h)/(tv - tv) > 1",
        "R0(h)/0 + R0(h) > 5",
        "assume(P0 <= P1/0); 1 < 0",
        "assume(R0(h) == 1); assume(R0(g) == 0); any(R0(a) == 0 or 1/0 < 1 for a in H)",
        "assume(R0(h) == 1); all(R0(a) < 1 and 1/0 < 1 or 1 > 0 for a in H)",
        "assume(R0(h) == 1); all(R0(a) < 1 for a in H if R0(a) == 1 and 1/0 < 1)",
    ],
    "false undefined": [
        f"{GAP} < 1/2",
        "R0(h) < 1 and 1/0 < 1 or R0(h) < 1",
        "all(1/0 < 1 for a in H if R0(a) == 0) and R0(h) < 1 or 1 < 0",
    ],
}


def outcome(claim, event, beta=None):
    found = decide(Encoding(claim, event, theory_for(beta)))
    if isinstance(found, Exclusion):
        Checker(theory_for(beta)).check(claim, event, found)
    return found


@pytest.mark.parametrize(("ways", "text"), [(w, t) for w, texts in CLAIMS.items() for t in texts])
def test_an_event_is_excluded_or_has_a_case(ways, text):
    claim, seen = plain(text), set()
    for event in claim.obligations:
        if not isinstance(found := outcome(claim, event), Exclusion):
            assert outcome_on(Evaluator(case_of(found).case()), event) is not None
            seen.add("undefined" if event.is_guard else "false")
    assert seen == set(ways.split())


@pytest.mark.parametrize(
    ("text", "is_proved"),
    [
        ("R0(h) <= 2*R0(g) + 2*R0(h, g)", True),
        ("R0(h) <= 2*R0(g) + R0(h, g)", False),
        ("assume(h == g); R0(h) == R0(g)", True),
        ("assume(R0(h, g) == 0); R0(h) == R0(g)", False),
        ("assume(h == g); R0(h) == 0", False),
        ("assume(h == g); R0(h) == 2*R0(g)", False),
        ("tv >= 0", True),
        ("assume(P0 == P1); tv == 0", False),
    ],
)
def test_under_beta_only_what_every_such_loss_gives_is_used(text, is_proved):
    claim = plain(text, Fraction(2))
    [event] = claim.obligations
    assert isinstance(outcome(claim, event, Fraction(2)), Exclusion) == is_proved


@pytest.mark.parametrize(
    ("text", "is_reached"),
    [("assume(R0(h) > 1); 0 < 1", False), ("0 < 1; 0 < 1", True), ("0 < 1; 1/0 < 1", True)],
)
def test_a_statement_is_reached_whatever_its_own_value(text, is_reached):
    assert isinstance(outcome(plain(text), plain(text).reach), Exclusion) != is_reached


@pytest.mark.parametrize(
    ("text", "beta", "why"),
    [
        ("R0(h)*R1(h) <= 1", None, "piecewise linear"),
        ("1/R0(h) >= 1", None, "piecewise linear"),
        ("sqrt(R0(h)) <= 1", None, "piecewise linear"),
        ("R0(h)**2 <= 1", None, "piecewise linear"),
        ("R0(h) <= sqrt(2)", None, "rational"),
        ("R0(h) <= sqrt(2 + tv - tv)", None, "rational"),
        ("R0(h) <= 1/(log(6) - log(2) - log(3) + exp(-9999))", None, "rational|settle"),
        ("vc >= 0", None, "not a function of the risks"),
        ("kl >= 0", None, "'kl' is not a function of the risks"),
        ("R0(h) < inf", None, "infinite"),
        ("sum(R0(g) for g in H) >= 0", None, "not a function of the risks"),
        ("max(P0(x) for x in X) > 0", None, "not a function of the risks"),
        ("assume(all(P0(x) <= 1/2 for x in X)); tv < 1", None, "not a function of the risks"),
        ("assume(all(P0(x) <= P1(x) for x in X if P0(x) > 1/2)); tv == 0", None, "not a function"),
        ("r(x) = 1 - h(x); R0(r) <= 1", None, "not a hypothesis"),
        ("tv(P0, 2*P1) <= 1", None, "different totals"),
        ("max(R[k](h) for k in sources) <= R1(h)", None, "number of sources"),
        ("setting(labels=3); R0(h) <= 1", None, "setting"),
        ("h = argmin(max(R0(g, u) for u in H) for g in H); R0(h) <= 1", None, "enclosing"),
        ("max(min(R0(a, b) for b in H) for a in H) == 0", None, "enclosing"),
        ("all(any(a == b for b in H) for a in H)", None, "enclosing"),
        ("dh >= 0", 1, "binary"),
    ],
)
def test_what_is_outside_the_fragment_gets_no_formula(text, beta, why):
    with pytest.raises(Outside, match=why):
        encoded(text, beta)


def listed(text, beta=None):
    """Write out the last event's constraints and alternatives, in the order of their numbers."""
    encoding = encoded(text, beta)

    def line(node):
        if not isinstance(node, GivenConstraint):
            return f"one of {len(node.parts)}"
        terms, relation, bound = node.constraint
        parts = (f"{c:+}[{' '.join(map(str, v[1:]))}]" for v, c in terms.items())
        return f"{' '.join(parts)} {relation} {bound}"

    return "; ".join(map(line, encoding.nodes))


# Saved certificates name constraints by number and weigh them, so a change here is a new format.
@pytest.mark.parametrize(
    ("text", "beta", "expected"),
    [
        (
            "assume(R0(h) < 1 and R0(g) <= 1 and R1(h) > 0); R1(g) != 0",
            None,
            "+1[1 f1 g] <= 0; -1[1 f1 g] <= 0; +1[0 f0 h] < 1; +1[0 f0 g] <= 1; -1[1 f1 h] < 0",
        ),
        (
            "R0(h) == 0 or R1(h) < 1",
            None,
            "one of 2; +1[0 f0 h] < 0; -1[0 f0 h] < 0; -1[1 f1 h] <= -1",
        ),
        ("assume(f0 in H); h == f0", None, "-1[-1 f0 h] < 0; +1[0 f0 g1] <= 0; +1[-1 f0 g1] <= 0"),
        (
            "assume(a == b); R1(a) >= 0",
            2,
            "+1[1 a f1] < 0; +1[0 a b] <= 0; +1[1 a b] <= 0; +1[-1 a b] <= 0; -1[0 a b] <= 0; "
            "+1[0 a f1] -1[0 b f1] <= 0; -1[0 a f1] +1[0 b f1] <= 0; -1[1 a b] <= 0; +1[1 a f1] "
            "-1[1 b f1] <= 0; -1[1 a f1] +1[1 b f1] <= 0",
        ),
        (
            "h = argmin(R0(a) for a in H); g = argmax(R1(a) for a in H); 1 < R0(h, g)",
            None,
            "+1[0 g h] <= 1; +1[0 f0 h] -1[0 f0 g] <= 0; -1[1 f1 g] +1[1 f1 h] <= 0",
        ),
        ("abs(R0(h)) <= 1", None, "one of 2; -1[0 f0 h] < -1; +1[0 f0 h] < -1"),
        (
            "abs(max(R0(h), 0)) <= 1",
            None,
            "-1[#0] < -1; one of 2; one of 2; -1[0 f0 h] +1[#0] <= 0; +1[#0] <= 0; +1[0 f0 h] "
            "+1[#0] <= 0",
        ),
        (
            "abs(R0(h) - abs(R1(h))) >= 1",
            None,
            "+1[#0] < 1; one of 2; -1[1 f1 h] +1[0 f0 h] -1[#0] <= 0; +1[1 f1 h] +1[0 f0 h] "
            "-1[#0] <= 0; +1[1 f1 h] -1[0 f0 h] -1[#0] <= 0; -1[1 f1 h] -1[0 f0 h] -1[#0] <= 0",
        ),
        (
            "abs(R0(h)) >= abs(R1(h))",
            None,
            "-1[#0] +1[#1] < 0; one of 2; -1[1 f1 h] +1[#0] <= 0; +1[1 f1 h] +1[#0] <= 0; "
            "+1[0 f0 h] -1[#1] <= 0; -1[0 f0 h] -1[#1] <= 0",
        ),
        ("tv <= 1", None, "-1[0 1] < -1; +1[0 1] -1[0 0 A1] +1[1 0 A1] <= 0"),
        ("tv >= 1", None, "+1[0 1] < 1"),
        (
            "min(R0(a) for a in H) <= 0*min(R0(b) for b in H) + R0(h)",
            None,
            "-1[#0] +1[0 f0 h] < 0; -1[0 f0 h] +1[#0] <= 0",
        ),
        (
            "min(R0(a) for a in H) <= 2*min(R0(b) for b in H)",
            None,
            "+1[#0] < 0; -1[0 f0 g1] +1[#0] <= 0; +1[0 f0 g1] -1[#0] <= 0",
        ),
    ],
)
def test_format_two_fixes_the_order_and_scale_of_the_constraints(text, beta, expected):
    assert listed(text, beta) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("hdh", "hdh(1, 0)"),
        ("hdh", "max(abs(R1(a, b) - R0(b, a)) for a in H for b in H)"),
        ("lambda_star", "-max(-R1(g) - R0(g) for g in H)"),
        ("E0(h)", "R0(h) - min_risk(0)"),
        ("drift", "R1(f1, f0)"),
        ("tv(P0, P0/2 + P1/2)", "tv/2"),
        ("abs(R0(h))", "max(R0(h), -R0(h))"),
    ],
)
def test_what_is_equal_by_its_form_is_one_part(first, second):
    encoding = encoded(f"{first} <= {second}")
    left, right = (encoding.forms.of(side.value) for side in encoding.obligation.sides[1:])
    assert left == right

import copy
import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import daexact as dx
from daexact._exact.constraints import is_feasible
from daexact.certificates import Certificate, recheck
from daexact.certificates.facts import fact
from daexact.prover.fact_sets import FactSets
from tests.certificates.encodings import encoded
from tests.prover.claims import PENTAGON

OLDER, SAMPLE = (Path(__file__).with_name(f"format-{n}.json") for n in (1, 2))
BOUND = "R0(h) <= R1(h) + lambda_star + hdh"
CLAIMS = [
    BOUND,
    "hdh <= tv",
    PENTAGON,
    "assume(P0 <= 2*P1); tv <= 1/2",
    "assume(R1(h) == 0); min(R0(g) for g in H if R1(g) == 0) <= R0(h)",
]


def is_accepted(contents):
    try:
        return bool(dx.recheck(Certificate.from_json(contents)))
    except dx.InvalidInput:
        return False


def places(value, path=()):
    """Yield the path to every part of a JSON value, with that part."""
    yield path, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def changed(contents, path, value):
    result = holder = copy.deepcopy(contents)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return result


@pytest.mark.parametrize("path", [OLDER, SAMPLE])
def test_a_saved_certificate_is_still_accepted(path):
    result = dx.recheck(path, "assume(P0 <= 2*P1); hdh <= c", constants={"c": "1/2"})
    assert (result.verdict, result.every_metric_loss) == ("proved", False)
    assert result.to_json()["proved_afresh"] == ("proved afresh" in str(result)) == (path == OLDER)
    assert "another claim" in dx.recheck(path, "hdh <= tv").reason


def test_format_one_is_no_better_than_its_claim():
    older = Certificate.load(OLDER)
    assert older.to_json() == json.loads(OLDER.read_text())
    result = dx.recheck(replace(older, constants={"c": [Fraction(1, 3)]}))
    assert result.verdict == "unknown" and "afresh gives refuted" in result.reason
    assert not dx.recheck(replace(older, claim="R0(h) <= 2*c", beta=Fraction(1)))
    assert "daexact.recheck" in recheck(older).reason


def test_rechecking_loads_no_solver():
    script = (
        f"import sys, daexact; assert daexact.recheck({str(SAMPLE)!r}); "
        "print([m for m in sys.modules if m.startswith(('highspy', 'z3', 'daexact.prover', "
        "'daexact._exact.linear', 'daexact._exact.simplex'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("claim", CLAIMS)
def test_any_one_weight_changed_or_step_or_case_dropped_is_rejected(claim):
    contents = dx.prove(claim).certificate.to_json()
    assert is_accepted(contents)
    forgeries = []
    for path, part in places(contents["proofs"], ("proofs",)):
        if path[-2:-1] == ("steps",):
            weight = int(part[0])
            others = (weight + 1, -weight, f"{weight}.000000000000000000001")
            forgeries += [changed(contents, (*path, 0), str(other)) for other in others]
        elif isinstance(part, list) and "frames" not in path and "steps" not in path[:-1]:
            forgeries += [
                changed(contents, path, part[:i] + part[i + 1 :]) for i in range(len(part))
            ]
    assert len(forgeries) > 10
    assert not any(map(is_accepted, forgeries))


@pytest.mark.parametrize(
    "other",
    [
        "R0(h) <= R1(h) + lambda_star + hdh/2",
        "R0(h) < R1(h) + lambda_star + hdh",
        "R0(h) <= R1(h) + lambda_star + dh",
        "R0(h) <= R1(h) + lambda_star + hdh + 0*max(tv for g in H if tv > 0)",
        "R0(h) <= R1(h) + lambda_star + hdh + 0/0",
        "R0(h) <= R1(h) + lambda_star + hdh*hdh",
        f"{BOUND}; tv <= hdh",
        f"assume(tv > 1); {BOUND}",
    ],
)
def test_a_proof_does_not_serve_another_claim(other):
    certificate = dx.prove(BOUND).certificate
    assert "another claim" in dx.recheck(certificate, other).reason
    assert dx.recheck(replace(certificate, claim=other)).verdict == "unknown"


def test_a_proof_does_not_serve_other_constants_or_losses():
    certificate = dx.prove("hdh <= c*tv", constants={"c": 1}).certificate
    for values in ([Fraction(1, 2)], [Fraction(1), Fraction(1, 2)]):
        assert not dx.recheck(replace(certificate, constants={"c": values}))
    assert not dx.recheck(replace(dx.prove(BOUND).certificate, beta=Fraction(2)))
    assert not dx.recheck(replace(dx.prove("R0(h) <= 1").certificate, beta=Fraction(1)))


@pytest.mark.parametrize(
    ("claim", "constants"),
    [
        ("kl <= tv", {"kl": 0}),
        ("K <= 1", {"K": 1}),
        ("a = real(0, 1); a <= 1/2", {"a": [0, "1/2"]}),
        ("a = weights(domains); a[0] <= a[1]", {"a": [0, 1]}),
    ],
)
def test_a_certificate_cannot_narrow_the_claim_that_it_is_held_to(claim, constants):
    certificate = dx.prove(claim, constants=constants).certificate
    assert recheck(certificate) and recheck(certificate, claim, constants=constants)
    assert "a value, and the claim does not" in recheck(certificate, claim).reason


def test_one_case_cannot_use_what_another_assumes():
    contents = dx.prove("hdh <= tv").certificate.to_json()
    first, second = contents["proofs"][0][0]["cases"]
    assert not is_accepted(changed(contents, ("proofs", 0, 0, "cases"), [first, first]))
    assert not is_accepted(changed(contents, ("proofs", 0, 0), {"frames": [], **second}))


def test_a_split_must_be_one_that_the_claim_gives_there():
    inner = "R0(h) <= 1 and (R0(h) < 0 or R1(h) < 0)"
    certificate = dx.prove(f"not (R0(h) < -1 or {inner})").certificate
    [[exclusion]] = certificate.proofs
    # The inner split alone would skip the outer one's first case, which this claim makes possible.
    forged = replace(
        certificate,
        claim=f"not (R0(h) > 1/2 or {inner})",
        proofs=[[exclusion._replace(argument=exclusion.argument.cases[1])]],
    )
    assert "splits on alternatives" in dx.recheck(forged).reason


def test_the_example_must_meet_the_premises_under_a_loss_in_scope():
    certificate = dx.prove("assume(tv > 0); hdh <= tv").certificate
    plain = dx.prove("hdh <= tv").certificate.example
    for forged in (
        replace(certificate, example=plain),
        replace(certificate, example=f'loss = "squared"\n{certificate.example}'),
        replace(certificate, example_setting=-1),
    ):
        assert "example" in dx.recheck(forged).reason
    certificate = dx.prove("R0(h) >= 0", beta=2).certificate
    for power, is_covered in ((2, True), (3, False)):
        example = f"loss = {{q = {power}}}\n{certificate.example}"
        assert bool(dx.recheck(replace(certificate, example=example))) == is_covered


def test_every_fact_is_true_of_every_small_case():
    encoding = encoded("assume(P0 <= 2*P1); R0(h, 1) + R1(h) <= tv")
    theories = FactSets(encoding)
    complete = theories.complete(theories.groups)
    [frame] = complete.frames
    names = {name for theory in (*theories.readable(), complete) for name in theory.facts}
    constraints = [fact(name, encoding, complete.frames) for name in names]
    half, bits = Fraction(1, 2), list(product((0, 1), repeat=2))
    for h, f1, target in product(bits, bits, [(1, 0), (half, half)]):
        functions, masses = {"h": h, "f1": f1, "0": (0, 0), "1": (1, 1)}, (target, (half, half))
        point = {("tv", 0, 1): target[0] - half}
        for k, x in product((0, 1), repeat=2):
            pattern = sum(functions[name][x] << t for t, name in enumerate(frame[1:]))
            keys = [("risk", k, a, b) for a in frame for b in frame if a < b]
            keys = [key for key in keys if functions[key[2]][x] != functions[key[3]][x]]
            for key in (*keys, ("mass", 0, k, pattern)):
                point[key] = point.get(key, 0) + masses[k][x]
        for p in range(8):
            gap = point.get(("mass", 0, 0, p), 0) - point.get(("mass", 0, 1, p), 0)
            point["surplus", 0, 0, 1, p] = max(gap, 0)
        assert is_feasible(point, constraints)


def test_a_damaged_file_is_refused_or_rejected_but_never_crashes():
    contents = json.loads(SAMPLE.read_text())
    for path, part in list(places(contents))[1:]:
        for junk in (None, True, -1, 10**30, 0.5, "x", "1e999999999", [[]], {"x": []}):
            if junk != part or type(junk) is not type(part):
                assert not is_accepted(changed(contents, path, junk)) or "frames" in path


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a certificate"),
        ('{"kind": "daexact certificate", "format": 3}', "reads formats 1 and 2"),
        ('{"kind": "daexact certificate", "format": 1}', "is missing"),
    ],
    ids=["empty", "deep", "list", "newer", "short"],
)
def test_what_is_no_certificate_is_bad_input(tmp_path, run, text, message):
    (tmp_path / "proof.json").write_text(text)
    result = run("recheck", tmp_path / "proof.json")
    assert result.exit_code == 2
    assert "proof.json" in result.stderr
    assert message in result.stderr


def test_a_table_of_too_many_patterns_is_refused():
    contents = dx.prove(PENTAGON).certificate.to_json()
    frames = [[f"h{n}" for n in range(60)]]
    with pytest.raises(dx.InvalidInput, match="limit"):
        dx.recheck(Certificate.from_json(changed(contents, ("proofs", 0, 0, "frames"), frames)))

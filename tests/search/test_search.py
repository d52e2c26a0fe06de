import random
import re
import signal
import subprocess
import sys
from fractions import Fraction

import pytest

import daexact as dx
from daexact._language.claim import parse
from daexact._search import SearchInterrupted, routes
from tests.differential.grammar import random_claim
from tests.search import brute
from tests.search.parts import route_for

BOUND = "R0(h) <= R1(h) + lambda_star + hdh"
NEEDLE = "assume(R0(f0, 0) == 2/5 and R1(f1, 0) == 1/5 and tv == 4/5); hdh != 3/5 or dh != 2/5"


def scope(kind="thresholds", points=3, denominator=4):
    return "--class", kind, "--points", points, "--denominator", denominator


@pytest.mark.parametrize("seed", range(40))
def test_random_claims_get_the_brute_force_verdict(seed):
    rng = random.Random(seed)
    text = random_claim(seed + 500, sources=seed % 2, nested=seed % 3 == 0, nonlinear=seed % 5 == 0)
    domains = parse(text).domain_count
    points = 2 if domains == 2 else 3
    masks = rng.sample(range(2**points), rng.randint(1, 3))
    rows = [[mask >> x & 1 for x in range(points)] for mask in masks]
    result = dx.search(text, dx.Table(rows), points=points, denominator=2)
    assert result.verdict == brute.verdict(text, rows, domains, 2), text
    assert result.instances == len(list(brute.instances(domains, points, 2)))


def test_the_lambda_star_bound_holds_on_nine_billion_instances(run_json):
    found = run_json("search", BOUND, *scope(points=5, denominator=14))
    assert (found["verdict"], found["instances"]) == ("holds", 9_588_326_400)


@pytest.mark.parametrize(
    ("text", "kind", "points", "verdict"),
    [
        ("R0(h) <= R1(h) + lambda_star + 2*dh", "thresholds", 3, "holds"),
        ("tv <= hdh", "intervals", 5, "holds"),
        ("tv <= dh", "thresholds", 3, "refuted"),
        ("tv == dh", "ALL", 4, "holds"),
        ("vc == 2", "stumps", 3, "holds"),
        ("hdh(0, 2) <= hdh + hdh(1, 2)", "thresholds", 3, "holds"),
        ("lambda_star(1, 3) <= lambda_star(1, 2) + lambda_star(2, 3)", "thresholds", 2, "refuted"),
        ("R0(h) <= R1(h) + lambda_star + (1 - 1e-300)*hdh", "thresholds", 2, "refuted"),
        ("R0(h) <= R1(h) + lambda_star + (1 + 1e-300)*hdh", "thresholds", 3, "holds"),
        ("sqrt(R0(h)) <= sqrt(R1(h) + lambda_star + hdh)", "thresholds", 3, "holds"),
        ("sqrt(R0(h)) < sqrt(R1(h) + lambda_star + hdh) or tv == 0", "thresholds", 3, "refuted"),
        ("((((((sqrt(tv)**9)**9)**9)**9)**2)**2) <= 1", "thresholds", 2, "holds"),
        ("hdh/tv <= 1", "thresholds", 3, "unknown"),
        ("hdh/tv < 1", "thresholds", 3, "refuted"),
        ("tv == 0 or hdh/tv <= 1", "thresholds", 3, "holds"),
        ("assume(0 < tv < 1/4); tv < 0", "thresholds", 3, "inapplicable"),
        ("assume(tv == 0); f0 == f1 or R0(f0, f1) > 0", "all", 2, "refuted"),
    ],
)
def test_known_verdicts(text, kind, points, verdict):
    result = dx.search(text, kind, points=points, denominator=4)
    assert result.verdict == verdict
    assert bool(result) == (verdict == "holds")
    assert (result.counterexample is not None) == (verdict == "refuted")
    assert (result.undefined_at is not None) == (verdict == "unknown")


@pytest.mark.parametrize(
    ("factor", "size"),
    [(127, 1), (128, 2), (2**15 - 1, 2), (2**15, 4), (2**31 - 1, 4), (2**31, 8),
     (2**60, 8), (2**60 + 1, 8), (2**64, 8)],
)  # fmt: skip
def test_each_integer_type_is_exact_up_to_its_edge(factor, size, monkeypatch):
    text = f"{factor - 1}*R0(h) + R1(h) %s {factor}"
    route = route_for(text % "<", "thresholds", 2, 1)
    assert route.machine.dtype.itemsize == size
    monkeypatch.setattr(routes, "_STEPS_WORTH_THREADS", 0)
    monkeypatch.setattr(routes.sweep_block, "pays_off", lambda steps: True)
    assert dx.search(text % "<=", "thresholds", points=2, denominator=1).verdict == "holds"
    assert dx.search(text % "<", "thresholds", points=2, denominator=1).verdict == "refuted"


def test_tiles_cover_every_instance_once(small_tiles):
    route = route_for(BOUND, "thresholds", 3, 5)
    cells = [(row, lane) for tile in route.tiles() for row in tile.rows for lane in tile.lanes]
    assert len(list(route.tiles())) > 4
    assert sorted(cells) == [(row, lane) for row in range(102) for lane in range(102)]


def test_the_counterexample_is_the_same_however_the_work_is_run(small_tiles, monkeypatch):
    found = []
    for compiled, workers in ((False, 1), (False, 3), (True, 1), (True, 7)):
        monkeypatch.setattr(routes.sweep_block, "pays_off", lambda steps, c=compiled: c)
        found.append(dx.search(NEEDLE, "thresholds", points=4, denominator=5, workers=workers))
    assert found[0].verdict == "refuted"
    assert all(each.to_json() == found[0].to_json() for each in found)


def test_a_saved_counterexample_is_refuted_again(run, run_json, tmp_path):
    path, claim = tmp_path / "found.toml", "R0(h) <= R1(h) + lambda_star + c*hdh"
    done = run("search", claim, *scope(), "--set", "c=1/2:3/2:1/2", "--save", path)
    assert done.exit_code == 1
    assert "left side" in done.stdout and "right side" in done.stdout and "c = 1/2" in done.stdout
    case = dx.load(path)
    [stored] = case.claims
    assert stored.expect == dx.check(stored.text, case).verdict == "refuted"
    assert run_json("search", claim, *scope(), "--set", "c=1:2:1/2")["verdict"] == "holds"


def test_an_existing_file_is_refused_before_the_search(run, tmp_path):
    path = tmp_path / "kept.toml"
    path.write_text("mine")
    done = run("search", "tv <= 1/2", *scope(points=40, denominator=40), "--save", path)
    assert (done.exit_code, path.read_text()) == (2, "mine")
    assert "already exists" in done.stderr
    assert run("search", "tv <= 1/2", *scope(), "--save", path, "--force").exit_code == 1
    assert dx.load(path).claims[0].text == "tv <= 1/2"


def test_an_undefined_instance_is_shown(run, run_json):
    assert "a divisor is zero" in run("search", "hdh/tv <= 1", *scope()).stdout
    found = run_json("search", "hdh/tv <= 1", *scope(), status=3)
    assert found["undefined_at"]["target"]["probs"] == found["undefined_at"]["source"][0]["probs"]


def test_unions_of_intervals(run_json):
    arguments = ("search", "tv <= dh", *scope("intervals", 4, 2))
    assert run_json(*arguments, status=1)["verdict"] == "refuted"
    assert "count=2" in run_json(*arguments, "--count", 2)["scope"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((BOUND, *scope(points=12, denominator=50)), "2.93e+30 instances"),
        ((BOUND, *scope(points=10**9)), "points"),
        ((BOUND, *scope(denominator="1e99")), "units of mass"),
        ((BOUND, *scope("all", 40, 1)), "hypotheses"),
        (("R0(a, b) + R0(c, d) <= 2", *scope("all", 8, 1)), "combinations of hypotheses"),
        (("R0(a)*R0(b) <= R0(c)", *scope("intervals", 14, 1)), "operations for each instance"),
        ((BOUND, *scope(points=0)), "points is '0'"),
        ((BOUND, *scope(denominator="1/2")), "denominator"),
        ((BOUND, *scope("threshold")), "Did you mean 'thresholds'?"),
        ((BOUND, *scope("table")), "rows is missing"),
        ((BOUND, *scope(), "--count", 2), "not an option"),
        ((BOUND, *scope(), "--workers", 0), "workers"),
        ((BOUND, *scope(), "--scheduler", ""), "give its address"),
        (("Rhat0(h) <= 1", *scope()), "--n"),
        (("tv <= c", *scope()), "--set"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, message):
    done = run("search", *arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize("kind", [dx.Table([[0, 1]]), dx.Table([[0, 1, 2]]), [[0, 1, 1]], None])
def test_a_class_that_does_not_fit_is_refused(kind):
    with pytest.raises(dx.InvalidInput):
        dx.search(BOUND, kind, points=3, denominator=2)


def test_ctrl_c_reports_just_what_was_finished(small_tiles, monkeypatch, run_json):
    worst_in, finished = routes.TiledRoute.worst_in, []

    def interrupted(plan, tile):
        if tile.rows.start > 50:
            signal.raise_signal(signal.SIGINT)
        finished.append(tile.rows.stop)
        return worst_in(plan, tile)

    monkeypatch.setattr(routes.TiledRoute, "worst_in", interrupted)
    with pytest.raises(SearchInterrupted) as caught:
        dx.search(BOUND, "thresholds", points=3, denominator=6, workers=1)
    count, masses = re.search(r"([\d,]+) of the .* \((.*)\)", caught.value.result.finished).groups()
    every = brute.distributions(3, 6)
    before = [p for p in every if p > list(map(Fraction, masses.split(", ")))]
    assert int(count.replace(",", "")) == len(before) * len(every) * 64 > 0
    assert 0 <= max(finished) - sum(2 ** sum(map(bool, p)) for p in before) < 8
    found = run_json("search", BOUND, *scope(denominator=6), "--workers", 1, status=130)
    assert (found["verdict"], found["interrupted"]) == ("unknown", True)


def test_a_small_search_does_not_load_numba():
    program = (
        f"import sys, daexact as dx; assert dx.search({BOUND!r}, 'all', points=4, denominator=4)"
        "; assert not {'numba', 'sympy', 'distributed'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def same_without_symmetry(seed):
    text = random_claim(seed, sources=1, nested=seed % 2)
    kind = ("thresholds", "intervals", "stumps", "all")[seed % 4]
    quick, plain = (route_for(text, kind, 3, 3) for _ in range(2))
    plain.symmetries = []
    [tile] = quick.tiles()
    assert quick.worst_in(tile) == plain.worst_in(tile), text


def test_symmetry_never_changes_the_first_worst_instance():
    for seed in range(40):
        same_without_symmetry(seed)

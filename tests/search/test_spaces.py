"""What a search covers for a claim with values, sources or a setting, and how it says so."""

import signal
from fractions import Fraction

import pytest

import daexact as dx
from daexact._language.claim import parse
from daexact._search import SearchInterrupted, questions, routes, searched
from daexact.errors import Undecided
from tests.search.parts import route_for
from tests.search.test_search import BOUND, scope

LAWS = "tv(law(h(x) for x in P0), law(h(x) for x in P1)) <= tv"
TWO_AT_MOST = "sum(R[k](h) for k in sources) <= 2*max(R[k](h) for k in sources)"
DETOUR = 'setting(loss="squared"); R0(h) <= R0(h, g) + R0(g)'


def table(rows, points=2, denominator=2):
    return *scope("table", points, denominator), "--rows", rows


def test_a_derived_claim_is_searched_without_its_text():
    claim = parse("assume(tv > 0); R0(h) <= c", ["c"])
    result = searched(
        claim.derived(claim.statements[1:]),
        "thresholds",
        points=2,
        denominator=2,
        settings=[{"c": value} for value in map(Fraction, ("1", "1/2"))],
    )
    assert (result.verdict, result.setting) == ("refuted", {"c": Fraction(1, 2)})


@pytest.mark.parametrize(
    ("text", "constants"),
    [
        # Each is false only where the target's mass is all at a point that a renaming would skip.
        ("w = function(); mean(w(x) for x in P0) < 1", {"w": "0,0,1"}),
        ("a = weights(X); tv(P0, a) > 0", {"a": "0,0,1"}),
        ("max(mean(dist(x, z) for x in P0) for z in X) > 1 or max(P0(x) for x in X) < 1", {}),
        ("max(w1(0, 1), w1(0, 2)) != 1 or w1(1, 2) != 2 or max(P0(x) for x in X) < 1", {}),
    ],
)
def test_points_are_not_renamed_where_the_claim_could_tell(text, constants):
    assert dx.search(text, "all", points=3, denominator=1, constants=constants).verdict == "refuted"


def test_the_scope_says_how_many_sources(run_json):
    arguments = ("search", TWO_AT_MOST, *scope(points=2, denominator=1))
    assert run_json(*arguments)["scope"].startswith("only with 1 source, on 2 points")
    assert run_json(*arguments, "--sources", 2)["scope"].startswith("only with 2 sources")
    found = run_json(*arguments, "--sources", 3, status=1)
    assert (len(found["counterexample"]["source"]), found["instances"]) == (3, 8**4)


def test_weights_give_the_number_of_sources_and_are_saved(run, tmp_path):
    text, path = (
        "a = weights(sources); R0(h) <= sum(a[k]*R[k](h) for k in sources)",
        tmp_path / "c.toml",
    )
    done = run("search", text, *scope(points=2), "--set", "a=1/4,3/4", "--save", path)
    assert done.exit_code == 1 and "with 2 sources" in done.stdout
    assert dx.check(text, dx.load(path)).verdict == "refuted"


def test_real_labels_are_on_a_stated_grid(run_json):
    arguments = ("search", DETOUR, *table("0;1/2", 1, 1))
    found = run_json(*arguments, status=1)
    assert "squared loss" in found["scope"] and "values in {0, 1/2, 1}" in found["scope"]
    found = run_json(*arguments, "--labels", "0:1/2:1/4")
    assert "values in {0, 1/4, 1/2}" in found["scope"] and found["instances"] == 3


def test_any_number_of_labels_is_one_number_at_a_time(run_json):
    text = 'setting(labels="any"); R0(h, g) == 0 or min(R0(h), R0(g)) < 1'
    arguments = ("search", text, *table("0,0;1,1"))
    assert "with 3 labels" in run_json(*arguments, status=1)["scope"]
    assert "0/1 labelings" in run_json(*arguments, "--labels", 2)["scope"]
    assert "with 5 labels" in run_json("search", text, *table("0,4"))["scope"]


def test_distances_are_those_of_a_line(run_json):
    assert "one apart on a line" in run_json("search", "tv <= w1 <= 2*tv", *scope())["scope"]
    run_json("search", "w1 <= 2*tv", *scope(points=4), status=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a = real(0, 1); w = function(); a <= R0(w)", *scope()), "declares a, w"),
        (("w = function(); R0(w) <= 1", *scope(), "--set", "w=0,1"), "one for each point"),
        (("hdh(0, 2) <= 1", *scope(), "--sources", 1), "at least 2"),
        (("setting(sources=2); K == 2", *scope(), "--sources", 3), "exactly 2"),
        ((TWO_AT_MOST, *scope(), "--sources", "1e9"), "domains"),
        ((TWO_AT_MOST, *scope(), "--sources", 20), "instances"),
        (("setting(labels=3); R0(h) <= 1", *scope()), "--class table"),
        (("setting(labels=3); R0(h) <= 1", *table("0,3")), "3"),
        (("setting(labels=3); R0(h) <= 1", *table("0,2"), "--labels", 4), "is about 3"),
        ((BOUND, *scope(), "--labels", 3), "is about 2"),
        ((BOUND, *table("0,2")), "setting(labels=3)"),
        ((BOUND, *table("0,1;1")), "rows[1]"),
        ((BOUND, *scope(), "--rows", "0,1,1"), "not an option"),
        ((DETOUR, *table("0,2")), "outside the setting's range"),
        ((DETOUR, *table("0,1"), "--labels", "0,2"), "outside the setting's range"),
        ((DETOUR, *table("0,1"), "--labels", 1), "two values or more"),
        ((LAWS, *scope(points=6, denominator=20)), "smaller denominator"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, message):
    done = run("search", *arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_the_evaluator_takes_what_the_gates_do_not_and_can_be_interrupted(monkeypatch):
    assert isinstance(route_for(LAWS, "thresholds", 2, 2), routes.EvaluatorRoute)
    assert isinstance(route_for("kl <= chi2 + w1", "thresholds", 2, 2), routes.GateRoute)
    monkeypatch.setattr(routes, "_TILE_STEPS", 10**6)
    worst_in = routes.TiledRoute.worst_in

    def interrupted(route, tile):
        if tile.rows.start == 2:
            signal.raise_signal(signal.SIGINT)
        return worst_in(route, tile)

    monkeypatch.setattr(routes.TiledRoute, "worst_in", interrupted)
    with pytest.raises(SearchInterrupted, match=r"96 of the instances: .* above \(0, 1\)"):
        dx.search(LAWS, "thresholds", points=2, denominator=2)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("{tie}", "unknown"),
        ("not {tie} or tv == 0", "unknown"),
        ("{tie} or tv <= 1", "holds"),
        ("{tie} and tv < 1", "refuted"),
        ("assume({tie}); tv == 0", "unknown"),
        ("(1 if {tie} else 0) == 1", "unknown"),
        ("sum({tie} for x in X) == 2", "unknown"),
        ("max(R0(g) for g in H if R0(g) < 1 or {tie}) == 1", "refuted"),
        ("max(R0(g, 1) for g in H if g == 1 or {tie}) == 1 or tv == 0", "unknown"),
    ],
)
def test_a_comparison_that_is_not_decided_never_gives_a_verdict(text, verdict, monkeypatch):
    def undecided(*values):
        raise Undecided("as a test")

    monkeypatch.setitem(questions._MEANINGS, "==", undecided)
    tie = "(sqrt(2*tv)*sqrt(3*tv) == sqrt(6)*tv)"
    route = route_for(text.format(tie=tie), "thresholds", 2, 2)
    assert max(route.worst_in(tile).severity for tile in route.tiles()).name.lower() == verdict
    if text == "{tie}":  # The evaluator decides it, so there is no case to show.
        result = dx.search(tie, "thresholds", points=2, denominator=2)
        assert result.verdict == "unknown" and "could not be decided" in str(result)

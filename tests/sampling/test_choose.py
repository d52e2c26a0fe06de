import pytest

import daexact as dx
from daexact.errors import Undecided
from daexact.sampling.choose import Chooser, NoRoute
from daexact.sampling.claims.tabulated import ClaimInBlocks
from tests.sampling.twins import T1, case_of


class Priced:
    def __init__(self, name, cost, planning=0):
        self.name, self._cost, self._planning, self.was_asked = name, cost, planning, False

    def planning_cost(self, sizes):
        return self._planning

    def applies(self):
        self.was_asked = True
        return self._cost is not None

    def cost(self, sizes):
        return self._cost

    def run(self, sizes):
        return sizes


def test_the_cheapest_route_that_applies_is_taken():
    routes = Chooser(Priced("a", None), Priced("b", 9), Priced("c", 4), Priced("d", 5))
    assert (routes.cost((1,)), routes.run((1,))) == (4, ((1,), "c"))
    with pytest.raises(NoRoute):
        Chooser(Priced("a", None)).run((1,))


@pytest.mark.parametrize(("first", "taken"), [(10, "a"), (11, "b"), (None, "b")])
def test_a_route_is_not_planned_when_another_costs_less_than_that(first, taken):
    second = Priced("b", 1, planning=10)
    assert Chooser(Priced("a", first), second).run(())[1] == taken
    assert second.was_asked == (taken == "b")


def test_every_result_names_its_route(six_points):
    mixed = case_of(([1] * 6, "011001"))
    wide = case_of(([1] * 30, "0" * 30), hypotheses=dx.AllFunctions())
    assert dx.erm(six_points, n=(3, 6), alpha="1/2").route == "blocks"
    assert dx.erm(mixed, n=100, alpha=1).route == "walk"
    assert dx.erm(wide, n=1, alpha=1).route == "single"
    assert [dx.rademacher(mixed, n=n).route for n in (2, 30)] == ["blocks", "walk"]
    assert dx.rademacher(wide, n=2).route == "points"
    choice = dx.choose_alpha(six_points, n=(1, 2))
    assert (choice.route, choice.rules["plug_in"].route) == ("envelope", "blocks")
    assert {prefix.route for prefix in dx.progressive(six_points, n=(3, 6)).prefixes} == {"blocks"}


def test_values_that_cannot_be_ordered_send_a_claim_one_sample_at_a_time(monkeypatch):
    def undecided(self, sizes):
        raise Undecided("too close")

    monkeypatch.setattr(ClaimInBlocks, "run", undecided)
    found = dx.check("Rhat0(h) < 1", T1, n=2)
    assert (found.route, found.failure_probability * 16) == ("single", 1)

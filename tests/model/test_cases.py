import pickle
from fractions import Fraction as F
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import daexact as dx
from daexact._display.cases import case_blocks
from tests.quantities.twins import plain_cases

H = dx.Thresholds()


@given(plain_cases())
def test_a_saved_case_reads_back_whole(plain):
    case = dx.loads(plain.case.to_toml())
    assert [list(domain.masses) for domain in case.domains] == plain.masses
    assert [list(domain.labels) for domain in case.domains] == plain.labels
    assert sorted(tuple(h) for h in case.family.members()) == plain.rows
    assert (case.loss, list(case.points)) == (plain.case.loss, list(plain.case.points))
    assert pickle.loads(pickle.dumps(case)) == case


def test_domains_on_different_points_are_labelled_only_on_their_own():
    target = dx.Distribution([2, 0], weights=[1, 3], labels=[0, 1])
    source = dx.Distribution([1, 2], labels=[1, 1])
    case = dx.loads(dx.Case(target=target, sources=[source], hypotheses=H).to_toml())
    assert list(case.points) == [2, 0, 1]
    assert list(case.target.masses) == [F(1, 4), F(3, 4), 0]
    assert dx.lambda_star(case).value == F(1, 4)
    assert dx.measure(case).sources[0]["drift"].value is None
    assert dx.check("f0 != f1", case).verdict == "unknown"


def test_a_repeated_point_gets_the_mean_label():
    sample = dx.Distribution([0, 0, 0, 1], labels=[1, 1, 0, 0])
    assert list(dx.Case(target=sample, hypotheses=H).target.labels) == [F(2, 3), 0]
    with pytest.raises(dx.InvalidInput, match="two different labels"):
        dx.Case(target=sample, hypotheses=H, loss="squared")


def test_in_python_a_table_goes_by_the_points_numbers():
    target = dx.Distribution([2, 0], weights=[3, 1], labels=[0, 0])
    case = dx.Case(target=target, hypotheses=dx.Table([[0, 0, 1]]))
    assert dx.min_risk(case).value == F(3, 4)
    with pytest.raises(dx.InvalidInput, match="5"):
        dx.Case(target=[5], hypotheses=dx.Table([[0, 0, 1]]))


@given(
    st.integers(1, 9),
    st.lists(st.fractions(-1, 2, max_denominator=7), min_size=2, max_size=5, unique=True).map(
        sorted
    ),
)
def test_a_grid_gives_each_cell_its_exact_mass_and_its_midpoints_label(cells, edges):
    weights = list(range(1, len(edges)))
    pieces = list(zip(pairwise(edges), weights, strict=True))
    grid = dx.Grid(range=[-1, 2], cells=cells)
    masses = grid.masses({"edges": edges, "weights": weights})
    labels = grid.labels({"edges": edges, "values": weights})
    for cell in range(cells):
        low, high = F(3 * cell, cells) - 1, F(3 * cell + 3, cells) - 1
        overlap = sum(w * max(min(b, high) - max(a, low), 0) / (b - a) for (a, b), w in pieces)
        assert masses[cell] == overlap / sum(weights)
        assert grid.points[cell] == (middle := (low + high) / 2)
        assert labels[cell] == next((w for (a, b), w in pieces if a <= middle <= b), None)


def test_a_shown_case_has_its_sample_and_its_distances():
    target = dx.Distribution(
        [0, 1], weights=[1, 1], labels=["1/2", 0], sample=[[0, 0, 2], [0, 1, 1]]
    )
    case = dx.Case(target=target, hypotheses="thresholds", distances=[[0, 7], [7, 0]])
    [sheet] = case_blocks(case)
    columns = dict(zip(sheet.header, zip(*sheet.rows, strict=True), strict=True))
    assert columns["sample 0"] == ("2 × label 0, 1 × label 1", "0")
    assert columns["dist to 1"] == ("7", "0")

import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from daexact._exact.points import Points
from daexact._exact.vectors import Rationals, narrowed
from daexact.classes import AllFunctions, Intervals, Stumps, Table, Thresholds, class_named
from tests.classes import twins

numbers = st.integers(-4, 8).map(lambda n: Fraction(n, 2))
lines = st.lists(numbers, min_size=1, max_size=7)
cut_lists = st.none() | st.lists(numbers, min_size=1, max_size=6)


@st.composite
def thresholds(draw):
    xs = draw(lines)
    spans = st.lists(numbers, min_size=2, max_size=2).map(sorted)
    options = {"range": draw(spans)} if draw(st.booleans()) else {"cuts": draw(cut_lists)}
    return Thresholds(**options), xs, twins.thresholds(xs, **options)


@st.composite
def intervals(draw):
    xs, count, cuts = draw(lines), draw(st.integers(1, 4)), draw(cut_lists)
    return Intervals(count, cuts), xs, twins.intervals(xs, count, cuts)


@st.composite
def stumps(draw):
    features = [st.integers(0, draw(st.integers(0, 6))) for _ in range(draw(st.integers(1, 4)))]
    rows = draw(st.lists(st.tuples(*features), min_size=1, max_size=7))
    return Stumps(), rows, twins.stumps(rows)


@st.composite
def tables(draw):
    count = draw(st.integers(1, 7))
    rows = draw(st.lists(st.tuples(*[st.integers(0, 1)] * count), min_size=1, max_size=20))
    return Table(rows), list(range(count)), set(rows)


@st.composite
def all_functions(draw):
    xs = draw(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1)), min_size=1, max_size=6))
    return AllFunctions(), xs, twins.all_functions(xs)


def weight_lists(count):
    """Ties, both sides of the 64-bit bound, and 200 bits that differ only in the last few."""
    edge = 2**62 // count
    kinds = [
        st.integers(-2, 2),
        st.integers(-1000, 1000),
        st.sampled_from([edge - 1, 1 - edge]),
        st.sampled_from([edge + 1, -edge - 1, 4 * edge]),
        st.integers(-(2**200), 2**200),
        st.builds(lambda high, low: (high << 200) + low, st.integers(-1, 1), st.integers(-2, 2)),
    ]
    return st.one_of(st.lists(kind, min_size=count, max_size=count) for kind in kinds)


every_class = pytest.mark.parametrize(
    "instances", [thresholds, intervals, stumps, tables, all_functions]
)


@every_class
@given(data=st.data())
def test_members_are_those_of_the_definition(instances, data):
    hypotheses, xs, expected = data.draw(instances())
    family = hypotheses.on(Points.of(xs))
    assert sorted(map(tuple, family.members())) == sorted(expected)
    assert family.size() == len(expected)
    assert list(map(family.member, range(family.size()))) == list(family.members())
    shattered = family.shattered()
    assert twins.shatters(expected, shattered)
    assert len(shattered) == twins.vc_dimension(expected, len(xs))
    bits = data.draw(st.tuples(*[st.integers(0, 1)] * len(xs)))
    assert family.contains(Rationals.of(bits)) == (bits in expected)


@every_class
@pytest.mark.usefixtures("either_mode")
@given(data=st.data())
def test_best_members_and_pairs_are_those_of_the_definition(instances, data):
    hypotheses, xs, expected = data.draw(instances())
    family, weights = hypotheses.on(Points.of(xs)), data.draw(weight_lists(len(xs)))
    ints = narrowed(np.array(weights, dtype=object))
    greatest = max(twins.weight(h, weights) for h in expected)
    tied = [h for h in family.members() if twins.weight(h, weights) == greatest]
    assert family.best(ints) == (greatest, tied[0])
    assert list(family.all_best(ints)) == tied
    assert family.totals(ints).tolist() == [twins.weight(h, weights) for h in family.members()]
    width, h, g = family.best_pair(ints)
    assert width == twins.widest_gap(expected, weights) == twins.gap(h, g, weights)
    assert {tuple(h), tuple(g)} <= expected
    assert ints.tolist() == weights


@every_class
@given(data=st.data())
def test_a_class_is_rebuilt_from_its_options_and_from_a_pickle(instances, data):
    hypotheses, _, _ = data.draw(instances())
    rebuilt = class_named(hypotheses.name.upper(), hypotheses.options())
    assert rebuilt == hypotheses == pickle.loads(pickle.dumps(hypotheses))
    assert hash(rebuilt) == hash(hypotheses)

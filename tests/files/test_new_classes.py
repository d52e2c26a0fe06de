"""A class added as the architecture page says is saved, loaded and pickled with its options."""

import copy
import pickle
from fractions import Fraction

import numpy as np
import pytest

import daexact as dx
from daexact.classes import CLASSES, HypothesisClass


class Residues(HypothesisClass):
    name = "residues"

    def __init__(self, modulus=2, Side="low", flip=False, loss=None, extra=None):
        self.given = {"modulus": modulus, "Side": Side, "flip": flip, "loss": loss, "extra": extra}

    def on(self, points):
        modulus = self.given["modulus"]
        rows = [[int(x % modulus == r) for x in range(len(points))] for r in range(modulus)]
        return dx.Table(rows).on(points)

    def options(self):
        return self.given


OPTIONS = [
    {"modulus": 3},
    {"modulus": np.int64(3), "Side": "a, [b]\n", "flip": True},
    {"loss": "own", "extra": {"steps": [1, "1/3", ["x y", "z"]]}},
]


@pytest.mark.parametrize("options", OPTIONS)
def test_a_new_option_is_saved_and_loaded(six_points, monkeypatch, options):
    monkeypatch.setitem(CLASSES, "residues", Residues)
    case = six_points.replace(hypotheses=Residues(**options))
    assert dx.loads(case.to_toml()).hypotheses == case.hypotheses
    assert eval(repr(case.hypotheses)) == case.hypotheses
    assert dx.check("hdh <= 1/6", dx.loads(case.to_toml())).verdict == "holds"


@pytest.mark.parametrize("options", [*OPTIONS, {"extra": Fraction(1, 3)}])
def test_a_case_pickles_even_if_no_file_can_name_its_class(six_points, options):
    case = six_points.replace(hypotheses=Residues(**options), claims=["tv <= 1"], title="A")
    for twin in (pickle.loads(pickle.dumps(case)), copy.deepcopy(case)):
        assert twin == case and twin.hypotheses == case.hypotheses


def test_a_used_case_pickles_with_its_loss_and_open_labels():
    domain = dx.Distribution(["1/3", 2, 5], weights=[1, 2, 0], labels=["1/2", 3, None])
    case = dx.Case(target=domain, sources=[domain], hypotheses="intervals", loss={"q": "1/2"})
    dx.measure(case)
    assert pickle.loads(pickle.dumps(case)).to_toml() == case.to_toml()

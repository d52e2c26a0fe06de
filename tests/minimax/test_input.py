from fractions import Fraction

import pytest

import daexact as dx
from tests.minimax.families import coins, comb, twelve_worlds, world

DOMAIN = ([1, 1], [0, 1])
PLAIN = world(DOMAIN, DOMAIN)
UNLABELLED = world(DOMAIN, ([1, 1], None))


def with_class(hypotheses, **options):
    return world(DOMAIN, DOMAIN, hypotheses, **options)


@pytest.mark.parametrize(
    ("worlds", "options", "message"),
    [
        ([], {}, "cases is empty"),
        (["a.toml"], {}, "give a Case"),
        ([PLAIN], {"n": (1,)}, "n has 1 entry"),
        ([PLAIN], {"n": (1, -1)}, "n1 is -1"),
        ([PLAIN], {"objective": "exces"}, "Did you mean 'excess'"),
        ([PLAIN, PLAIN.replace(loss="absolute")], {}, "zero-one in world 1 but absolute in"),
        ([PLAIN, PLAIN.replace(sources=[])], {}, "number of sources is 1 in world 1 but 0"),
        ([PLAIN, with_class(None, points=[[0, 0], [0, 1]])], {}, "number of features"),
        ([PLAIN, UNLABELLED], {}, "world 2: source 1 has no labels"),
        ([world(([1, 1], None), DOMAIN)], {}, "world 1: the target has no labels"),
        ([PLAIN, with_class(dx.Thresholds())], {"proper": True}, "world 2 .* its hypotheses"),
        (
            [with_class(dx.Table([[0, 1]]), points=points) for points in ([0, 1], [1, 0])],
            {"proper": True},
            "its hypotheses",
        ),
        (
            [with_class(dx.Table([[0, 1]]), points=points) for points in ([0, 1], [1, 2])],
            {"proper": True},
            "its points",
        ),
        ([PLAIN.replace(loss="squared")], {}, "squared loss .* --proper"),
        ([PLAIN.replace(loss="absolute")], {"objective": "failure"}, "absolute loss .* --proper"),
        ([world(([1], [y]), ([1], [0]), loss="root") for y in (0, 2)], {}, "irrational"),
    ],
)
def test_bad_input_gets_a_clear_error(worlds, options, message):
    with pytest.raises(dx.InvalidInput, match=message):
        dx.minimax(worlds, **{"n": (1, 1), **options})


def test_a_source_that_gives_no_sample_needs_no_labels():
    found = dx.minimax([PLAIN, UNLABELLED], n=(1, 0))
    assert (found.value, found.for_all_sizes) == (0, False)


def test_classes_may_differ_in_name_or_where_the_learner_is_improper():
    table = with_class(dx.Table([[1, 1], [0, 0], [1, 0]]))
    assert dx.minimax([with_class(dx.Thresholds()), table], n=(0, 0), proper=True).value == 0.5
    assert dx.minimax([PLAIN, table], n=(0, 0), objective="excess").by_world == (0, -0.5)


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        ([[]], "takes 2 samples"),
        ([[], [(0, 1)]], "has 1 draws, but n1 is 2"),
        ([[], [0, 0]], "must be a list"),
        ([[], [(0, 1), (5, 1)]], "no world can give"),
        ([[], [(0, 1), (0, 0)]], "No world can give"),
    ],
)
def test_the_learner_refuses_samples_that_cannot_occur(samples, message):
    with pytest.raises(dx.InvalidInput, match=message):
        dx.minimax(coins(0, 1), n=(0, 2)).learner(*samples)


def saved(worlds, folder):
    for index, case in enumerate(worlds):
        case.save(folder / f"{index}.toml")
    return [folder / f"{index}.toml" for index in range(len(worlds))]


@pytest.mark.parametrize(
    ("objective", "key", "value"),
    [
        ("risk", "expected_risk", "1/2"),
        ("excess", "expected_excess", "2/5"),
        ("failure", "failure_probability", "1/2"),
    ],
)
def test_the_command_gives_each_objective_its_key(run_json, tmp_path, objective, key, value):
    paths = saved(comb(4), tmp_path)
    for sizes in ([], ["--n", "3,4"]):
        found = run_json("minimax", *paths, *sizes, "--objective", objective)
        assert (found[key], found["for_all_sizes"]) == (value, True)
        assert sum(map(Fraction, found["witnesses"]["prior"])) == 1
        [rule] = found["witnesses"]["learner"]["rules"]
        assert sum(Fraction(output["probability"]) for output in rule["outputs"]) == 1


def test_the_command_shows_the_value_and_asks_for_sizes_where_they_matter(run, tmp_path):
    paths = saved(twelve_worlds(), tmp_path)
    assert "3/64" in run("minimax", *paths, "--n", "2,2").stdout
    assert "risk: 0." in run("minimax", *paths, "--n", "2,2", "--target-labels").stdout
    refused = run("minimax", *paths)
    assert refused.exit_code == 2 and "--n" in refused.stderr

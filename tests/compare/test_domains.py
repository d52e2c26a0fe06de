"""Several sources, domains in one file, and labels that only the source has."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import daexact as dx

SITES = {"north": [1, 2, 3, 4, 5, 6], "south": [11, 12, 13, 14, 15, 16], "east": [1, 2, 3, 4, 5, 9]}


@pytest.fixture
def files(write):
    return {
        site: write("x,y\n" + "".join(f"{x},{x % 2}\n" for x in values), f"{site}.csv")
        for site, values in SITES.items()
    }


@pytest.fixture
def one_file(write):
    rows = sorted((x, site) for site, values in SITES.items() for x in values)
    return write("x,site,y\n" + "".join(f"{x},{s},{x % 2}\n" for x, s in rows) + "7,,1\n")


def test_every_source_is_compared_and_their_number_is_corrected_for(files, run, run_json):
    options = ["compare", "--target", files["north"], "--label", "y"]
    alone = [run_json(*options, "--source", files[site]) for site in ("south", "east")]
    options += ["--source", files["south"], "--source", files["east"]]
    found = run_json(*options)
    assert [{key: each[key] for key in alone[0]} for each in found["sources"]] == alone
    assert (alone[0]["p_value"], found["p_value"]) == ("1/462", "1/231")
    assert found["nearest"] == found["sources"][1]["name"] == str(files["east"])
    assert run(*options).stdout.startswith("The target differs by more than chance explains from")
    assert run(*options, "--source", files["east"]).exit_code == 2


def test_several_sources_in_python(files):
    arrays = {site: np.array([values]).T for site, values in SITES.items()}
    target = arrays.pop("north")
    by_name = dx.compare(target=target, sources=arrays)
    by_number = dx.compare(target=target, source=list(arrays.values()))
    assert [each.hdh for each in by_name.sources.values()] == [1, Fraction(1, 6)]
    assert (by_name.nearest, by_number.nearest) == ("east", "source 2")
    assert (
        len(dx.compare(target=files["north"], source=[str(files["east"]), files["south"]]).sources)
        == 2
    )
    assert list(dx.plot(by_name).axes[0].containers[0].datavalues) == pytest.approx([1 / 6, 1])


def test_sources_on_different_columns_are_not_ranked_in_silence():
    target = {"x": [1], "u": [1]}
    assert "not all compared on the same" in str(
        dx.compare(target=target, sources=[target, {"x": [1]}])
    )


def test_one_file_gives_what_separate_files_give(files, one_file, run_json):
    found = run_json("compare", one_file, "--by", "site", "--target", "North", "--label", "y")
    assert [each["name"] for each in found["sources"]] == ["east", "south"]
    for each in found["sources"]:
        paths = ("--target", files["north"], "--source", files[each["name"]])
        expected = run_json("compare", *paths, "--label", "y")
        expected["notes"] = ["Rows left out for having no 'site': 1."]
        assert {key: each[key] for key in expected} == expected
    one = run_json("compare", one_file, "--by", 2, "--target", "north", "--source", "east")
    assert (one["hdh"], one["rows"]) == ("1/6", {"target": 6, "source": 6})


def test_a_frame_is_split_by_numbers_and_a_slip_keeps_its_row():
    frame = pd.DataFrame({"year": [2020.0, 2021.0, 2020.0, 2021.0], "x": [1, 2, 1, "3o"]})
    assert dx.compare(frame[:3], by="year", target=2021).hdh == 1
    with pytest.raises(dx.InvalidInput, match=r"\(year 2021.0\), row 4 \(index 3\): 'x' is '3o'"):
        dx.compare(frame, by="year", target=2021)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--by", "site", "--target", "west"), "has only 'east', 'north', 'south'"),
        (("--by", "site", "--target", "east", "--source", "East"), "the target's value"),
        (("--by", "site", "--target", "east", "--columns", "site"), "'site' is the domain"),
        (("--by", "site", "--target", "east", "--label", "site"), "given twice"),
        (("--by", "sight", "--target", "east"), "Did you mean 'site'"),
        (("--target", "east"), "give the file and --by"),
    ],
)
def test_a_bad_split_is_named(one_file, run, options, message):
    result = run("compare", one_file, *options)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_columns_accumulate(files, run_json):
    options = ("--target", files["north"], "--source", files["east"], "--columns", "x")
    assert len(run_json("compare", *options, "--columns", "y")["columns"]) == 2


@pytest.mark.parametrize(
    ("target", "source", "label"),
    [
        ("x\n1\n2\n3\n5\n", "x,y\n1,0\n2,0\n3,1\n4,1\n", "y"),
        ("x,y\n1,\n2,?\n3,\n5,\n", "y,x\nno,1\nno,2\nyes,3\nyes,4\n", "y"),
        ("1\n2\n3\n5\n", "1;0\n2;0\n3;1\n4;1\n", 2),
        ("1\n2\n3\n5\n", "0;1\n0;2\n1;3\n1;4\n", 1),
        ("1\n2\n3\n5\n", "y,x\n0,1\n0,2\n1,3\n1,4\n", "y"),
    ],
)
def test_a_target_needs_no_labels(write, run, run_json, target, source, label):
    options = ("compare", "--target", write(target), "--source", write(source), "--label", label)
    found = run_json(*options)
    assert (found["hdh"], found["min_risk"], found["lambda_star"]) == ("1/4", [None, "0"], None)
    assert (found["rows"], found["missing"]) == ({"target": 4, "source": 4}, {})
    assert "The target has no labels" in run(*options).stdout


def test_only_the_source_needs_labels_in_python():
    result = dx.compare(target=[1, 5], source=[1, 4], source_labels=["a", "b"])
    assert (result.risks.source_best.source_risk, result.lambda_star) == (0, None)
    with pytest.raises(dx.InvalidInput, match="the source needs them"):
        dx.compare(target={"x": [1], "y": [1]}, source={"x": [1]}, label="y")

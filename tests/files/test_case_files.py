import os
from fractions import Fraction as F
from pathlib import Path

import pytest

import daexact as dx
from tests.conftest import SIX_POINTS


def test_a_file_of_format_1_opens_whole():
    path = Path(__file__).with_name("format_1.toml")
    case = dx.load(path)
    assert list(case.points) == [F(1, 2), F(1, 3), 2]
    assert list(case.sources[0].masses) == [F(1, 4), F(1, 2), F(1, 4)]
    assert [dx.check(claim.text, case).verdict for claim in case.claims] == ["holds", "refuted"]
    assert dx.loads(case.to_toml()) == case


@pytest.mark.parametrize(
    "saved",
    [
        SIX_POINTS.replace("\n", "\r\n").encode("utf-8-sig"),
        SIX_POINTS.replace("thresholds", "Thresholds").replace("[target]", "[Target]").encode(),
        SIX_POINTS.replace("[[source]]", "[source]")
        .replace("1, 1, 1, 2", "1.0, '1', 1e0, 2")
        .encode(),
        f"loss = 'Zero_One'\n{SIX_POINTS}".encode(),
    ],
)
def test_files_as_people_save_them(saved, tmp_path, six_points):
    (tmp_path / "case.toml").write_bytes(saved)
    assert dx.load(tmp_path / "case.toml") == six_points


def test_decimals_never_pass_through_a_float():
    case = dx.loads(f"points = [0.1, 0.10000000000000000001, 2, 3, 4, 5]\n{SIX_POINTS}")
    assert case.points[1] - case.points[0] == F(1, 10**20)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("weights", "wieghts", ["source[1].wieghts", "[1, 1, 1, 2, 2, 2]", "'weights'"]),
        ("1, 1, 1, 2", "1, -0.5, 1, 2", ["source[1].weights[1]", "-0.5"]),
        ("1, 1, 1, 2", "1, 1, 2", ["source[1].weights", "5", "6"]),
        ("1, 1, 1, 2", "1, nan, 1, 2", ["source[1].weights[1]", "NaN"]),
        ("1, 1, 1, 2", "1, 1e999999999, 1, 2", ["source[1].weights[1]", "limit"]),
        ("1, 1, 1, 2", "1, " + "9" * 5000 + ", 1, 2", ["quotes"]),
        ('["1/6"', "[1/6", ["line 4", "quotes"]),
        ('["1/6"', '["1/3"', ["target.probs", "7/6", "weights"]),
        ("[1, 1, 1, 0", "[2, 1, 1, 0", ["target.labels[0]", "2"]),
        ("[1, 1, 1, 0", "['?', 1, 1, 0", ["target.labels[0]", "mass"]),
        ("title", "points = [0, 1, 2, 3, 4, 1.0]\ntitle", ["points", "1 twice"]),
        ("title", "format = 3\ntitle", ["format", "3"]),
        ("title", "loss = 'sqared'\ntitle", ["loss", "sqared", "squared"]),
        (
            "title",
            "grid = {range = [0, 1], cells = 1e12}\ntitle",
            ["grid.cells", "1,000,000,000,000"],
        ),
        ("title", "points = " + "[" * 10_000 + "]" * 10_000 + "\ntitle", ["nested"]),
        ("thresholds", "treshold", ["class", "treshold", "thresholds"]),
        ("[hypotheses]", "[[claim]]\ntext = 'tv <= hhd'\n[hypotheses]", ["claim[1].text", "hhd"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_one_message_names_the_file_the_key_and_the_value(old, new, words, tmp_path, run):
    path = tmp_path / "bad.toml"
    path.write_text(SIX_POINTS.replace(old, new))
    result = run("check", path)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert all(word in result.stderr for word in ["bad.toml", *words]), result.stderr


def test_saving_keeps_an_existing_file_unless_asked(six_points, tmp_path):
    path = tmp_path / "kept.toml"
    path.write_text("mine")
    with pytest.raises(dx.InvalidInput, match="already exists"):
        six_points.save(path)
    assert path.read_text() == "mine"
    six_points.save(path, overwrite=True)
    assert dx.load(path) == six_points


@pytest.mark.parametrize("before", [{}, {"case.toml": "mine"}])
def test_a_write_that_fails_halfway_changes_nothing(before, six_points, tmp_path):
    resource = pytest.importorskip("resource")
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    allowed = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50, allowed[1]))
    try:
        with pytest.raises(dx.InvalidInput, match="cannot be written"):
            six_points.save(tmp_path / "case.toml", overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, allowed)
    assert {name: (tmp_path / name).read_text() for name in os.listdir(tmp_path)} == before

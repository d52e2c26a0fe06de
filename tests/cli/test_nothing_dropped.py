"""No option, case or folder is passed over in silence."""

import os

import click
import pytest

import daexact as dx
from daexact.cli import commands
from tests.conftest import SIX_POINTS

REFUTED = SIX_POINTS + '[[claim]]\ntext = "tv == 0"\n'
SINGLE_OPTIONS = [
    pytest.param(name, option, id=f"{name} {option.opts[0]}")
    for name in commands.list_commands(None)
    for option in commands.get_command(None, name).params
    if isinstance(option, click.Option) and not option.multiple
]
SCOPE = ("--class", "all", "--points", 2, "--denominator", 2)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """`cases` holds one good case, and `elsewhere` a refuted one."""
    monkeypatch.chdir(tmp_path)
    for name, text in (("cases/good.toml", SIX_POINTS), ("elsewhere/bad.toml", REFUTED)):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    return tmp_path / "cases"


@pytest.mark.parametrize(("name", "option"), SINGLE_OPTIONS)
def test_an_option_given_twice_is_refused(run, name, option):
    flag = option.opts[0]
    result = run(name, *([flag, flag] if option.is_flag else [flag, "1", f"{flag}=2"]))
    assert result.exit_code == 2 and f"{flag} is given twice" in result.stderr


def test_an_option_neither_undoes_nor_swallows_another(run, folder):
    assert "are both given" in run("compare", "--header", "--no-header").stderr
    assert "--save needs a value" in run("prove", "tv <= hdh", "--save", "--json").stderr
    assert "--save needs a value" in run("prove", "tv <= hdh", "--save").stderr
    assert "Did you mean" in run("prove", "tv <= hdh", "--jsno").stderr
    assert not os.path.exists("--json")


@pytest.mark.parametrize("claim", ["-c <= hdh", "-c<=hdh", "--c>=0", "-c==0", "-hdh<=c", "-1<c"])
def test_a_claim_may_start_with_a_minus(run_json, folder, claim):
    given = ("--set", "c=0")
    assert run_json("prove", claim, *given, "--certificate", "p.json")["claim"] == claim
    assert run_json("recheck", *given, "p.json", claim)["verdict"] == "proved"
    assert run_json("check", claim, "cases", *given)["verdict"] == "holds"
    assert run_json("search", *given, claim, *SCOPE)["verdict"] == "holds"


def test_a_value_may_start_with_a_minus(run, run_json):
    assert run_json("prove", "-c <= hdh", "--least", "c")["least"] == "0"
    assert "timeout is '-1'" in run("prove", "--timeout", "-1", "--", "-1 < tv").stderr


def test_options_with_nothing_to_apply_to(run, folder):
    result = run("search", "hdh <= tv", *SCOPE, "--save", "found.toml")
    assert result.exit_code == 0 and "no file is written" in result.stderr
    result = run("search", "hdh <= tv", *SCOPE, "--workers", 2, "--scheduler", " ")
    assert result.exit_code == 2 and "both given" in result.stderr
    for option in (("--n", "1,1"), ("--set", "c=1"), ("--delta", "0")):
        result = run("check", "cases", *option)
        assert result.exit_code == 2 and "applies to nothing" in result.stderr


def test_linked_folders_are_entered_once(run_json, folder):
    for link, target in (("a", "../elsewhere"), ("b", "a"), ("loop", "."), ("a/back", folder)):
        (folder / link).symlink_to(target)
    paths = ["cases/a/bad.toml", "cases/good.toml"]
    assert [each["case"] for each in run_json("check", "cases", status=1)["results"]] == paths
    assert run_json("minimax", "cases")["worlds"] == paths


def test_a_hidden_case_is_checked_and_an_editors_litter_is_not(run, folder):
    (folder / ".#good.toml").symlink_to("someone@somewhere")
    (folder / "._good.toml").write_bytes(b"\0\5\26\7")
    assert run("check", "cases").exit_code == 0
    (folder / ".draft.toml").write_text(REFUTED)
    assert run("check", "cases").exit_code == 1


@pytest.mark.parametrize("command", ["check", "minimax"])
@pytest.mark.parametrize("target", ["missing", "more"])
def test_a_link_that_leads_nowhere_is_an_error(run, folder, command, target):
    (folder / "more").symlink_to(target)
    result = run(command, "cases")
    assert result.exit_code == 2 and "cases/more: cannot be read" in result.stderr


def test_an_unreadable_folder_is_an_error(run, folder, monkeypatch):
    """The refusal is staged, since no mode keeps root out."""
    (folder / "lecture").mkdir()
    listdir = os.listdir

    def refusing(path):
        if str(path).endswith("lecture"):
            raise PermissionError(13, "Permission denied")
        return listdir(path)

    monkeypatch.setattr(os, "listdir", refusing)
    for command in ("check", "minimax"):
        result = run(command, "cases")
        assert result.exit_code == 2 and "lecture: cannot be read: Permission" in result.stderr
    with pytest.raises(dx.InvalidInput, match="lecture: cannot be read"):
        dx.lectures(folder="cases")

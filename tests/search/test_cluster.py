import itertools
import shutil
import socket
import sys
import threading
from pathlib import Path

import pytest
from distributed import LocalCluster

import daexact as dx
from daexact._search import cluster, routes
from tests.search.test_search import BOUND, NEEDLE, scope

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
SCOPE = {"points": 4, "denominator": 5}


@pytest.fixture(autouse=True)
def uncompiled(monkeypatch):
    """Spare each new worker the loading of Numba."""
    monkeypatch.setattr(routes.sweep_block, "pays_off", lambda steps: False)


def test_a_cluster_gives_the_threads_answer_even_if_a_worker_is_killed(small_tiles, monkeypatch):
    expected = [dx.search(text, "thresholds", **SCOPE).to_json() for text in (BOUND, NEEDLE)]
    tiles = routes.GateRoute.tiles
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as local:
        victim = local.workers[0].process.process

        def with_a_death(plan, **options):
            for number, tile in enumerate(tiles(plan, **options)):
                if number == 8 and victim.is_alive():
                    victim._process.kill()
                yield tile

        monkeypatch.setattr(routes.GateRoute, "tiles", with_a_death)
        found = [
            dx.search(text, "thresholds", **SCOPE, scheduler=local.scheduler_address).to_json()
            for text in (BOUND, NEEDLE)
        ]
        assert victim.exitcode == -9
    assert found == expected


def test_other_processes_give_the_same_answer_by_either_route(small_tiles):
    table = dx.Table([[0, 2], [1, 1]])
    requests = [
        ("setting(labels=3); Q = weights(H); mean(R0(g) for g in Q) <= kl + 5/6", {"Q": "1/3,2/3"}),
        ("setting(labels=3); tv(law(h(x) for x in P0), law(h(x) for x in P1)) < 1", {}),
    ]
    with LocalCluster(n_workers=1, threads_per_worker=1, **LOOPBACK) as local:
        for text, constants in requests:
            options = {"points": 2, "denominator": 3, "constants": constants}
            remote = dx.search(text, table, **options, scheduler=local.scheduler_address)
            assert remote.verdict == "refuted"
            assert remote.to_json() == dx.search(text, table, **options).to_json()


def test_a_scheduler_that_stops_gives_no_verdict(small_tiles, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
    tiles = routes.GateRoute.tiles
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", **LOOPBACK) as local:

        def with_a_stop(plan, **options):
            for number, tile in enumerate(tiles(plan, **options)):
                if number == 8:
                    local.close()
                yield tile

        monkeypatch.setattr(routes.GateRoute, "tiles", with_a_stop)
        with pytest.raises(dx.InvalidInput, match="did not finish the search"):
            dx.search(BOUND, "thresholds", **SCOPE, scheduler=local.scheduler_address)


def test_an_unreachable_scheduler_is_reported(run, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    with socket.socket() as closed:  # Bound and never listening, so it is ours and it refuses.
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = run("search", BOUND, *scope(), "--scheduler", address)
    assert done.exit_code == 2
    assert f"{address}' cannot be reached" in done.stderr


def test_a_cluster_without_workers_is_reported(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as local,
        pytest.raises(dx.InvalidInput, match="has no workers"),
    ):
        dx.search(BOUND, "thresholds", **SCOPE, scheduler=local.scheduler_address)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(dx.InvalidInput, match=r"pip install '\.\[cluster\]'"):
        dx.search(BOUND, "thresholds", **SCOPE, scheduler="never used")


@pytest.mark.parametrize("tasks_before", [0, 3])
def test_a_worker_with_other_code_is_refused(small_tiles, monkeypatch, tasks_before):
    client, tasks = threading.current_thread(), itertools.count()

    def digest():
        is_ours = threading.current_thread() is client or next(tasks) < tasks_before
        return "ours" if is_ours else "other"

    monkeypatch.setattr(cluster, "code_digest", digest)
    with (
        LocalCluster(n_workers=1, processes=False, protocol="tcp", **LOOPBACK) as local,
        pytest.raises(dx.InvalidInput, match=r"worker at 'tcp://127.* runs other code"),
    ):
        dx.search(BOUND, "thresholds", **SCOPE, scheduler=local.scheduler_address)


def test_code_is_compared_by_its_text_and_not_its_place_or_line_ends(tmp_path):
    def digest(name, change):
        shutil.copytree(
            Path(dx.__file__).parent, tmp_path / name, ignore=lambda *_: ["__pycache__"]
        )
        file = tmp_path / name / "classes" / "base.py"
        file.write_bytes(file.read_bytes().replace(*change))
        return cluster.code_digest(tmp_path / name)

    assert digest("windows", (b"\n", b"\r\n")) == cluster.code_digest()
    assert digest("edited", (b"0", b"1")) != cluster.code_digest()

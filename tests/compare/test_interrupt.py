import os
import subprocess
import sys

import pytest

from daexact._compare.readers import database as sample_database


def test_ctrl_c_stops_a_query_that_would_not_end(monkeypatch):
    real_wait, calls = sample_database.wait, []

    def interrupted_once(*arguments):
        calls.append(real_wait(*arguments))
        if len(calls) == 1:
            raise KeyboardInterrupt
        return calls[-1]

    monkeypatch.setattr(sample_database, "wait", interrupted_once)
    with pytest.raises(KeyboardInterrupt), sample_database.database() as database:
        database.arrays("SELECT sum(hash(i)) FROM range(1_000_000_000_000) AS t(i)", "Counting")
    assert not database.folder.exists()


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_copy_is_private_and_goes_when_the_process_is_terminated(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (tmp_path / "t.csv").write_text("x\n1\n")
    os.mkfifo(tmp_path / "pipe")
    command = [sys.executable, "-m", "daexact", "compare", "--target", "t.csv", "--source", "pipe"]
    with (
        subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(scratch)}) as child,
        (tmp_path / "pipe").open("w"),  # This returns once the target has been copied.
    ):
        (copy,) = scratch.glob("*/rows")
        assert copy.parent.stat().st_mode & 0o077 == 0
        child.terminate()
        assert child.wait(60) == 143
    assert list(scratch.iterdir()) == []

import json
import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_is_read_and_its_copy_cannot_be_left_behind(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    os.mkfifo(tmp_path / "pipe")
    files = ["--target", "/dev/stdin", "--source", "pipe"]
    with subprocess.Popen(
        [sys.executable, "-m", "daexact", "compare", *files, "--json"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as child:
        child.stdin.write(b"x\n1\n2\n")
        child.stdin.close()
        with (tmp_path / "pipe").open("w") as pipe:  # This returns once the target is copied.
            assert list(scratch.iterdir()) == []
            pipe.write("x\n1\n3\n")
        assert json.load(child.stdout)["dh"] == "1/2"

import os
import subprocess
import sys

import pytest

KERNELS = """
from callee import double
from logicreduct.compiled import kernel, popcount

@kernel
def answer(word):
    return double(popcount(word))

print(answer(7))
"""
CALLEE = "from logicreduct.compiled import kernel\n\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNELS)
    (tmp_path / "callee.py").write_text(CALLEE)

    def launch(prefix=(), **variables):
        cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
        arguments = [*prefix, sys.executable, "kernels.py"]
        environment = os.environ | cache | variables
        return subprocess.Popen(arguments, cwd=tmp_path, env=environment, stdout=-1, stderr=-1)

    return launch


def test_processes_that_start_at_once_share_one_compile(start, tmp_path):
    outcomes = [process.communicate() for process in [start() for _ in range(3)]]
    assert [output for output, _ in outcomes] == [b"6\n"] * 3
    assert any(b"compiling" in errors for _, errors in outcomes)
    assert len(list(tmp_path.glob("cache/**/*.nbc"))) == 2
    assert start().communicate() == (b"6\n", b"")

    (tmp_path / "callee.py").write_text(CALLEE.replace("2 *", "3 *"))
    assert start().communicate()[0] == b"9\n"


def test_nowhere_to_write(start, tmp_path):
    nowhere = f"{os.devnull}/nowhere"
    (tmp_path / "tmp").mkdir()
    variables = dict.fromkeys(["NUMBA_CACHE_DIR", "HOME", "XDG_CACHE_HOME"], nowhere)
    assert start(TMPDIR=str(tmp_path / "tmp"), **variables).communicate()[0] == b"6\n"
    assert {path.name for path in tmp_path.rglob("*")} == {"kernels.py", "callee.py", "tmp"}


def test_full_disk(start):
    assert start(["sh", "-c", 'ulimit -f 1; exec "$@"', "sh"]).communicate()[0] == b"6\n"

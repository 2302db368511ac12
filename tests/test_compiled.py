import os
import subprocess
import sys

KERNELS = """
from frontrace.compiled import kernel

@kernel
def double(x):
    return 2 * x
"""
USE = """
import sys
import numba
sys.prefix = sys.argv[1]
from kernels import double
print(double(21), len(double.stats.cache_hits), numba.config.CPU_NAME)
"""


def use(installation, **environment):
    words = [sys.executable, "-c", USE, installation]
    return subprocess.check_output(words, cwd=installation, env=os.environ | environment).split()


def test_shipped_kernels_serve_a_moved_copy_with_other_file_times(tmp_path):
    built = tmp_path / "built"
    (built / "frontrace-kernels").mkdir(parents=True)
    (built / "kernels.py").write_text(KERNELS)
    answer, hits, family = use(built)
    assert (answer, hits) == (b"42", b"0")
    assert family in (b"generic", b"x86-64-v3")
    moved = built.rename(tmp_path / "moved")
    os.utime(moved / "kernels.py", (0, 0))
    assert use(moved) == [b"42", b"1", family]

"""Time the import of a million points, and the longest wait that it gives another thread."""

import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from frontrace.formats.reading import read_results

RUNS, POINTS = 1000, 1000


def write_files(folder):
    runs = (1e4 * np.random.default_rng(1).random((RUNS, POINTS, 2))).tolist()

    def rows(pattern):
        return [
            "".join(pattern.format(x=x, y=y, run=k + 1, i=i + 1) for i, (x, y) in enumerate(run))
            for k, run in enumerate(runs)
        ]

    excel = "".join(rows("génétique;{run};{x:.4f};{y:.4f}\r\n")).replace(".", ",")
    files = {
        "integers.txt": "\n".join(rows("{x:.0f} {y:.0f}\n")).encode(),
        "17-digits.txt": "\n".join(rows("{x} {y}\n")).encode(),
        "runs.csv": ("algorithm,run,a,b\n" + "".join(rows("A,{run},{x:.4f},{y:.4f}\n"))).encode(),
        "excel-1252.csv": ("algorithm;run;coût;délai\r\n" + excel).encode("cp1252"),
        "excel-utf16.txt": ("algorithm;run;a;b\r\n" + excel).replace(";", "\t").encode("utf-16"),
        "log.dat": "".join(
            "evaluations raw_y F2\n" + run for run in rows("{i} {x:.6f} {y:.6f}\n")
        ).encode(),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    np.save(folder / "stack.npy", np.array(runs))


def measure(path):
    """Return the processor time that the import takes, and the most that it spends in one go."""
    found = []
    reader = threading.Thread(target=lambda: found.append(read_results([path])))
    start = last = time.process_time()
    longest = 0
    reader.start()
    while reader.is_alive():
        time.sleep(0.002)
        now = time.process_time()
        longest, last = max(longest, now - last), now
    assert len(found[0].runs) == RUNS
    return last - start, longest


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        write_files(Path(name))
        for path in sorted(Path(name).iterdir()):
            seconds, pause = measure(path)
            size = path.stat().st_size / 2**20
            print(f"{path.name:16} {size:3.0f} MB {seconds:5.2f} s, pause {pause * 1e3:.0f} ms")

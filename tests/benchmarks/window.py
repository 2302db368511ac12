"""How soon the real window appears, and its longest pauses while it races and loads.

python tests/benchmarks/window.py        (needs Xvfb and xdotool)

A pause is the gap between two ticks of a 2 ms timer on the GUI thread. Run it on an idle machine,
or give --cpu to count only that thread's CPU time, which leaves out waiting for the others.
"""

import json
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

TESTS = Path(__file__).parents[1]
CPU = [word for word in sys.argv if word == "--cpu"]
CLOCK = time.thread_time if CPU else time.perf_counter
sys.path[0] = str(TESTS / "support")


def write_archives(folder):
    """Write 900 against 900 runs of 556 points, and 5,000 configurations of 20 runs of 10."""
    import numpy as np

    import frontrace

    random = np.random.default_rng(0)

    def runs(count, points):
        x = np.sort(random.random((count, points)), axis=1)
        bend = random.uniform(0.4, 0.6)
        return np.stack([x, (1 - x**bend) ** (1 / bend) + 0.05 * random.random((count, 1))], axis=2)

    frontrace.write_archive(folder / "million-points.h5", {k: runs(900, 556) for k in "ab"})
    frontrace.write_archive(folder / "100000-runs.h5", {f"c{k}": runs(20, 10) for k in range(5000)})


def load(path):
    """Open an archive in a window that has started, scroll its table, and print the timings."""
    from PySide6.QtCore import Qt, QTimer

    from frontrace_app.window.shell import application

    def visit(window, seen):
        while window.workspace is None:
            yield
        workspace, start = window.workspace, time.perf_counter()
        seen["from"] = CLOCK()
        window.open_paths([Path(path)])
        for name, done in (
            ("opened", workspace.isVisible),
            ("plotted", workspace.compare.pane.plot.picture),
            ("tested", lambda: workspace.compare.pane.test),
        ):
            while not done():
                yield
            seen[name] = round(time.perf_counter() - start, 2)
        workspace.show_view("configurations")
        table = workspace.views["configurations"].table
        while not table.rowCount():
            yield
        seen["listed"] = round(time.perf_counter() - start, 2)
        for column in (2, 1):
            table.horizontalHeader().setSortIndicator(column, Qt.SortOrder.DescendingOrder)
            yield
        bar = table.verticalScrollBar()
        for _ in range(200):
            bar.setValue(bar.value() + 10)
            yield

    def begin(window):
        seen, ticks = {}, []
        steps = visit(window, seen)

        def tick():
            ticks.append(CLOCK())
            if next(steps, "done") == "done":
                timer.stop()
                start = seen.pop("from")
                pauses = sorted((b - a, a - start) for a, b in pairwise(ticks) if a >= start)
                print(json.dumps(seen | {"pauses": pauses[::-1][:4]}))
                window.quit_now()

        timer = QTimer(window, interval=2)
        timer.timeout.connect(tick)
        timer.start()

    application.run(begin)


def describe(pauses):
    return ", ".join(f"{length * 1000:.0f} ms at {when:.1f} s" for length, when in pauses)


def main():
    from screens import virtual_screen

    with TemporaryDirectory() as name, virtual_screen(name) as environment:
        for side in ("left", "right"):
            start = time.time()
            command = [sys.executable, TESTS / "window" / "shell" / "demo_by_mouse.py", side, *CPU]
            seen = json.loads(subprocess.check_output(command, env=environment))
            print(f"Demo, {side}: window after {seen['shown_at'] - start:.2f} s,", end=" ")
            print(f"result {seen['winner']} after {seen['seconds']:.1f} s more")
            print(f"  longest pauses: {describe(seen['pauses'])}")
        write_archives(Path(name))
        for path in sorted(Path(name).glob("*.h5")):
            command = [sys.executable, __file__, path, *CPU]
            seen = json.loads(subprocess.check_output(command, env=environment))
            pauses = describe(seen.pop("pauses"))
            print(f"{path.name}: {seen}\n  longest pauses: {pauses}")


if __name__ == "__main__":
    load(sys.argv[1]) if sys.argv[1:] != CPU else main()

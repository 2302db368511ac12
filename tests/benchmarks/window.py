"""How soon the real window appears, and its longest pauses while it races and loads.

python tests/benchmarks/window.py [ARCHIVE...]        (needs Xvfb and xdotool)

It visits every view of each archive, such as those that `scale.py --folder` leaves.
A pause is the gap between two ticks of a 2 ms timer on the GUI thread. Run it on an idle machine,
or give --cpu to count only that thread's CPU time, which leaves out waiting for the others.
"""

import json
import subprocess
import sys
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

TESTS = Path(__file__).parents[1]
CPU = [word for word in sys.argv if word == "--cpu"]
CLOCK = time.thread_time if CPU else time.perf_counter
WHOLE_CLOCK = time.process_time if CPU else time.perf_counter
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


def tour(window, path):
    """Yield the name of each view as it is asked for, and None until it has finished."""
    from PySide6.QtCore import Qt

    from frontrace_app.window.state.jobs import Latest
    from frontrace_app.window.views.evidence.evidence_view import PAGES

    def doing(name, action):
        yield name
        action()
        calm = 0
        while calm < 10:
            yield
            calm = (calm + 1) * all(each.idle for each in (workspace.session, *workers))

    def scroll():
        table.horizontalHeader().setSortIndicator(2, Qt.SortOrder.DescendingOrder)
        table.verticalScrollBar().setValue(2000)

    while window.workspace is None:
        yield
    workspace, workers = window.workspace, window.findChildren(Latest)
    yield from doing("open", partial(window.open_paths, [path]))
    contents, decide = workspace.session.opened, workspace.views["decide"]
    table = workspace.views["configurations"].table
    steps = [name for name, step in workspace.steps.buttons.items() if step.isVisible()]
    for name in steps[:-1] + [name for name, page in PAGES.items() if page.applies(contents)]:
        yield from doing(name, partial(workspace.show_view, name))
        if name == "tune":
            yield from doing("every run", workspace.race.every_run.click)
        for switch in decide.switches.values() if name == "decide" else ():
            if switch.isVisible():
                yield from doing(f"decide, {switch.text().replace('&', '')}", switch.click)
        if name == "configurations":
            yield from doing("sort", scroll)
    yield from doing("inspector", partial(workspace.inspect, 0))


def load(path):
    """Open an archive in a window that has started, and print each view's time and pause."""
    from PySide6.QtCore import QTimer

    from frontrace_app.window.shell import application

    def begin(window):
        steps, ticks = tour(window, Path(path)), {"": []}

        def tick():
            now = CLOCK(), WHOLE_CLOCK()
            ticks[next(reversed(ticks))].append(now)
            if (name := next(steps, "done")) == "done":
                timer.stop()
                for name, own in list(ticks.items())[1:]:
                    pause = max(b[0] - a[0] for a, b in pairwise(own))
                    print(f"  {name:22}{own[-1][1] - own[0][1]:6.2f} s{1000 * pause:6.0f} ms")
                print(window.banner.message.text(), end="")
                window.quit_now()
            elif name:
                ticks[name] = [now]

        timer = QTimer(window, interval=2)
        timer.timeout.connect(tick)
        timer.start()

    application.run(begin)


def describe(pauses):
    return ", ".join(f"{length * 1000:.0f} ms at {when:.1f} s" for length, when in pauses)


def demo(environment):
    for side in ("left", "right"):
        start = time.time()
        command = [sys.executable, TESTS / "window" / "shell" / "demo_by_mouse.py", side, *CPU]
        seen = json.loads(subprocess.check_output(command, env=environment))
        print(f"Demo, {side}: window after {seen['shown_at'] - start:.2f} s,", end=" ")
        print(f"result {seen['winner']} after {seen['seconds']:.1f} s more")
        print(f"  longest pauses: {describe(seen['pauses'])}")


def main(paths):
    from screens import virtual_screen

    with TemporaryDirectory() as name, virtual_screen(name) as environment:
        if not paths:
            demo(environment)
            write_archives(Path(name))
        for path in paths or sorted(Path(name).glob("*.h5")):
            print(f"{path.name}: time, and longest pause", flush=True)
            subprocess.run([sys.executable, __file__, "--load", path, *CPU], env=environment)


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word not in CPU]
    load(words[1]) if words[:1] == ["--load"] else main(list(map(Path, words)))

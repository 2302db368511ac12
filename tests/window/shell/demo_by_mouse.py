"""Works the demo with a real mouse pointer on an X display, and prints what the window then says.

This is the application itself, plus a timer that looks for the next thing to click.
"""

import json
import subprocess
import sys
import time

from PySide6.QtCore import QPoint, QTimer

from frontrace_app.window.shell import application


def pointer(widget, x=0.5, y=0.5):
    at = widget.mapToGlobal(QPoint(round(widget.width() * x), round(widget.height() * y)))
    return ["mousemove", str(at.x()), str(at.y()), "sleep", "0.05"]


def mouse(*words):
    process = subprocess.Popen(["xdotool", *words])
    while process.poll() is None:
        yield


def until(condition):
    while not condition():
        yield


def visit(window, side, seen):
    yield from until(lambda: window.workspace)
    workspace, session = window.workspace, window.workspace.session
    compare, plot = workspace.compare, workspace.compare.pane.plot
    decide, seen["progress"] = workspace.views["decide"], set()
    while not (compare.pane.test and compare.pane.painter.idle):
        seen["progress"].add(workspace.race.bar.value())
        yield
    seen["progress"], seen["story"] = len(seen["progress"]), compare.story.text()
    yield from mouse(*pointer(plot, 0.15, 0.1), *pointer(plot, 0.2, 0.3))
    yield from until(compare.pane.remark.isVisible)
    seen["crosshair"] = compare.pane.remark.text()
    for number in (1, 2, 3):
        yield from until(lambda: decide.isVisible() or (compare.isVisible() and compare.pane.test))
        if decide.isVisible():
            break
        yield from until(compare.prefer_left.isEnabled)
        yield from mouse(*pointer(getattr(compare, f"prefer_{side}")), "click", "1")
        yield from until(lambda n=number: len(session.scoring.choices) == n and session.idle)
        yield from until(lambda: compare.answers.mapper.idle)
        yield from mouse(*pointer(compare.answers.tune), "click", "1")
        yield from until(lambda: session.running)
        yield from until(lambda: session.idle)
    yield from until(lambda: decide.isVisible() and decide.price.text() and session.idle)
    contents = workspace.session.contents
    seen["answers"] = [choice.side for choice in contents.stages[-1].scoring.choices]
    seen["winner"], seen["headline"] = contents.name(contents.elites[0]), decide.headline.text()


def begin(window):
    seen = {"shown_at": time.time()}
    clock = time.thread_time if sys.argv[2:] == ["--cpu"] else time.perf_counter
    steps, ticks, start = visit(window, sys.argv[1], seen), [clock()], time.perf_counter()

    def tick():
        ticks.append(clock())
        if next(steps, "done") == "done" or not window.banner.isHidden():
            timer.stop()
            pauses = sorted((b - a, a - ticks[0]) for a, b in zip(ticks, ticks[1:], strict=False))  # noqa: RUF007
            seen.update(seconds=time.perf_counter() - start, pauses=pauses[::-1][:6])
            print(json.dumps(seen | {"error": window.banner.message.text()}))
            window.quit_now()

    timer = QTimer(window, interval=2)
    timer.timeout.connect(tick)
    timer.start()
    window.action_list.trigger("demo")


if __name__ == "__main__":
    sys.exit(application.run(begin))

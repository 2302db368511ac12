import numpy as np
import pytest

from frontrace.running.command_target import CommandTarget
from frontrace.running.expected import Expected
from frontrace.running.target import Call


@pytest.fixture(autouse=True)
def spare_the_other_tests_processes(monkeypatch):
    monkeypatch.setattr("frontrace.running.supervision.end_descendants", lambda: None)


def run(tmp_path, script):
    command, sent = ("sh", "-c", script, "{output}")[: 3 + ("$0" in script)], []
    target = CommandTarget(command, (), str(tmp_path), Expected("trace", 1), None)
    return target(Call({}, [], (), 1), sent.append), sent


@pytest.mark.parametrize("place", ["", '>> "$0"'])
def test_whole_lines_are_sent_once_while_the_program_runs(tmp_path, place):
    script = f"(printf 'log\\n1 9\\n2 8'; sleep 0.8; printf '.5\\n'; sleep 0.8; echo 3 7) {place}"
    outcome, sent = run(tmp_path, script)
    assert outcome.trace.tolist() == [[1, 9], [2, 8.5], [3, 7]]
    assert len(sent) >= 2
    assert np.vstack(sent)[:2].tolist() == [[1, 9], [2, 8.5]]


def test_a_fast_program_sends_nothing(tmp_path):
    outcome, sent = run(tmp_path, "echo 1 9")
    assert (outcome.trace.tolist(), sent) == ([[1, 9]], [])

"""Whose fault a crash is, on imitated workers."""

import random

import pytest

pytest.importorskip("distributed")

from frontrace.running.cluster.blame import Blame
from frontrace.running.cluster.roster import Member
from frontrace.running.target import Call
from frontrace.runs import Outcome, Status


def simulate(crashes, calls=600, workers=3):
    """Return the workers dropped, and the crashes that count. `crashes(worker, seed)` decides."""
    members, draw = [Member(f"w{k}", f"w{k}", f"h{k}", 1) for k in range(workers)], random.Random(1)

    def attempt(call, fits=None):
        member = draw.choice(list(filter(fits, blame.usable())))
        outcome = Outcome(Status.CRASH if crashes(members.index(member), call.seed) else Status.OK)
        blame.note(member, call, outcome)
        return member, outcome

    blame, counted = Blame(attempt, lambda: [m for m in members if not m.dropped]), 0
    for call in (Call({}, [], (), seed) for seed in range(calls)):
        member, outcome = attempt(call)
        member.runs += 1
        if outcome.failed and blame.is_at_fault(member, call):
            member.dropped = "at fault"
        counted += outcome.failed and not member.dropped
    return [k for k, member in enumerate(members) if member.dropped], counted


@pytest.mark.parametrize("rate", [0.05, 0.3, 0.6])
def test_random_crashes_all_count(rate):
    draw = random.Random(2)
    dropped, counted = simulate(lambda *_: draw.random() < rate)
    assert dropped == [] and counted / 600 == pytest.approx(rate, rel=0.3, abs=0.01)


def test_crashes_that_repeat_everywhere_count():
    assert simulate(lambda _, seed: seed % 4 == 0) == ([], 150)


@pytest.mark.parametrize(
    ("crashes", "dropped"),
    [
        (lambda worker, seed: worker == 0, [0]),
        (lambda worker, seed: worker < 2, [0, 1]),
        (lambda worker, seed: worker == 1 and seed % 50 == 7, [1]),
    ],
)
def test_a_faulty_workers_crashes_do_not_count(crashes, dropped):
    assert simulate(crashes) == (dropped, 0)


def test_a_flaky_worker_is_dropped_after_a_few_crashes():
    draw = random.Random(3)
    dropped, counted = simulate(lambda worker, _: worker == 2 and draw.random() < 0.3)
    assert dropped == [2] and counted < 15


@pytest.mark.parametrize("hung", [True, False])
def test_a_time_out_is_forgiven_only_where_a_quick_run_times_out_too(hung):
    suspect, other = (Member(name, name, name, 1, proven=True) for name in "ab")

    def attempt(call, fits):
        return None, Outcome(Status.TIMEOUT if hung and fits(suspect) else Status.OK)

    blame = Blame(attempt, lambda: [suspect, other], (1.0, Call({}, [], (), 1)))
    assert blame.is_too_slow(suspect, 60) == hung
    assert not blame.is_too_slow(suspect, 2)

"""Whether a crash on a cluster is the target's fault, or its worker's.

A target may crash at random, so one success elsewhere proves nothing. A crash counts unless its
worker is shown to be at fault, and the runs that are made to find out never count.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scipy.special import bdtrc

from frontrace.running.cluster.roster import Fits, Member
from frontrace.running.target import Call
from frontrace.runs import Outcome, Status

# While no worker has had a success, a crash is believed once this many others have had it.
_MOST_OPINIONS = 3
# The call must succeed elsewhere in each round, and crash on the suspect several times. A random
# crash, at any rate, passes that about once in 100,000.
_ROUNDS, _CRASHES_A_ROUND, _BY_CHANCE = 5, 3, 1e-5
# After this many crashes in a row, a worker must repeat a known success, in at most so many tries.
_DOUBTFUL, _TRIES = 3, 20


def is_crash(outcome: Outcome) -> bool:
    """Whether a run failed in a way that its worker may have caused, and that is cheap to check."""
    return outcome.failed and outcome.status is not Status.TIMEOUT


@dataclass(slots=True)
class Blame:
    """Repeats calls on chosen workers.

    Attributes
    ----------
    attempt
        Makes a run on a worker that fits. It gives no outcome if that is lost.
    usable
        Lists the workers.
    control
        The quickest success so far, with its seconds.
    """

    attempt: Callable[[Call, Fits], tuple[Member | None, Outcome | None]]
    usable: Callable[[], Sequence[Member]]
    control: tuple[float, Call] | None = None

    def note(self, member: Member, call: Call, outcome: Outcome) -> None:
        """Take note of any run."""
        if is_crash(outcome):
            member.crashes += 1
        elif not outcome.failed:
            member.proven, member.crashes = True, 0
            if not call.alive and (not self.control or outcome.seconds < self.control[0]):
                self.control = outcome.seconds, call

    def is_at_fault(self, suspect: Member, call: Call) -> bool:
        """Whether a worker on which a call has crashed must not be used any more."""
        if witness := self._witness(suspect, call):
            if self._differ(suspect, witness, call):
                return True
            suspect.strikes += 1
            return self._stands_out(suspect)
        if not self.control or (suspect.proven and suspect.crashes < _DOUBTFUL):
            return False
        return self._keeps_crashing(suspect, self.control[1], _TRIES)

    def is_too_slow(self, suspect: Member, timeout: float) -> bool:
        """Whether a worker on which a run has timed out fails even one that is quick elsewhere."""
        others = (member for member in self.usable() if member.proven and member is not suspect)
        if not self.control or self.control[0] > timeout / 4 or not (witness := next(others, None)):
            return False
        call = self.control[1]
        for member in (suspect, witness) * _ROUNDS:
            outcome = self._run_on(member, call)
            if not outcome or outcome.failed != (member is suspect):
                return False
        return True

    def _witness(self, suspect: Member, call: Call) -> Member | None:
        """Return another worker on which the call succeeds, if one is soon found."""
        asked = [suspect]
        while len(asked) <= _MOST_OPINIONS:
            others = {member for member in self.usable() if member not in asked}
            others = {m for m in others if m.proven and not m.crashes} or others
            others = {m for m in others if m.host not in {each.host for each in asked}} or others
            if not others:
                break
            member, outcome = self.attempt(call, others.__contains__)
            if member and outcome:
                if not is_crash(outcome) or (member.proven and member.crashes == 1):
                    return None if outcome.failed else member
                asked.append(member)
        return None

    def _differ(self, suspect: Member, witness: Member, call: Call) -> bool:
        for done in range(_ROUNDS):
            outcome = self._run_on(witness, call) if done else None
            if outcome and outcome.failed:
                return False
            if not self._keeps_crashing(suspect, call, _CRASHES_A_ROUND):
                return False
        return True

    def _stands_out(self, suspect: Member) -> bool:
        """Whether it has too many of the crashes that did not repeat, for its share of the runs."""
        members = {suspect, *self.usable()}
        strikes, share = (
            sum(m.strikes for m in members),
            suspect.runs / sum(m.runs for m in members),
        )
        return bool(bdtrc(suspect.strikes - 1, strikes, share) < _BY_CHANCE)

    def _keeps_crashing(self, member: Member, call: Call, times: int) -> bool:
        outcomes = (self._run_on(member, call) for _ in range(times))
        return all(outcome and is_crash(outcome) for outcome in outcomes)

    def _run_on(self, member: Member, call: Call) -> Outcome | None:
        return self.attempt(call, lambda each: each is member)[1]

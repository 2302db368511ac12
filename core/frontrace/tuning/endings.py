"""Noticing that some configurations of a timed program are quick because they do not finish."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from frontrace.running import Call, Calls
from frontrace.runs import Outcome

# Last lines may differ by chance, so the same two must do so on this many pairs of runs.
_PAIRS = 3
_QUICKER = 2


class _Ending(NamedTuple):
    """A run's exit status, and its last line's words, other than those that it was given."""

    status: int
    words: frozenset[str]


class EndingWatch:
    """Compares how successful runs on one instance and seed end, unless `success_text` is set."""

    def __init__(self, calls: Calls) -> None:
        target, self._calls = calls.scenario.target, calls
        self._on = bool(target.measure and target.command and target.success_text is None)
        self._seen: dict[object, dict[_Ending, tuple[Call, Outcome]]] = defaultdict(dict)
        self._counts: Counter[tuple[_Ending, _Ending]] = Counter()
        self._said = False

    def note(self, call: Call, outcome: Outcome) -> str:
        """Return what is wrong, the first time that a run shows it."""
        if not self._on or self._said or outcome.failed or outcome.cost is None:
            return ""
        if call.bound and outcome.cost >= call.bound:
            return ""
        given = _words(" ".join([*call.arguments, *call.instance])) - {"0"}
        own = _Ending(outcome.exit_status, _words(_last_line(outcome)) - given)
        seen = self._seen[call.instance, call.seed]
        for ending, run in seen.items():
            pair = [(own, (call, outcome)), (ending, run)]
            (quick, first), (slow, second) = sorted(pair, key=lambda each: each[1][1].cost or 0)
            apart = quick.words != slow.words and not quick.words & slow.words
            if apart and _QUICKER * (first[1].cost or 0) < (second[1].cost or 0):
                self._counts[quick, slow] += 1
            if quick.status != slow.status or self._counts[quick, slow] >= _PAIRS:
                self._said = True
                return "\n".join(
                    [_HEADLINE, *(self._describe(*r) for r in (first, second)), _REMEDY]
                )
        seen.setdefault(own, (call, outcome))
        return ""

    def _describe(self, call: Call, outcome: Outcome) -> str:
        last = repr(line[:80]) if (line := _last_line(outcome)) else "no output"
        ending = f"{outcome.cost:.3g} s, status {outcome.exit_status}, {last}"
        return f"  {self._calls.describe(call)}: {ending}"


_HEADLINE = (
    "Tuning has stopped, since runs on one instance end differently, and the quicker may not "
    "have solved it."
)
_REMEDY = (
    "Say what a finished run gives, with success_text or success_codes under [target], and tune "
    "again. If both are right answers, resume."
)


def _last_line(outcome: Outcome) -> str:
    return outcome.log.rpartition("\n")[2].strip()


def _words(text: str) -> frozenset[str]:
    """Return the words, with "0" for any number."""
    return frozenset(re.findall(r"[^\W\d_]+|0", re.sub(r"\d+", " 0 ", text.lower())))

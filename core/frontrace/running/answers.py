"""Whether a program has answered. One that is timed would otherwise win by giving up."""

import re
from collections.abc import Sequence

from frontrace.runs import Outcome

_TAIL_BYTES = 2**16
# How SAT, SMT, constraint and MIP solvers say that they have no answer, on any line.
_UNSOLVED = re.compile(
    rb"^(?:s |=+)?(?:unknown|indeterminate)=*[ \t\r]*$"
    rb"|\b(?:time|node|memory) limit (?:reached|exceeded)\b|^result - stopped on",
    re.IGNORECASE | re.MULTILINE,
)
_LAST_WORDS = re.compile(
    rb"^\W*(?:(?:\S+: )?\w*error ?: *(?!none)[a-z'\"]|error\W*$|fatal\b|usage:"
    rb"|(?:time ?out|timed out)\W*$)"
    rb"|\b(?:gave|giving) up\b",
    re.IGNORECASE,
)
# A wrapper that has lost its solver, or a solver without a solution, often prints one of these.
_LOST = r"(?m): (command )?not found$|Segmentation fault|\bKilled$|^Aborted\b|^Traceback \(most"
_STAND_INS = {0.0: re.compile(_LOST), -1.0: re.compile(rf"{_LOST}|\b[Nn]o (feasible )?solution")}
_REMEDY = "If that is an answer, list what a finished run prints in success_text."


def missing_answer(output: bytes, errors: bytes, texts: Sequence[str] | None, timed: bool) -> str:
    """Say why a run that exited well has no answer; "" if it has one.

    Examples
    --------
    >>> missing_answer(b"s UNSATISFIABLE", b"", ["SATISFIABLE"], True)
    "It printed none of success_text: 'SATISFIABLE'."
    >>> missing_answer(b"s UNKNOWN\\nc exit 0", b"", None, True)[:31]
    "It gave no answer: 's UNKNOWN'."
    """
    if texts is not None:
        if not texts or any(_holds(said, t.encode()) for t in texts for said in (output, errors)):
            return ""
        return f"It printed none of success_text: {', '.join(map(repr, texts))}."
    if not timed:
        return ""
    last = (output[-_TAIL_BYTES:].strip() or errors.strip()).rpartition(b"\n")[2][-200:]
    found = _UNSOLVED.search(output[-_TAIL_BYTES:])
    said = found[0] if found else last if _LAST_WORDS.search(last) else b""
    return f"It gave no answer: {said.decode(errors='replace').strip()!r}. {_REMEDY}" * bool(said)


def stand_in(outcome: Outcome) -> str:
    """Say why a cost of 0 or -1 is no result, going by the log; "" if it is one."""
    if outcome.cost not in _STAND_INS or not (
        found := _STAND_INS[outcome.cost].search(outcome.log)
    ):
        return ""
    return f"Its cost of {outcome.cost:g} follows {found[0].strip(': ')!r}. {_REMEDY}"


def _holds(output: bytes, text: bytes) -> bool:
    before, after = rb"(?<![A-Za-z])" * text[:1].isalpha(), rb"(?![A-Za-z])" * text[-1:].isalpha()
    return bool(re.search(before + re.escape(text) + after, output))

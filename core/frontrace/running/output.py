"""Reading what a target printed or returned."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from frontrace.arrays import Floats
from frontrace.running.target import log_tail
from frontrace.runs import Outcome, Status
from frontrace.scenarios.scenario import OutputKind, Scenario
from frontrace.text import decode

# Each text matches in one way only, so a mismatch is found quickly. Possessive and atomic groups
# would do the same, but Python 3.11.2 gets them wrong.
_NUMBER = (
    rb"[-+]?(?:0x[0-9a-f]+(?:\.[0-9a-f]*)?(?:p[-+]?\d+)?"
    rb"|(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][-+]?\d+)?|inf(?:inity)?|nan(?:\(\w*\))?|n/?a)"
)
# A line of nothing but numbers. R puts "[1]" before what it prints.
_DATA_LINE = re.compile(
    rb'^(?:\[1\])?[ \t"]*(%b(?:[ \t,;"]+%b)*)[ \t,;"]*$\n?' % (_NUMBER, _NUMBER),
    re.MULTILINE | re.IGNORECASE,
)
_COST_AND_TIME = re.compile(rb"\s*(%b(?:\s+%b)?)\s*" % (_NUMBER, _NUMBER), re.IGNORECASE)
# A comma between digits, on a line whose values are separated by something else.
_DECIMAL_COMMA = re.compile(rb"(?=.*\d,\d).*?(?:;|\d[ \t]+[^, \t])")
_ONE_DECIMAL = re.compile(rb"[-+]?\d+,\d+(?:[eE][-+]?\d+)?")
_COMMENT_LINES = re.compile(rb"^[ \t]*#.*\n?", re.MULTILINE)
# A number among other text, with whatever a comma joins to it. "x1" and "info" hold none.
_NUMBER_IN_TEXT = re.compile(
    rb"(?<![\w.])(%b)(?:(?<![a-z])|(?![a-z]))(,\d[\d,.]*)?" % _NUMBER, re.IGNORECASE
)
_SEPARATORS = bytes.maketrans(b',;"', b"   ")
_TAIL_BYTES = 2**16
# Solvers print the largest double for "no solution". Past these, means and volumes overflow.
_LARGEST_COST, _LARGEST_COORDINATE = 1e300, 1e100


@dataclass(frozen=True, slots=True)
class Expected:
    """The output that a scenario expects.

    Attributes
    ----------
    kind
        None takes several equally wide lines for a front, as it does one with a value for each of
        several objectives, and anything else for a cost.
    objectives
        How many there are, or 0 if the output decides.
    cost_after
        The text that the cost follows, if it is not alone on the last line.
    irace
        Whether a cost and a time may be spread over lines, and over standard output and error.
    """

    kind: OutputKind | None
    objectives: int = 0
    cost_after: str = ""
    irace: bool = False

    @classmethod
    def of(cls, scenario: Scenario) -> "Expected":
        target = scenario.target
        return cls(target.output, len(scenario.objectives), target.cost_after, target.irace_output)


def read_output(output: bytes, expected: Expected, errors: bytes = b"") -> Outcome:
    """Return the outcome that a target's standard output, or its output file, stands for."""
    if not output.isascii():  # Java prints this minus in some locales.
        output = decode(output).replace("−", "-").encode()
    output = output.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if expected.cost_after:
        return structs.replace(_read_after(output, expected.cost_after), log=log_tail(output))
    kind = expected.kind or _guess_kind(output, expected.objectives)
    if kind == "cost" and expected.irace:
        whole = _COST_AND_TIME.fullmatch(output + b"\n" + errors) or _COST_AND_TIME.fullmatch(
            output
        )
        output = b" ".join(whole[1].split()) if whole else output
    if kind == "cost":
        tail = _COMMENT_LINES.sub(b"", output[-_TAIL_BYTES:]).rstrip()
        before, _, last = tail.rpartition(b"\n")
        match = _DATA_LINE.fullmatch(last)
        lines, log = ([match[1]], before) if match else ([], tail)
    else:
        pieces = _DATA_LINE.split(output)
        lines, log = pieces[1::2], b"".join(pieces[::2])
    outcome = _read_lines(lines, Expected(kind, expected.objectives), log)
    return structs.replace(outcome, log=log_tail(log if not outcome.failed else output))


def cost_markers(log: str) -> dict[str, float]:
    """Return each text that `cost_after` could name in a log, with the cost that it would give."""
    output, found = log.encode(), {}
    for line in output.splitlines():
        for before in _NUMBER_IN_TEXT.split(line)[:-1:3]:
            # Padding changes with the width of the number, so it is left out.
            words = re.split(r"\s{2,}(?=\w)", before.decode())[-1]
            marker = re.sub(r"^\W+|\s{2,}\W*$|\s+$", "", words)
            in_brackets = ")" in marker.partition("(")[0]
            if (
                marker
                and not in_brackets
                and (cost := _read_after(output, marker).cost) is not None
            ):
                found[marker] = cost
    return found


def _read_after(output: bytes, marker: str) -> Outcome:
    _, found, rest = output.rpartition(marker.encode())
    if not found:
        return Outcome(Status.JUNK, problem=f"Its standard output does not contain {marker!r}.")
    # Looking further would take some other figure for the cost of a run that printed none.
    line = rest[:_TAIL_BYTES].lstrip(b" \t\r\n:=").partition(b"\n")[0]
    number = _NUMBER_IN_TEXT.search(line)
    if not number or number[2]:
        what = "a number with a comma in it" if number else "no number"
        return Outcome(Status.JUNK, problem=f"{marker!r} is followed by {what}: {_shown(line)}.")
    return read_numbers(np.array([[_rare_number(number[1])]]), Expected("cost"))


def _guess_kind(output: bytes, objectives: int) -> OutputKind:
    lines = _DATA_LINE.findall(output)
    if lines and len(_words(lines[-1])) == objectives > 1:
        return "front"
    if lines and _words(lines[0])[0] == b"%d" % (len(lines) - 1) and len(lines) > 2:
        del lines[0]  # It may count the points. Its width must not turn them into a cost.
    widths = {len(_words(line)) for line in lines}
    return "front" if len(lines) > 1 and len(widths) == 1 and widths != {1} else "cost"


def _words(line: bytes) -> list[bytes]:
    return line.translate(_SEPARATORS).split()


def _read_lines(lines: list[bytes], expected: Expected, log: bytes) -> Outcome:
    if not lines and not log.strip():
        return Outcome(Status.EMPTY, problem="It printed nothing on standard output.")
    if not lines:
        where = "Its last line is not" if expected.kind == "cost" else "No line consists of"
        last = _shown(log.strip().rpartition(b"\n")[2])
        what = "a cost" if expected.kind == "cost" else "numbers alone; the last is"
        return Outcome(Status.JUNK, problem=f"{where} {what}: {last}.")
    rows = [_words(line) for line in lines]
    width = _width(expected) or len(rows[len(rows) // 2])
    for line, row in zip(lines, rows, strict=True):
        if b"," in line and (
            _DECIMAL_COMMA.match(line) or (expected.kind == "cost" and _ONE_DECIMAL.fullmatch(line))
        ):
            remedy = "Print decimal points, and blanks between values."
            return Outcome(Status.JUNK, problem=f"{_shown(line)} may have decimal commas. {remedy}")
        if len(row) != width:
            problem = f"The line {_shown(line)} has {len(row)} values, not {width}."
            return Outcome(Status.JUNK, problem=problem)
    try:
        numbers = np.array([list(map(float, row)) for row in rows])
    except ValueError:
        numbers = np.array([list(map(_rare_number, row)) for row in rows])
    return read_numbers(numbers, expected)


def _rare_number(word: bytes) -> float:
    text = word.decode().lower()
    if "na" in text or text == "n/a":
        return np.nan
    if "x" in text:
        with suppress(OverflowError):
            return float.fromhex(text)
        return np.inf
    return float(text.replace("d", "e"))  # Fortran's exponent.


def _shown(line: bytes) -> str:
    return repr(line[:80].decode(errors="replace").strip())


def _width(expected: Expected) -> int:
    if expected.kind == "cost" or not expected.objectives:
        return 0
    return expected.objectives + (expected.kind == "trace")


def read_numbers(numbers: Floats, expected: Expected) -> Outcome:
    """Return the outcome for a table of shape (lines, values) of a known kind."""
    if not numbers.size:
        return Outcome(Status.EMPTY, problem="It gave no points.")
    if expected.kind == "trace":  # Until its first solution, a solver may report infinity.
        numbers = numbers[np.argmin((np.abs(numbers[:, 1:]) > _LARGEST_COORDINATE).any(axis=1)) :]
    if np.isnan(numbers).any():
        return Outcome(Status.NAN, problem="It gave NaN.")
    if np.isinf(numbers).any():
        return Outcome(Status.INFINITE, problem="It gave an infinite value.")
    extreme = np.abs(numbers).max()
    if extreme > (_LARGEST_COST if expected.kind == "cost" else _LARGEST_COORDINATE):
        problem = f"It gave a value of size {extreme:.3g}, which counts as infinite."
        return Outcome(Status.INFINITE, problem=problem)
    width = numbers.shape[1]
    if expected.kind == "cost":
        if numbers.size > 2:
            problem = f"It gave {numbers.size} numbers, not a cost or a cost and a time."
            return Outcome(Status.JUNK, problem=problem)
        cost, *time = numbers.ravel().tolist()
        return Outcome(cost=cost, time=time[0] if time else None)
    if width != (wanted := _width(expected) or max(width, 2)):
        return Outcome(Status.JUNK, problem=f"Its points have {width} values, not {wanted}.")
    return Outcome(front=numbers) if expected.kind == "front" else Outcome(trace=numbers)

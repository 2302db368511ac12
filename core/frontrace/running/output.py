"""Reading what a program printed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

import numpy as np
from msgspec import structs

from frontrace.arrays import Floats
from frontrace.running.expected import Expected, nothing_found, read_numbers, read_rows
from frontrace.running.target import log_tail
from frontrace.runs import Outcome, Solution, Status
from frontrace.scenarios import OutputKind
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
_MINUS = "−".encode()  # Java prints this one in some locales.
_VALUE = re.compile(rb"(?:%b)?%b" % (_MINUS, _NUMBER), re.IGNORECASE)
_GAP = re.compile(rb"[ \t]*[,;][ \t]*|[ \t]+")
_COLOURS = re.compile(rb"\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)")  # A terminal's codes hold digits.
_COMMAS = "Print decimal points, and blanks between values."


def read_output(output: bytes, expected: Expected, errors: bytes = b"") -> Outcome:
    """Return the outcome that a target's standard output, or its output file, stands for."""
    if not output.isascii():
        output = decode(output).encode()
    output = _COLOURS.sub(b"", output).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if expected.solutions or expected.constraints:
        return _read_with_extras(output, expected)
    output = output.replace(_MINUS, b"-")
    if expected.objectives_after:
        found = [_read_after(output, marker) for marker in expected.objectives_after]
        point = np.array([[each.cost for each in found]], float)
        failures = (each for each in found if each.failed)
        outcome = next(failures, None) or read_numbers(point, Expected("front"))
        return structs.replace(outcome, log=log_tail(output))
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


def _after_last(output: bytes, text: bytes) -> bytes | None:
    """Return what follows a text. One inside a word, as "time" in "runtime", is a last resort."""
    backwards = re.escape(text[::-1])
    before = rb"(?![A-Za-z_])" * text[:1].isalpha()
    after = rb"(?<![A-Za-z_]%b)" % backwards * text[-1:].isalpha()
    if whole := re.search(backwards + after + before, output[::-1]):
        return output[len(output) - whole.start() :]
    _, found, rest = output.rpartition(text)
    return rest if found else None


def _read_after(output: bytes, marker: str) -> Outcome:
    if (rest := _after_last(output, marker.encode())) is None:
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
    width = expected.width or len(rows[len(rows) // 2])
    for line, row in zip(lines, rows, strict=True):
        if b"," in line and (
            _DECIMAL_COMMA.match(line) or (expected.kind == "cost" and _ONE_DECIMAL.fullmatch(line))
        ):
            return _decimal_commas(line)
        if len(row) != width:
            problem = f"The line {_shown(line)} has {len(row)} values, not {width}."
            return Outcome(Status.JUNK, problem=problem)
    return read_numbers(_table(rows), expected)


def _read_with_extras(output: bytes, expected: Expected) -> Outcome:
    """Read lines that go on after the objectives: with constraints, then with a solution."""
    if expected.kind is None:
        last = (_DATA_LINE.findall(output) or [b""])[-1]
        count = expected.objectives or len(_words(last)) - expected.constraints
        expected = replace(expected, kind="front" if count > 1 else "cost")
    lines = [line.strip() for line in output.splitlines()]
    first = 0
    if expected.kind == "cost":
        first = max((k for k, line in enumerate(lines) if line[:1] not in b"#"), default=0)
    log, data = lines[:first], []
    for line in lines[first:]:
        if parts := _split(line.removeprefix(b"[1] "), expected):
            data.append((line, *parts))
        else:
            log.append(line)
    if data:
        outcome = _read_split(data, expected)
    elif expected.constraints and not _ends_in_a_result(lines[:first], expected):
        outcome = nothing_found()
    else:
        outcome = _read_lines([], expected, output)
    return structs.replace(outcome, log=log_tail(output if outcome.failed else b"\n".join(log)))


def _ends_in_a_result(lines: list[bytes], expected: Expected) -> bool:
    """Whether the last numbers of a log are a feasible result, which later text must not hide."""
    found = ((line, *parts) for line in reversed(lines) if (parts := _split(line, expected)))
    last = next(found, None)
    return last is not None and _read_split([last], expected).feasible


def _split(line: bytes, expected: Expected) -> tuple[list[bytes], bytes] | None:
    """Return a line's values and its solution, or None if it belongs to the log."""
    if not expected.solutions:
        match = _DATA_LINE.fullmatch(line.replace(_MINUS, b"-"))
        return (_words(match[1]), b"") if match else None
    objectives = expected.width or 1
    words = _GAP.split(line, count := objectives + expected.constraints)
    values = [word.replace(_MINUS, b"-") for word in takewhile(_VALUE.fullmatch, words[:count])]
    if len(values) < min(objectives, len(words)):
        return None
    return values, b"".join(words[count:])


def _read_split(data: list[tuple[bytes, list[bytes], bytes]], expected: Expected) -> Outcome:
    lines, rows, texts = zip(*data, strict=True)
    least = 1 if expected.kind == "cost" else 2
    width = expected.width or (1 if expected.solutions else len(rows[0]) - expected.constraints)
    width = max(width, least)
    for line, row, text in data:
        head = line[: len(line) - len(text) + 1]  # With any digit after its last comma.
        if b"," in head and (
            _DECIMAL_COMMA.match(head) or (len(row) == 1 and _ONE_DECIMAL.fullmatch(head))
        ):
            return _decimal_commas(line)
        if len(row) != (wanted := width + expected.constraints):
            problem = f"The line {_shown(line)} has {len(row)} values, not {wanted}"
            which = f", counting constraints = {expected.constraints}" * (wanted > width)
            return Outcome(Status.JUNK, problem=f"{problem}{which}.")
    numbers, solutions = _table(rows), None
    violations = numbers[:, width:] if expected.constraints else None
    if expected.solutions:
        feasible = np.ravel(~(numbers[:, width:] > 0).any(axis=1))
        for line, text, counts in zip(lines, texts, feasible, strict=True):
            if counts and not text:
                problem = f"The line {_shown(line)} has no solution after its values."
                return Outcome(Status.JUNK, problem=f"{problem} Print one for each point.")
        solutions = [_solution(text, bool(expected.variables)) for text in texts]
    return read_rows(numbers[:, :width], expected, solutions, violations, expected.variables)


def _solution(text: bytes, numeric: bool) -> Solution:
    for kind in (int, float) if numeric and text else ():
        with suppress(ValueError):
            return [kind(word) for word in _words(text.replace(_MINUS, b"-").strip(b"[]()"))]
    return text.decode(errors="replace") or None


def _decimal_commas(line: bytes) -> Outcome:
    return Outcome(Status.JUNK, problem=f"{_shown(line)} may have decimal commas. {_COMMAS}")


def _table(rows: Sequence[list[bytes]]) -> Floats:
    try:
        return np.array([list(map(float, row)) for row in rows])
    except ValueError:
        return np.array([list(map(_rare_number, row)) for row in rows])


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

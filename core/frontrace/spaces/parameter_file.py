"""Reading and writing parameter files in irace's format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import cast

from frontrace.errors import InputError
from frontrace.spaces.config_space import is_config_space, translate_config_space
from frontrace.spaces.domains import balanced, longest_value, with_domain
from frontrace.spaces.expressions import Allowance, Term, compile_condition
from frontrace.spaces.messages import located, quote
from frontrace.spaces.parameter import Kind, Parameter, Value
from frontrace.spaces.pcs import translate_pcs
from frontrace.spaces.r_syntax import MAX_LENGTH, statements
from frontrace.spaces.space import ParameterRow, Space
from frontrace.text import MEGABYTE, read_text

DEFAULT_DIGITS = 4
MAX_LINES = 20_000
MAX_SIZE = 4 * MEGABYTE

_NAME = re.compile(r"""([^\s"'`#|(),=]+)\s*""")
_SWITCH = re.compile(r"""("[^"]*"|'[^']*')\s*""")
_TYPE = re.compile(r"(?:([ir])(\s*,\s*log)?|([co]))\s*(?=\()", re.IGNORECASE)
_DOMAIN = re.compile(r'\(((?:"[^"]*"|[^"|#])*)\)\s*(?:\|(.*)|#.*)?')
_SECTION = re.compile(r"\[\s*(forbidden|global)\s*\]\s*(#.*)?", re.IGNORECASE)
_DIGITS = re.compile(r"digits\s*(?:=|<-)\s*(\d{1,9})\s*(#.*)?", re.IGNORECASE)
# A comment, so that irace still reads the line.
_OWN_DIGITS = re.compile(r" # digits: (\d{1,3})$")
_LAYOUT = 'Write: name "switch" type (domain) | condition'

Lines = Sequence[tuple[int | None, str]]


def read_parameters(path: str | PathLike[str]) -> Space:
    """Read a parameter file in irace's format, ConfigSpace's JSON or, if it is `.pcs`, PCS."""
    return parse_parameters(read_parameter_text(Path(path))[0], str(path))


def read_parameter_text(path: Path) -> tuple[str, dict[str, Value] | None]:
    """Return a file's checked text in irace's format, and its default configuration if any."""
    text = read_text(path, MAX_SIZE)
    lines: Lines
    if is_config_space(text):
        translated, defaults = translate_config_space(text, path)
        lines = [(None, line) for line in translated]
    elif path.suffix.lower() == ".pcs":
        lines, defaults = translate_pcs(_numbered(text, str(path)), path)
    else:
        parse_parameters(text, str(path))
        return text, None
    space = _space(lines, str(path))
    with located(path, None, "the default configuration"):
        default = space.as_dict(space.values_of(defaults, prune=True))
    forbidden = [rule.text for rule in space.forbidden]
    return format_parameters(space.rows(), forbidden, space.digits), default


@lru_cache(maxsize=32)
def parse_parameters(text: str, source: str = "parameters") -> Space:
    """Return the space that text in irace's format describes. `source` names it in messages."""
    return _space(_numbered(text, source), source)


def format_parameters(
    rows: Iterable[ParameterRow], forbidden: Iterable[str] = (), digits: int = DEFAULT_DIGITS
) -> str:
    """Return text in irace's format, unchecked. Row n is on line n."""
    table = [_cells(row) for row in rows]
    widths = [min(40, max(map(len, column))) for column in zip(*table, strict=True)]
    lines = [" ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]
    if rules := [rule.strip() for rule in forbidden if rule.strip()]:
        lines += ["", "[forbidden]", *rules]
    if digits != DEFAULT_DIGITS:
        lines += ["", "[global]", f"digits = {digits}"]
    return "\n".join(lines) + "\n"


def variables(parameters: Iterable[Parameter]) -> dict[str, Term]:
    """Return the parameters as the variables of expressions."""
    return {
        each.name: Term(
            itemgetter(k),
            "number" if each.kind in "ir" else "text",
            frozenset({k}),
            longest=longest_value(each),
        )
        for k, each in enumerate(parameters)
    }


def _cells(row: ParameterRow) -> tuple[str, ...]:
    name, switch, kind, domain, condition = (re.sub(r"[\r\n]+", " ", cell) for cell in row)
    domain, condition = domain.strip(), condition.strip().removeprefix("|").strip()
    if not (domain.startswith("(") and domain.endswith(")") and balanced(domain[1:-1])):
        domain = f"({domain})"
    switch = f"'{switch}'" if '"' in switch else f'"{switch}"'
    return name.strip(), switch, kind.strip(), domain, condition and f"| {condition}"


def _numbered(text: str, source: str) -> list[tuple[int, str]]:
    """Return the lines that are neither blank nor comments."""
    stripped = enumerate(map(str.strip, re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))), 1)
    lines = [(number, line) for number, line in stripped if line and line[0] != "#"]
    if len(lines) > MAX_LINES:
        raise InputError.at(source, None, f"more than the limit of {MAX_LINES} lines.")
    for number, line in lines:
        if len(line) > MAX_LENGTH:
            raise InputError.at(source, number, f"over the limit of {MAX_LENGTH} characters.")
        if "\0" in line:
            raise InputError.at(source, number, "holds a null character. Save it as plain text.")
    return lines


def _space(lines: Lines, source: str) -> Space:
    sections: dict[str, list[tuple[int | None, str]]] = {
        "parameters": [],
        "forbidden": [],
        "global": [],
    }
    current = sections["parameters"]
    for number, line in lines:
        if header := _SECTION.fullmatch(line):
            current = sections[header[1].lower()]
        else:
            current.append((number, line))
    digits = _digits(sections["global"], source)
    if not sections["parameters"]:
        raise InputError.at(source, None, f"no parameter is defined. {_LAYOUT}")

    declared = {}
    for number, line in sections["parameters"]:
        with located(source, number):
            parameter, condition = _declaration(line)
            if parameter.name in declared:
                raise InputError(f"{quote(parameter.name)} is defined twice. Rename or remove one.")
        declared[parameter.name] = number, parameter, condition

    names = variables(parameter for _, parameter, _ in declared.values())
    parameters, allowance = [], Allowance()
    for number, parameter, condition in declared.values():
        with located(source, number, parameter.name):
            test = compile_condition(condition, names, allowance) if condition else None
            own = parameter.digits or digits
            parameters.append(
                replace(with_domain(parameter, names, own, allowance), condition=test)
            )
    forbidden = []
    for number, line in sections["forbidden"]:
        with located(source, number, "[forbidden]"):
            forbidden += [compile_condition(text, names, allowance) for _, text in statements(line)]
    order = _order(parameters, [number for number, *_ in declared.values()], source)
    return Space(parameters, order, forbidden, digits, "".join(f"{line}\n" for _, line in lines))


def _digits(lines: Lines, source: str) -> int:
    digits = DEFAULT_DIGITS
    for number, line in lines:
        match = _DIGITS.fullmatch(line)
        if not match or not 1 <= (digits := int(match[1])) <= 15:
            raise InputError.at(
                source,
                number,
                f"[global] takes only 'digits = n', with n from 1 to 15, not {quote(line)}. "
                "Parameters go above it.",
            )
    return digits


def _declaration(line: str) -> tuple[Parameter, str]:
    """Return a parameter whose domain is still text, and its condition."""
    if not (name := _NAME.match(line)) or not (switch := _SWITCH.match(line, name.end())):
        raise InputError(f"{quote(line)} lacks a name and a switch in straight quotes. {_LAYOUT}")
    if not (kind := _TYPE.match(line, switch.end())):
        raise InputError(
            f"{name[1]}: expected a type and a domain, not {quote(line[switch.end() :])}. "
            "Write i, r, c, o, i,log or r,log, then the domain in round brackets."
        )
    domain = _DOMAIN.fullmatch(line, kind.end())
    if not domain or not balanced(domain[1]):
        raise InputError(
            f"{name[1]}: cannot read the domain {quote(line[kind.end() :])}. "
            "Close its brackets and quotes, and put | before a condition."
        )
    condition = "; ".join(text for _, text in statements(domain[2] or ""))
    if domain[2] is not None and not condition:
        raise InputError(f"{name[1]}: no condition follows the |. Add one, or remove the |.")
    parameter = Parameter(
        name=name[1],
        switch=switch[1][1:-1].replace("\N{NO-BREAK SPACE}", " "),  # As pasted from a web page.
        kind=cast(Kind, (kind[1] or kind[3]).lower()),
        log=bool(kind[2]),
        domain_text=domain[1].strip(),
        digits=min(int(own[1]), 115) if (own := _OWN_DIGITS.search(line)) else 0,
    )
    return parameter, condition


def _order(parameters: Sequence[Parameter], lines: Sequence[int | None], source: str) -> list[int]:
    graph = {index: sorted(parameter.inputs) for index, parameter in enumerate(parameters)}
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        cycle = error.args[1]
        chain = quote(" → ".join(parameters[index].name for index in cycle))
        problem = f"parameters depend on each other in a cycle, {chain}. Remove one dependency."
        raise InputError.at(source, lines[cycle[0]], problem) from None

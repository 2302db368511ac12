"""The part of R's syntax that irace's files use: text to statements, and statements to trees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from frontrace.errors import InputError
from frontrace.spaces.messages import quote

if TYPE_CHECKING:
    from lark import Lark

MAX_LENGTH = 200_000
MAX_DEPTH = 60

Scalar = bool | int | float | str | None

_STRING = r""""(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\[\s\S])*'"""
_GRAMMAR = rf"""
?start: both | both (_OR both)+ -> any_of
?both: negation | negation (_AND negation)+ -> all_of
?negation: comparison | NOT negation -> prefix
?comparison: sum | sum COMPARE sum -> infix
?sum: product | sum SIGN product -> infix
?product: special | product TIMES special -> infix
?special: range | special SPECIAL range -> infix
?range: signed | range COLON signed -> infix
?signed: power | SIGN signed -> prefix
?power: atom | atom POWER signed -> infix
?atom: NUMBER -> number
     | STRING -> string
     | NAME -> name
     | NAME "(" (argument ("," argument)*)? ")" -> call
     | "(" start ")"
?argument: start | NAME "=" start -> keyword

_OR: /\|\|?/
_AND: /&&?/
NOT: /!(?!=)/
COMPARE: /[=!<>]=|<(?!-)|>/
SIGN: /[-+]/
TIMES: /\*(?!\*)|\//
SPECIAL: /%[^%\s]*%/
COLON: ":"
POWER: /\^|\*\*/
NUMBER.2: /(0[xX][0-9a-fA-F]+|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)L?/
STRING: /{_STRING}/
NAME: /([^\W\d]|\.)[\w.]*|`[^`]+`/
%ignore /\s+/
"""
# A quote that is never closed takes the rest of the text.
_PIECES = re.compile(rf"{_STRING}|[\"'][\s\S]*|`[^`\n]+`|#.*|[^\S\n]+|[\w.]+|[\s\S]")
_CONTINUES = frozenset("+-*/^%&|!=<>:,")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'", " ": " "}
_RESERVED: dict[str, Scalar] = {"TRUE": True, "FALSE": False, "Inf": float("inf")}
_RESERVED |= dict.fromkeys(("NA", "NULL", "NA_character_", "NA_integer_", "NA_real_"))


@dataclass(frozen=True, slots=True)
class Constant:
    """A literal. None is R's NA."""

    value: Scalar


@dataclass(frozen=True, slots=True)
class Name:
    """A variable."""

    name: str


@dataclass(frozen=True, slots=True)
class Call:
    """A function or operator. A keyword argument is a call of `keyword=` on its value."""

    function: str
    arguments: tuple["Node", ...]
    depth: int


Node = Constant | Name | Call


def parse(text: str) -> Node:
    """Return the tree of one expression."""
    import lark

    if len(text) > MAX_LENGTH:
        raise InputError(f"an expression is longer than the limit of {MAX_LENGTH} characters.")
    try:
        node: Any = _parser().parse(text)
    except lark.UnexpectedInput as error:
        ended = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        rest = "" if ended else text[error.pos_in_stream :]
        raise InputError(f"cannot read {quote(text)}: {_advice(rest)}") from None
    assert isinstance(node, Node)
    return node


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Yield each statement's first line number and its text, without comments or line breaks."""
    pieces: list[str] = []
    line = first = 1
    depth = 0
    last = ""
    for match in _PIECES.finditer(re.sub(r"\r\n?", "\n", text)):
        piece = match[0]
        if depth <= 0 and (piece == ";" or (piece == "\n" and last not in _CONTINUES)):
            if pieces:
                yield first, "".join(pieces).rstrip()
            pieces, depth, last = [], 0, ""
        elif piece.isspace():
            if pieces and pieces[-1] != " ":
                pieces.append(" ")
        elif piece[0] != "#":
            if not pieces:
                first = line
            depth += (piece in "([{") - (piece in ")]}")
            pieces.append(last := piece)
        line += piece.count("\n")
    if pieces:
        yield first, "".join(pieces).rstrip()


def write_name(name: str) -> str:
    """Return a parameter's name as an expression must spell it."""
    plain = re.fullmatch(r"[A-Za-z][\w.]*", name) and name not in _RESERVED
    return name if plain else f"`{name}`"


def write_string(text: str) -> str:
    """Return a string literal."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _advice(rest: str) -> str:
    if not rest:
        return "it ends too soon. Complete it, and close its brackets."
    if rest.startswith("<-"):
        return 'write "< -", with a space, to compare with a negative number.'
    if rest.startswith("="):
        return 'write "==" to compare.'
    if rest.startswith(","):
        return "unexpected comma. Write decimals with a point, and several values as c(x, y)."
    return f"unexpected {quote(rest)}. Check operators and brackets, and put text in quotes."


def _call(function: str, *arguments: Node) -> Call:
    depth = 1 + max((node.depth for node in arguments if isinstance(node, Call)), default=0)
    if depth > MAX_DEPTH:
        raise InputError(f"an expression is nested more than {MAX_DEPTH} deep. Simplify it.")
    return Call(str(function), arguments, depth)


def _unescape(match: re.Match[str]) -> str:
    if match[1] not in _ESCAPES:
        raise InputError(
            f"{quote(match.string)} holds the unknown escape {match[0]}. "
            "Double each backslash, or write paths with /."
        )
    return _ESCAPES[match[1]]


class _Builder:
    """Builds a node from the children of each of the grammar's rules."""

    def any_of(self, children: list[Any]) -> Node:
        return _call("|", *children)

    def all_of(self, children: list[Any]) -> Node:
        return _call("&", *children)

    def prefix(self, children: list[Any]) -> Node:
        operator, operand = children
        return _call("!", operand) if operator == "!" else _call(operator, Constant(0.0), operand)

    def infix(self, children: list[Any]) -> Node:
        left, operator, right = children
        return _call("^" if operator == "**" else operator, left, right)

    def call(self, children: list[Any]) -> Node:
        return _call(*children)

    def keyword(self, children: list[Any]) -> Node:
        return _call(f"{children[0]}=", children[1])

    def number(self, children: list[Any]) -> Node:
        text = children[0].removesuffix("L").lower()
        return Constant(float.fromhex(text[:200]) if "x" in text else float(text))

    def string(self, children: list[Any]) -> Node:
        return Constant(re.sub(r"\\([\s\S])", _unescape, children[0][1:-1]))

    def name(self, children: list[Any]) -> Node:
        text = str(children[0])
        return Constant(_RESERVED[text]) if text in _RESERVED else Name(text.strip("`"))


@cache
def _parser() -> "Lark":
    import lark

    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())

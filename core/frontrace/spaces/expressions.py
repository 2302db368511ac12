"""Compiling R expressions to closures over a configuration's values.

Types are checked and constants are folded while compiling, so a closure cannot fail when it runs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from frontrace.errors import InputError
from frontrace.spaces import r_functions as r
from frontrace.spaces.messages import quote, suggest
from frontrace.spaces.patterns import compile_pattern
from frontrace.spaces.r_syntax import Call, Constant, Name, Node, parse

MAX_VALUES = 1_000_000
MAX_VARYING = 1000
LONGEST_NUMBER = 22  # Characters, as text.

Evaluate = Callable[[Sequence[Any]], Any]


@dataclass(frozen=True, slots=True)
class Term:
    """A compiled expression.

    Attributes
    ----------
    inputs
        The positions of the parameters that it reads.
    size
        How many values it has.
    longest
        The most characters that a single value of it can have, as text.
    """

    evaluate: Evaluate
    type: r.Type
    inputs: frozenset[int] = frozenset()
    vector: bool = False
    size: int = 1
    longest: int = LONGEST_NUMBER

    @property
    def value(self) -> Any:
        """The value of a term without inputs."""
        return self.evaluate(())


@dataclass(frozen=True, slots=True)
class Condition:
    """A test of a configuration. `holds(values)` is true, false or None for NA."""

    text: str
    holds: Evaluate = field(compare=False, repr=False)
    inputs: frozenset[int] = field(compare=False, repr=False)


@dataclass(slots=True)
class Allowance:
    """How many more values the expressions of one file may spell out, as `1:1000` does 1,000."""

    left: int = MAX_VALUES

    def spend(self, term: Term) -> Term:
        values = () if term.inputs else r.flatten([term.value])
        self.left -= len(values) + sum(len(each) for each in values if isinstance(each, str)) // 100
        if self.left < 0:
            raise InputError(
                f"the expressions make more than the limit of {MAX_VALUES} values. "
                "Compare with >= and <= instead of long ranges."
            )
        return term


def constant(value: Any) -> Term:
    """Return the term of a value or a tuple of values."""
    values = r.flatten([value])
    kind: r.Type = "logical"
    if any(isinstance(each, str) for each in values):
        kind = "text"
    elif not all(each is None or isinstance(each, bool) for each in values):
        kind = "number"
    longest = len(value) if isinstance(value, str) else LONGEST_NUMBER
    return Term(
        lambda _: value, kind, vector=isinstance(value, tuple), size=len(values), longest=longest
    )


def compile_condition(
    text: str, names: Mapping[str, Term], allowance: Allowance | None = None
) -> Condition:
    """Compile a condition or a forbidden expression."""
    term = compile_node(parse(text), names, allowance)
    if term.type == "text" or term.vector:
        raise InputError(f"{quote(text)} is not true or false. Compare it with == or %in%.")
    return Condition(text, term.evaluate, term.inputs)


def compile_node(node: Node, names: Mapping[str, Term], allowance: Allowance | None = None) -> Term:
    """Compile a tree whose variables are `names`."""
    if isinstance(node, Constant):
        return constant(node.value)
    if isinstance(node, Name):
        if node.name in names:
            return names[node.name]
        if node.name in ("T", "F"):
            return constant(node.name == "T")
        remedy = "Put text in quotes, and names with a hyphen in `backticks`."
        raise InputError(f"{quote(node.name)} is not defined. {suggest(node.name, names, remedy)}")
    if node.function not in _FORMS and node.function not in r.FUNCTIONS:
        known = ", ".join(name for name in (*r.FUNCTIONS, *_FORMS) if name[0].isalpha())
        raise InputError(f"{quote(node.function)} needs R, which is not run. Use only {known}.")
    allowance = allowance or Allowance()
    terms = [allowance.spend(compile_node(each, names, allowance)) for each in _positional(node)]
    term = _FORMS.get(node.function, _function)(node.function, terms)
    inputs = frozenset[int]().union(*(each.inputs for each in terms))
    if not inputs:
        return constant(term.value)
    longest = max(each.longest for each in terms) if term.type == "text" else LONGEST_NUMBER
    return replace(term, inputs=inputs, longest=longest)


def _positional(call: Call) -> list[Node]:
    """Return the arguments, with `paste`'s separator first and other known keywords in place."""
    arguments: list[Node] = [Constant(" ")] if call.function == "paste" else []
    for node in call.arguments:
        match call.function, node:
            case "paste", Call("sep=", (value,)):
                arguments[0] = value
            case ("round", Call("digits=", (value,))) | ("log", Call("base=", (value,))):
                arguments.append(value)
            case "seq", Call("by=", (value,)):
                arguments.append(value)
            case "min" | "max" | "any" | "all", Call("c", values):
                arguments += values
            case _:
                arguments.append(node)
    return arguments


def _check(name: str, terms: list[Term], least: int, most: float, takes: r.Type | None) -> None:
    if not least <= len(terms) <= most:
        raise InputError(f"{quote(name)} cannot take {len(terms)} arguments. Check its commas.")
    if any(term.vector for term in terms):
        raise InputError(f"{quote(name)} takes single values. Use %in% to test against several.")
    if takes == "number" and any(term.type == "text" for term in terms):
        raise InputError(
            f"{quote(name)} cannot take text, and c and o parameters are text. "
            "Compare them with ==, or convert them with as.numeric()."
        )


def _text(term: Term) -> Term:
    if term.type == "text":
        return term
    if not term.inputs:
        return replace(constant(r.as_text(term.value)), type="text")
    evaluate = term.evaluate
    return replace(term, evaluate=lambda values: r.as_text(evaluate(values)), type="text")


def _function(name: str, terms: list[Term]) -> Term:
    apply, takes, gives, least, most = r.FUNCTIONS[name]
    _check(name, terms, least, most, takes)
    parts = [(_text(term) if takes == "text" else term).evaluate for term in terms]

    def evaluate(values: Sequence[Any]) -> Any:
        arguments = [part(values) for part in parts]
        if None in arguments:
            return None
        try:
            result = float(apply(*arguments)) if gives == "number" else apply(*arguments)
        except (ArithmeticError, ValueError):
            return None
        return result if result == result else None  # NaN counts as NA.

    return Term(evaluate, gives)


def _search(name: str, terms: list[Term]) -> Term:
    _check(name, terms, 2, 2, None)
    if terms[0].inputs:
        raise InputError("grepl's pattern must be fixed text. Put the pattern first, in quotes.")
    pattern, subject = _text(terms[0]).value, _text(terms[1]).evaluate
    if pattern is None:
        return constant(False)
    occurs = compile_pattern(pattern, terms[1].longest)
    return Term(lambda values: (text := subject(values)) is not None and occurs(text), "logical")


def _compare(name: str, terms: list[Term]) -> Term:
    _check(name, terms, 2, 2, None)
    test = order = r.COMPARISONS[name]
    if any(term.type == "text" for term in terms):
        terms = [_text(term) for term in terms]
        if name not in ("==", "!="):
            test = lambda a, b: order(r.collation(a), r.collation(b))  # noqa: E731
    left, right = (term.evaluate for term in terms)
    if not terms[1].inputs and (fixed := terms[1].value) is not None:
        return Term(lambda v: None if (a := left(v)) is None else test(a, fixed), "logical")
    return Term(
        lambda v: None if (a := left(v)) is None or (b := right(v)) is None else test(a, b),
        "logical",
    )


def _member(name: str, terms: list[Term]) -> Term:
    item, among = terms
    _check(name, [item], 1, 1, None)
    textual = "text" in (item.type, among.type)
    left = (_text(item) if textual else item).evaluate

    def members(values: Sequence[Any]) -> frozenset[Any]:
        found = r.flatten([among.evaluate(values)])
        return frozenset(map(r.as_text, found) if textual else found)

    if among.inputs:
        return Term(lambda values: left(values) in members(values), "logical")
    fixed = members(())
    return Term(lambda values: left(values) in fixed, "logical")


def _connective(name: str, terms: list[Term]) -> Term:
    _check(name, terms, 1, len(terms), "number")
    parts = [term.evaluate for term in terms]
    decisive: bool = name in ("|", "any")

    def evaluate(values: Sequence[Any]) -> bool | None:
        result: bool | None = not decisive
        for part in parts:
            value = part(values)
            if value is None:
                result = None
            elif bool(value) == decisive:
                return decisive
        return result

    return Term(evaluate, "logical")


def _is(name: str, terms: list[Term]) -> Term:
    _check(name, terms, 1, 1, None)
    operand, expected = terms[0].evaluate, None if name == "is.na" else True
    return Term(lambda values: operand(values) is expected, "logical")


def _choice(name: str, terms: list[Term]) -> Term:
    _check(name, terms, 3, 3, None)
    _check(name, terms[:1], 1, 1, "number")
    textual = any(term.type == "text" for term in terms)
    test = terms[0].evaluate
    yes, no = ((_text(term) if textual else term).evaluate for term in terms[1:])
    return Term(
        lambda v: None if (chosen := test(v)) is None else yes(v) if chosen else no(v),
        "text" if textual else "number",
    )


def _vector(name: str, terms: list[Term]) -> Term:
    # One that holds a parameter is made anew for every configuration.
    most = MAX_VARYING if any(term.inputs for term in terms) else r.MAX_RANGE
    if (size := sum(term.size for term in terms)) > most:
        raise InputError(f"a vector holds more than the limit of {most} values. Split the test.")
    parts = [term.evaluate for term in terms]
    kind: r.Type = "text" if any(term.type == "text" for term in terms) else "number"
    return Term(
        lambda values: r.flatten(part(values) for part in parts), kind, vector=True, size=size
    )


def _range(name: str, terms: list[Term]) -> Term:
    _check(name, terms, 2, 3, "number")
    if any(term.inputs or term.value is None for term in terms):
        raise InputError("a range such as 2:5 needs fixed ends. Compare with >= and <= instead.")
    return constant(r.sequence(*(term.value for term in terms)))


def _paste(name: str, terms: list[Term]) -> Term:
    if any(term.inputs for term in terms):
        raise InputError(f"{name} cannot take parameters. Compare them one by one, joined by &.")
    if name == "paste":
        _check(name, terms[:1], 1, 1, None)
        return constant(r.paste(str(_text(terms[0]).value), (term.value for term in terms[1:])))
    return constant(r.paste("/" if name == "file.path" else "", (term.value for term in terms)))


# What needs more than applying a function to values that are not NA.
_FORMS: dict[str, Callable[[str, list[Term]], Term]] = {
    **dict.fromkeys(r.COMPARISONS, _compare),
    **dict.fromkeys(("&", "|", "all", "any"), _connective),
    **dict.fromkeys(("is.na", "isTRUE"), _is),
    **dict.fromkeys((":", "seq"), _range),
    **dict.fromkeys(("paste", "paste0", "file.path"), _paste),
    "%in%": _member,
    "c": _vector,
    "grepl": _search,
    "ifelse": _choice,
}

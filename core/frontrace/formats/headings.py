"""What the usual column headings mean."""

import re
from enum import StrEnum


class Role(StrEnum):
    """What a column is for. `UNSURE` is a question for the user."""

    OBJECTIVE = "objective"
    RUN = "run"
    CONFIGURATION = "configuration"
    INSTANCE = "instance"
    TIME = "time"
    VARIABLE = "variable"
    CONSTRAINT = "constraint"
    IGNORED = "ignored"
    UNSURE = "unsure"


LABELS = (Role.RUN, Role.CONFIGURATION, Role.INSTANCE)

_ID = r"(id|name|no|nr|num|number|idx|index)?"
_VIOLATION = r"cv\d*|(overall|total)?(constr(aint)?)?violations?\d*"
_VERDICT = r"(is)?((in)?feasible|feas|valid)"
# Such as constraint_load.
_NAMED_CONSTRAINT = re.compile(r"constr(aint)?s?[_ .:]\w", re.IGNORECASE)
# Beside two objectives these are constraints. Alone, c1 and c2 are costs.
LETTERED = re.compile(r"(?i:[ch][\W_]?\d+\W?)|G")
# Matched against a heading in lower case, without blanks or punctuation.
_HEADINGS = {
    Role.OBJECTIVE: r"(f|obj|objective|fitness)\d+|rawy",
    Role.RUN: rf"(run|set|(random)?seed|rep|repeat|repetition|replicat(e|ion)|execution){_ID}",
    Role.CONFIGURATION: rf"(alg|algo|algorithm|config(uration)?|method|solver|optimi[sz]er){_ID}",
    Role.INSTANCE: rf"(instance|problem|benchmark|dataset){_ID}",
    Role.TIME: r"(n|function)?(evals?|evaluations?|fes?|iter|iterations?|gen|generations?)",
    Role.IGNORED: (
        r"unnamed\d+|id|idx|index|(row|point|solution)(id|no|index)?|notes?|comments?|remarks?"
        r"|date|datetime|timestamp"
    ),
    Role.VARIABLE: r"(x|dv|dec|var|variable|decision(variable)?|gene|param(eter)?s?)\d+",
    Role.CONSTRAINT: (rf"(g|con|i?eq)\d+|constr(aint)?s?\d*|{_VIOLATION}|{_VERDICT}"),
    # Each of these may be an objective, or may say when a point was found.
    Role.UNSURE: r"(cpu|wall|run|elapsed)?(time|seconds)(s|ms|sec)?|elapsed",
}


def role_of(heading: str) -> Role | None:
    """Return the role that a heading usually has, or None for an unfamiliar one."""
    if _NAMED_CONSTRAINT.match(heading):
        return Role.CONSTRAINT
    bare = _bare(heading)
    return next((role for role, known in _HEADINGS.items() if re.fullmatch(known, bare)), None)


def _bare(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def is_violation(heading: str) -> bool:
    """Whether a constraint's column says by how much it is broken, so that 0 is feasible."""
    return re.fullmatch(_VIOLATION, _bare(heading)) is not None


def is_equality(heading: str) -> bool:
    return re.fullmatch(r"(h|eq)\d+", _bare(heading)) is not None


def is_verdict(heading: str) -> bool:
    """Whether a constraint's column says yes or no, rather than by how much it is broken."""
    return re.fullmatch(_VERDICT, _bare(heading)) is not None

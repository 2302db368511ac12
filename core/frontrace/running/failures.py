"""Explaining why a target keeps failing."""

from collections import Counter
from collections.abc import Sequence

from frontrace.errors import WorkError
from frontrace.runs import Outcome


def commonest_failure(headline: str, failures: Sequence[tuple[str, Outcome]]) -> WorkError:
    """Return an error that shows the commonest problem, with a command that had it and its log."""
    problem, count = Counter(outcome.problem for _, outcome in failures).most_common(1)[0]
    command, outcome = next(pair for pair in failures if pair[1].problem == problem)
    lines = [headline, f"Commonest error ({count} of {len(failures)}): {problem}"]
    lines.append(f"Command: {command}")
    if outcome.log:
        lines += ["Its output ended with:", *outcome.log.splitlines()[-8:]]
    return WorkError("\n".join(lines))

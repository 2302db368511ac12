"""Recording what the decision maker prefers."""

from itertools import combinations
from math import isfinite

from frontrace.archive.archive import StrPath, edit_archive
from frontrace.archive.contents import Contents
from frontrace.errors import InputError
from frontrace.preferences.choices import CONTRADICTORY, contradiction
from frontrace.preferences.scoring import Area, Choice, Scoring, Side
from frontrace.workflows.comparing import Compared
from frontrace.workflows.scoring import preference_of


def make_choice(compared: Compared, side: Side, area: Area | None = None) -> Choice:
    """Return the choice of one side, or say why that side cannot be chosen."""
    box = compared.box
    compared.difference.prefer(side, box.ideal, box.ref, area=area)
    return Choice(
        compared.left,
        compared.right,
        side,
        compared.instance,
        compared.left_runs,
        compared.right_runs,
        box,
        area,
    )


def choose(compared: Compared, side: Side, area: Area | None = None) -> Contents:
    """Add a choice to the archive that the comparison came from."""
    contents = compared.contents
    scoring = contents.scoring.with_choice(make_choice(compared, side, area))
    return set_scoring(contents.path, contents.scoring, scoring)


def set_scoring(path: StrPath, old: Scoring, scoring: Scoring) -> Contents:
    """Replace an archive's `old` choices and strength. The next tuning rescores its stored runs."""
    if not isfinite(scoring.strength) or scoring.strength < 0:
        raise InputError(f"The strength is {scoring.strength}. Give a finite number from 0 up.")
    with edit_archive(path) as archive:
        if archive.header.scoring != old:
            raise InputError.at(
                path, None, "its choices were changed elsewhere. Look, and try again."
            )
        archive.update_header(scoring=scoring)
    return archive.contents


def describe_choice(contents: Contents, choice: Choice) -> str:
    text = f"{contents.name(choice.chosen)} over {contents.name(choice.rejected)}"
    if len(contents.groups) > 1:
        text += f" on {contents.instances[choice.instance] or 'the imported instance'}"
    return text + (", in a marked area" if choice.area else "")


def contradictions(contents: Contents, scoring: Scoring) -> list[str]:
    """Return a sentence for each two choices in force that pull against each other."""
    numbered = [(n, c) for n, c in enumerate(scoring.choices, 1) if c.enabled]
    stated = [(n, choice.instance, preference_of(contents, choice)) for n, choice in numbered]
    return [
        f"Choices {m} and {n} contradict each other: one rewards what the other turned down."
        for (m, here, a), (n, there, b) in combinations(stated, 2)
        if here == there and contradiction(a, b) >= CONTRADICTORY
    ]

"""The components of the search, under the parameter names of Blot (2018)."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

import msgspec

from frontrace.errors import InputError

Count = Annotated[int, msgspec.Meta(ge=1, le=10**15)]
Exploration = Literal["all", "all_imp", "imp", "imp_ndom", "ndom"]
T = TypeVar("T")


class Configuration(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    """One local search. Parameter files spell the fields in camel case, as in `selectStrat`.

    Attributes
    ----------
    init_strat
        Start from the two greedy solutions, or from one random one.
    select_strat, select_size
        Select all unexplored members of the working archive, or this many of them.
    explor_strat, explor_size
        What a scan accepts, and after how many such neighbours it stops; the manual has the table.
    explor_ref
        Compare neighbours with the scanned solution ("pick"), or with the working archive as the
        iteration began ("arch").
    archive_strat, archive_size
        A full working archive admits only solutions that evict a member, unless it is unbounded.
    iteration_length, iteration_stagnation
        A descent ends after this many iterations, or this many without a change to the working
        archive. None means n² and n, for n jobs or cities.
    perturb_strat, perturb_size, perturb_strength
        Restart from one random solution, or kick `perturb_size` members of the result archive, or
        all of them. A kick is `perturb_strength` random moves.
    """

    init_strat: Literal["greedy", "rand"] = "greedy"
    select_strat: Literal["all", "rand", "newest", "oldest"] = "rand"
    select_size: Count = 1
    explor_strat: Exploration = "ndom"
    explor_ref: Literal["pick", "arch"] = "arch"
    explor_size: Count = 5
    archive_strat: Literal["bounded", "unbounded"] = "bounded"
    archive_size: Count = 1000
    iteration_length: Count | None = None
    iteration_stagnation: Count | None = None
    perturb_strat: Literal["restart", "kick", "kick_all"] = "kick"
    perturb_size: Count = 1
    perturb_strength: Annotated[int, msgspec.Meta(ge=1, le=10**6)] = 3


def convert(parameters: Mapping[str, object], kind: type[T]) -> T:
    """Check a target's parameters. Numbers may be text, and inactive ones take their defaults."""
    active = {name: value for name, value in parameters.items() if value is not None}
    try:
        return msgspec.convert(active, kind, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`").replace("Object contains unknown field", "No")
        raise InputError(
            f"The local search cannot use these parameters. {problem}. "
            "Use the names and values in the parameter files of the mols examples."
        ) from error

"""An objective, as its user names and measures it."""

from collections.abc import Mapping, Sequence

from msgspec import Struct


class Objective(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One column of a front.

    Attributes
    ----------
    ideal, ref
        The best value of interest and the reference (worst) value, in the user's units and signs.
        Where None, they are found from the runs.
    """

    name: str
    maximise: bool = False
    ideal: float | None = None
    ref: float | None = None


ByInstance = Mapping[int, Sequence[Objective]] | None
"""The objectives on those instances that have corners of their own."""

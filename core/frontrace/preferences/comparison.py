"""Comparing two configurations in order to choose between them."""

from collections.abc import Sequence

from frontrace.attainment import Attainment, Corner, Difference, Runs
from frontrace.preferences.answers import Area
from frontrace.preferences.weights.preference import DEFAULT_STRENGTH, Preference


class Comparison(Difference):
    """A difference that a side can be chosen from."""

    def prefer(
        self,
        side: str,
        ideal: Corner = None,
        ref: Corner = None,
        *,
        area: Area | None = None,
        strength: float = DEFAULT_STRENGTH,
        published: bool = False,
    ) -> Preference:
        """Turn the regions where `side`, "left" or "right", is better into a `Preference`.

        Raises
        ------
        InputError
            If that side has no weight, saying why.
        """
        box = self.box(ideal, ref)
        return Preference(self, side, box, area=area, strength=strength, published=published)


def eaf_difference(
    left_runs: Attainment | Runs,
    right_runs: Attainment | Runs,
    maximise: Sequence[bool] | None = None,
) -> Comparison:
    """Compare two configurations' runs on one instance. Each run is an (n, d) array.

    Examples
    --------
    >>> difference = eaf_difference([[[1, 3]]], [[[3, 1]]])
    >>> difference.at([[2, 4], [4, 2]]).tolist()
    [1.0, -1.0]
    >>> difference.prefer("left", ideal=(0, 0), ref=(4, 4)).share([[2, 2]])
    0.5
    """
    return Comparison(left_runs, right_runs, maximise)

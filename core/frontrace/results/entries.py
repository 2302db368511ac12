"""Instances with seeds that tuning has never used."""

from collections.abc import Sequence

import numpy as np

from frontrace.configurators import SEED_LIMIT, Entry
from frontrace.storage import Contents


def fresh_entries(
    contents: Contents, instances: Sequence[int], count: int, *key: int
) -> list[Entry]:
    """Return entries that cycle through the instances, with seeds that tuning has never used.

    The same `key` gives the same entries, so interrupted work finds its stored runs again.
    """
    scenario = contents.require_scenario()
    random = np.random.default_rng([scenario.tuning.seed or 0, 2, *key])
    used = {run.seed for run in contents.runs if run.stage >= 0}
    count = min(count, len(instances)) if scenario.target.deterministic else count
    entries: list[Entry] = []
    while len(entries) < count:
        if (seed := int(random.integers(1, SEED_LIMIT))) not in used:
            entries.append(Entry(instances[len(entries) % len(instances)], seed))
    return entries

"""Preparing the demo."""

from pathlib import Path
from typing import Unpack

from frontrace.api.handle import Running, resources_of, step
from frontrace.progress import Work
from frontrace.storage.contents import Contents
from frontrace.tuning.demo import MORE_RUNS, STORY, VALIDATION_RUNS, prepare_demo

__all__ = ["MORE_RUNS", "STORY", "VALIDATION_RUNS", "demo_steps"]


@step
def demo_steps(path: Path | None, seed: int | None, **options: Unpack[Running]) -> Work[Contents]:
    """Tune an example, unasked, into a new archive, by default in the user's data folder."""
    return prepare_demo(path, seed, resources_of(options))

"""Preparing the demo, and playing it without a person."""

from pathlib import Path
from typing import Literal, Unpack

from frontrace.api.archive import Archive
from frontrace.api.handle import Running, resources_of, step
from frontrace.preferences import USUAL_ANSWERS, SimulatedDM
from frontrace.progress import Progress, Work
from frontrace.storage import Contents
from frontrace.tuning import MORE_RUNS, STORY, VALIDATION_RUNS, prepare_demo

__all__ = ["MORE_RUNS", "STORY", "VALIDATION_RUNS", "answer_demo", "demo_steps"]


@step
def demo_steps(path: Path | None, seed: int | None, **options: Unpack[Running]) -> Work[Contents]:
    """Tune an example, unasked, into a new archive, by default in the user's data folder."""
    return prepare_demo(path, seed, resources_of(options))


def answer_demo(
    archive: Archive, side: Literal["left", "right"], **options: Unpack[Running]
) -> Work[None]:
    """Take a side of the first two settings, and answer on as someone who would; tune each time."""
    pair, fronts = (archive.contents.name(0), archive.contents.name(1)), archive.fronts()
    person = SimulatedDM(
        "goal" if side == "left" else "exponential", fronts[pair[0]] + fronts[pair[1]]
    )
    wish = "a compromise" if side == "left" else "the extremes"
    yield Progress("Answering", notice=f"A simulated person who wants {wish} now answers.")
    for number in range(USUAL_ANSWERS):
        if number:
            question = yield from archive.steps.question(**options)
            pair, fronts = (question.left, question.right), archive.fronts()
        archive.choose(*pair, person.side(*map(fronts.__getitem__, pair)) if number else side)
        said = f"Answer {number + 1}: {archive.choices()['choice'][-1]}. {archive.learned()}"
        yield Progress("Answering", notice=said)
        yield from archive.steps.resume(budget=int(archive.contents.budget) + MORE_RUNS, **options)

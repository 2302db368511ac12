"""What every study needs: a scale, scenarios, and repetitions that survive an interruption."""

import json
import shutil
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import tomli_w

import frontrace
from frontrace.api import Observer, Workers
from frontrace.arrays import Floats
from frontrace.errors import InputError, WorkError
from frontrace.outputs import write_file
from frontrace.progress import Progress
from frontrace.runs import Outcome
from frontrace.spaces import Value
from frontrace.text import read_text

T = TypeVar("T")
Configuration = Mapping[str, Value]


@dataclass(frozen=True, slots=True)
class Lab:
    """One study at one scale. `repetitions` and `budget` override the scale's numbers."""

    folder: Path
    published: bool = False
    repetitions: int | None = None
    workers: Workers = "here"
    progress: Observer = None
    scenario: Path | None = None
    budget: int | None = None

    def size(self, quick: T, published: T) -> T:
        return published if self.published else quick

    def runs(self, quick: int, published: int) -> int:
        """Return the budget of a tuning."""
        return self.budget or self.size(quick, published)

    def repeat(self, name: str, count: int, trial: Callable[[Path, int], T]) -> list[T]:
        """Return `trial(folder, seed)` for seeds from 1, each in an empty folder of its own.

        Results are saved as JSON, and only the missing ones are computed.
        """

        def seeded(seed: int, folder: Path) -> T:
            return trial(folder, seed)

        count = self.repetitions or count
        return [
            self.once(
                f"{name}-{seed}",
                partial(seeded, seed),
                Progress(name, seed - 1, count, "repetitions"),
            )
            for seed in range(1, count + 1)
        ]

    def once(self, name: str, work: Callable[[Path], T], news: Progress | None = None) -> T:
        """Return what `work` gives in an empty folder, unless that has been saved there."""
        folder = self.folder / name
        saved = folder / "result.json"
        if not saved.exists():
            if self.progress and news:
                self.progress(news)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            write_file(saved, json.dumps(work(folder), indent=1).encode())
        try:
            result: T = json.loads(read_text(saved))
        except json.JSONDecodeError as error:
            problem = "it is damaged. Delete it to run that repetition again."
            raise InputError.at(saved, error.lineno, problem) from None
        return result

    def tune(self, scenario: Path, archive: Path, budget: int, seed: int) -> Configuration:
        """Return the winner by irace's algorithm, unless the scenario names another."""
        method = setting(scenario, "tuning").get("method", "race")
        return frontrace.tune(
            scenario, archive, budget=budget, seed=seed, method=method, workers=self.workers
        ).best

    def resume(self, archive: Path, budget: int) -> Configuration:
        return frontrace.resume(archive, budget=budget, workers=self.workers).best

    def run(
        self,
        scenario: Path,
        configuration: Configuration,
        seeds: range,
        instance: str | None = None,
    ) -> list[Outcome]:
        runs = frontrace.run(
            scenario, configuration, seeds, instance=instance, workers=self.workers
        )
        for failed in (run for run in runs if run.failed):
            raise WorkError(f"{scenario}: a run of {dict(configuration)} failed. {failed.problem}")
        return runs

    def fronts(
        self,
        scenario: Path,
        configuration: Configuration,
        seeds: range,
        instance: str | None = None,
    ) -> list[Floats]:
        return [run.front for run in self.run(scenario, configuration, seeds, instance)]


def fresh_seeds(repetition: int, count: int) -> range:
    """Return seeds for judging winners: shared within a repetition, and by no other."""
    return range(10_000 * repetition, 10_000 * repetition + count)


def example(name: str, folder: Path, /, **changes: Any) -> Path:
    """Write an example, and beside it a scenario with some keys changed. Tables are merged."""
    document = tomllib.loads(read_text(frontrace.write_example(name, folder)))
    for key, value in changes.items():
        document[key] = document.get(key, {}) | value if isinstance(value, dict) else value
    write_file(path := folder / "study.toml", tomli_w.dumps(document).encode())
    return path


def setting(scenario: Path, key: str) -> Any:
    return tomllib.loads(read_text(scenario))[key]

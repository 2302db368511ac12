"""The one handle on an archive, in a file or in memory."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from frontrace.api.answers import Choosing
from frontrace.api.changes import Changing
from frontrace.api.checking import checked
from frontrace.api.comparisons import Comparing, ComparisonSteps
from frontrace.api.evidence import Evidence
from frontrace.api.handle import blocking
from frontrace.api.imports import Importing, ImportSteps
from frontrace.api.listing import overview
from frontrace.api.showing import ShownTuning, shown
from frontrace.api.solutions import Picking, UseSteps
from frontrace.api.tunings import Target
from frontrace.api.validations import ValidationSteps
from frontrace.errors import StrPath, checked_path
from frontrace.results import inventory
from frontrace.spaces import Space
from frontrace.storage import Memory, copy_archive, edit_archive, one_edit, read_archive
from frontrace.table import as_html
from frontrace.tuning import result_of_tuning


class Steps(ValidationSteps, ComparisonSteps, ImportSteps, UseSteps):
    """An archive's long methods as generators, which yield `Progress` and stop when closed."""


class Archive(Choosing, Comparing, Evidence, Importing, Changing, Picking):
    """Runs, choices and a tuning, in a file or in memory.

    Parameters
    ----------
    location
        An HDF5 file, which is opened or created. Without one, no file is ever written.
    create
        False leaves the file alone until a method needs it.

    Attributes
    ----------
    steps
        Each long method as a generator of `Progress`, with the same arguments.

    Notes
    -----
    Methods that run the target take these keywords:

    workers
        Runs at a time, each in a supervised process. By default a callable runs in this process,
        and a scenario on every core. "here" also runs a Python target in this process, but
        raises what it raises.
    scheduler
        The address of a Dask scheduler, or "slurm", "pbs" or "sge".
    pause
        A `threading.Event`. Once it is set, the runs under way finish and `Paused` is raised.
    progress
        Called with a `Progress` up to ten times a second, in place of the progress bar. If it
        raises, the work stops and can be resumed.

    Examples
    --------
    >>> import frontrace
    >>> archive = frontrace.Archive()
    >>> space = frontrace.Space(n=frontrace.Integer(1, 5))
    >>> def run(parameters, instance, seed):
    ...     return (parameters["n"] - 2) ** 2
    >>> archive.tune(run, space, budget=100, seed=1).best
    {'n': 2}
    """

    steps: Steps

    @checked
    def __init__(self, location: StrPath | Memory | None = None, *, create: bool = True) -> None:
        if location is None:
            location = Memory()
        self.location = location if isinstance(location, Memory) else checked_path(location)
        self.steps = Steps(self.location)
        if create and isinstance(self.location, Path):
            if self.location.exists():
                read_archive(self.location)
            else:
                with edit_archive(self.location, create=True) as writer:
                    writer.commit()

    tune = blocking(Steps.tune)
    resume = blocking(Steps.resume)
    attach = blocking(Steps.attach)
    validate = blocking(Steps.validate)
    run_winner = blocking(Steps.run_winner)
    top_up = blocking(Steps.top_up)
    ablate = blocking(Steps.ablate)
    shortlist = blocking(Steps.shortlist)
    question = blocking(Steps.question)
    pairs = blocking(Steps.pairs)
    import_results = blocking(Steps.import_results)
    conditional_fronts = blocking(Steps.conditional_fronts)

    def bind(self, target: Target, space: Space | None = None, **instances: Any) -> "Archive":
        """Give a reopened archive the Python objects that it does not store, and return it.

        Parameters
        ----------
        target
            The callable that was tuned. Whether it is the same is checked before anything runs.
        space, instances, test_instances
            Needed only if they hold more than plain values.
        """
        self.steps.bind(target, space, **instances)
        return self

    @property
    def result(self) -> ShownTuning:
        """What the tuning has found so far. It raises `FrontraceError` if there is no winner."""
        return shown(ShownTuning, result_of_tuning(self.contents, self.steps.binding))

    @checked
    def save(self, path: StrPath) -> None:
        """Write a copy to a file. This archive stays where it is, and can be saved again.

        Raises
        ------
        FrontraceError
            If the file holds anything but an earlier copy.
        """
        copy_archive(self.contents, path)

    def __repr__(self) -> str:
        return (
            f"Archive({str(self.location)!r})" if isinstance(self.location, Path) else "Archive()"
        )

    def _repr_html_(self) -> str:
        contents = self.contents
        lines, configurations = overview(contents, inventory(contents))
        return as_html([str(self.location), *lines, configurations])

    def transaction(self, *, create: bool = False) -> AbstractContextManager[None]:
        """Join the changes made inside a `with` block, so that an error undoes them all.

        Finished runs are never undone: the first one saves what came before it.
        """
        return one_edit(self.location, create=create)

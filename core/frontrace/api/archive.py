"""The one handle on an archive, in a file or in memory."""

from contextlib import AbstractContextManager
from pathlib import Path

from frontrace.api.changes import Changing
from frontrace.api.checking import checked
from frontrace.api.handle import blocking
from frontrace.api.imports import Importing, ImportSteps
from frontrace.api.questions import Choosing, QuestionSteps
from frontrace.api.tunings import TuningSteps
from frontrace.errors import StrPath, checked_path
from frontrace.storage.access import edit_archive, one_edit, read_archive
from frontrace.storage.memory import Memory


class Steps(TuningSteps, QuestionSteps, ImportSteps):
    """An archive's long methods as generators, which yield `Progress` and stop when closed."""


class Archive(Choosing, Importing, Changing):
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
        Runs at a time; by default, one for each core. "here" calls a Python target in this
        process: nothing has to start, there is no time-out, and what it raises is raised.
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
    >>> archive.tune(run, space, budget=100, seed=1, workers="here").best
    {'n': 2}
    """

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
    validate = blocking(Steps.validate)
    top_up = blocking(Steps.top_up)
    ablate = blocking(Steps.ablate)
    shortlist = blocking(Steps.shortlist)
    question = blocking(Steps.question)
    import_results = blocking(Steps.import_results)
    conditional_fronts = blocking(Steps.conditional_fronts)

    def transaction(self, *, create: bool = False) -> AbstractContextManager[None]:
        """Join the changes made inside a `with` block, so that an error undoes them all.

        Finished runs are never undone: the first one saves what came before it.
        """
        return one_edit(self.location, create=create)

"""An archive's methods for a target or an instance that has changed since its runs."""

from collections.abc import Sequence
from pathlib import Path

from frontrace.api.checking import checked
from frontrace.api.handle import Handle, Runner
from frontrace.errors import InputError, StrPath
from frontrace.tuning import changes


class Changing(Handle):
    steps: Runner

    def changed(self) -> tuple[str, ...]:
        """Name the files of the target and its instances that changed since the stored runs."""
        return changes.find_changes(self.contents, self.steps.binding)

    @checked
    def accept_change(self, outputs: Sequence[StrPath] = ()) -> None:
        """Let the stored runs stand for the files as they are now.

        Parameters
        ----------
        outputs
            Files that the target writes, which are not to be watched any more.
        """
        changes.accept_change(self.location, [Path(file) for file in outputs], self.steps.binding)

    def set_aside(self) -> Path:
        """Move the runs to another file, whose path is returned, and start afresh from the elites.

        Raises
        ------
        FrontraceError
            If the archive is in memory.
        """
        return changes.set_aside(self._file())

    def start_afresh(self) -> Path:
        """Leave this archive as it is, and return the path of a fresh one beside it."""
        self._file()
        return changes.start_afresh(self.contents)

    def _file(self) -> Path:
        if not isinstance(self.location, Path):
            raise InputError("An archive in memory cannot be set aside. Tune in a new Archive().")
        return self.location

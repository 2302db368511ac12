"""An archive's methods for what has changed since its runs: files, names and directions."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from frontrace.api.checking import checked
from frontrace.api.handle import Handle, Runner
from frontrace.errors import InputError, StrPath
from frontrace.storage import Contents, edit_archive
from frontrace.tuning import accept_change, find_changes, set_aside, start_afresh


class Changing(Handle):
    steps: Runner

    def changed(self) -> tuple[str, ...]:
        """Name the files of the target and its instances that changed since the stored runs."""
        return find_changes(self.contents, self.steps.binding)

    @checked
    def accept_change(self, outputs: Sequence[StrPath] = ()) -> None:
        """Let the stored runs stand for the files as they are now.

        Parameters
        ----------
        outputs
            Files that the target writes, which are not to be watched any more.
        """
        accept_change(self.location, [Path(file) for file in outputs], self.steps.binding)

    def set_aside(self) -> Path:
        """Move the runs to another file, whose path is returned, and start afresh from the elites.

        Raises
        ------
        FrontraceError
            If the archive is in memory.
        """
        return set_aside(self._file())

    def start_afresh(self) -> Path:
        """Leave this archive as it is, and return the path of a fresh one beside it."""
        self._file()
        return start_afresh(self.contents)

    @checked
    def label(
        self, configuration: str, name: str | None = None, note: str | None = None
    ) -> Contents:
        """Give a configuration your own name or note. "" removes one, and None leaves it.

        Raises
        ------
        FrontraceError
            If another configuration has that name.
        """
        with edit_archive(self.location) as archive:
            number = archive.contents.find_configuration(configuration)
            archive.label_configuration(number, name, note)
        return archive.contents

    @checked
    def set_direction(self, objective: str, *, maximise: bool) -> Contents:
        """Correct whether an objective of imported fronts is maximised.

        Raises
        ------
        FrontraceError
            If a tuning, an answer or a log's improvements rest on the old direction.
        """
        with edit_archive(self.location) as archive:
            contents, objectives = archive.contents, list(archive.header.objectives)
            names = [each.name for each in objectives]
            if objective not in names:
                problem = f"no objective is named {objective!r}. Use: {', '.join(names)}."
                raise InputError.at(contents.path, None, problem)
            if (old := objectives[k := names.index(objective)]).maximise != maximise:
                _require_turnable(contents)
                objectives[k] = structs.replace(
                    old, maximise=maximise, ideal=old.ref, ref=old.ideal
                )
                archive.update_header(objectives=tuple(objectives))
        return archive.contents

    def _file(self) -> Path:
        if not isinstance(self.location, Path):
            raise InputError("An archive in memory cannot be set aside. Tune in a new Archive().")
        return self.location


def _require_turnable(contents: Contents) -> None:
    if contents.scenario:
        problem = "its tuning rests on that direction. Correct the scenario, and start a new one."
    elif contents.has_traces:
        problem = "only each log's improvements were kept. Import them again, into a new archive."
    elif contents.scoring.entries:
        problem = "its answers rest on that direction. Undo or remove them first."
    else:
        return
    raise InputError.at(contents.path, None, problem)

"""What a file format provides, and what it is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from frontrace.formats.delimited import first_lines
from frontrace.formats.grid import Grid
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import SIZE_LIMIT, Source
from frontrace.quantities import counted
from frontrace.text import read_text


@dataclass(frozen=True, eq=False)
class File:
    """A file to be read, with what its surroundings say of it.

    Attributes
    ----------
    depth
        How many folders lie between it and the folder being imported. None if it was named itself.
    companions
        The other files that go into its runs, and what each holds.
    configuration, instance, variant, maximise
        Used where the file itself does not say.
    question
        Why those names are in doubt, unless the user names the configuration.
    """

    path: Path
    depth: int | None = None
    companions: Mapping[Path, str] = field(default_factory=dict)
    configuration: str = ""
    instance: str = ""
    variant: str = ""
    maximise: tuple[bool, ...] | None = None
    question: str = ""

    @property
    def named(self) -> bool:
        return self.depth is None

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def text(self) -> str:
        return read_text(self.path, SIZE_LIMIT)

    @cached_property
    def lines(self) -> list[str]:
        """The first few thousand."""
        return first_lines(self.text)


Found = Sequence[Source | Grid]
Selection = tuple[list[File], list[str]]


@dataclass(frozen=True, kw_only=True)
class Format:
    """A format gives those of these that it needs.

    Attributes
    ----------
    select
        From all the files, return those that hold runs, and notes on any that it left out.
    read
        Return a file's runs, or its tables if their columns are still to be mapped. None leaves
        it to the next format. A file that none reads is a table in text.
    recognise
        Return a table with a preset, or several tables. None leaves it as it is.
    variants
        Return what tells apart algorithms of one name, for files that were imported earlier.
    """

    select: Callable[[list[File]], Selection] = lambda files: (files, [])
    read: Callable[[File, ImportOptions], Found | None] = lambda file, options: None
    recognise: Callable[[Grid, File, ImportOptions], list[Grid] | None] = lambda *_: None
    variants: Callable[[Sequence[Path]], Mapping[Path, str]] = lambda paths: {}


def without(files: list[File], unwanted: Iterable[File], why: str) -> Selection:
    """Leave some files out, with a note that says why."""
    paths = dict.fromkeys(file.path for file in unwanted)
    if not paths:
        return files, []
    note = f"Skipped {counted(len(paths), 'file')}, such as {next(iter(paths)).name}: {why}."
    return [file for file in files if file.path not in paths], [note]

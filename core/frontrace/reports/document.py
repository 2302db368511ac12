"""What a report is made of, whatever its format. All text is plain."""

from dataclasses import dataclass
from struct import unpack

from frontrace.quantities import readable
from frontrace.spaces import Value
from frontrace.table import Table

DPI = 300


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Lead:
    """A sentence in large type."""

    text: str
    strong: bool = False


@dataclass(frozen=True, slots=True)
class Cards:
    """Side by side: a few words to read at a glance, each above the sentence behind them."""

    cards: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Code:
    text: str


@dataclass(frozen=True, slots=True)
class Image:
    """A PNG file at `DPI`."""

    png: bytes
    caption: str

    @property
    def size(self) -> tuple[float, float]:
        """Width and height in points."""
        width, height = unpack(">II", self.png[16:24])
        return width * 72 / DPI, height * 72 / DPI


Block = Text | Lead | Cards | Heading | Code | Table | Image


@dataclass(frozen=True, slots=True)
class Document:
    """The first section has a page to itself."""

    title: str
    subtitle: str
    sections: dict[str, list[Block]]


def headed(table: Table) -> Table:
    """Return a table whose headings begin with capitals."""
    return Table([name[:1].upper() + name[1:] for name in table.header], table.rows)


def cells(table: Table) -> list[list[str]]:
    """Return a table's rows as a report writes them."""
    return [[_written(value) for value in row] for row in table.rows]


def _written(value: Value) -> str:
    if isinstance(value, float):
        return readable(value)
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else value

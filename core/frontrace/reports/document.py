"""What a report is made of, whatever its format. All text is plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from struct import unpack

from frontrace.spaces.parameter import Value

DPI = 300


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Code:
    text: str


@dataclass(frozen=True, slots=True)
class Table:
    """Without a header, each row is a name and its value."""

    rows: Sequence[Sequence[Value]]
    header: Sequence[str] = ()

    @property
    def cells(self) -> list[list[str]]:
        return [[_written(value) for value in row] for row in self.rows]

    @property
    def numeric(self) -> list[bool]:
        """Which columns align to the right."""
        columns = zip(*self.rows, strict=True)
        return [bool(self.header) and not any(isinstance(v, str) for v in c) for c in columns]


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


Block = Text | Heading | Code | Table | Image


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    subtitle: str
    sections: dict[str, list[Block]]


def _written(value: Value) -> str:
    if isinstance(value, float):
        return f"{value:,.6g}"
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else value

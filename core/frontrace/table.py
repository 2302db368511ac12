"""A table of results, for Python, the console, notebooks and reports."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING, Any

from frontrace.errors import FrontraceError, InputError

if TYPE_CHECKING:
    import pandas

_MOST_SHOWN = 20


@dataclass(frozen=True, slots=True, repr=False)
class Table:
    """Rows under a header. Without a header, each row is a name and its value.

    `best` holds the (row, column) of the cells that a paper would set in bold.
    `len` counts the rows, iterating gives each as a dictionary, and `table[name]` is a column.

    Examples
    --------
    >>> table = Table(("name", "cost"), [("a", 1.5), ("b", None)])
    >>> table["cost"]
    [1.5, None]
    >>> print(table)
    name  cost
    a      1.5
    b        -
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    title: str = ""
    best: frozenset[tuple[int, int]] = frozenset()

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.header, row, strict=True)) for row in self.rows)

    def __getitem__(self, column: str) -> list[Any]:
        if column not in self.header:
            raise InputError(f"There is no column {column!r}. Use: {', '.join(self.header)}.")
        position = self.header.index(column)
        return [row[position] for row in self.rows]

    def head(self, count: int = _MOST_SHOWN) -> "Table":
        """Return the first rows."""
        return replace(self, rows=self.rows[:count])

    def select(self, *columns: str) -> "Table":
        """Return some of the columns."""
        rows = list(zip(*(self[column] for column in columns), strict=True))
        return replace(self, header=columns, rows=rows, best=frozenset())

    def to_pandas(self) -> "pandas.DataFrame":
        """Return the table as a data frame.

        Raises
        ------
        FrontraceError
            If pandas is not installed.
        """
        try:
            import pandas
        except ModuleNotFoundError as error:
            raise FrontraceError("This needs pandas. Install it: pip install pandas") from error
        return pandas.DataFrame(list(self.rows), columns=list(self.header) or None)

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold numbers, and so align to the right."""
        columns = zip(*self.rows, strict=True) if self.rows else (() for _ in self.header)
        return [
            bool(self.header) and not any(isinstance(value, str) and value for value in column)
            for column in columns
        ]

    def lines(self) -> list[str]:
        """Return the header and the rows as aligned text."""
        cells = [row for row in (self.header, *(list(map(_cell, r)) for r in self.rows)) if row]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        pads = [str.rjust if numeric else str.ljust for numeric in self.numeric]
        return [
            "  ".join(pad(c, w) for c, pad, w in zip(row, pads, widths, strict=True)).rstrip()
            for row in cells
        ]

    def to_html(self) -> str:
        """Return a `<table>` element. Markup in the cells stays text."""
        sides = ["right" if numeric else "left" for numeric in self.numeric]

        def row(tag: str, values: Sequence[object]) -> str:
            cells = (
                f'<{tag} style="text-align: {side}">{html_text(_cell(value))}</{tag}>'
                for value, side in zip(values, sides, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        caption = f"<caption>{html_text(self.title)}</caption>" if self.title else ""
        head = f"<thead>{row('th', self.header)}</thead>" if self.header else ""
        body = "".join(row("td", values) for values in self.rows)
        return f"<table>{caption}{head}<tbody>{body}</tbody></table>"

    def __str__(self) -> str:
        return "\n".join([self.title, *self.lines()] if self.title else self.lines())

    def __repr__(self) -> str:
        return "\n".join([str(self.head()), *self._unshown()])

    def _repr_html_(self) -> str:
        return self.head().to_html() + as_html(self._unshown())

    def _unshown(self) -> list[str]:
        return [f"… {len(self):,} rows in all."] if len(self) > _MOST_SHOWN else []


def html_text(text: str) -> str:
    """Return text that a notebook takes neither for markup nor for mathematics."""
    return escape(text).replace("$", "<span>$</span>")


def as_html(parts: Iterable[str | Table]) -> str:
    """Return paragraphs and tables as a notebook shows them."""
    return "".join(
        part._repr_html_() if isinstance(part, Table) else f"<p>{html_text(part)}</p>"
        for part in parts
        if part
    )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "-" if value is None else str(value)

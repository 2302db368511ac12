"""What every matplotlib figure shares: style, axes and text. Lengths are in points."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import font_manager, style
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.textpath import text_to_path
from matplotlib.ticker import Formatter, MaxNLocator, NullLocator

from frontrace.figures.axis_ticks import number
from frontrace.figures.palette import LIGHT, Palette
from frontrace.figures.viewport import Span
from frontrace.quantities import readable

Size = tuple[float, float]
"""Width and height."""

TEXT, SMALL = 8.0, 7.5
_FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS")
_lock = threading.RLock()  # matplotlib's settings are global.
# A letter that no installed font has is drawn as a box, which says so better than a warning each.
warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font", module=r"frontrace\.")


@contextmanager
def styled(palette: Palette) -> Iterator[None]:
    installed = set(font_manager.get_font_names())
    settings = {
        "font.family": [*(name for name in _FONTS if name in installed), "sans-serif"],
        "font.size": TEXT,
        "text.parse_math": False,
        "text.color": palette.ink,
        "axes.labelcolor": palette.ink,
        "axes.edgecolor": palette.muted,
        "axes.linewidth": 0.6,
        "xtick.color": palette.muted,
        "ytick.color": palette.muted,
        "xtick.labelsize": SMALL,
        "ytick.labelsize": SMALL,
        "figure.facecolor": palette.paper,
        "axes.facecolor": palette.paper,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "axes.formatter.limits": (-4, 8),
        "grid.color": palette.frame,
        "grid.linewidth": 0.4,
        "legend.frameon": False,
        "legend.fontsize": SMALL,
        "hatch.linewidth": 0.6,
        "pdf.fonttype": 42,  # Publishers refuse matplotlib's default Type 3 fonts.
        "svg.fonttype": "none",
        "svg.hashsalt": "frontrace",
    }
    with _lock, style.context(["default", settings]):
        yield


class Sheet(Figure):
    """A figure that is saved in the style it was drawn in, and shows itself in a notebook."""

    palette = LIGHT

    def savefig(self, *args: Any, **options: Any) -> None:
        with styled(self.palette):
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        return encoded(self, "png", 120)


def new_figure(size: Size, palette: Palette) -> Figure:
    figure = Sheet((size[0] / 72, size[1] / 72), layout="constrained")
    figure.palette = palette
    return figure


def encoded(figure: Figure, kind: str, dpi: float = 300) -> bytes:
    """Return a figure as a "pdf", "svg" or "png" file, which is the same every time."""
    content = io.BytesIO()
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(kind)
    figure.savefig(content, format=kind, dpi=dpi, metadata=undated)
    return content.getvalue()


def text_length(text: str, size: float = SMALL) -> float:
    font = font_manager.FontProperties(size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def shortened(text: str, room: float) -> str:
    """Return text on one line, with an ellipsis for as much of its middle as does not fit."""
    text = short = "".join(letter if letter.isprintable() else " " for letter in text)
    keep = min(len(text) // 2, 150)
    while keep > 1 and (len(short) > 300 or text_length(short, TEXT) > room):
        keep -= 1 + keep // 20
        short = f"{text[:keep]}…{text[-keep:]}"
    return short


def folded(name: str, room: float) -> str:
    """Return a name as `shortened` does, but on two lines if it is too long and has parts."""
    breaks = [found.end() for found in re.finditer(r"[\W_](?=\w)", name)]
    if not breaks or shortened(name, room) == name:
        return shortened(name, room)
    middle = min(breaks, key=lambda place: abs(2 * place - len(name)))
    return f"{shortened(name[:middle], room)}\n{shortened(name[middle:], room)}"


class _Numbers(Formatter):
    """Writes ticks as the window does."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return readable(x)

    def format_ticks(self, values: list[float]) -> list[str]:
        step = abs(values[1] - values[0]) if len(values) > 1 else 0.0
        if not step:
            return list(map(self, values))
        finest = step / 5 if f"{step:.1e}".startswith("2.5") else step
        return [number(round(value / step) * step, finest) for value in values]


def set_span(axis: Axis, span: Span, most_ticks: int) -> None:
    """Give an axis its range and scale, with plain numbers as labels."""
    name = "x" if axis is axis.axes.xaxis else "y"
    axis.axes.set(**{f"{name}scale": "log" if span.log else "linear"})
    axis.axes.set(**{f"{name}lim": (span.low, span.high)})
    if span.log and span.high > 20 * span.low:
        axis.set_major_formatter("{x:g}")
    else:
        axis.set_major_locator(MaxNLocator(most_ticks, steps=[1, 2, 2.5, 5, 10]))
        axis.set_major_formatter(_Numbers())
        axis.set_minor_locator(NullLocator())

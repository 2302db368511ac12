"""Matrices that may lie on their side, as `[f1, f2]` does when it is saved."""

import moocore

from frontrace.formats.columns import MOST_OBJECTIVES
from frontrace.formats.grid import ArrayGrid, Grid
from frontrace.formats.interface import File, Format
from frontrace.formats.options import ImportOptions

_USUAL_OBJECTIVES = 5


def sideways(shape: tuple[int, ...]) -> str:
    return (
        f"has shape {shape}, which would be {shape[-2]} points of {shape[-1]} objectives. "
        "If it is the other way round, give --transpose; if not, --no-transpose."
    )


def _recognise(table: Grid, file: File, options: ImportOptions) -> list[Grid] | None:
    columns, preset = [k for k, yes in enumerate(table.numeric) if yes], table.preset
    known = any(table.header) or preset.roles or preset.solutions is not None
    if known or not 1 < len(table) < len(columns) or len(table.blocks()) > 1:
        return None
    array = isinstance(table, ArrayGrid)
    if options.transpose and not array:
        return [
            ArrayGrid.of(table.path, table.parts, [("", row) for row in table.numbers(columns)])
        ]
    if options.transpose is not None or options.columns:
        return None
    points, wide = table.numbers(columns).T, len(columns) > _USUAL_OBJECTIVES
    front = any(
        moocore.is_nondominated(points, maximise=[first, *[False] * (len(table) - 1)]).all()
        for first in (False, True)
    )
    # Lines of text are points as a rule, so there it takes both signs.
    if not ((wide or front) if array else (wide and front and len(table) < 4)):
        return None
    doubt = sideways(points.T.shape)
    return [table.knowing(doubt=doubt, question=doubt if len(columns) > MOST_OBJECTIVES else "")]


FORMAT = Format(recognise=_recognise)

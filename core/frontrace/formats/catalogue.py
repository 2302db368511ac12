"""The file formats, in the order in which they are asked."""

from frontrace.formats.interface import Format
from frontrace.formats.readers import (
    coco,
    companion_files,
    datasets,
    iohprofiler,
    irace,
    jmetal,
    moea_framework,
    nsga2,
    optuna,
    orientation,
    pisa,
    side_by_side,
    smac,
    unreadable,
    workbooks,
)

FORMATS: dict[str, Format] = {
    # Binary files come first, since those below look at the text.
    "unreadable": unreadable.FORMAT,
    "workbook": workbooks.FORMAT,
    "arrays": datasets.FORMAT,
    "irace": irace.FORMAT,
    "SMAC": smac.FORMAT,
    "COCO": coco.FORMAT,
    "IOHprofiler": iohprofiler.FORMAT,
    "MOEA Framework": moea_framework.FORMAT,
    "NSGA-II": nsga2.FORMAT,
    "X beside F": companion_files.FORMAT,
    "jMetal": jmetal.FORMAT,
    "PISA": pisa.FORMAT,
    "Optuna": optuna.FORMAT,
    "side by side": side_by_side.FORMAT,
    "one objective a row": orientation.FORMAT,
}

"""Files that cannot be read, and what to do about each."""

from frontrace.formats.interface import File, Format
from frontrace.formats.options import ImportOptions
from frontrace.formats.readers.datasets import SAVE_RECIPE
from frontrace.formats.sources import NoResultsError

_REFUSALS = {
    ".mat": (
        "PlatEMO keeps its populations as MATLAB objects, which only MATLAB can open. There, for "
        "each run: load('file.mat'); writematrix(result{end,2}.objs, 'run1.csv')"
    ),
    **dict.fromkeys(
        (".pkl", ".pickle", ".dill", ".joblib"),
        f"a pickle can run code, so it is never opened. {SAVE_RECIPE}",
    ),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save this workbook as .xlsx or CSV."),
    **dict.fromkeys((".zip", ".gz", ".bz2", ".7z", ".tar", ".tgz"), "unpack this file first."),
}


def _read(file: File, options: ImportOptions) -> None:
    if file.suffix in _REFUSALS:
        raise NoResultsError.at(file.path, None, _REFUSALS[file.suffix])


FORMAT = Format(read=_read)

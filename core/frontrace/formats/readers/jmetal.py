"""jMetal's files: each FUN file is one run, and its place in a study says of what."""

import re
from dataclasses import replace
from pathlib import Path

from frontrace.formats.grid import Grid
from frontrace.formats.headings import Role
from frontrace.formats.interface import File, Format, Selection, without
from frontrace.formats.options import ImportOptions

_FRONT = re.compile(r"FUN([._\d].*)?")
_NUMBERED = re.compile(r"FUN[._]?\d+(\.\w+)*")
_BESIDE_FRONT = re.compile(r"VAR.*|(BEST|MEDIAN)_.*|(N?HVR?|IGD.*|GD|EP|G?SPREAD|TIME.*)(\.\w+)?")
_STUDY_FILE = re.compile(r".*\.[rp][fs]|QualityIndicatorSummary.*")
_STUDY_FOLDER = re.compile(r"(reference|pareto)_?fronts?(csv)?|latex|r|html|boxplot", re.IGNORECASE)


def _select(files: list[File]) -> Selection:
    folders = {file.path.parent for file in files if _FRONT.fullmatch(file.path.name)}
    if not folders:
        return files, []
    if len(files) > 1 or not files[0].named:
        files = [_in_study(file) for file in files]
    study = {file.path.parent for file in files if file.instance}
    problems = {file.instance for file in files if file.instance}

    def is_no_run(file: File) -> bool:
        path = file.path
        if path.parent in folders and _BESIDE_FRONT.fullmatch(path.name):
            return True
        if not study or file.depth is None or file.instance:
            return False
        return (
            path.parent in study
            or path.name.partition(".")[0] in problems  # A reference front.
            or bool(_STUDY_FILE.fullmatch(path.name))
            or any(map(_STUDY_FOLDER.fullmatch, _folders_below_import(path, file.depth)))
        )

    why = "jMetal's indicators, reference fronts and copies of the best runs are not runs"
    return without(files, filter(is_no_run, files), why)


def _folders_below_import(path: Path, depth: int) -> tuple[str, ...]:
    return path.parts[-1 - depth : -1]


def _in_study(file: File) -> File:
    """Take the algorithm and the problem from `data/<algorithm>/<problem>/FUN<k>`."""
    folders = file.path.resolve().parts[:-1]
    deep = (file.depth or 0) >= 2 or folders[-3:-2] == ("data",)
    if deep and _NUMBERED.fullmatch(file.path.name):
        return replace(file, configuration=folders[-2], instance=folders[-1])
    return file


def _recognise(table: Grid, file: File, options: ImportOptions) -> list[Grid] | None:
    """FUN files and reference fronts hold nothing but objectives, however regular they look."""
    one_run = _FRONT.fullmatch(file.path.name)
    if not one_run and not {".pf", ".rf"} & set(file.path.suffixes):
        return None
    if not any(table.header):
        table = table.knowing(
            roles={k: Role.OBJECTIVE for k, yes in enumerate(table.numeric) if yes}
        )
    return [table.knowing(run_breaks="none") if one_run else table]


FORMAT = Format(select=_select, recognise=_recognise)

"""jMetal's files: each FUN file is one run, and its place in a study says of what."""

import re
from dataclasses import replace
from pathlib import Path

from frontrace.formats.grid import Grid
from frontrace.formats.headings import Role
from frontrace.formats.interface import File, Format, Selection, without
from frontrace.formats.naming import ALGORITHM_NAME, PROBLEM_NAME, file_title
from frontrace.formats.options import ImportOptions

_FRONT = re.compile(r"FUN([._\d].*)?")
_NUMBERED = re.compile(r"FUN[._]?\d+(\.\w+)*")
_LABELLED = re.compile(r"FUN\.([^\W\d][^.]*)\.([^\W\d][^.]*)(\.\d+)?")
_RUN_FOLDER = re.compile(r"(run|seed)?[-_]?\d+", re.IGNORECASE)
_COLLECTION = re.compile(
    r"(.*(study|experiment|result|output)|exp|res|out|run|data)s?[-_\d]*", re.IGNORECASE
)
_BESIDE_FRONT = re.compile(r"VAR.*|(BEST|MEDIAN)_.*|(N?HVR?|IGD.*|GD|EP|G?SPREAD|TIME.*)(\.\w+)?")
_STUDY_FILE = re.compile(r".*\.[rp][fs]|QualityIndicatorSummary.*")
_STUDY_FOLDER = re.compile(r"(reference|pareto)_?fronts?(csv)?|latex|r|html|boxplot", re.IGNORECASE)


def _select(files: list[File]) -> Selection:
    folders = {file.path.parent for file in files if _FRONT.fullmatch(file.path.name)}
    if not folders:
        return files, []
    if len(files) > 1 or not files[0].named:
        files = _in_study(files)
    study = {file.path.parent for file in files if file.configuration}
    problems = {file.instance for file in files if file.instance}

    def is_no_run(file: File) -> bool:
        path = file.path
        if path.parent in folders and _BESIDE_FRONT.fullmatch(path.name):
            return True
        if not study or file.depth is None or file.configuration:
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


def _in_study(files: list[File]) -> list[File]:
    """Take the algorithm and the problem from `<algorithm>/<problem>/FUN<k>`, or its like."""
    places = {file: place for file in files if (place := _place(file))}
    labelled = {f: m for f in files if (m := _LABELLED.fullmatch(file_title(f.path)))}
    if len({m[2] for m in labelled.values() if not _RUN_FOLDER.fullmatch(m[2])}) > 1:
        places |= {file: (match[1], match[2], True) for file, match in labelled.items()}
    uppers = {upper for upper, _, _ in places.values()}
    lowers = {lower for _, lower, _ in places.values()}

    def known(names: set[str], pattern: str) -> bool:
        return any(re.fullmatch(pattern, name) for name in names)

    usual = known(uppers, ALGORITHM_NAME) or known(lowers, PROBLEM_NAME)
    turned = known(lowers, ALGORITHM_NAME) or known(uppers, PROBLEM_NAME)
    in_data = any(place[2] for place in places.values())
    gathered = not in_data and all(map(_COLLECTION.fullmatch, uppers))
    certain = usual or in_data or len(uppers) > 1
    named = {}
    for file, (upper, lower, _) in places.items():
        if (turned or gathered) and not usual:
            problem = upper if len(uppers) > 1 or known(uppers, PROBLEM_NAME) else ""
            named[file] = replace(file, configuration=lower, instance=problem)
        else:
            question = (
                f"its folder, {lower}, may name an algorithm or a problem. If an algorithm, import "
                f"the folder {upper} itself; if a problem, give --configuration {upper}."
            )
            doubt = "" if certain or len(lowers) == 1 else question
            named[file] = replace(file, configuration=upper, instance=lower, question=doubt)
    return [named.get(file, file) for file in files]


def _place(file: File) -> tuple[str, str, bool] | None:
    """Return the two folders that place a run, and whether they lie in a study's `data`."""
    folders, depth = file.path.resolve().parts[:-1], file.depth or 0
    if file_title(file.path) == "FUN" and _RUN_FOLDER.fullmatch(folders[-1]):
        folders, depth = folders[:-1], depth - 1
    elif not _NUMBERED.fullmatch(file.path.name):
        return None
    in_data = folders[-3:-2] == ("data",)
    return (folders[-2], folders[-1], in_data) if depth >= 2 or in_data else None


def _recognise(table: Grid, file: File, options: ImportOptions) -> list[Grid] | None:
    """FUN files and reference fronts hold nothing but objectives, however regular they look."""
    one_run = _FRONT.fullmatch(file.path.name)
    if not one_run and not {".pf", ".rf"} & set(file.path.suffixes):
        return None
    if file.question and not options.configuration:
        raise table.error(file.question)
    if not any(table.header):
        table = table.knowing(
            roles={k: Role.OBJECTIVE for k, yes in enumerate(table.numeric) if yes}
        )
    return [table.knowing(run_breaks="none") if one_run else table]


FORMAT = Format(select=_select, recognise=_recognise)

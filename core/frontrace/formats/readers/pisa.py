"""PISA: the monitor's `problem_selector.generation`, with the directions in a parameter file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from frontrace.formats.delimited import parse_table
from frontrace.formats.interface import File, Format, Found, Selection
from frontrace.formats.naming import ALGORITHM_NAME, PROBLEM_NAME
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import NoResultsError
from frontrace.text import read_text

_DIRECTIONS = re.compile(r"\A\s*dim\s+\d+\s+obj((?:[ \t]+[-+])+)")
# The selector starts with a name that PISA has, or else after the last underscore.
_MONITOR_FILE = re.compile(
    rf"(?P<problem>[\w-]+?)_(?P<selector>{ALGORITHM_NAME}|(?:[^\W_]|-)+)\.(?P<generation>\d+)"
)
_SECOND_RUN = re.compile(r"\d[^\n]*\n[ \t\r]*(\n|[^-+.\d\s][^\n]*\n)\s*[-+.\d]")


def _select(files: list[File]) -> Selection:
    directions = {file.path: found for file in files if (found := _read_directions(file.path))}
    files = [file for file in files if file.path not in directions]
    for path, maximise in directions.items():
        files = [
            replace(file, maximise=maximise, companions={**file.companions, path: "directions"})
            if len(directions) == 1 or file.path.parent == path.parent
            else file
            for file in files
        ]
    names = _monitor_names(files, certain=bool(directions))
    # Files of one name in several folders are told apart by those.
    twice = len({path.name for path in names}) < len(names)
    for k, file in enumerate(files):
        if name := names.get(file.path):
            folder = f"{file.path.absolute().parent.name}/" if twice else ""
            file = replace(file, configuration=folder + name["selector"], instance=name["problem"])
            files[k] = replace(file, variant=_variant(name))
    return files, []


def _monitor_names(files: list[File], *, certain: bool) -> dict[Path, re.Match[str]]:
    """Return the parts of the names, unless they are a user's own, such as `tabu_front.3`."""
    names = {
        file.path: name
        for file in files
        if not file.configuration and (name := _MONITOR_FILE.fullmatch(file.path.name))
    }
    problems, selectors = ({name[k] for name in names.values()} for k in ("problem", "selector"))
    crossed = min(len(problems), len(selectors)) > 1
    known = any(re.fullmatch(ALGORITHM_NAME, each) for each in selectors) or any(
        re.fullmatch(PROBLEM_NAME, each) for each in problems
    )
    if not (certain or crossed or known):
        return {}
    series = defaultdict(list)
    for path in names:
        series[path.with_suffix("")].append(path)
    for paths in series.values():
        numbers = sorted(int(names[path]["generation"]) for path in paths)
        counts = len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1
        if counts and not _SECOND_RUN.search(File(paths[0]).text):
            return {}  # The numbers are those of runs.
    return names


def _variant(name: re.Match[str]) -> str:
    return f"generation {name['generation']}"


def _variants(paths: Sequence[Path]) -> dict[Path, str]:
    return {path: _variant(name) for path in paths if (name := _MONITOR_FILE.fullmatch(path.name))}


def _read_directions(path: Path) -> tuple[bool, ...] | None:
    """Return which objectives a parameter file maximises, or None for any other file."""
    if "param" not in path.name.lower() or not path.is_file() or path.stat().st_size > 4096:
        return None
    match = _DIRECTIONS.match(read_text(path))
    return tuple(sign == "+" for sign in match[1].split()) if match else None


def _read(file: File, options: ImportOptions) -> Found | None:
    if file.lines and file.lines[0].strip().isdigit() and file.text[-20:].split()[-1:] == ["END"]:
        problem = "is a PISA exchange file, not a result. Import the monitor's output files."
        raise NoResultsError.at(file.path, None, problem)
    if not _MONITOR_FILE.fullmatch(file.path.name):
        return None
    run_breaks = options.run_breaks or "text"
    table = parse_table(file.path, file.text, replace(options, run_breaks=run_breaks))
    return [table.knowing(run_breaks=run_breaks)]


FORMAT = Format(select=_select, read=_read, variants=_variants)

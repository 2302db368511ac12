"""The files that a scenario was read from. It holds their contents, but not their paths."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from frontrace.errors import InputError
from frontrace.outputs import same_file
from frontrace.scenarios.scenario import Scenario
from frontrace.text import read_text

_QUOTED = re.compile(r"""(?m)#.*|"([^"\n\0]{1,255})"|'([^'\n\0]{1,255})'""")


def is_source(file: Path, scenario: Scenario, folders: Iterable[Path]) -> bool:
    """Whether a file has the parameters, or is or is named by a scenario in some folders."""
    if scenario.target.callable or file.suffix == ".toml":  # Only saving a scenario writes those.
        return False
    if _text(file).strip() == scenario.parameters.strip():
        return True
    for folder in dict.fromkeys(folders):
        irace = list(folder.glob("*scenario*.txt"))
        for path in (*irace, *(p for p in folder.glob("*.toml") if "[target]" in _text(p))):
            names = [double or single for double, single in _QUOTED.findall(_text(path))]
            names += [path.name, "parameters.txt"] * (path in irace)
            if any(name.endswith(file.name) and same_file(folder / name, file) for name in names):
                return True
    return False


def _text(path: Path) -> str:
    with suppress(InputError, OSError):
        return read_text(path) if path.is_file() else ""
    return ""

"""From a command's template to the words of one run. No shell is involved."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from frontrace.running.target import Call

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(template: Sequence[str], call: Call, output: str = "output.txt") -> list[str]:
    """Replace placeholders. One that is a word by itself may become several words, or none."""
    values: dict[str, Sequence[str]] = {
        "instance": call.instance,
        "seed": [str(call.seed)],
        "parameters": call.arguments,
        "output": [output],
        "bound": [] if call.bound is None else [np.format_float_positional(call.bound, trim="-")],
        "configuration_id": [str(call.configuration_id)],
        "instance_id": [call.instance_id],
        "alive": [str(number) for number in (len(call.alive), *call.alive)],
    }
    words: list[str] = []
    for word in template:
        alone = _PLACEHOLDER.fullmatch(word)
        if alone and alone[1] in values:
            words += values[alone[1]]
        elif word.endswith("{instance}") and len(call.instance) > 1:  # --file=a.tsp --time 1
            words += [word.removesuffix("{instance}") + call.instance[0], *call.instance[1:]]
        else:
            words.append(_PLACEHOLDER.sub(lambda m: " ".join(values.get(m[1], [m[0]])), word))
    return words


def locate(program: str, folder: str) -> list[str]:
    """Return the words that start a program, given relative to the target's folder or on PATH."""
    local = Path(folder, program)
    on_path = shutil.which(program) if Path(program).name == program else None
    if on_path:
        local = Path(on_path).absolute()
    elif not local.is_file():  # On Windows, "./solver" may be solver.exe or solver.bat.
        return [shutil.which(local.name, path=local.parent) or program]
    runnable = sys.platform != "win32" and os.access(local, os.X_OK | os.R_OK)
    header = b""
    if runnable:
        with local.open("rb") as file:
            header = file.readline(256)
    if local.suffix.lower() == ".py" and not _names_an_interpreter(header):
        return [sys.executable, str(local)]
    return [str(local)]


def _names_an_interpreter(header: bytes) -> bool:
    """Whether a first line can start a script. A machine may have no Python but Frontrace's."""
    usual = re.match(rb"#! ?(?:/usr/bin/env +(?=python)|(?=/usr/bin/python))(\S+)", header)
    lacking = usual and not shutil.which(os.fsdecode(usual[1]))
    return header.startswith(b"#!") and b"\r" not in header and not lacking


def quote(words: Sequence[str]) -> str:
    """Return the words as one line for this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)

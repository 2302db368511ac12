"""What a bug report should say about this installation."""

import os
import platform
import re
import sys
from contextlib import suppress
from importlib import metadata

import psutil


def diagnostics() -> str:
    """Return the versions of Frontrace, the system and every dependency, one a line."""
    memory = psutil.virtual_memory().total / 2**30
    lines = [
        f"Frontrace {metadata.version('frontrace')}",
        f"System: {platform.platform()}, {os.cpu_count()} processors, {memory:.0f} GiB",
        f"Python: {platform.python_version()} in {sys.prefix}",
        *(f"{name} {version}" for name, version in dependencies().items()),
    ]
    return "\n".join(lines)


def dependencies() -> dict[str, str]:
    """Return the version of each installed dependency, optional ones included."""
    found = {}
    for requirement in metadata.requires("frontrace") or ():
        if not re.search(r"extra == .dev.", requirement):
            name = re.split(r"[^\w.-]", requirement)[0]
            with suppress(metadata.PackageNotFoundError):
                found[name] = metadata.version(name)
    return found

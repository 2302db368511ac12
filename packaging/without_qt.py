"""Install this checkout without Qt into the running Python: for cluster nodes and notebooks.

    python packaging/without_qt.py [EXTRA...]

pip cannot leave out a declared dependency, so this asks for the others by name.
"""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_QT = ("PySide6", "pyqtgraph", "QtAwesome")


def requirements(extras: list[str]) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    optional = project["optional-dependencies"]
    known = sorted(set(optional) - {"dev"})
    if not set(extras) <= set(known):
        sys.exit(f"{__doc__}\nThe extras are {', '.join(known)}.")
    wanted = project["dependencies"] + [each for extra in extras for each in optional[extra]]
    return [each for each in wanted if not each.startswith(_QT)]


if __name__ == "__main__":
    pip = [sys.executable, "-m", "pip", "install"]
    others = [*pip, "--no-warn-conflicts", *requirements(sys.argv[1:])]
    sys.exit(subprocess.call(others) or subprocess.call([*pip, "--no-deps", str(ROOT)]))

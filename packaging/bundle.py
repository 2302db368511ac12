"""The folder that every installer carries: a private Python, the pinned wheels and the notices."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from notices import SEE_FOLDER, add_conda_notice, add_wheel_notices, start_notices
from pruning import prune, wanted_from_conda

ROOT = Path(__file__).resolve().parents[1]
FILES, BUILD, DIST = ROOT / "packaging" / "files", ROOT / "build", ROOT / "dist"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION: str = PROJECT["version"]
PYTHON, MACOS = "3.11", "14.0"
# conda-forge's names for what is linked into PySCIPOpt's SCIP library, or comes beside it.
_WITHIN_SCIP = ("scip", "ipopt", "mumps-seq", "metis", "libopenblas", "libgfortran5")


@dataclass(frozen=True)
class Bundle:
    """Where a bundle is, and what conda and uv call the system that it is for."""

    folder: Path
    conda_platform: str
    wheel_platform: str
    without_extras: tuple[str, ...] = ()

    @property
    def is_windows(self) -> bool:
        return self.conda_platform == "win-64"

    @property
    def in_wine(self) -> bool:
        return self.is_windows and sys.platform != "win32"

    @property
    def runtime(self) -> Path:
        return self.folder / "runtime"

    @property
    def library(self) -> Path:
        return self.runtime / ("Lib" if self.is_windows else f"lib/python{PYTHON}")

    @property
    def packages(self) -> Path:
        return self.library / "site-packages"

    def python(self, *words: str | Path, **environment: str) -> subprocess.CompletedProcess[bytes]:
        program = self.runtime / ("python.exe" if self.is_windows else f"bin/python{PYTHON}")
        command = [*["wine"] * self.in_wine, program, "-I", *words]
        # Through pipes, because Python cannot start in Wine with its output sent to a file.
        return subprocess.run(command, input=b"", capture_output=True, env=os.environ | environment)


def run(*words: str | Path, **environment: str) -> None:
    subprocess.run(words, check=True, env=os.environ | environment)


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def conda(name: str, *request: str) -> Path:
    """Return a build environment of conda-forge's packages."""
    prefix = BUILD / "environments" / name
    if not prefix.exists():
        channel = ("--override-channels", "--channel", "conda-forge")
        run("micromamba", "create", "--yes", "--prefix", prefix, *channel, *request)
    return prefix


def tool(name: str) -> Path:
    return conda(name, name) / ("Library/bin" if sys.platform == "win32" else "bin") / name


def conda_python(bundle: Bundle) -> Path:
    return conda(bundle.conda_platform, "--platform", bundle.conda_platform, f"python={PYTHON}")


def assemble(bundle: Bundle) -> None:
    shutil.copy(ROOT / "LICENSE", fresh(bundle.folder) / "LICENSE.txt")
    start_notices(bundle.folder)
    _add_python(bundle)
    _add_wheels(bundle)
    shutil.copy(FILES / "sitecustomize.py", bundle.packages)
    prune(bundle.library)
    add_wheel_notices(bundle.folder, bundle.packages)
    if "scip" not in bundle.without_extras:
        ask = "import pyscipopt; pyscipopt.Model().printVersion()"
        version = bundle.python("-c", ask).stdout.decode().split()[2]
        add_embedded_notices(bundle, "PySCIPOpt", f"scip={version}", _WITHIN_SCIP)


def add_embedded_notices(bundle: Bundle, wheel: str, request: str, names: Iterable[str]) -> None:
    """Take the notices that a wheel lacks from conda-forge's builds of the libraries within it."""
    records = _records(conda(request.replace("=", "-"), request))
    for name in names:
        about = f"within {wheel}: {SEE_FOLDER}, from version {records[name]['version']}"
        add_conda_notice(bundle.folder, records[name], about)


def _records(prefix: Path) -> dict[str, dict[str, Any]]:
    found = (json.loads(path.read_bytes()) for path in sorted(prefix.glob("conda-meta/*.json")))
    return {package["name"]: package for package in found}


def precompile(bundle: Bundle) -> None:
    """Compile the bytecode, then the kernels by running the self-test, which must pass."""
    # Unchecked, since copying a folder changes the times by which Python would check it.
    options = ("-q", "-f", "--invalidation-mode", "unchecked-hash", "-d", "runtime")
    bundle.python("-m", "compileall", *options, bundle.library).check_returncode()
    (bundle.runtime / "frontrace-kernels").mkdir()
    # Wine 8 cannot load the packages written in Rust.
    excused = {"dependencies", "modules"} if bundle.in_wine else set()
    for family in ["generic"] + ["x86-64-v3"] * bundle.conda_platform.endswith("-64"):
        print(f"Compiling and testing for {family} processors", flush=True)
        words = ("-m", "frontrace_app", "self-test", "--no-window", "--json")
        done = bundle.python(*words, NUMBA_CPU_NAME=family)
        print(done.stderr.decode(errors="replace"), flush=True)
        checks = json.loads(done.stdout)["checks"]
        if failed := {check["name"] for check in checks if not check["passed"]} - excused:
            sys.exit(f"The bundle failed its self-test: {'; '.join(sorted(failed))}")


def _add_python(bundle: Bundle) -> None:
    prefix = conda_python(bundle)
    for package in _records(prefix).values():
        files = [file for file in package["files"] if wanted_from_conda(package["name"], file)]
        for file in files:
            # Windows looks for a module's libraries beside it.
            copy = bundle.runtime / file.replace("Library/bin/", "DLLs/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(prefix / file, copy, follow_symlinks=False)
        if files:
            add_conda_notice(bundle.folder, package, f"{package['version']}: {package['license']}")


def _add_wheels(bundle: Bundle) -> None:
    uv, wheels = tool("uv"), fresh(BUILD / "wheel")
    run(uv, "build", "--quiet", "--wheel", "--python", sys.executable, "--out-dir", wheels, ROOT)
    extras = ",".join(set(PROJECT["optional-dependencies"]) - {"dev", *bundle.without_extras})
    run(
        *(uv, "pip", "install", "--quiet", f"{next(wheels.glob('*.whl'))}[{extras}]"),
        *("--constraint", ROOT / "packaging" / "requirements-dev.txt", "--only-binary", ":all:"),
        *("--python", sys.executable, "--python-version", PYTHON, "--link-mode", "copy"),
        *("--python-platform", bundle.wheel_platform, "--target", bundle.packages),
        MACOSX_DEPLOYMENT_TARGET=MACOS,
    )

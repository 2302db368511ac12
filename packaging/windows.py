"""The per-user Windows installer. Elsewhere than on Windows, the bundle's Python runs in Wine."""

import os
import shutil
from pathlib import Path

from bundle import BUILD, DIST, FILES, VERSION, Bundle, assemble, conda_python, precompile, run


def build() -> list[Path]:
    # SCIP's Windows wheel holds Intel's proprietary libraries, without their terms.
    bundle = Bundle(BUILD / "windows", "win-64", "x86_64-pc-windows-msvc", without_extras=("scip",))
    assemble(bundle)
    for name in ("frontrace.cmd", "frontrace.ico"):
        shutil.copy(FILES / name, bundle.folder)
    # Wine's C runtime lacks functions that NumPy calls, so Microsoft's stands in during the build.
    c_runtime = Path(shutil.copy(conda_python(bundle) / "ucrtbase.dll", bundle.runtime))
    os.environ["WINEDLLOVERRIDES"] = "ucrtbase=n,b;mscoree,mshtml,winedbg.exe="
    precompile(bundle)
    c_runtime.unlink()
    installer = DIST / f"frontrace-{VERSION}-windows-x64-setup.exe"
    values = {"VERSION": VERSION, "BUNDLE": bundle.folder, "INSTALLER": installer}
    definitions = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", *definitions, FILES / "installer.nsi")
    return [installer]

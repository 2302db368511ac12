"""The per-user Windows installer. Elsewhere than on Windows, the bundle's Python runs in Wine."""

import shutil
from pathlib import Path

from bundle import BUILD, DIST, FILES, VERSION, Bundle, assemble, precompile, run


def build() -> list[Path]:
    bundle = Bundle(BUILD / "windows", "win-64", "x86_64-pc-windows-msvc")
    assemble(bundle)
    for name in ("frontrace.cmd", "frontrace.ico"):
        shutil.copy(FILES / name, bundle.folder)
    precompile(bundle)
    installer = DIST / f"frontrace-{VERSION}-windows-x64-setup.exe"
    values = {"VERSION": VERSION, "BUNDLE": bundle.folder, "INSTALLER": installer}
    definitions = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", *definitions, FILES / "installer.nsi")
    return [installer]

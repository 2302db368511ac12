"""The Debian package and the portable archive."""

import os
import re
import shutil
import subprocess
from ctypes.util import find_library
from pathlib import Path

from bundle import (
    BUILD,
    DIST,
    FILES,
    PROJECT,
    PYTHON,
    ROOT,
    VERSION,
    Bundle,
    add_embedded_notices,
    assemble,
    fresh,
    precompile,
    run,
    tool,
)
from notices import SEE_FOLDER, add_notice
from run import install_system_packages, missing_libraries

# Every system has these. A copy of ours would clash with its own.
_BASE = re.compile(r"lib(c|m|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+)\.so")
# These come with tens of megabytes of symbols.
_UNSTRIPPED = ("llvmlite", "pyscipopt", "fontTools", "kiwisolver")
_CONTROL = """\
Package: frontrace
Version: {version}
Architecture: amd64
Maintainer: The Frontrace project
Installed-Size: {size}
Depends: libc6 (>= {glibc}), libgcc-s1, libstdc++6, zlib1g
Section: science
Priority: optional
Description: {description}
 It brings its own Python and libraries, and needs no network.
"""


def build() -> list[Path]:
    """With FRONTRACE_QUICK set, compress as little as possible: for trials."""
    quick = bool(os.environ.get("FRONTRACE_QUICK"))
    wayland = [] if find_library("wayland-cursor") else [("libwayland-cursor0", "")]
    install_system_packages(missing_libraries() + wayland, required=True)
    root = fresh(BUILD / "linux")
    bundle = Bundle(root / "opt" / "frontrace", "linux-64", "x86_64-manylinux_2_36")
    assemble(bundle)
    _add_system_libraries(bundle)
    icu = next(bundle.packages.glob("PySide6/Qt/lib/libicuuc.so.*")).suffixes[1].lstrip(".")
    add_embedded_notices(bundle, "PySide6", f"icu={icu}", ["icu"])
    unstripped = (path for name in _UNSTRIPPED for path in (bundle.packages / name).rglob("*.so"))
    run("strip", "--strip-unneeded", bundle.runtime / "bin" / f"python{PYTHON}", *unstripped)
    for name in ("frontrace", "frontrace.desktop", "add-to-desktop", "fonts.conf"):
        shutil.copy(FILES / name, bundle.folder)
    shutil.copy(ROOT / "resources/frontrace_resources/icons/frontrace.svg", bundle.folder)
    precompile(bundle)
    run("chmod", "-R", "u=rwX,go=rX", root)
    return [_archive(bundle, 0 if quick else 1), _package(root, 1 if quick else 11)]


def _add_system_libraries(bundle: Bundle) -> None:
    """Copy in what Qt needs of this system, since an offline machine cannot fetch what it lacks.

    Each is found through the search path inside the library that needs it. LD_LIBRARY_PATH would
    also reach the users' targets.
    """
    qt = bundle.packages / "PySide6" / "Qt"
    listing = _output("ldd", *qt.glob("plugins/*/*.so"), *qt.glob("lib/*.so.*"))
    if missing := set(re.findall(r"(\S+) => not found", listing)):
        raise SystemExit(f"Install the packages that hold {', '.join(sorted(missing))}.")
    owners = set()
    for name, path in set(re.findall(r"(\S+) => ((?:/usr)?/lib/\S+)", listing)):
        if (pythons := bundle.runtime / "lib" / name).exists():  # A process loads only one.
            (qt / "lib" / name).symlink_to(os.path.relpath(pythons, qt / "lib"))
        elif not _BASE.match(name):
            shutil.copy(path, qt / "lib" / name)
            run(tool("patchelf"), "--set-rpath", "$ORIGIN", qt / "lib" / name)
            owners.add(_output("dpkg", "--search", f"*-gnu/{name}").partition(": ")[0])
    for owner in sorted(owners):
        name, version = _output("dpkg-query", "--show", owner).replace(":amd64", "").split()
        text = Path("/usr/share/doc", name, "copyright")
        add_notice(bundle.folder, f"debian-{name}", f"{version}: {SEE_FOLDER}", text.parent, [text])
    shutil.copytree("/usr/share/common-licenses", bundle.folder / "licences" / "common-licenses")


def _archive(bundle: Bundle, level: int) -> Path:
    archive = DIST / f"frontrace-{VERSION}-linux-x86_64.tar.xz"
    options = ("--owner=0", "--group=0", "--sort=name", "--directory", bundle.folder.parent)
    run("tar", "-cJf", archive, *options, bundle.folder.name, XZ_OPT=f"-{level}")
    return archive


def _package(root: Path, level: int) -> Path:
    links = {
        "bin/frontrace": "frontrace",
        "share/applications/frontrace.desktop": "frontrace.desktop",
        "share/icons/hicolor/scalable/apps/frontrace.svg": "frontrace.svg",
        "share/doc/frontrace/copyright": "LICENSE.txt",
        "share/doc/frontrace/licences": "licences",
    }
    for link, name in links.items():
        (root / "usr" / link).parent.mkdir(parents=True, exist_ok=True)
        (root / "usr" / link).symlink_to(f"/opt/frontrace/{name}")
    control = _CONTROL.format(
        version=VERSION,
        size=_output("du", "-sk", root).split()[0],
        glibc=_output("getconf", "GNU_LIBC_VERSION").split()[1],
        description=PROJECT["description"],
    )
    (fresh(root / "DEBIAN") / "control").write_text(control)
    package = DIST / f"frontrace_{VERSION}_amd64.deb"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", f"-z{level}", "--build", root, package)
    return package


def _output(*words: str | Path) -> str:
    return subprocess.check_output(words, text=True)

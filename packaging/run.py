"""Set up this checkout, then run something in it. Needs only Python 3.11 or newer.

    python3 packaging/run.py demo [OPTION...]   the demo; any other frontrace command works too
    python3 packaging/run.py test [OPTION...]   the linters and tests; with options, pytest alone

Everything goes into `.venv`, except for the system libraries that Qt needs on Linux.
"""

import ctypes.util
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

# What Qt loads on Linux, and the Debian and Fedora packages that hold it.
LIBRARIES = {
    "EGL": ("libegl1", "libglvnd-egl"),
    "GL": ("libgl1", "libglvnd-glx"),
    "X11-xcb": ("libx11-xcb1", "libX11-xcb"),
    "dbus-1": ("libdbus-1-3", "dbus-libs"),
    "fontconfig": ("libfontconfig1", "fontconfig"),
    "glib-2.0": ("libglib2.0-0", "glib2"),
    "xcb-cursor": ("libxcb-cursor0", "xcb-util-cursor"),
    "xcb-icccm": ("libxcb-icccm4", "xcb-util-wm"),
    "xcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "xcb-randr": ("libxcb-randr0", "libxcb"),
    "xcb-shape": ("libxcb-shape0", "libxcb"),
    "xcb-xfixes": ("libxcb-xfixes0", "libxcb"),
    "xkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
# The tests drive a real window on a virtual screen, and tune a real solver.
TEST_PROGRAMS = {
    "Xvfb": ("xvfb", "xorg-x11-server-Xvfb"),
    "minisat": ("minisat", "minisat2"),
    "xdotool": ("xdotool", "xdotool"),
}


def run(*words: str | Path) -> None:
    if status := subprocess.call(words, cwd=ROOT, stdout=sys.stderr):
        sys.exit(status)


def install_python_packages(requirements: Path) -> None:
    """Create the environment and install into it, unless that has been done for these files."""
    stamp = ENVIRONMENT / f"{requirements.stem}.installed"
    inputs = requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    digest = hashlib.sha256(inputs).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing Frontrace into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    except (subprocess.CalledProcessError, SystemExit):  # Debian ships pip's installer apart.
        install_system_packages([(f"python3.{sys.version_info.minor}-venv", "python3-pip")], True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--requirement", requirements)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--no-deps", "--editable", ROOT)
    stamp.write_text(digest)


def install_system_packages(packages: list[tuple[str, str]], required: bool) -> None:
    """Install (Debian, Fedora) packages, or print the command if that takes more rights."""
    if not packages or sys.platform != "linux":
        return
    debian, fedora = (sorted(set(names)) for names in zip(*packages, strict=True))
    if shutil.which("apt-get"):
        commands = [["apt-get", "update", "-qq"], ["apt-get", "install", "-y", "-qq", *debian]]
    else:
        commands = [["dnf", "install", "-y", *fedora]]
    if shutil.which(commands[0][0]) and os.geteuid() == 0:
        for command in commands:
            run("env", "DEBIAN_FRONTEND=noninteractive", *command)
        return
    typed = " && ".join(shlex.join(["sudo", *command]) for command in commands)
    print(f"Some system packages are missing. Install them with:\n  {typed}", file=sys.stderr)
    if required:
        sys.exit(1)


def missing_libraries() -> list[tuple[str, str]]:
    return [names for library, names in LIBRARIES.items() if not ctypes.util.find_library(library)]


def test(options: list[str]) -> int:
    install_system_packages(missing_libraries(), required=True)
    missing = [names for program, names in TEST_PROGRAMS.items() if not shutil.which(program)]
    install_system_packages(missing, required=False)
    install_python_packages(ROOT / "packaging" / "requirements-dev.txt")
    if not options:
        run(PYTHON, "-m", "ruff", "check")
        run(PYTHON, "-m", "ruff", "format", "--check")
        run(PYTHON, "-m", "mypy")
        run(PYTHON.with_name("lint-imports"))
    return subprocess.call([PYTHON, "-m", "pytest", *(options or ["-q", "-n", "2"])], cwd=ROOT)


def frontrace(words: list[str]) -> int:
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        install_system_packages(missing_libraries(), required="--choose" not in words)
    install_python_packages(ROOT / "packaging" / "requirements.txt")
    command = [str(PYTHON), "-m", "frontrace_app", *words]
    if sys.platform != "win32":
        os.execv(PYTHON, command)  # So that Ctrl+C and other signals reach Frontrace itself.
    return subprocess.call(command)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Frontrace needs Python 3.11 or newer.")
    sys.exit(test(sys.argv[2:]) if sys.argv[1:2] == ["test"] else frontrace(sys.argv[1:]))

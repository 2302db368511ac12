"""What the bundles leave out: tests, developers' tools, and parts that are only under the GPL."""

import re
import shutil
from pathlib import Path

_CONDA_PACKAGES = re.compile(
    r"python|openssl|bzip2|lib(expat|ffi|lzma|sqlite|uuid|zlib)|vc14_runtime|vcomp14"
)
_CONDA_FILES = re.compile(
    r"bin/python3\.\d+|lib/python3\.\d+/.*|lib/[^/]+\.(so\.[\d.]+|dylib)"
    r"|pythonw?\.exe|(Lib|DLLs)/.*|[^/]+\.dll|Library/bin/(?!vc|msvc|concrt)[^/]+\.dll"
)
_UNUSED = """
    test idlelib tkinter turtledemo ensurepip lib2to3 config-* **/__pycache__ ../DLLs/*.pdb
    lib-dynload/readline.* lib-dynload/_curses* lib-dynload/_tkinter.* lib-dynload/_test*
    lib-dynload/nis.* lib-dynload/_crypt.* ../DLLs/_tkinter.* ../DLLs/*_test*
"""
_UNUSED_IN_PACKAGES = """
    bin **/tests **/*.pxd **/*.pyx **/*.pxi **/*.lib **/*.a frontrace-*/direct_url.json
    pyqtgraph/examples matplotlib/mpl-data/sample_data pythonwin PyWin32.chm
    PySide6/**/qml PySide6/**/translations PySide6/**/metatypes PySide6/**/libexec PySide6/*.pyi
    PySide6/include PySide6/typesystems PySide6/glue PySide6/doc PySide6/scripts PySide6/*.app
    PySide6/*.exe PySide6/assistant PySide6/designer PySide6/l[iru][nep]* PySide6/*qml*
    PySide6/opengl32sw.dll PySide6/resources shiboken6/include
    lark/__pyinstaller moocore/libmoocore
"""
# Reports use matplotlib's DejaVu. ReportLab's own fonts include DarkGarden, which is GPL only.
_FONTS_KEPT = {
    "reportlab": re.compile(r"00readme"),
    "qtawesome": re.compile(r"materialdesignicons6"),
}
_QT_MODULE = re.compile(r"(?:lib)?Qt6?([A-Z]\w+)\.")
_QT_MODULES = re.compile(
    r"Core|DBus|Gui|OpenGL|OpenGLWidgets|Svg|Test|WaylandClient|Widgets|XcbQpa"
)
_QT_PLUGINS = re.compile(
    r"(lib)?(q(xcb|wayland|windows|cocoa|offscreen|svg|svgicon|jpeg|ico|xdgdesktopportal|\w+style)"
    r"|xdg-shell|adwaita|bradient|(compose|ibus)platforminputcontextplugin)\.\w+"
)


def wanted_from_conda(package: str, file: str) -> bool:
    return bool(_CONDA_PACKAGES.fullmatch(package) and _CONDA_FILES.fullmatch(file))


def prune(library: Path) -> None:
    """Remove what Frontrace never uses from a Python's standard library and its packages.

    Stubs (`.pyi`) stay, but for Qt's, since lazy_loader reads them at run time.
    """
    packages = library / "site-packages"
    unused = [path for pattern in _UNUSED.split() for path in library.glob(pattern)]
    unused += [path for pattern in _UNUSED_IN_PACKAGES.split() for path in packages.glob(pattern)]
    for name, kept in _FONTS_KEPT.items():
        unused += [path for path in packages.glob(f"{name}/fonts/*") if not kept.match(path.name)]
    for path in (packages / "PySide6").rglob("*"):
        module = _QT_MODULE.match(path.name)
        if module and not _QT_MODULES.fullmatch(module[1]):
            unused.append(path)
        if path.parent.parent.name == "plugins" and not _QT_PLUGINS.fullmatch(path.name):
            unused.append(path)
    for path in unused:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)

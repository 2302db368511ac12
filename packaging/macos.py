"""Frontrace.app for Apple silicon, in a disk image. It is neither signed nor notarised."""

import plistlib
import shutil
from pathlib import Path

from bundle import BUILD, DIST, FILES, MACOS, VERSION, Bundle, assemble, fresh, precompile, run

_DESCRIPTION = {
    "CFBundleName": "Frontrace",
    "CFBundleIdentifier": "frontrace.Frontrace",
    "CFBundleExecutable": "frontrace",
    "CFBundleIconFile": "frontrace.icns",
    "CFBundlePackageType": "APPL",
    "CFBundleShortVersionString": VERSION,
    "LSMinimumSystemVersion": MACOS,
    "NSHighResolutionCapable": True,
}


def build() -> list[Path]:
    root = fresh(BUILD / "macos")
    contents = root / "Frontrace.app" / "Contents"
    bundle = Bundle(contents / "Resources", "osx-arm64", "aarch64-apple-darwin")
    assemble(bundle)
    for name in ("frontrace", "frontrace.icns"):
        shutil.copy(FILES / name, bundle.folder)
    (fresh(contents / "MacOS") / "frontrace").symlink_to("../Resources/frontrace")
    (contents / "Info.plist").write_bytes(plistlib.dumps(_DESCRIPTION))
    precompile(bundle)
    (root / "Applications").symlink_to("/Applications")
    image = DIST / f"frontrace-{VERSION}-macos-arm64.dmg"
    run(
        "hdiutil",
        "create",
        "-ov",
        "-format",
        "ULMO",
        "-volname",
        "Frontrace",
        "-srcfolder",
        root,
        image,
    )
    return [image]

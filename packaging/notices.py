"""A bundle's `licences` folder: a list of its third-party parts, and the notices of each."""

import re
import shutil
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import Any

_NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice|authors", re.IGNORECASE)
_CODE = (".py", ".pyi", ".pyc")
SEE_FOLDER = "see its folder"


def start_notices(bundle: Path) -> None:
    shutil.copytree(Path(__file__).with_name("licences"), bundle / "licences")


def add_notice(bundle: Path, name: str, about: str, root: Path, texts: Iterable[Path]) -> None:
    """List a part, and copy its texts, keeping their paths below `root`."""
    if not (found := list(filter(Path.is_file, texts))):
        raise SystemExit(f"{name} came with no notice, so it cannot be shipped.")
    for text in found:
        copy = bundle / "licences" / name / text.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(text, copy)
    with (bundle / "licences" / "README.txt").open("a", encoding="utf-8") as index:
        print(name, about, file=index)


def add_conda_notice(bundle: Path, package: dict[str, Any], about: str) -> None:
    root = Path(package["extracted_package_dir"])
    texts = [*root.glob("info/licenses/**/*"), *root.glob("share/licenses/**/*")]
    if package["license"] == "blessing":  # SQLite is in the public domain, and has no notice.
        texts.append(root / "info" / "about.json")
    add_notice(bundle, package["name"], about, root, texts)


def add_wheel_notices(bundle: Path, packages: Path) -> None:
    """Copy each wheel's notices, with its own statement and bills of materials."""
    for wheel in sorted(distributions(path=[str(packages)]), key=lambda each: each.name.lower()):
        texts = [
            packages / file
            for file in wheel.files or ()
            if file.name == "METADATA"
            or (file.parent.name == "sboms" and file.suffix == ".json")
            or (_NOTICE.search(file.as_posix()) and file.suffix not in _CODE)
        ]
        add_notice(bundle, wheel.name, f"{wheel.version}: {_stated(wheel)}", packages, texts)


def _stated(wheel: Distribution) -> str:
    stated = wheel.metadata.get_all("License-Expression") or wheel.metadata.get_all("License")
    return stated[0] if stated and len(stated[0]) < 100 else SEE_FOLDER

"""A bundle's `licences` folder: a list of its third-party parts, and the notices of each."""

import re
import shutil
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)


def start_notices(bundle: Path) -> None:
    shutil.copytree(Path(__file__).with_name("licences"), bundle / "licences")


def add_notice(bundle: Path, name: str, version: str, licence: str, texts: Iterable[Path]) -> None:
    folder = bundle / "licences" / name
    for text in filter(Path.is_file, texts):
        folder.mkdir(exist_ok=True)
        with (folder / text.name).open("ab") as file:  # Several may have the same name.
            file.write(text.read_bytes())
    with (bundle / "licences" / "README.txt").open("a", encoding="utf-8") as index:
        print(f"{name} {version}: {licence}", file=index)


def add_wheel_notices(bundle: Path, packages: Path) -> None:
    for wheel in sorted(distributions(path=[str(packages)]), key=lambda each: each.name.lower()):
        stated = wheel.metadata.get_all("License-Expression") or wheel.metadata.get_all("License")
        licence = stated[0] if stated and len(stated[0]) < 100 else "see its folder"
        texts = [packages / file for file in wheel.files or () if _NOTICE.search(file.name)]
        add_notice(bundle, wheel.name, wheel.version, licence, texts)

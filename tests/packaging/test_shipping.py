from pathlib import Path
from runpy import run_path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"


def test_pruning_drops_unwanted_fonts_and_keeps_the_stubs_that_are_read_at_run_time(tmp_path):
    kept = {
        "frontrace/__init__.pyi",
        "frontrace/results/__init__.pyi",
        "qtawesome/fonts/materialdesignicons6-webfont-6.9.96.ttf",
        "qtawesome/fonts/materialdesignicons6-webfont-charmap-6.9.96.json",
    }
    dropped = {"reportlab/fonts/DarkGardenMK.pfb", "qtawesome/fonts/codicon-0.0.36.ttf"}
    packages = tmp_path / "site-packages"
    for name in kept | dropped:
        (packages / name).parent.mkdir(parents=True, exist_ok=True)
        (packages / name).touch()
    run_path(PACKAGING / "pruning.py")["prune"](tmp_path)
    assert {path.relative_to(packages).as_posix() for path in packages.rglob("*.*")} == kept


def test_notices_of_one_name_stay_apart_and_a_part_without_any_is_refused(tmp_path):
    add_notice = run_path(PACKAGING / "notices.py")["add_notice"]
    texts = [tmp_path / part / "LICENSE" for part in ("solver", "nauty")]
    for text in texts:
        text.parent.mkdir()
        text.write_text(text.parent.name)
    add_notice(tmp_path, "suite", "1.0", tmp_path, texts)
    assert (tmp_path / "licences/suite/nauty/LICENSE").read_text() == "nauty"
    with pytest.raises(SystemExit, match="bare came with no notice"):
        add_notice(tmp_path, "bare", "1.0", tmp_path, [])


def test_the_install_without_qt_asks_for_everything_else():
    requirements = run_path(PACKAGING / "without_qt.py")["requirements"]
    asked = " ".join(requirements(["cluster"])).lower()
    assert "numba" in asked
    assert "dask-jobqueue" in asked
    assert "qt" not in asked
    assert "pyside" not in asked
    with pytest.raises(SystemExit, match="cluster, ioh, scip"):
        requirements(["clusters"])

import pytest

PARAMETERS = """\
kind "--kind " c (x, y, "two words")
size "--size " i (1, 9) | kind == "y"
rate "--rate " r (0, 1)
"""


@pytest.fixture
def project(tmp_path):
    """A folder with a space and an accent in its name, holding what a scenario refers to."""
    folder = tmp_path.resolve() / "mon été"
    files = {
        "parameters.txt": PARAMETERS,
        "target-runner": "",
        "list.txt": "# Instances\n\n  a.dat --time 1 # short\n'b c.dat'\n",
        **dict.fromkeys(["train/B.dat", "train/a 1.dat", "train/sub/c.dat", "test/B.dat"], ""),
        **dict.fromkeys(["train/.hidden", "train/.git/config", "arena/.keep"], ""),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder

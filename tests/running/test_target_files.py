import sys

import pytest

import frontrace
from frontrace.running.target_files import TARGET, TargetFiles
from frontrace.scenarios.reading import read_scenario
from projects import shell_project


def watched(folder, files, body="", **target):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    found = TargetFiles(read_scenario(shell_project(folder, body, **target))).of(TARGET)
    return set(found) & set(files)


@pytest.mark.parametrize(
    "source",
    [
        "import sys; sys.path.insert(0, 'src/lib'); import model",
        "import sys; LIB = Path(__file__).parent / 'src' / 'lib'; sys.path += [LIB]; import model",
        "from sys import path; path.append(dirname(__file__) + '/src/lib'); import model",
        "import site; site.addsitedir(join(HERE, 'src', 'lib')); import_module('model')",
        "import paths\ndef run():\n    import model",
    ],
)
def test_modules_on_a_changed_path_are_watched(tmp_path, source):
    files = {"main.py": source, "src/lib/model.py": "import deep", "src/lib/deep.py": ""}
    others = {"src/lib/unused.py": "", "paths.py": "import sys; sys.path.append('src/lib')"}
    found = watched(tmp_path, files | others, command=[sys.executable, "main.py", "{parameters}"])
    assert found - {"paths.py"} == set(files)


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ('python3 model.py "$@"', {"model.py": "import deep", "deep.py": ""}),
        ('. "$(dirname "$0")/lib.sh"', {"lib.sh": "awk -f cost.awk", "cost.awk": ""}),
        ("PYTHONPATH=$PWD/src python3 -m model", {"src/model.py": ""}),
        (". ./site.conf; solve --with config.json", {"site.conf": "", "config.json": ""}),
        ("Rscript a.R", {"a.R": "source('b.R')", "b.R": "source('a.R')"}),
    ],
)
def test_code_that_a_wrapper_has_interpreted_is_watched(tmp_path, body, files):
    others = {"plot.py": "", "notes.txt": ""}
    assert watched(tmp_path, files | others, f"# See plot.py\n{body} > ./notes.txt") == set(files)


def test_code_that_a_wrapper_generates_is_no_edit(tmp_path):
    body = 'echo "echo $(($2 + $1 % 5))" > job.sh; cp job.sh ./job; chmod +x job; sh job.sh'
    archive = tmp_path / "runs.h5"
    frontrace.tune(shell_project(tmp_path, body, budget=30), archive, workers=1)
    assert frontrace.resume(archive, budget=60).runs > 30


def test_data_that_a_script_reads_by_name_is_watched_unless_it_writes_that(tmp_path):
    source = "W = json.load(open('w.json'))\nopen('best.txt').read()\nopen('best.txt', 'w')"
    files = dict.fromkeys(["w.json", "best.txt", "t.dat", "errors.txt"], "") | {"m.py": source}
    body = "cat t.dat | python3 m.py\nLOG=errors.txt"
    assert watched(tmp_path, files, body) == {"m.py", "w.json", "t.dat"}

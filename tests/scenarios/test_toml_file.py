import pytest

from frontrace.errors import InputError
from frontrace.objectives import Objective
from frontrace.scenarios.reading import read_scenario
from frontrace.scenarios.scenario import Capping, TuningSettings

COMMAND = 'command = ["./solver", "{instance}", "{bound}", "{parameters}"]'


@pytest.fixture
def read(project):
    def read(top="", target=COMMAND, tuning="", parameters='"parameters.txt"', **options):
        text = f"parameters = {parameters}\n{top}\n[target]\n{target}\n[tuning]\n{tuning}\n"
        (project / "scenario.toml").write_text(text, encoding="utf-8")
        return read_scenario(project, **options)

    return read


def test_a_whole_scenario(read, project):
    scenario = read(
        top="""instances = ["a b.dat", 7, ["c.dat", "--fast"], "a b.dat"]
        objectives = [{ name = "cost" }, { name = "profit", maximise = true }]
        initial = [{ kind = "y", size = 2, rate = 1 }, { kind = "x", rate = 0.123456 }]""",
        tuning='budget = 1e3\nbound = 5\n[tuning.capping]\naggregate = "best"',
    )
    assert (scenario.folder, scenario.target.output, scenario.notes) == (str(project), None, ())
    assert [(each.name, each.words) for each in scenario.instances] == [
        ("a b.dat", ("a b.dat",)),
        ("7", ("7",)),
        ("c.dat --fast", ("c.dat", "--fast")),
        ("a b.dat (2)", ("a b.dat",)),
    ]
    assert scenario.objectives == (Objective("cost"), Objective("profit", maximise=True))
    assert scenario.initial == (
        {"kind": "y", "size": 2, "rate": 1.0},
        {"kind": "x", "size": None, "rate": 0.1235},
    )
    assert scenario.tuning == TuningSettings(
        budget=1000, bound=5, capping=Capping(aggregate="best")
    )


def test_folders_are_listed_and_names_tell_test_from_training(read, project):
    (project / "train" / "loop").symlink_to(project / "train")
    scenario = read('instances = "train"\ntest_instances = "test"')
    assert [each.name for each in scenario.instances] == ["a 1.dat", "B.dat", "sub/c.dat"]
    assert scenario.instances[0].words == (str(project / "train" / "a 1.dat"),)
    assert [each.name for each in scenario.test_instances] == ["B.dat (2)"]


def test_list_files_are_split_into_words(read):
    words = [each.words for each in read('instances = "list.txt"').instances]
    assert words == [("a.dat", "--time", "1"), ("b c.dat",)]


def test_instances_are_found_from_another_working_folder(read, project):
    scenario = read('folder = "arena"\ninstances = ["test/B.dat", "f7"]')
    assert scenario.folder == str(project / "arena")
    assert [each.words[0] for each in scenario.instances] == [str(project / "test/B.dat"), "f7"]


def test_inline_and_pcs_parameters(read, project):
    assert read(parameters="'''\na \"\" i (1, 2)\n'''").parameters == 'a "" i (1, 2)\n'
    (project / "p.pcs").write_text("a [1, 9] [3]i\n")
    assert read(parameters='"p.pcs"').initial == ({"a": 3},)
    assert read("initial = []", parameters='"p.pcs"').initial == ()


def test_a_given_budget_replaces_the_files(read):
    assert read().tuning.budget is None
    assert read(tuning="time_budget = 60", budget=5).tuning == TuningSettings(budget=5)
    with pytest.raises(InputError, match="at least 1"):
        read(budget=0)


def test_other_braces_are_left_alone(read):
    words = ["awk", "{print}", "BEGIN {print $1}", '{"seed": {seed}}', "${SEED}", "{}"]
    scenario = read(target=f"command = {words!r}")
    assert list(scenario.target.command) == words
    assert "lacks {parameters}" in scenario.notes[0]


@pytest.mark.parametrize(
    ("part", "text", "message"),
    [
        ("tuning", "budgit = 5", "line 6: .*Did you mean 'budget'"),
        ("tuning", "maxExperiments = 5", "line 6: .*Did you mean 'budget'"),
        ("tuning", "instances = []", "line 6: .*above the first"),
        ("top", "budget = 5", r"line 2: .*under \[tuning\]"),
        ("top", 'objectives = [{name = "a", maximize = true}]', "line 2: .*mean 'maximise'"),
        ("top", 'objectives = [{name = "a"}, {name = "a"}]', "line 2: .*repeated"),
        ("top", 'objectives = [{name = "a", ideal = 2, ref = 1}]', "line 2: .*below its ref"),
        ("top", 'instances = "nowhere"', "line 2: .*no folder or list file"),
        ("top", 'instances = "arena"', "no instance files"),
        ("top", "instances = [[]]", "line 2: .*empty"),
        ("top", 'folder = "nowhere"', "line 2: .*no folder"),
        ("top", f'folder = "{"x" * 300}"', "scenario.toml|too long"),
        ("top", 'initial = [{kind = "y", rate = 0}]', "line 2: .*size is active"),
        ("top", "instances = " + "[" * 5000, "nested"),
        ("parameters", '"missing.txt"', "line 1: .*no file"),
        ("tuning", "budget = 0", "line 6: .*whole number >= 1"),
        ("tuning", "confidence = 0,9", "line 6: .*not valid TOML"),
        ("tuning", "time_budget = inf", "line 6: .*too large"),
        ("tuning", "time_budget = nan", "line 6: .*a number"),
        ("tuning", "budget = 5\ntime_budget = 5", "line 7: .*Keep one"),
        ("tuning", "time_budget = 5\nelitist = false", "line 6: .*elitist"),
        ("tuning", "[tuning.capping]", "line 6: .*Set tuning.bound"),
        ("tuning", "each_test = 2", "line 6: .*multiple"),
        ("target", "", "line 3: .*either command"),
        ("target", 'command = "./solver -x"', "line 4: .*a list"),
        ("target", 'function = "solve"', "line 4: .*module:name"),
        ("target", f'{COMMAND}\noutput = "fronts"', "line 5: .*cost, front or trace"),
        ("target", 'command = ["a", "-i={instnace}"]', "line 4: .*mean {instance}"),
        ("target", 'command = ["a", "{params}"]', "line 4: .*mean {parameters}"),
        ("target", 'command = ["a", "{targetRunnerArgs}"]', "line 4: .*mean {parameters}"),
    ],
    ids=lambda text: text[:25],
)
def test_faults_name_the_line_and_the_remedy(read, part, text, message):
    with pytest.raises(InputError, match=message):
        read(**{part: text})


def test_a_folder_without_a_scenario(project):
    with pytest.raises(InputError, match=r"no scenario\.toml"):
        read_scenario(project)

import json
import shutil
from operator import attrgetter
from pathlib import Path

import pytest

from frontrace.errors import InputError
from frontrace.scenarios import irace_options as options
from frontrace.scenarios.irace_assignments import Assignments
from frontrace.scenarios.reading import read_scenario
from frontrace.scenarios.scenario import Capping, TuningSettings

ARGUMENTS = "{configuration_id} {instance_id} {seed} {instance} {bound} {parameters}"


@pytest.fixture
def read(project):
    def read(text):
        (project / "scenario.txt").write_text(f'trainInstancesDir = "train"\n{text}\n')
        return read_scenario(project)

    return read


def test_defaults(read, project):
    scenario = read("")
    assert scenario.target.command == (str(project / "target-runner"), *ARGUMENTS.split())
    assert (scenario.folder, scenario.target.output) == (str(project), None)
    assert scenario.tuning == TuningSettings(workers=1, test="F-test")
    assert len(scenario.instances) == 3


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_line_endings(read, newline):
    assert read(f"# Comment{newline}seed = 1{newline}mu = 7").tuning.mu == 7


def test_options_are_translated(read, project):
    scenario = read("""
        .n <- 4L; maxExperiments <- 1e3 * .n
        execDir = file.path(".", paste0("are",
                                        'na'))
        trainInstancesFile = "list.txt"
        testInstances = paste("f", 1:2)
        targetEvaluator = "./target-runner"
        testType = "T.Holm"; parallel = 2; sampleInstances = "0"; deterministic = T
        seed = 3; seed = NA; nbIterations = 0; postselection = 0.5
        logFile = tempfile(); recoveryFile = ""; repairConfiguration = NULL; mpi = FALSE
    """)
    assert scenario.folder == str(project / "arena")
    assert scenario.instances[0].words == (str(project / "train" / "a.dat"), "--time", "1")
    assert [each.words for each in scenario.test_instances] == [("f", "1"), ("f", "2")]
    assert scenario.target.deterministic and scenario.target.evaluator[-1] == "{alive}"
    assert scenario.tuning == TuningSettings(
        budget=4000, test="t-test-holm", workers=2, shuffle_instances=False, post_selection=False
    )


@pytest.mark.parametrize(
    ("text", "capping"),
    [
        ("maxTime = 99; boundMax = 5", Capping()),
        ("maxTime = 99; boundMax = 5; capping = 0", None),
        ("maxTime = 99; maxExperiments = 0", None),
        ("maxExperiments = 99; boundMax = 5; cappingType = 'best'", None),
        ("capping = TRUE; boundMax = 5; cappingType = 'best'", Capping(aggregate="best")),
    ],
)
def test_capping_is_resolved(read, text, capping):
    assert read(text).tuning.capping == capping


def test_launchers_and_templates(read, project):
    runner, shell = str(project / "target-runner"), shutil.which("sh")
    template = "targetCmdline = \"'a b' -s={seed} {instance} {targetRunnerArgs}\""
    words = ("a b", "-s={seed}", "{instance}", "{parameters}")
    assert read(template).target.command == (runner, *words)
    launcher = "targetRunnerLauncher = 'sh'\n"
    assert read(launcher + template).target.command == (shell, runner, *words)
    legacy = read(launcher + "targetRunnerLauncherArgs = '-e {targetRunner} {targetRunnerArgs}'")
    assert legacy.target.command == (shell, "-e", runner, *ARGUMENTS.split())


def test_legacy_names(read, project):
    (project / "forbidden.txt").write_text('# No.\nkind == "y" &&\n  size > 1\nkind == "x"\n')
    (project / "first.txt").write_text("kind size rate\ny 1 0.52\nx NA 0\n")
    scenario = read("""
        digits = 1; forbiddenFile = "forbidden.txt"; forbiddenExps = c("rate > 0.5")
        candidatesFile = "first.txt"; nbCandidates = 7; hookRun = "./list.txt"
        testInstanceDir = "test"
    """)
    assert scenario.space.size() == 2 * 6
    assert scenario.initial == ({"kind": "y", "size": 1, "rate": 0.5},)
    assert "first.txt, line 3" in scenario.notes[0]
    assert (scenario.tuning.candidates, len(scenario.test_instances)) == (7, 1)
    assert scenario.target.command[0] == str(project / "list.txt")


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (".output = 'front'; .maximise = c(1)", [True, False]),
        (".maximise = 1:2", [True, True]),
        (".output = 'trace'; .maximise = 1", [True]),
        (".output = 'trace'; .maximise = c(TRUE, FALSE)", [True, False]),
    ],
)
def test_maximised_objectives(read, text, flags):
    assert [each.maximise for each in read(text).objectives] == flags


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("maxExperiment = 5", "Did you mean 'maxExperiments'"),
        ("maxExperiments = 5.5", "'5.5' is not allowed. Give a whole number"),
        ("maxExperiments = 5; maxTime = 5", "maxExperiments is also set"),
        ("maxTime = 5; elitist = 0", "Remove elitist"),
        ("capping = 1", "Set boundMax"),
        ("capping = 'yes'", "Give 0 or 1"),
        ("cappingType = 'middle'", "median, mean, best or worst"),
        ("blockSize = 2", "number of instances, 3"),
        ("digits = 16", "1 to 15"),
        ("library(irace)", "R code is not run"),
        ("targetRunner = function(experiment, scenario) {\n list(cost = 1)\n}", "Rscript"),
        ("repairConfiguration = function(x) x", r"\[forbidden\]"),
        ("recoveryFile = 'irace.Rdata'", "frontrace resume"),
        ("sgeCluster = 1", "--scheduler"),
        ("targetRunner = './missing'", "no file"),
        ("targetRunner = 5", "not text"),
        ("execDir = 'missing'", "no folder"),
        ("execDir = 'C:\\Users'", "Double each backslash"),
        ("execDir = Sys.getenv('HOME')", "needs R"),
        ("targetCmdline = '{instance} {targetRunnerArgs}'", "must be given {seed}"),
        ("targetCmdline = '{sead} {instance} {targetRunnerArgs}'", "Did you mean 'seed'"),
        ("targetCmdline = '{seed} {instance} {targetRunnerArgs} | tail'", "needs a shell"),
        (".maximise = 3", r"c\(1\)"),
    ],
)
def test_faults_name_the_line_and_the_remedy(read, text, message):
    with pytest.raises(InputError, match=f"scenario.txt, line 2: .*{message}"):
        read(text)


def test_every_option_is_in_the_guide():
    guide = (Path(__file__).parents[2] / "docs" / "irace.md").read_text(encoding="utf-8")
    names = {*options.KEYS, *options.RENAMED, *options.IGNORED, *options.UNSUPPORTED}
    keys = {name: key.rpartition(".")[2] for name, key in options.SETTINGS.items()}
    names |= {key for name, key in keys.items() if key.replace("_", "") != name.lower()}
    assert {name for name in names if f"{name}`" not in guide} == set()


def test_recorded_scenarios(data, tmp_path):
    paths = sorted((data / "irace" / "scenario_files").glob("*.txt"))
    assert len(paths) == 8
    for path in paths:
        record = json.loads(path.with_suffix(".json").read_text())
        if record["verdict"] == "rejected":
            with pytest.raises(InputError, match=record["unknown_options"][0]):
                read_scenario(path)
            continue
        assigned = {k: v for k, v in record["assigned"].items() if v not in (None, "")}
        assert {k: v for k, v in Assignments(path).values.items() if k[0] != "."} == assigned

        # Create the files where irace would look for them.
        base = tmp_path.resolve() / path.stem
        places = {"parameterFile": base / "parameters.txt", "targetRunner": base / "target-runner"}
        for name, value in record["read"].items():
            if str(value).startswith("<scenario_dir>"):
                places[name] = Path(value.replace("<scenario_dir>", str(base)))
        for name, place in [*places.items(), ("Dir", base / "Instances")]:
            file = place / "one" if name.endswith("Dir") else place
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text('a "" i (1, 2)' if name == "parameterFile" else "one")
        scenario = read_scenario(shutil.copy(path, base))

        assert scenario.folder == str(places.get("execDir", base))
        assert scenario.target.command[0] == str(places["targetRunner"])
        if "trainInstancesDir" in places:
            assert scenario.instances[0].words == (str(places["trainInstancesDir"] / "one"),)
        for name in record["non_default"].keys() & options.SETTINGS.keys():
            assert attrgetter(options.SETTINGS[name])(scenario) == record["non_default"][name]

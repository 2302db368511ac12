"""irace's options, and what becomes of each."""

# Options that carry over, with their key in a TOML scenario.
KEYS = {
    "parameterFile": "parameters",
    "execDir": "folder",
    "trainInstancesDir": "instances",
    "trainInstancesFile": "instances",
    "instances": "instances",
    "testInstancesDir": "test_instances",
    "testInstancesFile": "test_instances",
    "testInstances": "test_instances",
    "configurationsFile": "initial",
    "digits": "parameters",
    "forbiddenFile": "parameters",
    "forbiddenExps": "parameters",
    "targetRunner": "target.command",
    "targetRunnerLauncher": "target.command",
    "targetRunnerLauncherArgs": "target.command",
    "targetCmdline": "target.command",
    "targetEvaluator": "target.evaluator",
    "capping": "tuning.capping",
    ".maximise": "objectives",
}
# Options whose value is copied into a setting. For those in `ZERO_IS_DEFAULT`, 0 is not copied.
SETTINGS = {
    ".output": "target.output",
    "targetRunnerTimeout": "target.timeout",
    "targetRunnerRetries": "target.retries",
    "deterministic": "target.deterministic",
    ".concurrent": "target.concurrent",
    "maxExperiments": "tuning.budget",
    "minExperiments": "tuning.min_budget",
    "maxTime": "tuning.time_budget",
    "budgetEstimation": "tuning.estimation_share",
    "minMeasurableTime": "tuning.min_time",
    "seed": "tuning.seed",
    "parallel": "tuning.workers",
    "sampleInstances": "tuning.shuffle_instances",
    "testType": "tuning.test",
    "confidence": "tuning.confidence",
    "firstTest": "tuning.first_test",
    "eachTest": "tuning.each_test",
    "blockSize": "tuning.block_size",
    "mu": "tuning.mu",
    "nbIterations": "tuning.iterations",
    "nbExperimentsPerIteration": "tuning.runs_per_iteration",
    "nbConfigurations": "tuning.candidates",
    "minNbSurvival": "tuning.survivors",
    "elitist": "tuning.elitist",
    "elitistNewInstances": "tuning.elitist_new_instances",
    "elitistLimit": "tuning.elitist_limit",
    "softRestart": "tuning.soft_restart",
    "softRestartThreshold": "tuning.soft_restart_threshold",
    "boundMax": "tuning.bound",
    "boundDigits": "tuning.bound_digits",
    "boundPar": "tuning.bound_penalty",
    "boundAsTimeout": "tuning.bound_as_timeout",
    "cappingType": "tuning.capping.aggregate",
    "boundType": "tuning.capping.bound_type",
    "cappingAfterFirstTest": "tuning.capping.after_first_test",
    "postselection": "tuning.post_selection",
    "testNbElites": "tuning.test_elites",
    "testIterationElites": "tuning.test_iteration_elites",
}
KEYS |= SETTINGS
ZERO_IS_DEFAULT = {
    "targetRunnerTimeout",
    "maxExperiments",
    "minExperiments",
    "maxTime",
    "parallel",
    "mu",
    "nbIterations",
    "nbExperimentsPerIteration",
    "nbConfigurations",
    "minNbSurvival",
    "boundMax",
    "testNbElites",
}
TEST_NAMES = {
    "f-test": "F-test",
    "friedman": "F-test",
    "t.none": "t-test",
    "t.holm": "t-test-holm",
    "t.bonferroni": "t-test-bonferroni",
}
RENAMED = {
    "hookRun": "targetRunner",
    "hookEvaluate": "targetEvaluator",
    "instanceDir": "trainInstancesDir",
    "instanceFile": "trainInstancesFile",
    "testInstanceDir": "testInstancesDir",
    "testInstanceFile": "testInstancesFile",
    "candidatesFile": "configurationsFile",
    "nbCandidates": "nbConfigurations",
    "sgeCluster": "batchmode",
    ".maximize": ".maximise",
}
IGNORED = {"scenarioFile", "logFile", "debugLevel", "quiet", "loadBalancing"}
# The options that name a path, as irace's command line spells them.
PATH_FLAGS = {
    "execDir": "--exec-dir",
    "parameterFile": "--parameter-file",
    "targetRunner": "--target-runner",
    "targetRunnerLauncher": "--target-runner-launcher",
    "targetEvaluator": "--target-evaluator",
    "trainInstancesDir": "--train-instances-dir",
    "trainInstancesFile": "--train-instances-file",
    "testInstancesDir": "--test-instances-dir",
    "testInstancesFile": "--test-instances-file",
    "configurationsFile": "--configurations-file",
    "forbiddenFile": "--forbidden-file",
    "logFile": "--log-file",
}

_CLUSTER = "Remove it, and use --workers, or --scheduler for a Dask cluster"
# Options that are refused unless they are empty or 0, with the alternative.
UNSUPPORTED = {
    "recoveryFile": "Remove it. Import that log and tune --from it; 'frontrace resume' continues.",
    "mpi": f"MPI is not used. {_CLUSTER}.",
    "batchmode": f"batch jobs are not submitted. {_CLUSTER}, with a runner that prints its cost.",
    "aclib": "AClib's protocol is not spoken. Call the wrapper from a runner that prints the cost.",
    "targetRunnerParallel": f"it needs R. {_CLUSTER}.",
    "targetRunnerData": "it needs R. Pass the data to the runner through targetCmdline.",
    "repairConfiguration": "it needs R. Use [forbidden] or dependent bounds instead.",
    "parameters": "it needs R. Write the parameters in a file, and name it in parameterFile.",
    "initConfigurations": "it needs R. Write them in a file, and name it in configurationsFile.",
}
# The alternative to giving these options as R code.
WITHOUT_R = {
    **UNSUPPORTED,
    "targetRunner": "R code is not run. Name an executable, which may be an Rscript file.",
    "targetEvaluator": "R code is not run. Name an executable, which may be an Rscript file.",
    "forbiddenExps": "R code is not run. Move them under [forbidden] in the parameter file.",
}

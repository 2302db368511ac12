"""The Bayesian optimiser's entries among the built-in targets and the examples."""

from importlib.resources import files

from frontrace.algorithms.descriptions import Algorithm, Example, Option

_FOLDER = files("frontrace_resources") / "examples" / "gp-fronts"

ALGORITHMS = {
    "bayesian": Algorithm(
        function="frontrace.algorithms.bayesian.optimiser:run",
        summary="A small Bayesian optimiser on the ZDT test problems",
        parameters=(_FOLDER / "parameters.txt").read_text("utf-8"),
        output="front",
        options={"evaluations": Option(int, "designs to evaluate (default: 24)")},
        defaults={"kernel": "matern52", "length": 0.5, "acquisition": "ehvi", "search": "local"},
        instance="a problem and its number of variables, such as zdt3-3",
    )
}

EXAMPLES = {
    "gp-fronts": Example("Tune a Bayesian optimiser's kernel, acquisition and inner optimiser")
}

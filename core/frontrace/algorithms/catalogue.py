"""The built-in targets, described without importing them."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files

from frontrace.algorithms.bayesian import entries as bayesian
from frontrace.algorithms.descriptions import Algorithm, Option
from frontrace.algorithms.local_search import entries as local_search


def _as_in(
    example: str, function: str, summary: str, instance: str | None, options: Mapping[str, Option]
) -> Algorithm:
    """Describe the target of an example. Its initial configuration is the default."""
    folder = files("frontrace_resources") / "examples" / example
    scenario = tomllib.loads((folder / "scenario.toml").read_text("utf-8"))
    return Algorithm(
        function=f"frontrace.algorithms.{function}",
        summary=summary,
        parameters=(folder / scenario["parameters"]).read_text("utf-8"),
        output=scenario["target"]["output"],
        options=options,
        defaults=scenario["initial"][0],
        instance=instance,
    )


def _moea(name: str, title: str) -> Algorithm:
    return _as_in(
        f"{name}-anytime",
        f"evolution.moea:run_{name}",
        f"{title} on the ZDT and DTLZ test problems",
        "a problem and its number of variables, such as zdt1-30",
        {
            "evaluations": Option(int, "total evaluations (default: 100 for each variable)"),
            "improvements": Option(bool, "trace the archive's new points, not its quality"),
        },
    )


ALGORITHMS = {
    "wrots": Algorithm(
        function="frontrace.algorithms.wrots:run",
        summary="Weighted robust taboo search for the bi-objective quadratic assignment problem",
        parameters='length "--length " i,log (1, 200)\n',
        output="front",
        options={
            "iterations": Option(int, "total iterations (default: 400 for each facility)"),
            "seconds": Option(float, "stop after this many seconds"),
            "archive_all": Option(bool, "archive every visited solution, not each search's best"),
        },
    ),
    "nsga2": _moea("nsga2", "NSGA-II"),
    "spea2": _moea("spea2", "SPEA2"),
    "ibea": _moea("ibea", "IBEA"),
    "ga": _as_in(
        "ga-ert",
        "ga:run",
        "A (mu + lambda) genetic algorithm on the pseudo-Boolean problems of IOHprofiler",
        "a problem and its number of bits, such as onemax-100",
        {"evaluations": Option(int, "the most evaluations (default: 50000)")},
    ),
    "scip": _as_in(
        "scip-anytime",
        "scip:run",
        "The SCIP solver, logging each better solution",
        "the path of a model that SCIP reads, such as an LP or MPS file",
        {
            "seconds": Option(float, "stop after this much processor time (default: 2)"),
            "maximise": Option(bool, "refuse a model that minimises"),
        },
    ),
    "planning": _as_in(
        "planning",
        "planning:run",
        "Production planning for a synthetic plant that breaks down",
        None,
        {"simulations": Option(int, "total simulations (default: 20000)")},
    ),
    **local_search.ALGORITHMS,
    **bayesian.ALGORITHMS,
}

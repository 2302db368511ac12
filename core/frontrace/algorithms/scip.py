"""The SCIP solver as an anytime target, through the optional package pyscipopt."""

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from frontrace.algorithms.extras import optional_package
from frontrace.algorithms.settings import Settings
from frontrace.errors import InputError, WorkError
from frontrace.runs import Outcome

EMPHASES = ("default", "aggressive", "fast", "off")
_SETTERS = {
    "presolving": "setPresolve",
    "heuristics": "setHeuristics",
    "separating": "setSeparating",
}
_PROCESSOR_TIME = 1


def _pyscipopt() -> ModuleType:
    return optional_package("pyscipopt", extra="scip")


def new_model() -> Any:
    model = _pyscipopt().Model()
    model.hideOutput()
    return model


def run(
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    seconds: float = 2.0,
    maximise: bool | None = None,
) -> Outcome:
    """Solve the model in the file `instance`, in any format that SCIP reads.

    Parameters
    ----------
    parameters
        `presolving`, `heuristics` and `separating` each take an emphasis. Any other name is one of
        SCIP's own, with dots for its slashes, and overrides the emphases.
    seconds
        Of processor time, so that a busy machine matters less.
    maximise
        The scenario's direction. A model with the other is refused.

    Returns
    -------
    Outcome
        Its `trace` has a row for each incumbent: seconds, then the model's objective value.
        Only the last has a solution, the values of the model's variables.
    """
    model = new_model()
    settings = Settings("SCIP", {**parameters, "seconds": seconds})
    _configure(model, settings, [name for name in parameters if parameters[name] is not None])
    model.setParam("timing/clocktype", _PROCESSOR_TIME)
    model.setParam("limits/time", settings.number("seconds", 0.001, 1e9))
    model.setParam("randomization/randomseedshift", seed % 2**30)
    model.setParam("misc/catchctrlc", False)  # Or an interrupted run would look complete.
    _read(model, instance)
    if maximise is not None and maximise != (wanted := model.getObjectiveSense() == "maximize"):
        problem = (
            f"the model {'maximises' if wanted else 'minimises'}. Set maximise = "
            f"{str(wanted).lower()}, both in the scenario's objectives and in its target's options."
        )
        raise InputError.at(instance, None, problem)
    trace: list[tuple[float, float]] = []

    def log(solver: Any, _event: object) -> None:
        trace.append((solver.getSolvingTime(), solver.getSolObjVal(solver.getBestSol())))

    model.attachEventHandlerCallback(log, [_pyscipopt().SCIP_EVENTTYPE.BESTSOLFOUND])
    try:
        model.optimize()
        if not trace:
            raise WorkError(f"SCIP found no solution. Its status is '{model.getStatus()}'.")
        best, variables = model.getBestSol(), model.getVars()
        values = [model.getSolVal(best, variable) for variable in variables]
        names = tuple(variable.name for variable in variables)
    finally:
        model.free()  # Its event handler refers back to it, which would delay collection.
    return Outcome(
        trace=np.array(trace),
        solutions=[*(None for _ in trace[1:]), values],
        variables=names if len(set(names)) == len(names) else (),
    )


def _read(model: Any, instance: str) -> None:
    if not Path(instance or "").is_file():
        raise InputError(f"There is no model file {instance!r}. Check the path.")
    try:
        model.readProblem(instance)
    except Exception as error:  # pyscipopt raises nothing more specific.
        problem = f"SCIP cannot read it ({error}). Give a model such as an .lp or .mps file."
        raise InputError.at(instance, None, problem) from None
    if not model.getNVars():  # SCIP reads any plain text as an empty LP model.
        raise InputError.at(instance, None, "SCIP found no variables in it. Check its format.")


def _configure(model: Any, settings: Settings, names: list[str]) -> None:
    for name in sorted(names, key=lambda name: name not in _SETTERS):
        if name in _SETTERS:
            emphasis = settings.choice(name, EMPHASES).upper()
            getattr(model, _SETTERS[name])(getattr(_pyscipopt().SCIP_PARAMSETTING, emphasis))
            continue
        path, value = name.replace(".", "/"), settings.values[name]
        try:
            kind = type(model.getParam(path))
        except KeyError:
            raise InputError(f"SCIP has no parameter {path}. Check its spelling.") from None
        try:
            if kind is bool:  # pyscipopt would take any text for true.
                model.setParam(path, {"true": True, "false": False}[str(value).lower()])
            else:
                model.setParam(path, kind(value))
        except (KeyError, OverflowError, TypeError, ValueError):
            raise InputError(f"SCIP cannot use {path} = {value!r}. Check its range.") from None

"""The publications behind the methods that an archive used."""

from importlib.metadata import version

from frontrace.editing.conditional import has_conditional_fronts
from frontrace.storage.contents import Contents
from frontrace.storage.records import Purpose

_REFERENCES = {
    "Iterated racing": "M. López-Ibáñez, J. Dubois-Lacoste, L. Pérez Cáceres, M. Birattari and "
    "T. Stützle (2016). The irace package: Iterated racing for automatic algorithm configuration. "
    "Operations Research Perspectives 3, 43–58.",
    "ParamILS": "F. Hutter, H. H. Hoos, K. Leyton-Brown and T. Stützle (2009). ParamILS: An "
    "automatic algorithm configuration framework. Journal of Artificial Intelligence Research 36, "
    "267–306.",
    "MO-ParamILS": "A. Blot, H. H. Hoos, L. Jourdan, M.-É. Kessaci-Marmion and H. Trautmann "
    "(2016). MO-ParamILS: A multi-objective automatic algorithm configuration framework. In "
    "Learning and Intelligent Optimization (LION 10), 32–47.",
    "Conditional fronts": "M. Binois, D. Ginsbourger and O. Roustant (2015). Quantifying "
    "uncertainty on Pareto fronts with Gaussian process conditional simulations. European Journal "
    "of Operational Research 243(2), 386–394.",
    "Stated preferences": "A. Auger, J. Bader, D. Brockhoff and E. Zitzler (2009). Articulating "
    "user preferences in many-objective problems by sampling the weighted hypervolume. In "
    "Proceedings of GECCO 2009, 555–562.",
    "Attainment differences": "M. López-Ibáñez, L. Paquete and T. Stützle (2010). Exploratory "
    "analysis of stochastic local search algorithms in biobjective optimization. In Experimental "
    "Methods for the Analysis of Optimization Algorithms.",
    "Choosing a side": "J. E. Diaz and M. López-Ibáñez (2021). Incorporating decision-maker's "
    "preferences into the automatic configuration of bi-objective optimisation algorithms. "
    "European Journal of Operational Research 289(3).",
    "Anytime tuning": "M. López-Ibáñez and T. Stützle (2014). Automatically improving the anytime "
    "behaviour of optimisation algorithms. European Journal of Operational Research 235(3).",
    "Importance": "L. Breiman (2001). Random forests. Machine Learning 45(1), 5–32.",
    "Ablation": "C. Fawcett and H. H. Hoos (2016). Analysing differences between algorithm "
    "configurations through ablation. Journal of Heuristics 22(4), 431–458.",
}


def citations(contents: Contents) -> list[tuple[str, str]]:
    """Return (topic, reference) pairs, the software first."""
    method = contents.scenario.tuning.method if contents.scenario and contents.stages else None
    used = {
        "Iterated racing": method in ("race", "guided"),
        "ParamILS": method in ("paramils", "paramils-basic", "mo-paramils"),
        "MO-ParamILS": method == "mo-paramils",
        "Conditional fronts": has_conditional_fronts(contents),
        "Stated preferences": contents.scoring.statement,
        "Attainment differences": contents.scoring.choices,
        "Choosing a side": contents.scoring.choices,
        "Anytime tuning": method and contents.metric().name == "anytime",
        "Importance": method,
        "Ablation": any(run.purpose is Purpose.ABLATION for run in contents.runs),
    }
    software = (
        f"Frontrace, version {contents.header.software.get('frontrace', version('frontrace'))}."
    )
    return [("Software", software), *((topic, _REFERENCES[topic]) for topic in used if used[topic])]

"""The publications behind the methods that an archive used."""

import re
from importlib.metadata import version
from typing import NamedTuple
from unicodedata import normalize

from frontrace.editing import has_conditional_fronts
from frontrace.reports.latex import latex_text
from frontrace.storage import Contents, Purpose


class _Work(NamedTuple):
    """Authors are "Surname, Initials". Without a volume, `venue` is a book or proceedings."""

    authors: str
    year: int
    title: str
    venue: str
    volume: str = ""
    number: str = ""
    pages: str = ""

    def __str__(self) -> str:
        *first, last = (" ".join(a.split(", ")[::-1]) for a in self.authors.split(" and "))
        authors = f"{', '.join(first)} and {last}" if first else last
        issue = self.volume + f"({self.number})" * bool(self.number)
        where = f"{self.venue} {issue}" if issue else f"In {self.venue}"
        where += f", {self.pages}" * bool(self.pages)
        return f"{authors} ({self.year}). {self.title}. {where}."


_EJOR = "European Journal of Operational Research"
_WORKS = {
    "Iterated racing": _Work(
        "López-Ibáñez, M. and Dubois-Lacoste, J. and Pérez Cáceres, L. and Birattari, M. "
        "and Stützle, T.",
        2016,
        "The irace package: Iterated racing for automatic algorithm configuration",
        "Operations Research Perspectives",
        "3",
        "",
        "43–58",
    ),
    "ParamILS": _Work(
        "Hutter, F. and Hoos, H. H. and Leyton-Brown, K. and Stützle, T.",
        2009,
        "ParamILS: An automatic algorithm configuration framework",
        "Journal of Artificial Intelligence Research",
        "36",
        "",
        "267–306",
    ),
    "MO-ParamILS": _Work(
        "Blot, A. and Hoos, H. H. and Jourdan, L. and Kessaci-Marmion, M.-É. and Trautmann, H.",
        2016,
        "MO-ParamILS: A multi-objective automatic algorithm configuration framework",
        "Learning and Intelligent Optimization (LION 10)",
        "",
        "",
        "32–47",
    ),
    "Conditional fronts": _Work(
        "Binois, M. and Ginsbourger, D. and Roustant, O.",
        2015,
        "Quantifying uncertainty on Pareto fronts with Gaussian process conditional simulations",
        _EJOR,
        "243",
        "2",
        "386–394",
    ),
    "Stated preferences": _Work(
        "Auger, A. and Bader, J. and Brockhoff, D. and Zitzler, E.",
        2009,
        "Articulating user preferences in many-objective problems by sampling the weighted "
        "hypervolume",
        "Proceedings of GECCO 2009",
        "",
        "",
        "555–562",
    ),
    "Attainment differences": _Work(
        "López-Ibáñez, M. and Paquete, L. and Stützle, T.",
        2010,
        "Exploratory analysis of stochastic local search algorithms in biobjective optimization",
        "Experimental Methods for the Analysis of Optimization Algorithms",
    ),
    "Choosing a side": _Work(
        "Diaz, J. E. and López-Ibáñez, M.",
        2021,
        "Incorporating decision-maker's preferences into the automatic configuration of "
        "bi-objective optimisation algorithms",
        _EJOR,
        "289",
        "3",
    ),
    "Anytime tuning": _Work(
        "López-Ibáñez, M. and Stützle, T.",
        2014,
        "Automatically improving the anytime behaviour of optimisation algorithms",
        _EJOR,
        "235",
        "3",
    ),
    "Importance": _Work(
        "Breiman, L.", 2001, "Random forests", "Machine Learning", "45", "1", "5–32"
    ),
    "Ablation": _Work(
        "Fawcett, C. and Hoos, H. H.",
        2016,
        "Analysing differences between algorithm configurations through ablation",
        "Journal of Heuristics",
        "22",
        "4",
        "431–458",
    ),
    "Critical differences": _Work(
        "Demšar, J.",
        2006,
        "Statistical comparisons of classifiers over multiple data sets",
        "Journal of Machine Learning Research",
        "7",
        "",
        "1–30",
    ),
    "Corrected tests": _Work(
        "Holm, S.",
        1979,
        "A simple sequentially rejective multiple test procedure",
        "Scandinavian Journal of Statistics",
        "6",
        "2",
        "65–70",
    ),
    "Effect sizes": _Work(
        "Vargha, A. and Delaney, H. D.",
        2000,
        "A critique and improvement of the CL common language effect size statistics of McGraw "
        "and Wong",
        "Journal of Educational and Behavioral Statistics",
        "25",
        "2",
        "101–132",
    ),
}


def citations(contents: Contents) -> list[tuple[str, str]]:
    """Return (topic, reference) pairs, the software first."""
    works = ((topic, str(_WORKS[topic])) for topic in _topics(contents))
    return [("Software", f"Frontrace, version {_version(contents)}."), *works]


def bibtex_bytes(contents: Contents) -> bytes:
    """Return the same references as a BibTeX file."""
    note = f"Version {_version(contents)}"
    entries = [
        _entry("misc", "frontrace", {"key": "Frontrace", "title": "Frontrace", "note": note})
    ]
    for work in map(_WORKS.__getitem__, _topics(contents)):
        surname = re.sub("[^a-z]", "", normalize("NFD", work.authors.partition(",")[0].lower()))
        fields = {"author": work.authors, "title": work.title, "year": str(work.year)}
        fields |= {"journal" if work.volume else "booktitle": work.venue}
        fields |= {"volume": work.volume, "number": work.number, "pages": work.pages}
        kind = "article" if work.volume else "inproceedings"
        entries.append(_entry(kind, f"{surname}{work.year}", fields))
    return "\n".join(entries).encode()


def _entry(kind: str, key: str, fields: dict[str, str]) -> str:
    texts = {name: latex_text(text) for name, text in fields.items() if text}
    texts["title"] = f"{{{texts['title']}}}"  # Or styles would lower its capitals.
    body = "".join(f"  {name} = {{{text}}},\n" for name, text in texts.items())
    return f"@{kind}{{{key},\n{body}}}\n"


def _version(contents: Contents) -> str:
    return contents.header.software.get("frontrace", version("frontrace"))


def _topics(contents: Contents) -> list[str]:
    method = contents.scenario.tuning.method if contents.scenario and contents.stages else None
    used: dict[str, object] = {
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
    used |= dict.fromkeys(
        ("Critical differences", "Corrected tests", "Effect sizes"), contents.header.rivals
    )
    return [topic for topic in used if used[topic]]

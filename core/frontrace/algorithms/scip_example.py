"""The generated files of the SCIP example: auctions, and a large space read from SCIP itself."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from frontrace.algorithms.scip import new_model

ITEMS, BIDS = 100, 500
_TRAINING, _TESTING = 10, 5

# SCIP documents each parameter as it writes it. The advanced ones are left alone.
_ENTRY = re.compile(
    r"# \[type: (\w+), advanced: FALSE, range: [\[{](.*)[\]}], default: (.*)\]\n(\S+) ="
)
# What steers the search. Tolerances and limits would change what counts as solved.
_TUNED = re.compile(
    r"(branching|conflict|lp|nodeselection|presolving|propagating|separating)/\w+"
    r"|(heuristics|propagating|separating)/\w+/freq|presolving/\w+/maxrounds"
    r"|branching/\w+/priority|nodeselection/\w+/stdpriority|constraints/(linear|setppc)/\w+"
)
_TOP_PRIORITY = 1_000_000


def scip_files() -> dict[str, str]:
    names = [f"train/auction{k:02}.lp" for k in range(1, _TRAINING + 1)]
    names += [f"test/auction{k:02}.lp" for k in range(_TRAINING + 1, _TRAINING + _TESTING + 1)]
    parameters, defaults = large_space()
    return {"large-parameters.txt": parameters, "large-defaults.txt": defaults} | {
        name: auction(seed) for seed, name in enumerate(names)
    }


def auction(seed: int) -> str:
    """Return weighted set packing in LP format: accept the best bids, selling no item twice."""
    rng = np.random.default_rng(seed)
    worth = rng.uniform(10, 100, ITEMS)
    sizes = rng.integers(3, 8, BIDS, endpoint=True)
    bundles = [rng.choice(ITEMS, size, replace=False).tolist() for size in sizes]
    prices = [round(worth[bundle].sum() * rng.uniform(0.8, 1.2)) for bundle in bundles]
    lines = ["\\ A synthetic combinatorial auction.", "Maximize", " revenue:"]
    lines += [f"  + {price} bid{k}" for k, price in enumerate(prices)]
    lines.append("Subject To")
    for item in range(ITEMS):
        if rivals := [f"bid{k}" for k, bundle in enumerate(bundles) if item in bundle]:
            lines.append(f" item{item}: {' + '.join(rivals)} <= 1")
    return "\n".join([*lines, "Binary", *(f" bid{k}" for k in range(BIDS)), "End", ""])


def large_space() -> tuple[str, str]:
    """Return a parameter file for the installed SCIP, and a table of its defaults."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "all.set")
        new_model().writeParams(str(path), comments=True, onlychanged=False, verbose=False)
        entries = _ENTRY.findall(path.read_text("utf-8"))
    lines, defaults = ["# Read from SCIP. A dot stands for a slash in its names."], {}
    for kind, domain, default, name in entries:
        if not _TUNED.fullmatch(name):
            continue
        numeric = kind not in ("bool", "char")
        if numeric:
            values = _levels(name, kind, domain, float(default))
        else:
            values = domain.split(",") if kind == "bool" else list(domain)
        key = name.replace("/", ".")
        defaults[key] = _plain(float(default)) if numeric else default
        lines.append(f'{key:<42} "" {"o" if numeric else "c"} ({", ".join(values)})')
    return "\n".join(lines) + "\n", f"{' '.join(defaults)}\n{' '.join(defaults.values())}\n"


def _levels(name: str, kind: str, domain: str, default: float) -> list[str]:
    """Return a few values around a default, since most of SCIP's ranges are all but unbounded."""
    low, high = map(float, domain.split(","))
    if name.endswith("priority"):
        levels = {default, _TOP_PRIORITY}
    elif kind == "real":
        levels = {default / 4, default, default * 4} if default else {0, 0.5, 1}
    else:  # -1 means "never" or "no limit".
        levels = {-1, 0, 1, 10, default, 4 * default}
    return [_plain(level) for level in sorted(levels) if low <= level <= high]


def _plain(number: float) -> str:
    return np.format_float_positional(float(number), trim="-")

"""Parameter spaces, in irace's format.

The sizes are those of Blot (2018). The values that make them up are our choice.
"""

_SELECTIONS = "all, rand, newest, oldest"
_EXPLORATIONS = "all, all_imp, imp, imp_ndom, ndom"
_PERTURBATIONS = "restart, kick, kick_all"
_CONDITIONS = {
    "selectSize": 'selectStrat != "all"',
    "explorRef": 'explorStrat != "all"',
    "explorSize": 'explorStrat %in% c("imp", "imp_ndom", "ndom")',
    "perturbSize": 'perturbStrat == "kick"',
    "perturbStrength": 'perturbStrat != "restart"',
}


def _space(summary: str, domains: dict[str, str], conditions: dict[str, str]) -> str:
    lines = [f"# {summary}", ""]
    for name, domain in domains.items():
        switch = f'"--{name} "'
        condition = f" | {conditions[name]}" if name in conditions else ""
        lines.append(f"{name:16}{switch:21}{domain:40}{condition}".rstrip())
    return "\n".join(lines) + "\n"


def _schedules(summary: str, longest: int) -> str:
    splits = {2: 'c ("1:3", "1:1", "3:1")', 3: 'c ("1:1:1", "1:1:2", "2:1:1")'}
    domains = {"stages": f"o ({', '.join('123'[:longest])})"}
    conditions = {}
    for k in range(1, longest + 1):
        stage = {
            f"selectStrat{k}": f"c ({_SELECTIONS})",
            f"explorStrat{k}": f"c ({_EXPLORATIONS})",
            f"perturbStrat{k}": f"c ({_PERTURBATIONS})",
        }
        if k > 1:
            domains[f"split{k}"] = splits[k]
            conditions[f"split{k}"] = f'stages == "{k}"'
            conditions |= dict.fromkeys(stage, f"as.numeric(stages) >= {k}")
        domains |= stage
    return _space(summary, domains, conditions)


SMALL = _space(
    "300 local searches: 5 selections × 12 explorations × 5 perturbations.",
    {
        "selectStrat": "c (all, rand, oldest)",
        "selectSize": "o (1, 10)",
        "explorStrat": "c (imp, imp_ndom, ndom)",
        "explorRef": "c (pick, arch)",
        "explorSize": "o (1, 10)",
        "archiveSize": "o (1000)",
        "perturbStrat": f"c ({_PERTURBATIONS})",
        "perturbSize": "o (10)",
        "perturbStrength": "o (3, 10)",
    },
    _CONDITIONS,
)

_LARGE = {
    "selectStrat": f"c ({_SELECTIONS})",
    "selectSize": "o (1, 3, 10)",
    "explorStrat": f"c ({_EXPLORATIONS})",
    "explorRef": "c (pick, arch)",
    "explorSize": "o (1, 3, 10)",
    "archiveSize": "o (20, 50, 100, 1000)",
    "perturbStrat": f"c ({_PERTURBATIONS})",
    "perturbSize": "o (1, 5, 10)",
    "perturbStrength": "o (3, 5, 10)",
}
LARGE = _space(
    "10,920 local searches: 10 selections × 21 explorations × 4 archives × 13 perturbations.",
    _LARGE,
    _CONDITIONS,
)

STRATEGIES = _space(
    "60 local searches: 4 selections × 5 explorations × 3 perturbations.",
    _LARGE
    | {
        "selectSize": "o (1)",
        "explorRef": "c (arch)",
        "explorSize": "o (5)",
        "archiveSize": "o (1000)",
        "perturbSize": "o (1)",
        "perturbStrength": "o (3)",
    },
    _CONDITIONS,
)

RANGES = _space(
    "The local search with ranges in place of listed sizes.",
    {"initStrat": "c (greedy, rand)"}
    | _LARGE
    | dict.fromkeys(
        ("selectSize", "explorSize", "perturbSize", "perturbStrength"), "i,log (1, 100)"
    )
    | {"archiveSize": "i,log (1, 10000)"},
    _CONDITIONS,
)

TWO_STAGES = _schedules("10,860 schedules of one or two of 60 local searches.", 2)
THREE_STAGES = _schedules("658,860 schedules of up to three of 60 local searches.", 3)

CONTROL = _space(
    "Ways to choose the exploration strategy of each descent.",
    {
        "control": "c (fixed, uniform, epsilon_greedy)",
        "explorStrat": "c (imp, imp_ndom, ndom)",
        "arms": "o (2, 3)",
        "epsilon": "o (0.05, 0.1, 0.2, 0.4)",
        "alpha": "o (0.2, 0.5, 0.8)",
        "drop": "c (never, worst, imp)",
        "dropAt": "o (0.2, 0.5)",
    },
    {
        "explorStrat": 'control == "fixed"',
        "arms": 'control != "fixed"',
        "epsilon": 'control == "epsilon_greedy"',
        "alpha": 'control == "epsilon_greedy"',
        "drop": 'arms == "3"',
        "dropAt": 'drop != "never"',
    },
)

"""The commands and their options. A handler is named, not imported, to keep start-up quick."""

from argparse import (
    REMAINDER,
    SUPPRESS,
    Action,
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
)
from pathlib import Path
from typing import Any, NoReturn

from frontrace.errors import InputError

SIDES = ("left", "right")


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        print(f"frontrace {version('frontrace')}")
        parser.exit()


def _list(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(","))


def _positions(text: str) -> tuple[int, ...]:
    """Read "1,2" as positions counted from 0."""
    if not all(item.isdecimal() and int(item) > 0 for item in _list(text)):
        raise ArgumentTypeError(f"{text!r} is not a list of numbers from 1, such as 1,2")
    return tuple(int(item) - 1 for item in _list(text))


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def _counts(text: str) -> tuple[int, ...]:
    return tuple(map(_count, _list(text)))


def _or_auto(text: str) -> str | None:
    return None if text == "auto" else text


def build_parser() -> tuple[Parser, list[str]]:
    """Return the parser and the names of its commands."""
    parser = Parser(
        prog="frontrace",
        usage="frontrace [PATH ...]\n       frontrace COMMAND ...",
        description="Tune optimisation algorithms to what a decision maker really wants. "
        "Without a command, open the window on any archives, scenarios or result files given.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(prog="frontrace", metavar="COMMAND", required=True)

    def add(name: str, handler: str, summary: str, *paths: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        command.set_defaults(handler=handler)
        for path in paths:
            command.add_argument(path, type=Path, metavar=path.upper())
        command.add_argument("--json", action="store_true", help="print one JSON object")
        return command

    demo = add("demo", "demo:demo", "run the whole loop on a built-in example")
    demo.add_argument("--choose", choices=SIDES, help="stay in the terminal, and prefer this side")
    _output(demo, required=False)
    _seed(demo)
    _resources(demo)
    _import_options(add("import", "archives:import_", "add result files to an archive"))
    add("info", "archives:info", "list what an archive holds", "archive")
    _diff_options(add("diff", "comparing:diff", "compare two configurations", "archive"))
    _pairs_options(add("pairs", "comparing:pairs", "rank pairs by their trade-off", "archive"))
    _choose_options(add("choose", "choosing:choose", "record which side you prefer", "archive"))
    _choices_options(add("choices", "choosing:choices", "list or change the choices", "archive"))
    _indicator_options(add("indicators", "comparing:indicators", "tabulate quality", "archive"))
    _anytime_options(add("anytime", "anytime:anytime", "show quality over time", "archive"))
    metric = add("metric", "anytime:metric", "show or change the metric, and rescore", "archive")
    _metric_options(metric)
    metric.add_argument("--reset", action="store_true", help="go back to the scenario's metric")
    check = add("check", "tuning:check", "try a scenario's target", "scenario")
    _resources(check)
    _tune_options(add("tune", "tuning:tune", "tune a scenario", "scenario"))
    resume = add(
        "resume", "anytime:resume", "continue a tuning, under its latest choices", "archive"
    )
    resume.add_argument("--budget", type=_count, metavar="N", help="the new total")
    resume.add_argument("--retry-failed", action="store_true", help="first repeat the failed runs")
    _metric_options(resume)
    _resources(resume)
    validate = add("validate", "tuning:validate", "test the winner on fresh runs", "archive")
    validate.add_argument("--runs", type=_count, metavar="N", help="for each side (default: 30)")
    _resources(validate)
    _benchmark_options(add("benchmark", "benchmark:benchmark", "compare the methods", "folder"))
    example = add("example", "built_in:example", "write a ready scenario into a folder")
    example.add_argument("name", metavar="NAME", help="such as wrots or script")
    example.add_argument("folder", type=Path, metavar="FOLDER")
    target = add("target", "built_in:target", "run a built-in algorithm as an ordinary program")
    target.add_argument("name", metavar="NAME", help="such as wrots")
    target.add_argument("words", nargs=REMAINDER, metavar="...", help="see `target NAME --help`")
    return parser, list(commands.choices)


def _output(command: ArgumentParser, required: bool = True) -> None:
    command.add_argument("-o", "--output", type=Path, metavar="ARCHIVE", required=required)


def _seed(command: ArgumentParser) -> None:
    command.add_argument("--seed", type=int, metavar="N", help="one seed gives one result")


def _resources(command: ArgumentParser) -> None:
    command.add_argument("--workers", type=_count, metavar="N", help="runs to make at once")


def _instance(command: ArgumentParser) -> None:
    command.add_argument("--instance", metavar="NAME", help="default: the one with the most runs")


def _sides(command: ArgumentParser) -> None:
    command.add_argument("left", metavar="LEFT", help="a configuration, as `info` names it")
    command.add_argument("right", metavar="RIGHT")
    _instance(command)


def _tune_options(command: ArgumentParser) -> None:
    _output(command)
    command.add_argument("--budget", type=_count, metavar="N", help="target runs")
    command.add_argument("--method", metavar="M", help="guided or race")
    _seed(command)
    _resources(command)


def _benchmark_options(command: ArgumentParser) -> None:
    add, usual = command.add_argument, "default: %(default)s"
    quick = "quality06,quality20,runtime10,runtime30"
    add("--targets", type=_list, default=quick, metavar="A,B", help=f"names, or all; {usual}")
    add("--methods", type=_list, default="guided,race", metavar="A,B", help=usual)
    add("--budgets", type=_counts, default="250,500,1000", metavar="N,N", help=usual)
    add("--seeds", type=_count, default=3, metavar="N", help=f"tunings of each kind; {usual}")


def _import_options(command: ArgumentParser) -> None:
    command.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="files or folders")
    _output(command)
    add = command.add_argument
    add("--maximise", "--maximize", type=_positions, metavar="1,2", help="objectives to maximise")
    add("--names", type=_list, metavar="A,B", help="a name for each objective")
    add("--columns", type=_list, metavar="A,B", help="the objective columns, by name or number")
    for role in ("run", "configuration", "instance", "time"):
        add(f"--{role}-column", metavar="COLUMN", help=f"the column that holds the {role}")
    for role in ("configuration", "instance"):
        add(f"--{role}", metavar="NAME", help=f"the {role} that all these runs belong to")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark")
    add("--header", choices=("yes", "no"), help="whether a first row of numbers names the columns")
    add("--run-breaks", choices=("none", "blank", "text"), help="which lines end a run")
    add("--transpose", action="store_true", help="arrays hold one objective a row")


def _diff_options(command: ArgumentParser) -> None:
    _sides(command)
    add = command.add_argument
    add("--permutations", type=_count, default=1000, metavar="N", help="for the noise test")
    _figure(command)
    kinds = ("difference", "overlay", "attainment", "surfaces", "vorobev", "fronts")
    add("--kind", choices=kinds, default=kinds[0], help="what to plot")
    add("--log", choices=("x", "y", "xy"), default="", help="logarithmic axes")
    add("--view", type=float, nargs=4, metavar="X", help="zoom to x low, x high, y low, y high")
    add("--axes", type=_positions, default=(0, 1), metavar="1,2", help="the objectives to plot")
    add("--at", type=float, nargs="+", metavar="X", help="where the other objectives are held")


def _figure(command: ArgumentParser) -> None:
    summary = "a .pdf, .svg or .png figure, or the data behind it as .csv"
    command.add_argument("--plot", type=Path, metavar="FILE", help=summary)
    command.add_argument("--greys", action="store_true", help="print greys instead of colour")


def _indicator_options(command: ArgumentParser) -> None:
    _instance(command)
    _figure(command)
    names = ("hypervolume", "igd+", "epsilon")
    command.add_argument("--indicator", choices=names, default=names[0], help="the one to plot")


def _metric_options(command: ArgumentParser) -> None:
    """Add options that are absent from the result unless given, named as in `MetricSettings`."""
    add = command.add_argument_group("metric", argument_default=SUPPRESS).add_argument
    add("--metric", dest="name", metavar="NAME", help="anytime, final, ert, auc or hypervolume")
    add("--weighting", choices=("none", "early", "late", "quality"), help="what counts more")
    add("--log-time", action=BooleanOptionalAction, help="weigh time logarithmically")
    add("--horizon", type=_or_auto, metavar="T", help="the cut-off time, or auto")
    add("--target", type=_or_auto, metavar="X", help="the quality to reach, or auto")
    add("--floor", type=_or_auto, metavar="X", help="the easiest target of the AUC, or auto")


def _anytime_options(command: ArgumentParser) -> None:
    add = command.add_argument
    summary = "default: the initial configuration and each metric's winner"
    add("configurations", nargs="*", metavar="CONFIGURATION", help=summary)
    _instance(command)
    add("--top-up", type=_count, metavar="N", help="first give each this many fresh runs")
    _resources(command)
    add("--times", type=float, nargs="+", metavar="T", help="for the fixed-budget table")
    add("--targets", type=float, nargs="+", metavar="X", help="for the fixed-target table")
    _figure(command)
    add("--kind", choices=("quality", "ecdf", "ert", "fronts"), default="quality", help="to plot")
    add("--log", action="store_true", help="a logarithmic time axis")
    add("--at", type=float, metavar="T", help="the moment of the fronts (default: the horizon)")
    _metric_options(command)


def _choices_options(command: ArgumentParser) -> None:
    add = command.add_argument
    for switch, verb in (("on", "switch on"), ("off", "switch off")):
        add(f"--{switch}", type=_positions, default=(), metavar="1,2", help=f"choices to {verb}")
    add("--undo", action="store_true", help="remove the latest choice")
    add("--strength", type=float, metavar="S", help="how much choices count (default: 10)")
    add("--formula", choices=("default", "published"), help="how a choice becomes a score")
    add("--use", type=Path, metavar="FILE", help="add the choices of another archive")
    add("--export", type=Path, metavar="FILE", help="write the choices to a new, small archive")
    _instance(command)
    _figure(command)


def _pairs_options(command: ArgumentParser) -> None:
    _instance(command)
    summary = "first add runs to the configurations that seem to differ most, and rank only those"
    command.add_argument("--top-up", action="store_true", help=summary)
    _resources(command)
    for corner, meaning in (("ideal", "best"), ("ref", "worst")):
        summary = f"the {meaning} values of interest"
        command.add_argument(f"--{corner}", type=float, nargs="+", metavar="X", help=summary)


def _choose_options(command: ArgumentParser) -> None:
    _sides(command)
    command.add_argument("--side", choices=SIDES, required=True)
    summary = "count only this area: a low and a high value for each objective"
    command.add_argument("--area", type=float, nargs="+", metavar="X", help=summary)

"""`example` and `target`."""

from argparse import REMAINDER, SUPPRESS, Namespace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import frontrace
from frontrace import InputError
from frontrace_app.cli.console import report
from frontrace_app.cli.parsing import (
    AddCommand,
    Parser,
)


def register(add: AddCommand) -> None:
    command = add("example", example, "write a ready example into a folder")
    command.add_argument("name", metavar="NAME", help="such as wrots, script or notebook")
    command.add_argument("folder", type=Path, metavar="FOLDER")
    command = add("target", target, "run a built-in algorithm as an ordinary program")
    command.add_argument("name", metavar="NAME", help="such as wrots")
    command.add_argument("words", nargs=REMAINDER, metavar="...", help="see `target NAME --help`")


def example(arguments: Namespace) -> None:
    from frontrace.running import quote

    path = frontrace.write_example(arguments.name, arguments.folder)
    if path.suffix == ".ipynb":
        result, step, words = {"notebook": str(path)}, "open", ["jupyter", "lab", str(path)]
    else:
        result, step = {"scenario": str(path)}, "tune"
        words = ["frontrace", "tune", str(path), "-o", f"{arguments.name}.h5"]
    report(arguments, result, [f"Wrote {path}. To {step} it:", f"  {quote(words)}"])


def target(arguments: Namespace) -> None:
    from frontrace.algorithms import ALGORITHMS
    from frontrace.spaces import parse_parameters

    if arguments.name not in ALGORITHMS:
        raise InputError(f"There is no target {arguments.name!r}. Use: {', '.join(ALGORITHMS)}.")
    algorithm = ALGORITHMS[arguments.name]
    space = parse_parameters(algorithm.parameters)
    parser = Parser(
        prog=f"frontrace target {arguments.name}",
        description=algorithm.summary,
        argument_default=SUPPRESS,
    )
    parser.set_defaults(instance=None)
    if algorithm.instance:
        parser.add_argument("--instance", required=True, help=algorithm.instance)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true", default=arguments.json)
    parser.add_argument("--output", choices=("cost", "front", "trace"), default=algorithm.output)
    for parameter in space.parameters:
        default = algorithm.defaults.get(parameter.name)
        summary = parameter.domain_text + ("" if default is None else f" (default: {default})")
        parser.add_argument(parameter.switch.strip(), dest=parameter.name, help=summary)
    for name, option in algorithm.options.items():
        how: dict[str, Any] = (
            {"action": "store_true"} if option.kind is bool else {"type": option.kind}
        )
        parser.add_argument(f"--{name.replace('_', '-')}", help=option.summary, **how)
    given = parser.read(arguments.words)
    chosen = {name: getattr(given, name) for name in space.names if name in given}
    # A default may be inactive beside the chosen values, but a chosen value may not.
    complete = space.as_dict(space.values_of({**algorithm.defaults, **chosen}, prune=True))
    values = space.values_of(complete | chosen)
    options = {name: getattr(given, name) for name in algorithm.options if name in given}
    run = resolve_name(algorithm.function)
    outcome = run(space.as_dict(values), given.instance, given.seed, **options)
    rows = [[outcome.cost]] if given.output == "cost" else getattr(outcome, given.output).tolist()
    if rows in ([], [[None]]):
        raise InputError(f"{arguments.name} gives no {given.output}. Leave out --output.")
    lines = (" ".join(repr(value).removesuffix(".0") for value in row) for row in rows)
    report(given, {given.output: rows}, lines)

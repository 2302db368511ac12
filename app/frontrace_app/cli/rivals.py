"""`validate --against`."""

from argparse import Namespace
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

import frontrace
from frontrace import InputError
from frontrace_app.cli.console import follow, report
from frontrace_app.cli.parsing import archive_of, resources

if TYPE_CHECKING:
    from frontrace.api import ShownRivals

_MOST_INSTANCES = 30


def archive_to_validate(arguments: Namespace) -> "frontrace.Archive":
    """Return the archive that was named, or with `-o`, that one with the scenario attached."""
    if not arguments.against and (arguments.output or arguments.plot):
        raise InputError("-o and --plot belong to a comparison with rivals. Add --against FILE.")
    if not arguments.output:
        if arguments.archive.suffix.lower() in (".toml", ".txt"):
            problem = "a scenario's runs need an archive. Add -o ARCHIVE and --against FILE."
            raise InputError.at(arguments.archive, None, problem)
        if arguments.seed is not None:
            raise InputError("An archive's own seed decides its validation's. Leave --seed out.")
        return archive_of(arguments.archive)
    from frontrace.api import load_scenario
    from frontrace.scenarios import read_named_configurations

    scenario = load_scenario(arguments.archive, seed=arguments.seed)
    read_named_configurations(arguments.against, scenario.space)  # Refuse it before any run.
    archive = archive_of(arguments.output)
    follow(archive.steps.attach(scenario, **resources(arguments)))
    return archive


def report_rivals(arguments: Namespace, archive: "frontrace.Archive", found: "ShownRivals") -> None:
    from frontrace.figures import save_figure
    from frontrace.results import stored_validation

    if arguments.plot:
        save_figure(found.figure(), arguments.plot, arguments.greys, width=arguments.width)
    own = stored_validation(archive.contents, found.sides[0].runs)
    names = "rivals", "sides", "tests", "measure", "over", "friedman_p", "critical_difference"
    result = (asdict(own) if own else {}) | {name: getattr(found, name) for name in names}
    result |= {"boxes": found.boxes, "findings": found.findings()}
    table = replace(found.table(), title="")
    lines = [*table.lines(), "", *found.findings()]
    if 1 < len(found.samples) <= _MOST_INSTANCES:
        lines += ["", str(found.table("instances"))]
    report(arguments, result, lines)

"""Options of `study`."""

from pathlib import Path

from frontrace.studies.catalogue import STUDIES
from frontrace_app.cli.options.shared import AddCommand, count


def register(add: AddCommand) -> None:
    option = add("study", "studies:study", "run an experiment, or continue it").add_argument
    option("name", choices=STUDIES, metavar="NAME", help=", ".join(STUDIES))
    option("folder", type=Path, nargs="?", default="studies", metavar="FOLDER")
    option("--scale", choices=("quick", "published"), default="quick")
    option("--repetitions", type=count, metavar="N", help="instead of the scale's number")
    option("--workers", type=count, metavar="N", help="default: run in this process")

"""Options of `conditional`."""

from frontrace_app.cli.options.shared import AddCommand, add_output, count, positions, texts


def register(add: AddCommand) -> None:
    summary = "sample plausible fronts from a table of evaluated designs"
    command = add("conditional", "conditional:conditional", summary, "table")
    add_output(command)
    option, fitted = command.add_argument, "one configuration for each (default: fitted)"
    for role in ("variables", "objectives"):
        option(f"--{role}", type=texts, required=True, metavar="A,B", help="by name or number")
    summary = "objectives to maximise"
    option("--maximise", "--maximize", type=positions, default=(), metavar="1,2", help=summary)
    summary = "of exponential, matern32, matern52 and rbf (default: %(default)s)"
    option("--kernels", type=texts, default="matern32,rbf", metavar="A,B", help=summary)
    option("--lengths", type=float, nargs="+", metavar="X", help=f"length scales; {fitted}")
    option("--noises", type=float, nargs="+", metavar="X", help=f"noise levels; {fitted}")
    summary = "a low and a high value for each variable (default: its range in the table)"
    option("--bounds", type=float, nargs="+", metavar="X", help=summary)
    option("--samples", type=count, default=50, metavar="N", help="fronts a model (default: 50)")
    option("--seed", type=int, default=0, metavar="N")
    option("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark")

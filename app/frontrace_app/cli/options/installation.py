"""Options of `self-test`."""

from frontrace_app.cli.options.shared import AddCommand


def register(add: AddCommand) -> None:
    command = add("self-test", "installation:self_test", "check this installation")
    command.add_argument("--no-window", action="store_true", help="leave out whatever needs Qt")

"""The `self-test` command."""

from argparse import Namespace
from contextlib import chdir
from pathlib import Path

from frontrace_app.cli.console import (
    FAILED,
    report,
    say,
)
from frontrace_app.cli.parsing import (
    AddCommand,
)


def register(add: AddCommand) -> None:
    command = add("self-test", self_test, "check this installation")
    command.add_argument("--no-window", action="store_true", help="leave out whatever needs Qt")


def self_test(arguments: Namespace) -> int:
    from tempfile import TemporaryDirectory

    from frontrace_app.cli.installed import all_checks
    from frontrace_app.diagnostics.self_test import attempt
    from frontrace_app.diagnostics.versions import diagnostics

    findings = []
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        for name, check in all_checks(Path(folder), not arguments.no_window):
            findings.append(found := attempt(name, check))
            say(f"{'ok' if found.passed else 'FAILED':6}  {name}: {found.detail}")
    failed = [found.name for found in findings if not found.passed]
    verdict = f"Failed: {'; '.join(failed)}." if failed else f"All {len(findings)} checks passed."
    result = {"passed": not failed, "checks": findings, "diagnostics": diagnostics()}
    report(arguments, result, [diagnostics(), verdict])
    return FAILED if failed else 0

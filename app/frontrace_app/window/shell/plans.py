"""The actions that take plans, or the winner, out of the window."""

import re
from collections.abc import Callable
from pathlib import Path

from frontrace.api import ShownSolutions
from frontrace.results import SolutionSet
from frontrace_app.window.dialogs.saving import ask_where_to_save
from frontrace_app.window.dialogs.winner import NewInstanceDialog, WinnerDialog
from frontrace_app.window.shell.workspace import Workspace
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.views.decide.decide_view import DecideView

_PLAN_FILES = {
    "Spreadsheet, CSV (*.csv)": ("csv", None),
    "Text (*.txt)": ("txt", None),
    "JSON (*.json)": ("json", None),
}
_WINNER_FILES = {
    "JSON (*.json)": ("json", None),
    "irace configurations file (*.txt)": ("txt", None),
    "Shell script (*.sh)": ("sh", None),
}


def run_winner(workspace: Workspace) -> None:
    session = workspace.session

    def land(found: ShownSolutions) -> None:
        workspace.show_view("decide")
        for page in workspace.findChildren(DecideView):
            page.switches[page.plans].click()
        if found.problems:
            session.noted.emit(f"{len(found.problems)} of the runs failed. {found.problems[0]}")

    dialog = NewInstanceDialog(workspace.window(), session.opened.require_scenario())
    if dialog.exec():
        steps, instance, runs = session.archive.steps, dialog.instance(), dialog.runs.value()
        workspace.launcher.run(lambda options: steps.run_winner(instance, runs, **options), land)
    dialog.deleteLater()


def export_winner(workspace: Workspace) -> None:
    from frontrace.reports import recipe_of, save_recipe

    contents = workspace.session.opened
    recipe = recipe_of(contents, contents.elites[0])
    dialog = WinnerDialog(workspace.window(), recipe)
    if dialog.exec():
        _save(workspace, "winner", _WINNER_FILES, lambda path: save_recipe(recipe, path))
    dialog.deleteLater()


def export_plans(workspace: Workspace, plans: SolutionSet, name: str, columns: bool) -> None:
    saved = ShownSolutions.of(plans)
    _save(workspace, name, _PLAN_FILES, lambda path: saved.save(path, side_by_side=columns))


def _save(
    workspace: Workspace,
    name: str,
    kinds: dict[str, tuple[str, None]],
    write: Callable[[Path], None],
) -> None:
    session = workspace.session
    contents = session.opened
    proposed = contents.path.with_name(re.sub(r"\W+", "-", f"{contents.path.stem} {name}"))
    if answer := ask_where_to_save(workspace.window(), f"Export {name}", proposed, kinds):
        path, saver = answer[0], Latest(workspace)
        saver.progressed.connect(saver.deleteLater)
        saver.request(
            lambda: write(path), lambda _: session.said.emit(f"Saved {path}"), session.failed.emit
        )

"""The actions that change the answers, or what is on show."""

from msgspec import structs

from frontrace import InputError
from frontrace_app.window.dialogs.statement import StatementDialog
from frontrace_app.window.shell.workspace import Workspace


def show(workspace: Workspace, name: str) -> None:
    workspace.show_view(name)


def inspect(workspace: Workspace, configuration: int, other: int | None = None) -> None:
    workspace.inspect(configuration, other)


def undo(workspace: Workspace) -> None:
    workspace.session.undo.undo()


def redo(workspace: Workspace) -> None:
    workspace.session.undo.redo()


def state_preference(workspace: Workspace) -> None:
    session = workspace.session
    try:
        dialog = StatementDialog(
            workspace.window(), session.opened, session.instance, session.scoring.statement
        )
    except InputError as error:
        session.failed.emit(error)
        return
    if dialog.exec():
        scoring = structs.replace(session.scoring, statement=dialog.statement)
        session.change_scoring(scoring, "State a preference")
        workspace.show_view("answer")
    dialog.deleteLater()

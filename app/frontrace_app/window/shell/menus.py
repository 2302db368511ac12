"""The list of actions, by menu. To add one, write its callback and give it an entry here."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from frontrace_app.window.state.actions import Action

Key = QKeySequence.StandardKey
Menu = list[dict[str, Action]]
"""Groups of named actions, with a line between them."""

START_PAGE = ("demo", "new_tuning", "open", "import")
HIDDEN = ""
"""The title under which actions are in no menu."""

_FILES = "frontrace_app.window.shell.files:"
_EDITS = "frontrace_app.window.shell.edits:"
_RUNS = "frontrace_app.window.shell.runs:"


def menus(window: QWidget) -> dict[str, Menu]:
    if_open = partial(Action, condition=lambda session: session.is_open)
    if_editable = partial(Action, condition=lambda session: session.can_edit)
    if_running = partial(Action, condition=lambda session: session.running)
    if_tuned = partial(Action, condition=lambda session: session.has_winner)
    return {
        "&File": [
            {
                "new_tuning": Action(
                    "&New tuning…",
                    _RUNS + "new_tuning",
                    Key.New,
                    tip="Tune your own program, an irace scenario or a built-in example.",
                ),
                "open": Action(
                    "&Open…",
                    _FILES + "browse",
                    Key.Open,
                    tip="Open an archive of runs, choices and tunings. Opening runs nothing.",
                ),
                "import": Action(
                    "&Import results…",
                    _FILES + "browse_results",
                    "Ctrl+I",
                    tip="Compare results you already have: text, CSV, Excel, NumPy and more.",
                ),
                "import_folder": Action("Import a fol&der…", _FILES + "browse_folder"),
            },
            {
                "save_figure": if_open("Save &figure…", _FILES + "save_figure", Key.Save),
                "report": if_open("&Report…", _FILES + "report"),
                "export_tables": if_open("Export &tables…", _FILES + "export_tables"),
                "export_choices": Action(
                    "&Export choices…",
                    _FILES + "export_choices",
                    condition=lambda session: bool(session.scoring.in_force().choices),
                ),
                "use_choices": if_editable("&Use choices from…", _FILES + "use_choices"),
            },
            {
                "close": if_editable("&Close", _FILES + "close_archive", Key.Close),
                "quit": Action("&Quit", window.close, "Ctrl+Q"),
            },
        ],
        "&Edit": [
            {
                "undo": Action(
                    "&Undo", _EDITS + "undo", Key.Undo, lambda s: s.can_edit and s.undo.canUndo()
                ),
                "redo": Action(
                    "&Redo", _EDITS + "redo", Key.Redo, lambda s: s.can_edit and s.undo.canRedo()
                ),
            },
        ],
        "&View": [],
        "&Tuning": [
            {
                "tune": if_editable("&Tune or resume", _RUNS + "tune", "Ctrl+R"),
                "pause": if_running("&Pause", _RUNS + "pause", "Ctrl+P"),
                "stop": if_running("&Stop", _RUNS + "stop", "Ctrl+."),
            },
            {
                "extend": if_tuned("&Extend…", _RUNS + "extend"),
                "validate": if_tuned("&Validate", _RUNS + "validate"),
                "ask": if_tuned("Ask me the &next question", _RUNS + "ask"),
                "build_on": if_tuned("Ne&w tuning from these runs…", _RUNS + "build_on"),
                "protocol": Action("Train, v&alidate and test…", _RUNS + "new_protocol"),
            },
            {"where_to_run": Action("Where to r&un…", _RUNS + "where_to_run")},
        ],
        "&Help": [
            {
                "demo": Action(
                    "Try the &demo",
                    _RUNS + "demo",
                    tip="Compare two settings, choose a side and watch the race. Half a minute.",
                ),
                "manual": Action("&Manual", partial(_show_manual, window), Key.HelpContents),
                "diagnostics": Action("&Copy diagnostics", _FILES + "copy_diagnostics"),
            },
        ],
        HIDDEN: [
            {
                "open_paths": Action("Open", _FILES + "open_paths"),
                "state": if_editable("State a preference…", _EDITS + "state_preference"),
                "top_up": if_editable("Add &runs", _RUNS + "top_up"),
                "ablate": if_tuned("Run a&blation", _RUNS + "ablate"),
            },
        ],
    }


def _show_manual(window: QWidget) -> None:
    from frontrace_app.window.dialogs.help_window import HelpWindow

    (window.findChild(HelpWindow) or HelpWindow(window)).show()

"""The list of actions, by menu. To add one, write its callback and give it an entry here."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from frontrace_app.window.dialogs.about import show_about
from frontrace_app.window.state.actions import Action

if TYPE_CHECKING:
    from frontrace_app.window.state.session import Session

Key = QKeySequence.StandardKey
Menu = list[dict[str, Action]]
"""Groups of named actions, with a line between them."""

START_PAGE = ("demo", "new_tuning", "open", "import")
TOOLBAR = (("new_tuning", "open", "import"), ("undo", "redo", "report", "manual"))
"""What comes before the steps, and after."""
HIDDEN = ""
"""The title under which actions are in no menu."""

_FILES = "frontrace_app.window.shell.files:"
_EDITS = "frontrace_app.window.shell.edits:"
_PLANS = "frontrace_app.window.shell.plans:"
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
                    icon="mdi6.plus-box-outline",
                ),
                "open": Action(
                    "&Open…",
                    _FILES + "browse",
                    Key.Open,
                    tip="Open an archive of runs, choices and tunings. Opening runs nothing.",
                    icon="mdi6.folder-open-outline",
                ),
                "import": Action(
                    "&Import results…",
                    _FILES + "browse_results",
                    "Ctrl+I",
                    tip="Compare results you already have: text, CSV, Excel, NumPy and more.",
                    icon="mdi6.import",
                ),
                "import_folder": Action("Import a fol&der…", _FILES + "browse_folder"),
            },
            {
                "save_as": if_editable("Save &as…", _FILES + "save_as", "Ctrl+Shift+S"),
                "save_figure": if_open("Save &figure…", _FILES + "save_figure", Key.Save),
                "report": if_open("&Report…", _FILES + "report", icon="mdi6.file-document-outline"),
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
                    "&Undo",
                    _EDITS + "undo",
                    Key.Undo,
                    lambda s: s.can_edit and s.undo.canUndo(),
                    icon="mdi6.undo",
                ),
                "redo": Action(
                    "&Redo",
                    _EDITS + "redo",
                    Key.Redo,
                    lambda s: s.can_edit and s.undo.canRedo(),
                    icon="mdi6.redo",
                ),
            },
            {
                "state": Action(
                    "&State a preference…", _EDITS + "state_preference", None, _can_answer
                )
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
                "against": Action("Compare with &rivals…", _RUNS + "against", None, _can_run),
                "ask": Action("Ask me the &next question", _RUNS + "ask", None, _can_answer),
                "build_on": if_tuned("C&hange the set-up and go on…", _RUNS + "build_on"),
                "protocol": Action("Train, v&alidate and test…", _RUNS + "new_protocol"),
            },
            {
                "run_winner": if_tuned("Run the winner on a new &instance…", _PLANS + "run_winner"),
                "export_winner": if_tuned("E&xport the winner…", _PLANS + "export_winner"),
            },
            {"where_to_run": Action("Where to r&un…", _RUNS + "where_to_run")},
        ],
        "&Help": [
            {
                "demo": Action(
                    "Try the &demo",
                    _RUNS + "demo",
                    tip="Plan a building: answer a few questions, and see what they gain you.",
                    icon="mdi6.play-circle-outline",
                ),
                "manual": Action(
                    "&Manual",
                    partial(_show_manual, window),
                    Key.HelpContents,
                    icon="mdi6.help-circle-outline",
                ),
                "diagnostics": Action("&Copy diagnostics", _FILES + "copy_diagnostics"),
                "about": Action("&About Frontrace", partial(show_about, window)),
            },
        ],
        HIDDEN: [
            {
                "open_paths": Action("Open", _FILES + "open_paths"),
                "export_plans": if_open("Export plans", _PLANS + "export_plans"),
                "export_rivals": if_open("Export the comparison", _FILES + "export_rivals"),
                "decide_now": if_tuned("&Decide now", _RUNS + "decide_now"),
                "show": Action("Show", _EDITS + "show"),
                "inspect": Action("Inspect", _EDITS + "inspect"),
                "top_up": if_editable("Add &runs", _RUNS + "top_up"),
                "ablate": if_tuned("Run a&blation", _RUNS + "ablate"),
            },
        ],
    }


def _can_run(session: "Session") -> bool:
    return session.can_edit and session.opened.scenario is not None


def _can_answer(session: "Session") -> bool:
    return session.can_edit and len(session.opened.axes) > 1


def _show_manual(window: QWidget) -> None:
    from frontrace_app.window.dialogs.help_window import HelpWindow

    (window.findChild(HelpWindow) or HelpWindow(window)).show()

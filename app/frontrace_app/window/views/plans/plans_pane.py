"""The best solutions found, to narrow down, keep, decide on and export."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from frontrace.figures.picture import Picture
from frontrace_app.window.plots.picture_view import PictureView
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import View
from frontrace_app.window.widgets import column


class PlansPane(View):
    limits_changed = Signal(object)
    """The worst value accepted in each objective that has a limit, by name."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.plot = PictureView()
        self.setLayout(column(self.plot))

    def set_backdrop(self, draw: Callable[[int], Picture | None] | None) -> None:
        """Take a function that gives, on a worker thread, the picture behind an instance's plans."""
        self._draw = draw

    def refresh(self) -> None:
        pass

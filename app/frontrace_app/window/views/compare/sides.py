"""The controls under one side of the picture."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from frontrace.results import Lead
from frontrace_app.window.widgets import button, column, combo, label, row, tip

_CAVEATS: dict[Lead | None, tuple[str, str]] = {
    "luck": (" (may be luck)", "No lead of this side is larger than luck alone could give."),
    "none": (" (hardly leads)", "This side is nowhere much better than the other."),
}


class SideControls(QWidget):
    def __init__(
        self,
        side: str,
        prefer: Callable[[], object],
        picked: Callable[[], object],
        inspect: Callable[[], object],
    ) -> None:
        super().__init__()
        self._text = f"I prefer the &{side}".replace("&right", "ri&ght")
        self.prefer = button(self._text, prefer, side=side)
        self.prefer.setMinimumHeight(2 * self.fontMetrics().height() + 4)
        self.box = combo(f"Configuration on the {side}", picked, 12)
        self.details = button("Details", inspect, "Its parameters and runs, and your name for it")
        self.details.setAccessibleName(f"Details of the {side} side")
        self.differences = label(role="caption", wrap=False)
        self.differences.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.differences.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setLayout(column(self.prefer, row((self.box, 1), self.details), self.differences))

    def show_lead(self, lead: Lead | None) -> None:
        caveat, why = _CAVEATS.get(lead, ("", ""))
        self.prefer.setText(self._text + caveat)
        self.prefer.setToolTip(tip(why))

    def show_differences(self, text: str) -> None:
        room = max(self.width(), 200)
        metrics = self.differences.fontMetrics()
        self.differences.setText(metrics.elidedText(text, Qt.TextElideMode.ElideRight, room))
        self.differences.setToolTip(tip(text))

"""The status bar: a sentence on the left, and the progress of slow work on the right."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QToolButton

from frontrace import Progress
from frontrace_app.window.widgets import holder, label, row, show_on_bar


class Status(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self.sentence = label(wrap=False)
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.sentence.setIndent(8)
        self.addWidget(self.sentence, 1)
        self._activity, self._bar = label(role="hint", wrap=False), QProgressBar()
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(160, 16)
        self._cancel = QToolButton(autoRaise=True)
        self._cancel.setText("Cancel")
        self._cancel.clicked.connect(self._cancel_shown)
        self._work = holder(row(self._activity, self._bar, self._cancel))
        self.addPermanentWidget(self._work)
        self.setMinimumHeight(self._work.sizeHint().height() + 6)
        self._work.hide()
        self._under_way: dict[Callable[[], object], Progress] = {}

    def say(self, sentence: str) -> None:
        self.sentence.setText(sentence)

    def show_progress(self, cancel: Callable[[], object], progress: Progress | None) -> None:
        """Show the work that `cancel` would stop, or with None, that it has ended."""
        if progress is None:
            self._under_way.pop(cancel, None)
        else:
            self._under_way[cancel] = progress
        self._work.setVisible(bool(self._under_way))
        for shown in list(self._under_way.values())[:1]:
            self._activity.setText(shown.activity)
            show_on_bar(self._bar, shown)

    def _cancel_shown(self) -> None:
        for cancel in list(self._under_way)[:1]:
            cancel()

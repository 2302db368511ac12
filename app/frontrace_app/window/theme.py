"""The window's light and dark looks.

Widgets opt into the style sheet through dynamic properties: ``primary`` (true) on the main
button, ``side`` ("left" or "right") on a button in that side's hue, and ``role`` on labels
("title", "figure", "lead", "heading", "hint", "caption" or "warning") and frames
("card" or "note").
"""

from typing import Literal

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from frontrace.figures import DARK, LIGHT, Palette

Scheme = Literal["system", "light", "dark"]

_SCHEMES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}
_colours = LIGHT


def colours() -> Palette:
    """Return the colours in use. Any thread may ask."""
    return _colours


def restyles(event: QEvent) -> bool:
    """Return whether a widget's change event means that `colours` may have changed."""
    return event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange)


def apply_theme(app: QApplication, scheme: Scheme = "system") -> None:
    """Style the application. With "system", it keeps following the desktop's scheme."""
    theme = app.findChild(_Theme) or _Theme(app)
    theme.scheme = scheme
    app.styleHints().setColorScheme(_SCHEMES[scheme])
    theme.apply()


def blend(start: str, end: str, share: float) -> str:
    """Return the colour that lies `share` of the way from `start` to `end`."""
    a, b = (bytes.fromhex(colour[1:]) for colour in (start, end))
    return "#" + bytes(round(p + (q - p) * share) for p, q in zip(a, b, strict=True)).hex()


class _Theme(QObject):
    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self._app = app
        self.scheme: Scheme = "system"
        app.setStyle("Fusion")
        app.styleHints().colorSchemeChanged.connect(self.apply)

    def apply(self) -> None:
        global _colours
        # Some platforms ignore a requested scheme, so their answer counts only for "system".
        system_dark = self._app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_dark if self.scheme == "system" else self.scheme == "dark"
        _colours = DARK if dark else LIGHT
        self._app.setPalette(_qt_palette(_colours))
        sheet = _style_sheet(_colours, self._app.font().pointSizeF())
        if sheet != self._app.styleSheet():  # Setting it restyles every widget.
            self._app.setStyleSheet(sheet)


def _qt_palette(c: Palette) -> QPalette:
    window = blend(c.paper, c.muted, 0.11 if c is DARK else 0.07)
    button = blend(c.paper, c.muted, 0.2 if c is DARK else 0.01)
    palette = QPalette(QColor(button), QColor(window))
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    accents = (role.Highlight, role.Accent, role.Link, role.LinkVisited)
    for roles, colour in (
        (texts, c.ink),
        (accents, c.hues["neutral"]),
        ((role.Base, role.ToolTipBase, role.HighlightedText), c.paper),
        ((role.AlternateBase,), blend(c.paper, c.muted, 0.05)),
        ((role.PlaceholderText,), c.muted),
        ((role.Mid,), c.frame),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (*texts, *accents):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(blend(window, c.muted, 0.6)))
    return palette


def _style_sheet(c: Palette, points: float) -> str:
    accent, faint = c.hues["neutral"], blend(c.paper, c.frame, 0.6)
    filled = "".join(
        f"""
        QPushButton[{selector}]:enabled {{
            background: {hue}; border-color: {hue}; color: {c.paper}; }}
        QPushButton[{selector}]:enabled:hover {{ background: {blend(hue, c.ink, 0.15)}; }}
        QPushButton[{selector}]:enabled:pressed {{ background: {blend(hue, c.ink, 0.3)}; }}
        QPushButton[{selector}]:enabled:focus {{ border-color: {c.ink}; }}
        QPushButton[{selector}] {{ font-weight: 600; }}"""
        for selector, hue in (
            ('primary="true"', accent),
            ('side="left"', c.hues["left"]),
            ('side="right"', c.hues["right"]),
        )
    )
    return f"""
        QPushButton {{ background: palette(button); border: 1px solid {c.frame};
            border-radius: 5px; padding: 5px 14px; }}
        QPushButton:hover {{ background: {blend(c.paper, accent, 0.1)}; }}
        QPushButton:pressed, QPushButton:checked {{ background: {blend(c.paper, accent, 0.22)}; }}
        QPushButton:focus {{ border: 2px solid {accent}; padding: 4px 13px; outline: none; }}
        QPushButton:disabled {{ background: transparent; border-color: {faint}; }}
        {filled}
        QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked,
        QAbstractItemView::indicator:unchecked {{ background: {c.paper}; width: 12px; height: 12px;
            border: 1px solid {blend(c.frame, c.muted, 0.5)}; border-radius: 2px; }}
        QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
        QLineEdit {{ border: 1px solid {c.frame}; border-radius: 4px; padding: 3px 4px; }}
        QLineEdit:focus {{ border-color: {accent}; }}
        QAbstractSpinBox QLineEdit, QComboBox QLineEdit, QAbstractItemView QLineEdit {{
            border: none; padding: 0; }}
        QLabel[role="title"] {{ font-size: {points * 1.5:.1f}pt; font-weight: 600; }}
        QLabel[role="lead"] {{ font-size: {points * 1.25:.1f}pt; }}
        QLabel[role="figure"] {{ font-size: {points * 1.3:.1f}pt; font-weight: 600; }}
        QLabel[role="heading"] {{ font-weight: 600; }}
        QLabel[role="hint"] {{ color: {c.muted}; }}
        QLabel[role="caption"] {{ color: {c.muted}; font-size: {points * 0.9:.1f}pt; }}
        QLabel[role="warning"] {{ color: {c.hues["right"]}; }}
        QFrame[role="note"] {{ background: {blend(c.paper, accent, 0.09)};
            border: 1px solid {blend(c.paper, accent, 0.35)}; border-radius: 8px; }}
        QFrame[role="card"] {{ background: {c.paper}; border: 1px solid {faint};
            border-radius: 8px; }}
        QToolBar {{ background: {c.paper}; border: none; border-bottom: 1px solid {faint};
            padding: 3px 8px; spacing: 2px; }}
        QToolBar::separator {{ background: {faint}; width: 1px; margin: 8px 6px; }}
        QToolBar QToolButton {{ border: 1px solid transparent; border-radius: 6px; padding: 4px; }}
        QToolBar QToolButton:hover {{ background: {blend(c.paper, accent, 0.1)}; }}
        QToolButton#step {{ padding: 5px 10px; font-size: {points * 1.1:.1f}pt; }}
        QToolButton#step:checked {{ background: {blend(c.paper, accent, 0.18)}; font-weight: 600; }}
        QToolButton#step:focus {{ border-color: {accent}; }}
        QToolButton#picture {{ border: none; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        QMenuBar {{ background: {c.paper}; }}
        QListWidget#pages {{ background: {c.paper}; border: none; border-right: 1px solid {faint};
            padding: 8px 6px; outline: none; }}
        QListWidget#pages::item {{ padding: 7px 4px; border-radius: 6px; }}
        QListWidget#pages::item:selected {{ background: {blend(c.paper, accent, 0.18)};
            color: {c.ink}; }}
        QListWidget#pages::item:focus {{ border: 1px solid {accent}; }}
        QTableView {{ border: 1px solid {faint};
            selection-background-color: {blend(c.paper, accent, 0.25)}; selection-color: {c.ink}; }}
        QHeaderView {{ background: {c.paper}; }}
        QHeaderView::section {{ background: {c.paper}; color: {c.muted}; border: none;
            border-bottom: 1px solid {c.frame}; padding: 4px 6px; }}
        QLabel[role="remark"] {{ background: {c.paper}; border: 1px solid {c.frame};
            border-radius: 5px; padding: 6px; }}
        QTabWidget::pane {{ border: none; border-top: 1px solid {faint}; top: -1px; }}
        QTabBar::tab {{ color: {c.muted}; padding: 7px 16px; border: none;
            border-bottom: 2px solid transparent; }}
        QTabBar::tab:hover {{ color: {c.ink}; }}
        QTabBar::tab:selected {{ color: {c.ink}; border-bottom-color: {accent}; }}
        QTabBar::tab:focus {{ background: {blend(c.paper, accent, 0.1)}; }}
        QTabBar::tab:disabled {{ color: {c.frame}; }}
        QProgressBar {{ background: {faint}; border: none; border-radius: 4px;
            text-align: center; }}
        QProgressBar::chunk {{ background: {blend(c.paper, accent, 0.5)}; border-radius: 4px; }}
        QToolTip {{ background: {c.paper}; color: {c.ink}; border: 1px solid {c.frame};
            padding: 4px; }}
    """

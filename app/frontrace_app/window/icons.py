"""Icons from QtAwesome's Material Design set, in the theme's colours.

Only that one font is loaded, on the first paint. Importing QtAwesome would load eight.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from frontrace.figures import Role
from frontrace_app.window.theme import colours


def icon(name: str, tone: str = "ink") -> QIcon:
    """Return an icon such as "mdi6.folder-open". It follows later changes of theme.

    `tone` is "ink", "muted", "paper" (for filled buttons), or a hue: "neutral", "left", "right".
    """
    return QIcon(_Glyph(name.removeprefix("mdi6."), tone))


@cache
def _font() -> tuple[str, dict[str, str]]:
    spec = find_spec("qtawesome")
    assert spec
    assert spec.origin
    folder = Path(spec.origin).with_name("fonts")
    number = QFontDatabase.addApplicationFont(str(next(folder.glob("materialdesignicons6*.ttf"))))
    codes = json.loads(next(folder.glob("materialdesignicons6*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes


class _Glyph(QIconEngine):
    def __init__(self, name: str, tone: str) -> None:
        super().__init__()
        self._name, self._tone = name, tone

    def clone(self) -> QIconEngine:
        return _Glyph(self._name, self._tone)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        (family, codes), palette = _font(), colours()
        tone = "frame" if mode == QIcon.Mode.Disabled else self._tone
        font = QFont(family)
        font.setPixelSize(max(1, rect.height()))
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.save()
        painter.setFont(font)
        painter.setPen(QColor(getattr(palette, tone, "") or palette.hues[cast("Role", tone)]))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, chr(int(codes[self._name], 16)))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap

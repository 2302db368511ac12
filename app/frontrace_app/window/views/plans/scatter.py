"""The plans of two objectives, as points to click on a picture."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from frontrace.arrays import Flags, Floats
from frontrace.attainment import without_penalties
from frontrace.figures import Dots, Key, Panel, Picture
from frontrace.results import SolutionSet, nearest
from frontrace_app.window.plots.painting import pen, polyline, translucent
from frontrace_app.window.plots.picture_view import PictureView
from frontrace_app.window.theme import colours

_REACH = 14  # Pixels.
_FEW = 300


@dataclass(frozen=True, slots=True, eq=False)
class Marks:
    """What is drawn of the plans. `letters` and `current` are by position."""

    plans: SolutionSet
    accepted: Flags
    limits: Mapping[str, float]
    letters: Mapping[int, str]
    current: int | None


def stage_for(plans: SolutionSet, backdrop: Picture | None) -> Picture:
    """Return the picture behind some plans, wide enough to hold them."""
    x, y = plans.objectives
    (points,) = without_penalties([plans.points], (x.maximise, y.maximise))
    ends = np.vstack([points.min(axis=0), points.max(axis=0)])
    key = Key("A plan: click it", "dot")
    if backdrop:
        ends = np.vstack([ends, np.transpose(backdrop.extent)])
    (left, bottom), (right, top) = ends.min(axis=0).tolist(), ends.max(axis=0).tolist()
    extent = (left, right), (bottom, top)
    if backdrop is None:
        return Picture((x, y), extent, None, (Panel(""),), keys=(key,))
    panel = replace(backdrop.panels[0], title="")
    weight = [Key("What you want", "patch", panel.positive)] if backdrop.scale else []
    return Picture(backdrop.objectives, extent, None, (panel,), keys=(key, *backdrop.keys, *weight))


class Scatter(PictureView):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The best plans")
        self.setMinimumSize(300, 180)
        self._marks: Marks | None = None
        self._pixels: tuple[object, list[Floats]] = None, []
        for title in self._titles:
            title.setFixedHeight(0)
        self.clicked.connect(self._click)

    def set_marks(self, marks: Marks | None) -> None:
        self._marks = marks
        self._repaint_panels()

    def figure(self) -> Picture | None:
        """Return the picture with the plans within the limits as its dots."""
        picture, marks = self.picture(), self._marks
        if not picture or not marks:
            return picture
        dots = Dots("plans", marks.plans.points[marks.accepted], "neutral")
        keys = (Key("Plans", "dot", "neutral"), *picture.keys[1:])
        return replace(picture, panels=(replace(picture.panels[0], dots=(dots,)),), keys=keys)

    def pixel_of(self, position: int) -> QPointF:
        """Return where a plan is on the canvas."""
        assert self._marks
        frame = self._panels[0].geometry()
        return QPointF(*self._placed(self._marks.plans.points[[position]], frame)[0])

    def _click(self, xy: tuple[float, float]) -> None:
        if self._marks:
            frame = self._panels[0].geometry()
            placed = self._placed(self._marks.plans.points, frame)
            at = self._placed(np.array([xy]), frame)[0].tolist()
            if (position := nearest(placed, at, (_REACH, _REACH))) is not None:
                self.picked.emit(position)

    def _placed(self, points: Floats, frame: QRectF) -> Floats:
        across = self._viewport.x.fractions(points[:, 0]).clip(-1, 2)
        up = self._viewport.y.fractions(points[:, 1]).clip(-1, 2)
        x, y = frame.left() + across * frame.width(), frame.bottom() - up * frame.height()
        return np.column_stack([x, y])

    def _paint_panel(self, index: int, painter: QPainter, frame: QRectF) -> None:
        painter.save()
        super()._paint_panel(index, painter, frame)
        painter.restore()
        if not (marks := self._marks) or index:
            return
        palette = colours()
        self._paint_limits(marks, painter, frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        wanted = marks, self._viewport, frame.getRect()
        if self._pixels[0] != wanted:  # One dot a pixel, so that hovering stays quick.
            placed = self._placed(marks.plans.points, frame)
            self._pixels = wanted, [_thinned(placed[m]) for m in (~marks.accepted, marks.accepted)]
        size = 5.0 if sum(map(len, self._pixels[1])) <= _FEW else 4.0
        inks = translucent(palette.muted, 0.35), QColor(palette.ink)
        for dots, ink in zip(self._pixels[1], inks, strict=True):
            painter.setPen(QPen(ink, size, c=Qt.PenCapStyle.RoundCap))
            if len(dots):
                painter.drawPoints(polyline(dots))
        current = {} if marks.current is None else {marks.current: ""}
        for position, letter in (current | dict(marks.letters)).items():
            at = QPointF(*self._placed(marks.plans.points[[position]], frame)[0])
            badge(painter, at, letter, position == marks.current)

    def _paint_limits(self, marks: Marks, painter: QPainter, frame: QRectF) -> None:
        for k, objective in enumerate(marks.plans.objectives):
            if (limit := marks.limits.get(objective.name)) is None:
                continue
            x, y = self._placed(np.array([[limit, limit]]), frame)[0].tolist()
            refused = QRectF(frame)
            if k:
                (refused.setTop if objective.maximise else refused.setBottom)(y)
                ends = QPointF(frame.left(), y), QPointF(frame.right(), y)
            else:
                (refused.setRight if objective.maximise else refused.setLeft)(x)
                ends = QPointF(x, frame.top()), QPointF(x, frame.bottom())
            painter.fillRect(refused, translucent(colours().muted, 0.1))
            painter.setPen(pen(colours().muted, 1.5))
            painter.drawLine(*ends)


def badge(painter: QPainter, at: QPointF, letter: str, current: bool) -> None:
    """Mark a kept plan with its letter, and ring the one on show."""
    palette = colours()
    painter.save()
    painter.setPen(pen(palette.paper, 2))
    painter.setBrush(QColor(palette.ink))
    radius = 9 if letter else 5
    painter.drawEllipse(at, radius, radius)
    font = painter.font()
    font.setBold(True)
    font.setPixelSize(11)
    painter.setFont(font)
    painter.drawText(QRectF(at.x() - 9, at.y() - 9, 18, 18), Qt.AlignmentFlag.AlignCenter, letter)
    if current:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for colour, width in ((palette.paper, 5), (palette.series[3], 3)):
            painter.setPen(pen(colour, width))
            painter.drawEllipse(at, radius + 3, radius + 3)
    painter.restore()


def _thinned(pixels: Floats) -> Floats:
    if len(pixels) <= _FEW:
        return pixels
    return pixels[np.unique(pixels.round() @ [1e5, 1], return_index=True)[1]]

"""What is behind a point of any plot, in a pop-up beside the pointer."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from frontrace.results import FoundSolution, all_points, nearest, objectives_of
from frontrace.storage import Contents
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.plans.details import Details
from frontrace_app.window.widgets import button, card, column


def show_point(
    parent: QWidget,
    session: Session,
    instance: int,
    configurations: Sequence[int],
    xy: tuple[float, float],
    tolerance: tuple[float, float],
    axes: tuple[int, int] = (0, 1),
) -> None:
    """Show the configurations' point nearest to `xy`, if any is within `tolerance` of it."""
    contents = session.opened
    if contents.over_time:
        return

    def find() -> FoundSolution | None:
        group = contents.groups.get(instance, {})
        found = all_points(contents, [run for c in configurations for run in group.get(c, [])])
        position = nearest(found.points[:, axes], xy, tolerance)
        return None if position is None else found[position]

    def show(found: FoundSolution | None) -> None:
        if found and session.contents and session.contents.path == contents.path:
            _pop_up(parent, session, contents, found)

    job = parent.findChild(Latest, "point") or Latest(parent)
    job.setObjectName("point")
    job.request(find, show, session.failed.emit)


def _pop_up(parent: QWidget, session: Session, contents: Contents, found: FoundSolution) -> None:
    menu, details, archive = QMenu(parent), Details(), session.archive
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def keep() -> Contents:
        archive.keep(found)
        session.said.emit("Kept. It is among the kept plans on the Decide page.")
        return archive.contents

    keeping = button("Keep", lambda: session.load(keep), icon="mdi6.pin-outline")
    keeping.clicked.connect(menu.close)
    keeping.setEnabled(session.can_edit and not found.kept)
    page = card(column((details, 1), keeping, margin=10))
    page.setFixedSize(320, 340 if found.solution is not None else 220)
    details.show_solution(f"Plan {found.kept or found.id}", found, objectives_of(contents))
    action = QWidgetAction(menu)
    action.setDefaultWidget(page)
    menu.addAction(action)
    menu.popup(QCursor.pos())

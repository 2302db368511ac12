"""The actions that run targets."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QFileDialog, QInputDialog

from frontrace import Progress
from frontrace.api import MORE_RUNS, STORY, VALIDATION_RUNS, Running, Steps, demo_steps, located
from frontrace.progress import Work
from frontrace.results import caveat, questions
from frontrace.storage import Contents
from frontrace_app.window.dialogs import trust
from frontrace_app.window.dialogs.new_tuning import NewTuningDialog
from frontrace_app.window.dialogs.protocol import ProtocolDialog
from frontrace_app.window.dialogs.where_to_run import WhereToRunDialog
from frontrace_app.window.shell.workspace import Workspace
from frontrace_app.window.views.decide.decide_view import DecideView


def demo(
    workspace: Workspace,
    archive: Path | None = None,
    seed: int | None = None,
    workers: int | None = None,
) -> None:
    """Tune unasked, and then put the first question."""
    session = workspace.session

    def begun(progress: Progress) -> None:
        if progress.contents and not session.story:
            session.stories[progress.contents.path] = STORY
            workspace.launcher.demo = progress.contents.path
            workspace.compare.answers.propose_budget(MORE_RUNS)
            workspace.race.invalidate()
            trust.trust(progress.contents.require_scenario())

    def ended() -> None:
        session.progressed.disconnect(begun)
        session.running_changed.disconnect(ended)

    if session.is_free():
        session.workers = workers or session.workers
        workspace.launcher.start(
            lambda options: demo_steps(archive, seed, **options), workspace.launcher.conclude
        )
        session.progressed.connect(begun)
        session.running_changed.connect(ended)


def where_to_run(workspace: Workspace) -> None:
    session = workspace.session
    dialog = WhereToRunDialog(workspace.window(), session.workers, session.scheduler)
    if dialog.exec():
        session.workers, session.scheduler = dialog.chosen()
    dialog.deleteLater()


def new_tuning(
    workspace: Workspace,
    scenario: Path | None = None,
    archive: Path | None = None,
    earlier: Path | None = None,
    *,
    protocol: bool = False,
) -> None:
    """Set up a tuning and start it; with `protocol`, as training, validation and test."""
    if not workspace.session.is_free():
        return
    launcher = workspace.launcher
    known = located(workspace.session.opened) if earlier else None
    dialog = NewTuningDialog(
        workspace.window(), scenario or launcher.unproven, archive, earlier=known
    )
    agreed = dialog.exec()
    if agreed and protocol:
        phases = ProtocolDialog(workspace.window(), dialog.scenario)
        agreed, dialog.scenario = phases.exec(), phases.scenario
        phases.deleteLater()
    if agreed:
        launcher.unproven = dialog.scenario_path
        trust.trust(dialog.scenario)
        chosen = dialog.scenario

        def begin(path: Path, options: Running) -> Work[object]:
            return Steps(path).tune(chosen, earlier=earlier, exist_ok=False, **options)

        launcher.start_new(begin, dialog.archive)
    dialog.deleteLater()


def new_protocol(workspace: Workspace) -> None:
    new_tuning(workspace, protocol=True)


def build_on(workspace: Workspace) -> None:
    """Set up a new tuning that starts from the open archive's runs."""
    new_tuning(workspace, earlier=workspace.session.opened.path)


def tune(workspace: Workspace, more: float | None = None, *, retry: bool = False) -> None:
    """Resume under the choices now in force, optionally with `more` budget than is spent."""
    contents, steps = workspace.session.opened, workspace.session.archive.steps
    if contents.scenario is None:
        new_tuning(workspace, archive=contents.path)
        return
    if more is None and not retry and contents.stages and contents.stages[-1].ending:
        more = round(contents.stages[0].budget)

    def work(options: Running) -> Work[object]:
        total = None if more is None else contents.spent() + more
        return steps.resume(budget=total, retry_failed=retry, **options)

    if workspace.launcher.run(work, workspace.launcher.conclude):
        workspace.show_view("tune")


def pause(workspace: Workspace) -> None:
    workspace.session.pause()


def stop(workspace: Workspace) -> None:
    workspace.session.stop()


def extend(workspace: Workspace) -> None:
    contents = workspace.session.opened
    unit = "seconds" if contents.scenario and contents.scenario.tuning.time_budget else "runs"
    proposed = round(contents.stages[0].budget)
    more, agreed = QInputDialog.getInt(workspace.window(), "Extend", f"More {unit}:", proposed, 1)
    if agreed:
        tune(workspace, more)


def validate(workspace: Workspace, then: str = "decide") -> None:
    steps = workspace.session.archive.steps
    runs = VALIDATION_RUNS if steps.location == workspace.launcher.demo else None
    workspace.launcher.run(
        lambda options: steps.validate(runs, **options), lambda _: workspace.show_view(then)
    )


def against(workspace: Workspace) -> None:
    """Validate beside the configurations in a file."""

    def show(_: object) -> None:
        workspace.show_view("decide")
        cast("DecideView", workspace.views["decide"]).show_rivals()

    session, kinds = workspace.session, "Configurations (*.csv *.txt *.tsv);;All files (*)"
    folder, steps = str(session.opened.path.parent), session.archive.steps
    if name := QFileDialog.getOpenFileName(workspace.window(), "Compare with", folder, kinds)[0]:
        workspace.launcher.run(lambda options: steps.validate(against=name, **options), show)


def decide_now(workspace: Workspace) -> None:
    workspace.launcher.judge("decide")


def ask(workspace: Workspace, *, if_worthwhile: bool = False) -> None:
    """Make the runs that the best question needs, if any can be made, and offer it.

    With `if_worthwhile`, a further question that would change little gives way to deciding.
    """

    def offer() -> None:
        workspace.compare.offer_first_pair()
        workspace.show_view("answer")

    def go_on(worthwhile: bool) -> None:
        if not session.can_edit or session.opened.location != steps.location:
            return
        if worthwhile:
            offer()
        else:
            session.stop_asking("No more questions: another answer would change little.")
            workspace.launcher.judge("decide")

    def weigh(_: object) -> None:
        if if_worthwhile and session.scoring.choices:
            judge = partial(_is_worthwhile, session.as_shown(), session.instance)
            workspace.background.request(judge, go_on)
        else:
            offer()

    session = workspace.session
    steps, instance = session.archive.steps, session.opened.instances[session.instance]
    if session.opened.elites:
        workspace.launcher.run(lambda options: steps.shortlist(instance, **options), weigh)
    else:
        offer()


def _is_worthwhile(contents: Contents, instance: int) -> bool:
    best = questions(contents, instance)[:1]
    return any(not caveat(contents, instance, each.left, each.right) for each in best)


def top_up(workspace: Workspace, configurations: Sequence[int], instance: int) -> None:
    contents, steps = workspace.session.opened, workspace.session.archive.steps
    names, where = list(map(contents.name, configurations)), contents.instances[instance]
    workspace.launcher.run(lambda options: steps.top_up(names, where, **options))


def ablate(workspace: Workspace) -> None:
    steps = workspace.session.archive.steps
    workspace.launcher.run(lambda options: steps.ablate(**options))

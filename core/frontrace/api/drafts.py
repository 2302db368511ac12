"""What a front end needs to draft, check and describe a change. Nothing here writes an archive."""

from frontrace.editing.choosing import (
    contradictions,
    describe_choice,
    make_choice,
    make_statement,
    suggested_goal,
)
from frontrace.editing.import_origins import Plan
from frontrace.editing.importing import (
    check_results,
    column_order,
    merge_objectives,
    prepare,
    with_objectives,
)
from frontrace.editing.metric_choice import with_metric
from frontrace.tuning.attaching import check_attachable
from frontrace.tuning.changes import WayOn
from frontrace.tuning.final_phases import USUAL_RUNS, USUAL_TRAININGS
from frontrace.tuning.fingerprints import TargetChanged, list_changes
from frontrace.tuning.moving import located
from frontrace.tuning.preflight import Trial, first_command, try_once
from frontrace.tuning.starting import with_settings
from frontrace.tuning.validation import DEFAULT_RUNS

__all__ = [
    "DEFAULT_RUNS",
    "USUAL_RUNS",
    "USUAL_TRAININGS",
    "Plan",
    "TargetChanged",
    "Trial",
    "WayOn",
    "check_attachable",
    "check_results",
    "column_order",
    "contradictions",
    "describe_choice",
    "first_command",
    "list_changes",
    "located",
    "make_choice",
    "make_statement",
    "merge_objectives",
    "prepare",
    "suggested_goal",
    "try_once",
    "with_metric",
    "with_objectives",
    "with_settings",
]

"""What cannot be done with a file that is counted in passes, because it needs the rows one by one."""

from rarity_core.data import limits
from rarity_core.evaluation.rules import needs_every_threshold
from rarity_core.messages import InputError, WayOut, quoted
from rarity_core.project.description import Project
from rarity_core.project.tables.in_use import derived_names

MOST_CLASSES = 10


def refusal(what: str, *ways_out: WayOut, advice: str = "") -> InputError:
    """`what` continues "That does not work with …"."""
    return InputError(
        f"This file is too large to be held in memory, as one of over {limits.MAX_ROWS:,} rows is, so its negatives "
        f"are only counted. That does not work with {what}. {advice or 'Leave that out, or use fewer rows.'}",
        *ways_out,
    )


def _in_use(project: Project) -> dict[str, object]:
    roles, source, report = project.columns, project.source, project.report
    return {
        "many labels": roles.label_scores,
        "a decision among several classes": roles.decides_classes,
        "readers": roles.reader or source.readings.rating_columns,
        "follow-up time": roles.time,
        "an audit": roles.audit,
        "runs": roles.run,
        "segments": roles.segment,
        "calibration": roles.risks or roles.risks_in_percent or project.calibrated,
        "a confidence in predicted classes": roles.confidence_in,
        "a screen of markers": project.screen.is_on,
        "a combined or computed score": derived_names(project) or project.held_out,
        "a joined file": source.join,
        "a column for each class": source.classes,
        "test rows": project.rows.test_where,
        "a second file": project.second_file,
        "subgroups": project.checks.subgroup_columns and report.with_subgroups,
        "a list of every cut-off": report.with_cutoffs,
        "rule-out and rule-in zones": report.with_zones,
        "the patients' characteristics": project.checks.characteristics,
        "a capacity beside sampling weights": project.decision.capacity and roles.weight,
        "a bootstrap of the threshold beside weights or amounts": report.with_stability
        and "with_stability" not in report_parts(project),
    }


def check_rule(project: Project) -> None:
    """The dashboard needs no such check, since its panel says when a rule finds no threshold."""
    if needs_every_threshold(project.decision.rule):
        raise refusal(f"a search for {project.decision.rule.text}", "threshold", "optimize")


def check_study(project: Project) -> None:
    roles = project.columns
    for what, is_used in _in_use(project).items():
        if is_used:
            raise refusal(what)
    if roles.group:
        advice = "Use fewer rows, or take each row as an independent case, which makes the intervals too narrow."
        raise refusal(
            f"groups, such as the rows of one {quoted(roles.group)}", {"as_is": "repeated_ids"}, advice=advice
        )
    if len(roles.scores) > 1:
        raise refusal("several scores, whose tests pair their rows", advice="Evaluate one score at a time.")
    if not roles.scores:
        raise InputError("Choose the column of scores.", "scores")


def saving_refusal() -> InputError:
    return refusal("a saved project, which holds its rows", "export", advice="Export the rule instead.")


def report_parts(project: Project) -> list[str]:
    """The settings that add a part to a report, as far as they work."""
    roles = project.columns
    return ["with_guarantee", "with_sample_size", *([] if roles.weight or roles.amount else ["with_stability"])]

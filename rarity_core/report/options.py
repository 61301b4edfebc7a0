"""The keywords and flags that say what more a report holds, and how its figure looks. None means "not given"."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from rarity_core.data.table import unknown_name
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.evaluation.metrics import metric_named
from rarity_core.inference.results import Evaluation
from rarity_core.messages import InputError, quoted
from rarity_core.project.description import Checks, NextStudy, Project, ReportSettings
from rarity_core.project.edits import Names, names_in, updated
from rarity_core.report.pictures import require_kind
from rarity_core.report.sections.validation import next_study_size

_EXPECTED = [field.name for field in fields(NextStudy) if field.name != "goal"]


def score_column(result: Evaluation, name: str) -> str:
    """By its heading or by its display name."""
    try:
        return result.scores[str(name)].column
    except KeyError:
        raise unknown_name("score", name, [score.column for score in result.scores]) from None


@dataclass(frozen=True)
class ReportOptions:
    guarantee: float | None = None
    confidence: float | None = None
    rule_out: float | None = None
    rule_in: float | None = None
    next_study: str | None = None
    expect: Mapping[str, float] | None = None
    figure: str | None = None
    curves: Names | None = None
    curve_labels: Mapping[str, str] | None = None
    plot_metrics: Names | None = None
    x_label: str | None = None
    y_label: str | None = None
    width: float | None = None
    type_size: float | None = None
    greyscale: bool | None = None
    legend: str | None = None
    band: bool | None = None
    points: bool | None = None
    dpi: int | None = None

    @property
    def is_empty(self) -> bool:
        return all(getattr(self, field.name) is None for field in fields(self))

    def _next_study(self, result: Evaluation, earlier: NextStudy) -> NextStudy:
        if self.next_study not in (None, "margin", "auc"):
            raise InputError(
                f'The next study is for "margin" or "auc", not {quoted(self.next_study)}.', "--next-study auc"
            )
        for name, value in (self.expect or {}).items():
            if name not in _EXPECTED:
                raise unknown_name("figure", name, _EXPECTED, "--expect sensitivity=0.9")
            if not 0 < value < 1:
                raise InputError(
                    f"The {name} is above 0 and below 1 (90% is 0.9), not {value:g}.", f"--expect {name}=0.9"
                )
        study = updated(earlier, goal=self.next_study, **(self.expect or {}))
        if self.expect:
            try:
                next_study_size(result, study)
            except InputError as error:
                raise InputError(str(error), "--expect NAME=VALUE") from None
        return study

    def _checks(self, result: Evaluation, earlier: Checks) -> Checks:
        for share in (self.rule_out, self.rule_in):
            if share is not None and not 0.5 <= share <= 0.999:
                raise InputError(
                    f"To rule out or in takes a share from 0.5 to 0.999, not {share:g}.", "--rule-out 0.95"
                )
        metrics = names_in(self.plot_metrics)
        return updated(
            earlier,
            guarantee=updated(earlier.guarantee, sensitivity=self.guarantee, confidence=self.confidence),
            rule_out_sensitivity=self.rule_out,
            rule_in_specificity=self.rule_in,
            next_study=self._next_study(result, earlier.next_study),
            plotted_metrics=tuple(metric_named(metric_key(name)).key for name in metrics) if metrics else None,
        )

    def _hidden(self, result: Evaluation) -> tuple[str, ...] | None:
        if self.curves is None:
            return None
        shown = [score_column(result, name) for name in names_in(self.curves) or ()]
        if not shown:
            raise InputError("A figure needs at least one curve.", "--curve COL")
        return tuple(score.column for score in result.scores if score.column not in shown)

    def _settings(self, result: Evaluation, earlier: ReportSettings) -> ReportSettings:
        if self.figure is not None:
            require_kind(result, self.figure)
        settings = earlier.with_figure(self.figure or earlier.figure)
        labels = dict(settings.style.labels)
        labels |= {score_column(result, name): str(label) for name, label in (self.curve_labels or {}).items()}
        plain = ("x_label", "y_label", "width", "type_size", "greyscale", "legend", "band", "points", "dpi")
        given: dict[str, Any] = {name: getattr(self, name) for name in plain}
        style = updated(settings.style, hidden=self._hidden(result), labels=tuple(labels.items()), **given)

        def asked(*values: object) -> bool | None:
            return True if any(value is not None for value in values) else None

        return updated(
            settings,
            style=style,
            with_guarantee=asked(self.guarantee, self.confidence),
            with_zones=asked(self.rule_out, self.rule_in),
            with_sample_size=asked(self.next_study, self.expect),
        )

    def applied(self, project: Project, result: Evaluation) -> Project:
        """None of these choices changes the evaluation itself."""
        return replace(
            project, checks=self._checks(result, project.checks), report=self._settings(result, project.report)
        )

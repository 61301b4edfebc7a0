"""The API's keywords and the command line's flags as edits to a project. None means that one was not given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from rarity_core.comparison.judge import FIELDS_OF, Judge, judge_key
from rarity_core.data.labels import classes_of, require_two
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.operating_point import Cutoff
from rarity_core.messages import InputError, quoted
from rarity_core.project.edits import Names as Names
from rarity_core.project.edits import names_in, updated, with_comparison
from rarity_core.project.open_project import OpenProject
from rarity_core.project.question import comparison_question
from rarity_core.project.study_keywords import StudyOptions

Threshold = float | str | None  # a text is "rule", a number, or one of the score's words


def _threshold(given: Any) -> Threshold:
    if given is None or isinstance(given, str):
        return given
    return float(str(given) if isinstance(given, np.floating) else given)  # a 32-bit 1.3 is 1.3, as in a table


def _number_for(opened: OpenProject, ranking: Ranking, threshold: Threshold) -> float | None:
    """For ratings in words, even a number such as 3 names a rating."""
    if threshold is None or not (isinstance(threshold, str) or ranking.scores.scale.is_ordinal):
        return threshold
    return opened.table().number_for(ranking.column, str(threshold))


def _require_label(opened: OpenProject) -> None:
    if not opened.project.columns.label:
        raise InputError("Say which column holds the true classes.", "--label COL")


@dataclass(frozen=True)
class EvaluationOptions:
    scores: Names | None = None
    lower: Names | None = None
    count: str | None = None
    threshold: float | str | Sequence[Threshold] | None = None
    optimize: str | None = None
    at_least: Mapping[str, float] | None = None
    at_most: Mapping[str, float] | None = None
    prevalence: float | None = None
    cost_fp: float | None = None
    cost_fn: float | None = None
    f_lambda: float | None = None
    max_fpr: float | None = None
    interval: str | None = None
    level: float | None = None
    seed: int | None = None
    stability: bool | None = None
    study: StudyOptions = field(default_factory=StudyOptions)

    @property
    def is_empty(self) -> bool:
        return self.study.is_empty and all(
            getattr(self, each.name) is None for each in fields(self) if each.name != "study"
        )

    @property
    def names_a_rule(self) -> bool:
        return bool(self.optimize or self.at_least or self.at_most)

    @property
    def _has_own_score(self) -> bool:
        """With a column for each class, the stacked measurements are called "value"."""
        return names_in(self.scores) not in (None, ("value",))

    def _thresholds(self) -> list[Threshold]:
        if self.threshold is None:
            return []
        is_single = isinstance(self.threshold, str) or np.ndim(np.array(self.threshold, dtype=object)) == 0
        return [_threshold(each) for each in ([self.threshold] if is_single else self.threshold)]  # type: ignore[union-attr]

    def _rule(self, earlier: Criterion) -> Criterion:
        """A limit replaces an earlier one on the same side of the same metric."""
        constraints = {(limit.key, limit.at_least): limit for limit in earlier.constraints}
        for at_least, given in ((True, self.at_least), (False, self.at_most)):
            for key, value in (given or {}).items():
                constraints[metric_key(key), at_least] = Constraint(metric_key(key), at_least, float(value))
        return Criterion(metric_key(self.optimize or earlier.objective), tuple(constraints.values()))

    def apply_to_choices(self, opened: OpenProject) -> None:
        """The part that needs no sorted scores."""
        thresholds = self._thresholds()
        if thresholds and self.names_a_rule and "rule" not in thresholds:
            raise InputError("Give a threshold or a rule to find one, not both.", "--threshold T, or --optimize METRIC")
        project = opened.project
        decision = project.decision
        decision = updated(
            decision,
            rule=self._rule(decision.rule),
            assumptions=updated(
                decision.assumptions,
                prevalence=self.prevalence,
                cost_fp=self.cost_fp,
                cost_fn=self.cost_fn,
                f_lambda=self.f_lambda,
            ),
            intervals=updated(decision.intervals, method=self.interval, level=self.level, seed=self.seed),
            max_fpr=self.max_fpr,
        )
        if self.scores is not None:
            decision = replace(decision, active=None)
        opened.project = replace(
            project,
            columns=updated(
                project.columns, scores=names_in(self.scores), lower=names_in(self.lower), count=self.count
            ),
            decision=decision,
            report=updated(project.report, with_stability=self.stability),
        )
        self.study.apply(opened)

    def apply(self, opened: OpenProject) -> None:
        self.study.apply_class_columns(opened, has_scores=self._has_own_score)
        _require_label(opened)
        self.apply_to_choices(opened)
        opened.settle_columns(check_lower=self.lower is not None)

        rankings = opened.rankings_in_view()
        thresholds = self._thresholds()
        if self.names_a_rule and not thresholds:
            thresholds = ["rule"]
        if len(thresholds) == 1:
            thresholds = [thresholds[0] for _ in rankings]
        if thresholds and len(thresholds) != len(rankings):
            raise InputError(f"Give one threshold, or one for each of the {len(rankings)} scores.", "--threshold T")

        decision = opened.project.decision
        for ranking, threshold in zip(rankings, thresholds, strict=False):
            if threshold != "rule":
                decision = decision.with_cutoff(ranking, Cutoff(_number_for(opened, ranking, threshold)))
            elif problem := ranking.problem(decision.rule, decision.assumptions):
                raise InputError(problem)
            else:
                decision = decision.with_cutoff(ranking, None)
        if self.stability and not any(decision.point_of(ranking).origin == "rule" for ranking in rankings):
            raise InputError("Only a rule's choice can be bootstrapped, not a fixed threshold.", "--optimize METRIC")
        opened.set("decision", decision)


@dataclass(frozen=True)
class ComparisonOptions:
    drop: Names | None = None
    numeric: Names | None = None
    categorical: Names | None = None
    group: str | None = None
    date: str | None = None
    gap: float | None = None
    all_classes: bool | None = None
    tune: bool | None = None
    methods: Names | None = None
    settings: Mapping[str, object] | None = None
    derive: Names | None = None
    rises: Names | None = None
    falls: Names | None = None
    learner: str | None = None
    folds: int | None = None
    repeats: int | None = None
    seed: int | None = None
    judge: str | None = None
    max_fpr: float | None = None
    cost_fp: float | None = None
    cost_fn: float | None = None
    capacity: int | None = None

    def _judge(self, earlier: Judge) -> Judge:
        given = {name: getattr(self, name) for names in FIELDS_OF.values() for name in names}
        judge = updated(earlier, metric=self.judge and judge_key(self.judge), **given)
        for metric, names in FIELDS_OF.items():
            idle = [name for name in names if given[name] is not None]
            if idle and metric != judge.metric:
                text = f"{quoted(idle[0])} acts only when the verdict is judged by {quoted(metric)}."
                raise InputError(text, f"--judge {metric}")
        return judge

    def apply(self, opened: OpenProject, is_search: bool = False) -> None:
        _require_label(opened)
        opened.set("judge", self._judge(opened.project.judge))
        earlier = with_comparison(opened.project).comparison
        assert earlier
        given = {name: _setting(value) for name, value in (self.settings or {}).items()}
        features = updated(
            earlier.features,
            drop=names_in(self.drop),
            numeric=names_in(self.numeric),
            categorical=names_in(self.categorical),
            group=self.group,
            date=self.date,
            gap=self.gap,
            all_classes=self.all_classes,
        )
        settings = updated(
            earlier,
            features=features,
            methods=names_in(self.methods) or None,
            settings=tuple(sorted((dict(earlier.settings) | given).items())),
            derive=names_in(self.derive),
            rises=names_in(self.rises),
            falls=names_in(self.falls),
            learner=self.learner,
            folds=self.folds,
            repeats=self.repeats,
            seed=self.seed,
            tune=self.tune,
        )
        if features.date and (self.repeats or 1) > 1:
            raise InputError("Folds that follow time cannot be shuffled, so they cannot be repeated.", "--repeats 1")
        if features.all_classes and self.judge and judge_key(self.judge) != "auc":
            raise InputError("A comparison on every class is judged by Hand and Till's AUC. Leave out the judge.")
        if features.all_classes and opened.project.columns.positive is None:
            classes = require_two(classes_of(opened.file_table(), opened.project.columns.label))
            opened.set("columns.positive", classes.proposed_positive())
        opened.set("comparison", settings)
        opened.set("search.is_main", is_search)
        opened.settle_label()
        opened.comparisons.check_settings(comparison_question(opened.project), given, is_search)


def _setting(value: object) -> int | float | str:
    if isinstance(value, np.generic):
        value = value.item()
    return value if isinstance(value, int | float) else str(value)

"""Freezing the rules of an open project."""

from dataclasses import replace

from rarity_core.data.limits import unless_refused
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.frozen.freezing import class_rule, freeze, label_rule, rule_at
from rarity_core.frozen.rule import AlsoSeen, DecisionRule
from rarity_core.inference.thresholds.optimism import Choice
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import exposure_of_test_rows, with_any_test


def frozen_rule(opened: OpenProject, score: str | None = None) -> DecisionRule:
    """The frozen rule of the score in view, or of this one, with what to expect of it."""
    is_whole = score or opened.project.columns.label_scores
    result = with_any_test(opened, opened.whole_evaluation() if is_whole else opened.evaluation_of_first())
    return freeze(replace(result, project=opened.project), score)


def _rule_of(opened: OpenProject, analysis: Analysis, ranking: Ranking) -> DecisionRule:
    project = opened.project
    decision = project.decision
    point = decision.point_of(analysis, ranking)
    exposure = exposure_of_test_rows(opened, ranking, point) if project.rows.test_where else None
    also_seen = AlsoSeen(exposure in ("all", "some"), decision.files_seen(ranking) if point.is_set_by_hand else ())
    choice = Choice(decision.rule, decision.assumptions)
    return rule_at(analysis, ranking, point, choice, project.source.digest, project.frozen, also_seen)


def frozen_rules(opened: OpenProject) -> tuple[DecisionRule, ...]:
    """Of every score that can be frozen. They lack what to expect, which takes long to work out."""
    project = opened.project
    rules = []
    with unless_refused():  # choices that do not fit the data yet have no rules
        analysis = opened.whole_analysis()
        if analysis.of_labels:
            parts = [_rule_of(opened, each, each.rankings[0]) for each in analysis.of_labels]
            return (label_rule(analysis, parts, project.frozen),)
        if analysis.classes:
            return (class_rule(analysis, project.decision.classes, project.source.digest, project.frozen),)
        for ranking in analysis.rankings:
            with unless_refused():
                rules.append(_rule_of(opened, analysis, ranking))
    return tuple(rules)

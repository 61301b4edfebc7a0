"""Freezing the rules of an open project."""

from contextlib import suppress
from dataclasses import replace

from rarity_core.frozen.freezing import class_rule, freeze, label_rule, rule_at
from rarity_core.frozen.rule import DecisionRule
from rarity_core.inference.thresholds.optimism import Choice
from rarity_core.messages import InputError
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import with_any_test


def frozen_rule(opened: OpenProject, score: str | None = None) -> DecisionRule:
    """The frozen rule of the score in view, or of this one, with what to expect of it."""
    is_whole = score or opened.project.columns.label_scores
    result = with_any_test(opened, opened.whole_evaluation() if is_whole else opened.evaluation_of_first())
    return freeze(replace(result, project=opened.project), score)


def frozen_rules(opened: OpenProject) -> tuple[DecisionRule, ...]:
    """Of every score that can be frozen. They lack what to expect, which takes long to work out."""
    project = opened.project
    decision = project.decision
    choice = Choice(decision.rule, decision.assumptions)
    rules = []
    with suppress(InputError):  # choices that do not fit the data yet have no rules
        analysis = opened.whole_analysis()
        if analysis.of_labels:
            at = ((each, each.rankings[0], decision.point_of(each.rankings[0])) for each in analysis.of_labels)
            parts = [rule_at(*each, choice, project.source.digest, project.frozen) for each in at]
            return (label_rule(analysis, parts, project.frozen),)
        if analysis.classes:
            return (class_rule(analysis, decision.classes, project.source.digest, project.frozen),)
        for ranking in analysis.rankings:
            point = decision.point_of(ranking)
            with suppress(InputError):
                rules.append(rule_at(analysis, ranking, point, choice, project.source.digest, project.frozen))
    return tuple(rules)

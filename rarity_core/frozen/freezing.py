"""From an evaluation to its rule."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from rarity_core.data.design.units import sums_by
from rarity_core.data.scores import Scores
from rarity_core.data.segments import NO_SEGMENT, Cut, SegmentThresholds
from rarity_core.data.table import name_among
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.classes.choice import OBJECTIVES, ClassChoice
from rarity_core.evaluation.classes.deciders import ABSTAINED, Decider, StageCutoffs
from rarity_core.evaluation.classes.picking import acting, decider_of
from rarity_core.frozen.decisions import BySegment, ClassScore, HighestClass, Stages, Threshold
from rarity_core.frozen.decisions.threshold import Direction
from rarity_core.frozen.mapping import FileMapping, mapped
from rarity_core.frozen.own_data import profile_of, rounded, rule_on, score_of, without_score
from rarity_core.frozen.rounding import frozen_threshold
from rarity_core.frozen.rule import AlsoSeen, ChosenOn, DecisionRule, Expected, Figure, with_labels
from rarity_core.frozen.scores import (
    Rated,
)
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.shared_rows import case_count
from rarity_core.inference.thresholds.operating_point import OperatingPoint
from rarity_core.inference.thresholds.optimism import Choice
from rarity_core.messages import InputError
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult

_EXPECTED = ("auc", "sensitivity", "specificity", "ppv", "npv", "f1", "youden")
_NOTHING_ELSE = AlsoSeen()
Rules = tuple[DecisionRule, ...]


def _how(point: OperatingPoint, choice: Choice) -> str:
    if point.origin == "rule":
        return f"chosen for {choice[0].text}"
    if promise := point.guarantee:
        return f"chosen to guarantee a sensitivity of {promise.sensitivity:g}, with {promise.confidence:.0%} confidence"
    if point.origin == "prespecified":
        return "fixed before these data were seen"
    return "set directly"


def _direction(scores: Scores) -> Direction:
    return "lower" if scores.lower else "higher"


def by_segment(scores: Scores, cut: SegmentThresholds) -> BySegment:
    assert scores.segments
    own = tuple((name, threshold) for name, threshold in cut.own if name != NO_SEGMENT)
    sharing = tuple(name for name in scores.segments.names if not cut.has_own(name))
    return BySegment(_direction(scores), cut.column, own, cut.shared, sharing, cut.bands)


def _cutting(analysis: Analysis, ranking: Ranking, cut: Cut) -> Threshold | BySegment:
    scores = ranking.scores
    exact = partial(frozen_threshold, score_of(analysis, ranking.column), analysis.data.table, scores)
    if isinstance(cut, SegmentThresholds):
        return by_segment(scores, cut).moved(exact)
    threshold = exact(cut)
    return Threshold(_direction(scores), threshold, None if threshold is None else scores.scale.words.get(threshold))


def rule_at(
    analysis: Analysis,
    ranking: Ranking,
    point: OperatingPoint,
    choice: Choice,
    digest: str | None = None,
    earlier: Rules = (),
    also_seen: AlsoSeen = _NOTHING_ELSE,
) -> DecisionRule:
    """Without what to expect of it. If the threshold is still that of one of the `earlier` rules, it is that rule."""
    table = analysis.data.table
    scores = ranking.scores
    score = score_of(analysis, ranking.column)
    kept = next((part for rule in earlier for part in rule.parts if part.score.heading == ranking.column), None)
    if kept and point.frozen_on:
        orders = ((score.column, score.words),) if isinstance(score, Rated) else ()
        outcome = replace(kept.outcome, label=analysis.roles.label)
        return mapped(replace(kept, outcome=outcome), FileMapping(positive=analysis.roles.positive, orders=orders))
    sizes = (case_count(scores), scores.cases(scores.labels))
    chosen_on = ChosenOn(table.name, digest, *sizes, _how(point, choice), assumptions=choice[1], also_seen=also_seen)
    profile = profile_of(scores, scores.flagged(point.cut), without_score(table, ranking.column), choice[1].prevalence)
    if table.pools:
        lacking = table.rows_among(without_score(table, ranking.column))
        profile = replace(profile, undecided=rounded(lacking / table.row_sizes.sum()))
    return rule_on(analysis, ranking.column, _cutting(analysis, ranking, point.cut), chosen_on, profile)


def _among_classes(analysis: Analysis, decider: Decider) -> HighestClass | Stages:
    rows = analysis.classes
    assert rows
    scores = [score_of(analysis, column) for column in rows.columns]
    if isinstance(decider, StageCutoffs):
        exact = partial(frozen_threshold, scores[0], analysis.data.table, rows.design)
        return Stages(_direction(rows.design), rows.names, decider.cutoffs).moved(exact)
    return HighestClass(tuple(map(ClassScore, rows.names, scores, decider.weights)), decider.abstain_below)


def kept_class_rule(analysis: Analysis, choice: ClassChoice, earlier: Rules) -> DecisionRule | None:
    """The one of the `earlier` rules that still decides among the analysis's classes."""
    rows = analysis.classes
    if rows is None or acting(rows, choice).objective:
        return None
    for rule in earlier:
        decision = rule.decision
        is_alike = isinstance(decision, HighestClass | Stages) and decision.decider == decider_of(rows, choice)
        if is_alike and tuple(score.heading for score in rule.deciding) == rows.columns:
            return rule
    return None


def class_rule(analysis: Analysis, choice: ClassChoice, digest: str | None = None, earlier: Rules = ()) -> DecisionRule:
    """As `rule_at`, for a decision among several classes."""
    rows = analysis.classes
    assert rows
    if kept := kept_class_rule(analysis, choice, earlier):
        return kept
    table = analysis.data.table
    choice = acting(rows, choice)
    decider = decider_of(rows, choice)
    decided = decider.decide(rows.values)
    has_class = decided != ABSTAINED
    lacks_score = np.any([without_score(table, column) for column in rows.columns], axis=0)
    shares = sums_by(decided[has_class], rows.mass[has_class], len(rows.names)) / rows.mass.sum()
    profile = profile_of(replace(rows.design, values=rows.highest), has_class, lacks_score)
    how = f"chosen for {OBJECTIVES[choice.objective]}" if choice.objective else "set directly"
    asked = ClassChoice(
        choice.objective, costs=choice.costs, abstain_cost=choice.abstain_cost, min_coverage=choice.min_coverage
    )
    sizes = (case_count(rows.design), rows.design.cases(rows.design.labels))
    chosen_on = ChosenOn(table.name, digest, *sizes, how, among_classes=asked)
    profile = replace(profile, shares=tuple(map(rounded, shares)))
    return rule_on(analysis, analysis.rankings[0].column, _among_classes(analysis, decider), chosen_on, profile)


def label_rule(analysis: Analysis, parts: list[DecisionRule], earlier: Rules = ()) -> DecisionRule:
    """From the rule of each of the analysis's labels. If none has changed, it is the one of the `earlier` rules."""
    if kept := next((rule for rule in earlier if set(parts) <= set(rule.parts)), None):
        return kept
    columns = {each.column: each for part in parts for each in part.reading.columns}
    hows = list(dict.fromkeys(part.chosen_on.how for part in parts))
    seen = [part.chosen_on.also_seen for part in parts]
    files = dict.fromkeys(file for each in seen for file in each.files)
    also_seen = AlsoSeen(any(each.test_rows for each in seen), tuple(files))
    first = parts[0]
    rule = replace(
        first,
        title="",
        unit="",
        reading=replace(first.reading, columns=tuple(columns.values())),
        outcome=replace(first.outcome, positive=analysis.roles.positive or "yes"),
        chosen_on=replace(first.chosen_on, how=", or ".join(hows), also_seen=also_seen),
    )
    return with_labels(rule, parts)


def _figures(result: Evaluation, estimates: Mapping[str, Estimate], keys: tuple[str, ...], basis: str) -> Expected:
    figures = []
    for key in (key for key in keys if key in estimates and estimates[key].is_defined):
        estimate = estimates[key]
        bounds = map(rounded, (estimate.low, estimate.high) if estimate.has_interval else ())
        figures.append(Figure(key, rounded(estimate.value), *bounds))
    return Expected(basis, result.request.intervals.level, tuple(figures))


def _from_test(test: Evaluation) -> str:
    table = test.analysis.data.table
    return f"from the test rows ({table.part})" if table.part else f"from a test on {table.name}"


def _expected(result: Evaluation, score: ScoreResult) -> Expected:
    if result.test and score.column in result.tested and score.column not in result.seen_by:
        estimates = result.test.scores[result.tested.index(score.column)].estimates()
        return _figures(result, estimates, _EXPECTED, _from_test(result.test))
    basis = "corrected for optimism" if score.expected else "as observed in these data"
    return _figures(result, {"auc": score.auc, **(score.expected or score.metrics)}, _EXPECTED, basis)


def _expected_in_all(result: Evaluation) -> Expected:
    """The totals of many classes or labels."""
    own = result.classes or result.labels
    assert own
    keys: tuple[str, ...] = ("macro_f1", "micro_f1") if result.labels else ("accuracy", "balanced_accuracy", "macro_f1")
    if result.classes and result.classes.can_abstain:
        keys = (*keys, "coverage")
    if result.test and not result.seen_by and (tested := result.test.classes or result.test.labels):
        return _figures(result, tested.totals, keys, _from_test(result.test))
    basis = "corrected for optimism" if own.expected else "as observed in these data"
    return _figures(result, own.expected or own.totals, keys, basis)


def _also_seen(result: Evaluation, ranking: Ranking, point: OperatingPoint) -> AlsoSeen:
    has_test_rows = result.test is not None and bool(result.test.analysis.data.table.part)
    files = result.project.decision.files_seen(ranking) if result.project and point.is_set_by_hand else ()
    return AlsoSeen(has_test_rows and result.seen_by.get(ranking.column) in ("all", "some"), files)


def place_of_score(names: list[tuple[str, str]], wanted: str | int | None) -> int:
    """Among scores that each have a heading and a display name. None stands for the first."""
    if not isinstance(wanted, str):
        if not -len(names) <= (wanted or 0) < len(names):
            raise InputError(f"There is no score number {wanted}. They are counted from 0 to {len(names) - 1}.")
        return wanted or 0
    places = {name: place for place, pair in enumerate(names) for name in pair}
    return places[name_among(wanted, places, {})]


def freeze(result: Evaluation, score: str | int | None = None) -> DecisionRule:
    """The rule of the first score, or of this one. Many classes or labels have one rule for them all."""
    project = result.project
    has_bytes = project and result.analysis.data.table.reading.format != "DataFrame"
    digest = project.source.digest if project and has_bytes else None
    earlier = project.frozen if project else ()
    if result.classes:
        rule = class_rule(result.analysis, result.classes.choice, digest, earlier)
        return rule if rule in earlier else replace(rule, expected=_expected_in_all(result))
    if result.labels:
        parts = []
        for each in result.labels.evaluations:
            ranking, point = each.analysis.rankings[0], each.scores[0].point
            also_seen = _also_seen(result, ranking, point)
            parts.append(rule_at(each.analysis, ranking, point, each.request.choice, digest, earlier, also_seen))
        rule = label_rule(result.analysis, parts, earlier)
        return rule if rule in earlier else replace(rule, expected=_expected_in_all(result))
    ranking, chosen = result.ranked[place_of_score([(each.column, each.name) for each in result.scores], score)]
    also_seen = _also_seen(result, ranking, chosen.point)
    rule = rule_at(result.analysis, ranking, chosen.point, result.request.choice, digest, earlier, also_seen)
    if chosen.point.frozen_on and earlier:
        return rule
    return replace(rule, expected=_expected(result, chosen))

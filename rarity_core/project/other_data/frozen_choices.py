"""Frozen rules as a project's choices: putting them in force, and letting the choices be made again."""

from dataclasses import replace

from rarity_core.data.multilabel.rows import with_pairs
from rarity_core.data.ratings import Rating
from rarity_core.data.scores import Roles
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.frozen.decisions import BySegment, EachLabel, HighestClass, Stages, Threshold
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import Rated
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.project.description import Project
from rarity_core.project.other_data.seen import Seen
from rarity_core.project.saved_cutoffs import Direction, ScoreCutoff

# As `min_segment`, where thresholds are only tested. The limit on how many a search can choose then does not act.
NONE_ALONE = 10**12


def with_study_of(roles: Roles, rule: DecisionRule) -> Roles:
    """With the roles that the rule's kind of decision needs."""
    decision = rule.decision
    if isinstance(decision, BySegment):
        return replace(roles, segment=decision.column, bands=decision.bands)
    if isinstance(decision, HighestClass):
        pairs = tuple((each.name, each.score.heading) for each in decision.classes)
        return replace(roles, class_scores=pairs, stages=())
    if isinstance(decision, Stages):
        return replace(roles, stages=decision.stages, class_scores=())
    if isinstance(decision, EachLabel):
        pairs = tuple((each.label, each.score.heading) for each in decision.labels)
        lower = tuple(each.score.heading for each in decision.labels if each.decision.lower)
        return replace(with_pairs(roles, pairs), lower=lower)
    return roles


def _frozen_cutoff(rule: DecisionRule, earlier: ScoreCutoff | None, present: tuple[str, ...]) -> ScoreCutoff:
    """It keeps its origin, which acts again if the user chooses again."""
    decision = rule.decision
    assert isinstance(decision, Threshold | BySegment)
    cutoff = earlier.cutoff if earlier else Cutoff(None, "kept")
    cut = decision.threshold if isinstance(decision, Threshold) else decision.cut_for(present)
    word = decision.word if isinstance(decision, Threshold) else None
    return ScoreCutoff(
        Direction(rule.score.heading, decision.lower),
        replace(cutoff.at(cut), frozen_on=rule.chosen_on.file),
        Rating(word, isinstance(rule.score, Rated)) if word else None,
        (earlier and earlier.seen) or (Seen(rule.chosen_on.file),),
    )


def _frozen_class_choice(rule: DecisionRule) -> ClassChoice:
    decision = rule.decision
    choice = replace(rule.chosen_on.among_classes, objective=None)
    if isinstance(decision, Stages):
        return replace(choice, cutoffs=decision.starts, cutoffs_on=(rule.score.heading, decision.lower))
    assert isinstance(decision, HighestClass)
    weights = tuple((each.name, each.weight) for each in decision.classes if each.weight != 1)
    return replace(choice, weights=weights, abstain_below=decision.abstain_below)


def with_rules(project: Project, rules: tuple[DecisionRule, ...], segments: tuple[str, ...] = ()) -> Project:
    """With the decisions and the models of these rules in force. `segments` are as the project's file spells them."""
    roles = project.columns
    cutoffs = {each.on: each for each in project.decision.cutoffs}
    classes = project.decision.classes
    for rule in rules:
        roles = with_study_of(roles, rule)
        if rule.decision.answers:
            classes = _frozen_class_choice(rule)
            continue
        for part in rule.parts:
            on = Direction(part.score.heading, part.decision.lower)
            cutoffs[on] = _frozen_cutoff(part, cutoffs.get(on), segments)
    decision = replace(project.decision, cutoffs=tuple(cutoffs.values()), classes=classes)
    return replace(project, columns=roles, frozen=rules, chooses_again=False, decision=decision)


def thawed_where_seen(project: Project) -> Project:
    """A threshold that was moved while this file was its test is not frozen on it: the file has helped to choose it."""
    cutoffs = tuple(
        replace(each, cutoff=replace(each.cutoff, frozen_on=""))
        if each.cutoff.origin == "direct" and any(view.digest == project.source.digest for view in each.seen)
        else each
        for each in project.decision.cutoffs
    )
    return replace(project, decision=replace(project.decision, cutoffs=cutoffs))


def thawed(project: Project) -> Project:
    """A typed threshold stays, and a rule or a guarantee finds its own."""
    cutoffs = tuple(
        replace(each, cutoff=replace(each.cutoff, frozen_on=""))
        for each in project.decision.cutoffs
        if not (each.cutoff.frozen_on and each.cutoff.origin == "kept")
    )
    classes = project.decision.classes
    for asked in (rule.chosen_on.among_classes for rule in project.frozen):
        if asked.objective and not classes.objective:
            classes = classes.with_objective(asked.objective)
    return replace(project, chooses_again=True, decision=replace(project.decision, cutoffs=cutoffs, classes=classes))

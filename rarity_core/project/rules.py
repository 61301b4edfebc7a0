"""A rule from a rule file or a project, and its test on a file with labels."""

from pathlib import Path

from rarity_core.data.classes.rows import classes_in_stage
from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.labels import classes_of
from rarity_core.frozen.applying import meeting, outside_filter_refusal
from rarity_core.frozen.file import FORMAT, read_rule
from rarity_core.frozen.freezing import place_of_score
from rarity_core.frozen.own_data import held_out_refusal
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError, listed, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.doubts import all_questions
from rarity_core.project.frozen_rules import frozen_rule
from rarity_core.project.open_project import OpenProject
from rarity_core.project.storage.file import SavedProject
from rarity_core.project.storage.inputs import read_input
from rarity_core.results.evaluation import Evaluation

_OTHER_ENDINGS = (".csv", ".tsv", ".gz", ".parquet", ".xlsx", ".sql", ".txt")


def _among(rules: tuple[DecisionRule, ...], score: str | None) -> DecisionRule:
    if rules[0].decision.scores:  # the one rule of all the classes or labels
        return rules[0]
    return rules[place_of_score([(rule.score.heading, rule.name) for rule in rules], score)]


def rule_of_project(saved: SavedProject, score: str | None = None) -> DecisionRule:
    """Of the score in view, or of this one."""
    columns = saved.project.columns
    if not columns.scores:
        raise InputError("The project has no score, and so no rule. Evaluate a score in it, and save it again.")
    if saved.has_data and not saved.lacks_joined_file:
        return frozen_rule(saved.open(), score)
    if not saved.rules:
        raise InputError(
            f"The project holds neither its data nor a rule. Open it with {quoted(saved.project.source.name)}, and "
            "save it again or export its rule."
        )
    active = saved.project.decision.active
    score = score or (active if active in columns.scores else columns.scores[0])
    if any(each.name == score for each in saved.project.held_out):
        raise held_out_refusal(score)
    return _among(saved.rules, score)


def load_rule(path: Path, score: str | None = None) -> DecisionRule:
    """From a rule file, or from a project."""
    name, found = read_input(path)
    if isinstance(found, DataFile):
        if path.suffix.lower() in _OTHER_ENDINGS and FORMAT.encode() not in found.content[:1000]:
            raise InputError(f"{quoted(name)} is no rule file. The rule comes first, as .json or as a saved project.")
        return _among((read_rule(found.content, name),), score)
    return rule_of_project(found, score)


def _require_known_classes(opened: OpenProject) -> None:
    """The analysis refuses them too, but does not know that a class may have been renamed."""
    roles = opened.project.columns
    if not roles.decides_classes:
        return
    classes = classes_of(opened.table(), roles.label)
    places = {name: classes_in_stage(classes, name) for name in roles.stages or dict(roles.class_scores)}
    known = {place for each in places.values() for place in each}
    new = [name for place, name in enumerate(classes.names) if place not in known]
    absent = [name for name, each in places.items() if not each]
    if new and absent:
        raise InputError(
            f"The rule does not know {listed(new)} in {quoted(classes.column)}, and no row has its {listed(absent)}. "
            "If a class has another name here, say which.",
            {"renamed_classes": {absent[0]: new[0]}},
        )


def evaluate_rule(opened: OpenProject) -> Evaluation:
    """`opened` comes from `open_rule_on`, with any further choices. Its open doubts are raised."""
    for rule in opened.project.frozen:
        is_filtered = rule.where and set(rule.where) <= set(opened.project.rows.where)
        if is_filtered and not opened.is_large and not meeting(rule.where, opened.file_table()).any():
            raise outside_filter_refusal(rule, opened.project.source.name)
    if doubts := all_questions(opened):
        raise OpenDoubtsError(doubts)
    _require_known_classes(opened)
    opened.settle_columns()
    opened.project.decision.require_ratings(opened.rankings_in_view())
    return opened.whole_evaluation()

"""For the few options whose place in the project does not hold the value as it was given."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, fields, replace
from pathlib import PurePath
from typing import Any

from rarity_core.comparison.judge import judge_key
from rarity_core.data.conditions import Condition
from rarity_core.data.reshaping import ClassColumns, stacked_names
from rarity_core.data.table import folded, name_among, unknown_name
from rarity_core.data.terms import Combination, calibrated_name, times_amount_name
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.evaluation.metrics import metric_named
from rarity_core.inference.thresholds.operating_point import Cutoff, OperatingPoint
from rarity_core.messages import InputError, quoted
from rarity_core.options.option import Given
from rarity_core.options.pair_kinds import Pair
from rarity_core.options.segment_thresholds import segment_thresholds, typed_by_segment
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import NextStudy, Project
from rarity_core.project.edits import updated, with_calibrated_score, with_class_columns, with_column_name
from rarity_core.project.open_project import OpenProject
from rarity_core.project.storage.inputs import Data, read_input
from rarity_core.project.tables.in_use import derived_names

Writer = Callable[[OpenProject, Any, Given], None]
NO_JOIN = "A join needs both the other file and the column with the IDs."
EXPECTED = [field.name for field in fields(NextStudy) if field.name != "goal"]

# The table


def label(opened: OpenProject, name: str, given: Given) -> None:
    if name.casefold() != opened.project.columns.label.casefold():
        opened.set("columns.positive", None)
    opened.set("columns.label", name)


def ranked_words(opened: OpenProject, _: object, given: Given) -> None:
    """A word is the lowest, the highest or zero, so one that is added to one of these leaves the others."""
    reading = opened.project.source.reading
    new = {name: given.get(name, ()) for name in ("lowest", "highest", "zero")}
    moved = {folded(word) for words in new.values() for word in words}
    kept = {name: [word for word in getattr(reading, name) if folded(word) not in moved] for name in new}
    opened.set("source.reading", updated(reading, **{name: (*kept[name], *new[name]) for name in new}))


def join(opened: OpenProject, data: Data, given: Given) -> None:
    earlier = opened.project.source.join
    on = given.get("on") or (earlier and earlier.on)
    if not on:
        raise InputError(NO_JOIN, {"join": "FILE", "on": "COL"})
    name, file = read_input(data)
    if not isinstance(file, DataFile):
        raise InputError(f"{quoted(name)} is a project. Join a file of data.", "join")
    opened.join(name, file, on)
    if earlier:
        opened.set("source.join.unmatched", earlier.unmatched)
    if earlier and PurePath(name).suffix.lower() == PurePath(earlier.name).suffix.lower():
        opened.set("source.join.sheet", earlier.sheet)


def class_columns(opened: OpenProject, _: object, given: Given) -> None:
    """With a score, the two columns hold counts. Without one, their stacked measurements are called "value"."""
    if "cases" not in given or "controls" not in given:
        raise InputError(
            "Name both columns: that of the cases and that of the controls.", {"cases": "COL", "controls": "COL"}
        )
    opened.set("source.classes", None)
    table = opened.file_table()
    are_counts = given.get("scores") not in (None, ("value",))
    columns = ClassColumns(table.real_name(given["cases"]), table.real_name(given["controls"]), are_counts)
    stacked_label, stacked_value = stacked_names(table, columns)
    if opened.project.columns.label not in ("", stacked_label):
        raise InputError("With a column for each class there is no label column. Leave out the label.")
    if folded(str(given.get("positive", columns.cases))) != folded(columns.cases):
        raise InputError("With a column for each class, the cases are the positive class. Leave out the positive.")
    if are_counts and given.get("count", stacked_value) != stacked_value:
        raise InputError("The columns of the cases and of the controls hold the counts already. Leave out the count.")
    opened.project = with_class_columns(opened.project, table, columns)


def conditions(place: str) -> Writer:
    def write(opened: OpenProject, parsed: tuple[Condition, ...], given: Given) -> None:
        table = opened.file_table()
        opened.set(place, tuple(replace(each, column=table.real_name(each.column)) for each in parsed))

    return write


def subgroup(opened: OpenProject, name: str, given: Given) -> None:
    opened.set("checks.subgroup", opened.file_table().real_name(name))


def crossed_with(opened: OpenProject, name: str, given: Given) -> None:
    column = opened.file_table().real_name(name)
    if column == opened.project.checks.subgroup:
        raise InputError(f"{quoted(column)} cannot be crossed with itself. Choose another column.", "crossed_with")
    opened.set("checks.crossed_with", column)


def _captioned(name: str, text: str, known: Collection[str]) -> Pair:
    """A flag's COL=TEXT was split at its first "=", which may have been part of the column's name."""
    whole = f"{name}={text}"
    for column in known:
        if "=" in column and whole.casefold().startswith(f"{column.casefold()}="):
            return column, whole[len(column) + 1 :].strip()
    return name if name in known else name.strip(), text.strip()


def column_texts(field: str) -> Writer:
    """`field` is "name" or "unit"."""

    def write(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
        known = [*opened.all_rows().frame.columns, *derived_names(opened.project)]
        for name, text in (_captioned(name, text, known) for name, text in pairs):
            opened.project = with_column_name(opened.project, name_among(name, known, {}), **{field: text})

    return write


# The scores


def scores(opened: OpenProject, names: tuple[str, ...], given: Given) -> None:
    opened.set("columns.scores", names)
    opened.set("decision.active", None)


def combine(opened: OpenProject, formulas: tuple[str, ...], given: Given) -> None:
    """The new models are the scores, if none were named."""
    project = opened.project
    new = [Combination.parse(formula, opened.all_rows()) for formula in formulas]
    opened.set("combined", tuple({each.name: each for each in (*project.combined, *new)}.values()))
    opened.set("columns.scores", project.columns.scores or tuple(dict.fromkeys(each.name for each in new)))


def _model_names(project: Project) -> list[str]:
    return [each.name for each in project.combined] + [each.name for each in project.equations]


def calibrate(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    table = opened.all_rows()
    known = [*table.frame.columns, *_model_names(opened.project)]
    for name, method in pairs:
        opened.project = with_calibrated_score(opened.project, name_among(name, known, table.unavailable), method)


def times_amount(opened: OpenProject, names: tuple[str, ...], given: Given) -> None:
    project = opened.project
    table = opened.all_rows()
    calibrated = map(calibrated_name, dict(project.calibrated))
    known = [*table.frame.columns, *_model_names(project), *calibrated]
    multiplied = [name_among(name, known, table.unavailable) for name in names]
    opened.set("times_amount", tuple(dict.fromkeys((*project.times_amount, *multiplied))))
    opened.set("columns.scores", tuple(dict.fromkeys((*project.columns.scores, *map(times_amount_name, multiplied)))))


def _score_names(project: Project) -> dict[str, str]:
    """Each score's column, by its heading and by what it is called."""
    columns = project.columns.scores
    called = {each.name: each.column for each in project.names if each.name and each.column in columns}
    return {column: column for column in columns} | called


def _score_column(project: Project, name: str) -> str:
    names = _score_names(project)
    try:
        return names[name_among(name, names, {})]
    except InputError:
        raise unknown_name("score", name, project.columns.scores) from None


# The threshold


def objective(opened: OpenProject, metric: str, given: Given) -> None:
    opened.set("decision.rule.objective", metric_key(metric))


def limits(at_least: bool) -> Writer:
    """A limit replaces an earlier one on the same side of the same metric."""

    def write(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
        new = [Constraint(key, at_least, value) for key, value in pairs]
        by_side = {(each.key, each.at_least): each for each in (*opened.project.decision.rule.constraints, *new)}
        opened.set("decision.rule.constraints", tuple(by_side.values()))

    return write


def limits_on(at_least: bool) -> Callable[[Iterable[Constraint]], object]:
    return lambda constraints: tuple((each.key, each.value) for each in constraints if each.at_least == at_least)


def capacity(opened: OpenProject, reviews: int, given: Given) -> None:
    """One that is given together with a period is for that period."""
    decision = opened.project.decision
    period = given.get("period", decision.capacity_period)
    opened.set("decision", replace(decision, capacity=reviews, capacity_period=period))


def _number_for(opened: OpenProject, ranking: Ranking, threshold: float | str | None) -> float | None:
    """For ratings in words, even a number such as 3 names a rating, and so can "none"."""
    if threshold == "none" and "none" not in map(folded, ranking.scores.scale.words.values()):
        return None
    if threshold is None or not (isinstance(threshold, str) or ranking.scores.scale.is_ordinal):
        return threshold
    return opened.table().number_for(ranking.column, str(threshold))


def thresholds(opened: OpenProject, typed: tuple[float | str | None, ...], given: Given) -> None:
    rankings = opened.rankings_in_view()
    values = typed_by_segment(opened, typed)
    if len(values) == 1:
        values *= len(rankings)
    every = opened.project.columns.scores
    if opened.project.columns.label_scores and len(values) == len(every):  # some of the labels may not be judged
        values = tuple(values[every.index(ranking.column)] for ranking in rankings)
    if values and len(values) != len(rankings):
        raise InputError(f"Give one threshold, or one for each of the {len(rankings)} scores.", "threshold")
    decision = opened.project.decision
    problems = (each.problem(decision.rule, decision.assumptions) for each in rankings)
    some_label_meets_rule = opened.project.columns.label_scores and "rule" in values and not all(problems)
    for ranking, threshold in zip(rankings, values, strict=False):
        if isinstance(threshold, dict):
            cut = segment_thresholds(
                ranking, {name: _number_for(opened, ranking, text) for name, text in threshold.items()}
            )
            decision = decision.with_cutoff(ranking, Cutoff(None, is_given=True).at(cut))
        elif threshold != "rule":
            decision = decision.with_cutoff(ranking, Cutoff(_number_for(opened, ranking, threshold), is_given=True))
        elif (problem := ranking.problem(decision.rule, decision.assumptions)) and not some_label_meets_rule:
            raise InputError(problem)
        else:
            decision = decision.with_cutoff(ranking, None)
    opened.set("decision", decision)


def chosen_here(opened: OpenProject, is_stated: bool, given: Given) -> None:
    decision = opened.project.decision
    for ranking in opened.rankings_in_view():
        point = decision.point_of(opened.analysis(), ranking)
        if is_stated and not point.is_chosen_here:
            decision = decision.with_cutoff(ranking, Cutoff(None).at(point.cut))
    opened.set("decision", decision)


def require_fixed_threshold(point: OperatingPoint) -> None:
    if point.origin not in ("direct", "prespecified"):
        raise InputError("A threshold that a rule finds in these data is not prespecified.", "threshold")


def prespecified(opened: OpenProject, is_stated: bool, given: Given) -> None:
    if is_stated:
        require_fixed_threshold(opened.point())
        opened.set_cutoff(Cutoff(None, "prespecified").at(opened.point().cut))


# The report


def rival(opened: OpenProject, name: str, given: Given) -> None:
    project = opened.project
    column = _score_column(project, name)
    active = project.decision.active
    if column == (active if active in project.columns.scores else project.columns.scores[0]):
        raise InputError("The first score cannot be its own rival. Name one of the others.", "rival")
    opened.set("checks.rival", column)


def expected(opened: OpenProject, figures: tuple[Pair, ...], given: Given) -> None:
    for name, value in figures:
        if name not in EXPECTED:
            raise unknown_name("figure", name, EXPECTED, {"expect": {"sensitivity": 0.9}})
        if not 0 < value < 1:
            raise InputError(f"The {name} is above 0 and below 1 (90% is 0.9), not {value:g}.", {"expect": {name: 0.9}})
    opened.set("checks.next_study", updated(opened.project.checks.next_study, **dict(figures)))


def expected_in(study: NextStudy) -> object:
    usual = asdict(NextStudy(study.goal))
    return tuple((name, value) for name, value in asdict(study).items() if value != usual[name])


def figure(opened: OpenProject, kind: str, given: Given) -> None:
    opened.set("report", opened.project.report.with_figure(kind))


def panels(opened: OpenProject, kinds: tuple[str, ...], given: Given) -> None:
    opened.set("report", opened.project.report.with_panels(kinds))


def curves(opened: OpenProject, names: tuple[str, ...], given: Given) -> None:
    if not names:
        raise InputError("A figure needs at least one curve.", "curves")
    shown = [_score_column(opened.project, name) for name in names]
    opened.set("report.style.hidden", tuple(name for name in opened.project.columns.scores if name not in shown))


def curve_labels(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    project = opened.project
    labels = dict(project.report.style.labels)
    for name, text in (_captioned(name, text, _score_names(project)) for name, text in pairs):
        labels[_score_column(project, name)] = text
    opened.set("report.style.labels", tuple(labels.items()))


def plotted_metrics(opened: OpenProject, names: tuple[str, ...], given: Given) -> None:
    if names:
        opened.set("checks.plotted_metrics", tuple(metric_named(metric_key(name)).key for name in names))


# The comparison


def judge(opened: OpenProject, metric: str, given: Given) -> None:
    opened.set("judge.metric", judge_key(metric))

"""The thresholds, frozen, on cases that had no part in choosing them: test rows, or a second file."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from rarity_core.data.labels import classes_of
from rarity_core.data.probabilities import with_probabilities
from rarity_core.data.risks import with_scale_of_first
from rarity_core.data.rows import split
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.data.terms import is_categorical
from rarity_core.evaluation.analysis import Analysis, analyse
from rarity_core.frozen.mapping import NO_MAPPING, FileMapping, with_columns_renamed
from rarity_core.frozen.own_data import frozen_column
from rarity_core.inference.tests.head_to_head import Match
from rarity_core.messages import InputError, Note, listed, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project
from rarity_core.project.other_data import overlap, second_file
from rarity_core.project.other_data.frozen_choices import NONE_ALONE
from rarity_core.project.other_data.frozen_cuts import frozen_classes, frozen_cutoff
from rarity_core.project.other_data.second_doubts import settled_rows
from rarity_core.project.tables.in_use import sources_in_use, terms_in_use, with_headings
from rarity_core.project.tables.preparing import Prepared
from rarity_core.project.tables.steps import formulas_in, merged, with_computed, with_names
from rarity_core.results.evaluating import evaluate_analysis
from rarity_core.results.evaluation import Evaluation

Tested = tuple[Analysis, tuple[str, ...]]  # with the first table's column for each of its scores


def _analysed(table: Table, roles: Roles) -> Analysis:
    return analyse(table, replace(roles, min_segment=NONE_ALONE) if roles.segment else roles)


def of_test_rows(project: Project, prepared: Prepared, roles: Roles) -> Tested:
    """A comparison's held-out scores have no value in the test rows, and are left out."""
    assert prepared.test
    test = overlap.with_new_groups(prepared.test, prepared.table, project)
    if roles.label_scores:
        analysis = analyse(test, second_file.with_judged_labels(roles))
        return analysis, analysis.roles.scores
    classes = classes_of(test, roles.label)
    in_view = roles.scores
    if roles.decides_classes:
        roles = second_file.with_present_class(roles, classes)
    positive = second_file.present_positive(classes, roles.positive)
    if positive is None or len(classes.names) < 2:
        raise InputError(f"The test rows ({test.part}) do not hold both classes. Hold out other rows, or more.")
    scores = tuple(name for name in roles.scores if test.column(name).notna().any())
    if not scores:
        raise InputError(f"The test rows ({test.part}) have no value in {listed(roles.scores)}.")
    if untested := [name for name in roles.scores if name not in scores]:
        note = Note("untested_scores", f"The test rows have no value in {listed(untested)}.")
        test = replace(test, notes=(*test.notes, note))
    lower = tuple(name for name in roles.lower if name in scores)
    weight = None if roles.audit else roles.weight  # the test rows get their own audit's weights
    analysis = _analysed(test, replace(roles, scores=scores, lower=lower, positive=positive, weight=weight))
    return analysis, in_view if roles.class_scores else scores


def _repeated_rows(project: Project, file: DataFile, first: Table, second: Table) -> pd.Series:
    """The numbers of the second file's rows that the thresholds were chosen on. Both tables have all their rows."""
    pairs = rows_in_both(project, file, first, second)
    if pairs.empty:
        return pairs["second"]
    return pairs["second"][pairs["first"].isin(split(first, project.rows)[0].frame.index)]


def pairing_key(project: Project) -> str:
    """What the rows that a second file shares were found against."""
    assert project.second_file
    return f"{project.source.digest}/{project.source.reading.sheet}/{project.second_file.source.reading.sheet}"


def rows_in_both(project: Project, file: DataFile, first: Table, second: Table) -> pd.DataFrame:
    """See `overlap.same_rows`. Rows of counts can be equal by chance, so they are matched only if the user asks."""
    assert project.second_file
    if (first.left_out or second.left_out) and pairing_key(project) in file.shared_rows:
        return file.shared_rows[pairing_key(project)]
    if overlap.is_same_table(first, second):
        return pd.DataFrame({"first": first.frame.index, "second": second.frame.index})
    roles = project.columns
    if roles.count and not project.second_file.new_rows_only:
        return pd.DataFrame(columns=["first", "second"])
    terms = terms_in_use(project)
    names = first.real_names(
        filter(first.has, (*roles.scores, *project.times_amount, *dict(project.calibrated), *terms))
    )
    headings = {name: second_file.heading_for(project.second_file, roles, second, name) for name in names}
    label = (first.real_name(roles.label), second_file.column_for(project.second_file, roles, roles.label))
    return overlap.same_rows(first, second, label, {name: other for name, other in headings.items() if other})


def _on_first_scales(table: Table, first: Table, project: Project, heading: Callable[[str], str]) -> Table:
    """Its limits and percentages count as those of the first file do."""
    measured = (*project.columns.scores, *sources_in_use(project), *terms_in_use(project))
    measured += tuple(dict(project.columns.class_scores).values())
    for name in first.real_names(filter(first.has, measured)):
        if table.has(heading(name)) and not (is_categorical(first, name) or first.scale(name).formula):
            column = frozen_column(first, name, is_measured=True)
            table = replace(column, column=heading(name)).on_first_scale(table)
    return table


def of_second_file(project: Project, file: DataFile, whole: Table, prepared: Prepared, first: Roles) -> Tested:
    """It is filtered, merged and scored as the first file was, with the models that were fitted there.

    `whole` is the first file's table, with all its rows.
    """
    second = project.second_file
    assert second
    if project.columns.label_scores and second.label:  # that is the first label's name, whichever one is tested
        second = replace(second, label=None, scores=(*second.scores, (project.columns.label, second.label)))
    unfiltered = second_file.second_table(project, file)
    first = replace(first, group=project.columns.group, weight=None if first.audit else first.weight)
    heading = second.mapping(project.columns).heading
    formulas = {name: with_columns_renamed(each, heading) for name, each in formulas_in(prepared.table).items()}
    derivable = [name for name, formula in formulas.items() if all(map(unfiltered.has, formula.columns))]
    if not any(name in derivable or unfiltered.has(heading(name)) for name in first.scores):
        needed = formulas[first.scores[0]].columns if first.scores[0] in formulas else ()
        if lacking := [name for name in needed if not unfiltered.has(name)]:
            text = f"It has no column {listed(lacking)}, which {quoted(first.scores[0])} needs. Say what it is called."
            raise InputError(text, {"renamed": {lacking[0]: "NAME"}})
    roles, tested = second_file.second_roles(second, first, unfiltered, derivable)

    table, roles = settled_rows(project, file, whole, roles)
    unfiltered = second_file.second_table(project, file, table.options)  # as the answers now read it
    table = overlap.with_new_rows(table, _repeated_rows(project, file, whole, unfiltered), project)
    table = overlap.with_new_groups(table, prepared.table, project)
    table = with_probabilities(_on_first_scales(table, prepared.table, project, heading), roles)
    for name, own in zip(tested, roles.scores, strict=True):
        if prepared.table.scale(name).risk_out_of and name not in formulas:
            table = with_scale_of_first(table, own, prepared.table, name)
    risks, in_percent = (tuple(map(heading, names)) for names in (first.risks, first.risks_in_percent))
    roles = replace(roles, risks=risks, risks_in_percent=in_percent)
    here = with_headings(project, heading)
    table = with_names(with_computed(merged(table, here, roles), formulas), project.names)
    table = replace(table, notes=(*second_file.lacking_notes(first, roles), *table.notes))
    analysis = _analysed(table, replace(roles, group=None) if project.per_group else roles)
    if roles.label_scores:  # it may not judge them all
        tested = tuple(name for name, own in zip(tested, roles.scores, strict=True) if own in analysis.roles.scores)
    return analysis, tested


def with_test(result: Evaluation, tested: Tested, mapping: FileMapping = NO_MAPPING) -> Evaluation:
    analysis, columns = tested
    scores = {score.column: (ranking, score) for ranking, score in result.ranked}
    cutoffs = tuple(
        frozen_cutoff(result.analysis.data.table, *scores[column], ranking, mapping)
        for column, ranking in zip(columns, analysis.rankings, strict=True)
    )
    subgroup = result.request.subgroup if result.request.subgroup in analysis.frame else None
    match: Match | None = "own" if result.request.match else None
    request = replace(
        result.request,
        cutoffs=cutoffs,
        classes=frozen_classes(result, analysis),
        stability=False,
        models=(),
        mappings=(),
        subgroup=subgroup,
        crossed_with=result.request.crossed_with if result.request.crossed_with in analysis.frame else None,
        match=match,
        lists_cutoffs=False,
    )

    def evaluated() -> Evaluation:
        """Without the note on a better threshold of another score, which would be chosen on the test's own cases."""
        test = evaluate_analysis(analysis, request)
        return replace(test, notes=tuple(note for note in test.notes if note.code != "dominated"))

    test = analysis.cache("evaluation", request, evaluated, keep=2)
    return replace(result, test=test, tested=columns)

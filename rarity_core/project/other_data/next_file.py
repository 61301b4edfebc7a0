"""Frozen rules on another file, such as next month's: with all of a project's choices, or from a rule alone."""

from dataclasses import replace

from rarity_core.data.labels import classes_of
from rarity_core.data.limits import NoMemoryError, unless_refused
from rarity_core.data.rows import RowChoices, split
from rarity_core.data.scores import OPTIONAL_ROLES, Roles
from rarity_core.data.table import ReadOptions, folded
from rarity_core.frozen.decisions import BySegment
from rarity_core.frozen.freezing import kept_class_rule
from rarity_core.frozen.mapping import NO_MAPPING, FileMapping, check_classes, check_mapping, mapped, require_columns
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import Rated, TimesAmount
from rarity_core.messages import InputError, Note, listed, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.decision import Decision
from rarity_core.project.description import ColumnName, Project, Source
from rarity_core.project.frozen_rules import frozen_rules
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.frozen_choices import thawed, thawed_where_seen, with_rules, with_study_of
from rarity_core.project.other_data.overlap import SAME_ROWS
from rarity_core.project.other_data.second_file import lacking_notes, present_positive, with_present_class
from rarity_core.project.saved_cutoffs import Direction
from rarity_core.project.tables.in_use import columns_in_use, is_fitted, with_headings
from rarity_core.project.tables.shaping import own_part

DATA_DIFFER = "data_differ"
_NO_OVERRIDES = ReadOptions()


class CannotFreezeError(InputError):
    """What was chosen on the project's own data is not known."""

    is_of_a_model = False  # and not only of thresholds


def _with_typed_thresholds(project: Project, rules: tuple[DecisionRule, ...]) -> Project:
    """A score without a rule can still be frozen, if nothing of it was fitted and its threshold was typed."""
    known = {*(score.heading for rule in rules for score in rule.deciding), *(each.name for each in project.held_out)}
    cutoffs = {each.on: each for each in project.decision.cutoffs}
    unknown = []
    classes = project.decision.classes
    if project.columns.decides_classes:
        is_typed = not classes.objective and (classes.cutoffs or not project.columns.stages)
        unknown = [] if rules or is_typed else [project.columns.label]
        known |= set(project.columns.scores)
    if project.columns.label_scores and rules:  # a label that had no threshold is left out
        known |= set(project.columns.scores)
    for name in (name for name in project.columns.scores if name not in known):
        saved = cutoffs.get(Direction(name, name in project.columns.lower))
        if saved and saved.cutoff.origin != "kept" and not is_fitted(project, name):
            frozen_on = saved.cutoff.frozen_on or project.source.name
            cutoffs[saved.on] = replace(saved, cutoff=replace(saved.cutoff, frozen_on=frozen_on))
        else:
            unknown.append(name)
    if unknown:
        error = CannotFreezeError(
            f"The project does not hold what was chosen for {listed(unknown)} on {quoted(project.source.name)}, so "
            "that cannot be kept. Open it with that file and save it again, or choose again on the new data.",
            {"choose_again": True},
        )
        error.is_of_a_model = any(is_fitted(project, name) for name in unknown)
        raise error
    return replace(project, decision=replace(project.decision, cutoffs=tuple(cutoffs.values())))


def with_frozen_choices(project: Project, rules: tuple[DecisionRule, ...], choose_again: bool) -> Project:
    """`project` still has its own source, and `rules` were frozen there."""
    if choose_again:
        return replace(thawed(with_rules(project, rules)), columns=project.columns)
    return with_rules(_with_typed_thresholds(project, rules), rules)


def other_data_note(project: Project, own_name: str, had_results: bool) -> Note:
    text = f"The data differ from those of the project, which was made on {quoted(own_name)}. "
    if project.chooses_again:
        text += "The choices are made again here: a rule picks its threshold anew, and any model is fitted anew."
    else:
        text += "Its thresholds and any models stay frozen, unless you set others."
    return Note(DATA_DIFFER, f"{text} Comparisons must be run again." if had_results else text)


def set_choosing_again(opened: OpenProject, choose_again: bool) -> None:
    """Of a project on other data: let the rule pick anew and fit the models again, or go back to the frozen ones."""
    project = opened.project
    opened.project = thawed(project) if choose_again else thawed_where_seen(_in_force(project, opened.file))
    if opened.has_other_data and project.frozen:
        opened.notices = tuple(note for note in opened.notices if note.code != DATA_DIFFER)
        opened.add_notice(other_data_note(opened.project, project.frozen[0].chosen_on.file, had_results=False))


def frozen_on(opened: OpenProject) -> str:
    """The other file that the decision in force was chosen on, if there is one."""
    project = opened.project
    if not opened.analysis().classes:
        return opened.point().frozen_on
    kept = kept_class_rule(opened.analysis(), project.decision.classes, project.frozen_now)
    return kept.chosen_on.file if kept else ""


def headings_of(file: DataFile, source: Source) -> list[str]:
    """Whatever the source says of single columns, which this file may lack."""
    return list(own_part(file, source, source.reading).frame.columns)


def _with_positive_here(project: Project, file: DataFile) -> Project:
    """As this file spells it, such as 1 for yes. If it has no such class, the user is asked."""
    columns = project.columns
    if columns.label_scores:  # each label finds its own
        return project
    with unless_refused():  # the refusal comes again when the file is used
        classes = classes_of(own_part(file, project.source, project.source.reading), columns.label)
        if columns.decides_classes:
            return replace(project, columns=with_present_class(columns, classes))
        positive = present_positive(classes, columns.positive) or columns.positive
        return replace(project, columns=replace(columns, positive=positive))
    return project


def _in_force(project: Project, file: DataFile) -> Project:
    """With its frozen rules acting on this file, however that spells their segments."""
    segments: tuple[str, ...] = ()
    for decision in (rule.decision for rule in project.frozen):
        if isinstance(decision, BySegment) and not decision.bands:
            with unless_refused():  # the refusal comes again when the file is used
                segments = classes_of(own_part(file, project.source, project.source.reading), decision.column).names
    return with_rules(project, project.frozen, segments)


def _with_classes_renamed(project: Project, mapping: FileMapping) -> Project:
    if not mapping.classes:
        return project
    if not project.frozen:
        raise InputError("The project holds no rule whose classes could be renamed. Save it again with its data.")
    check_classes(mapping, project.frozen[0])
    renaming = FileMapping(classes=mapping.classes)
    positive = project.columns.positive
    roles = replace(project.columns, positive=positive and renaming.positive_of(positive))
    here = with_rules(replace(project, columns=roles), tuple(mapped(rule, renaming) for rule in project.frozen))
    return thawed(here) if project.chooses_again else here


def for_other_file(project: Project, file: DataFile, mapping: FileMapping = NO_MAPPING) -> Project:
    """The choices in the words of this file, which `project` already has as its source."""
    project = replace(project, as_is=tuple(key for key in project.as_is if key != SAME_ROWS))  # that was of other rows
    try:
        headings = headings_of(file, project.source)
    except NoMemoryError:
        raise
    except InputError:
        return project  # the refusal comes again when the file is used
    check_mapping(mapping, columns_in_use(project), headings)
    rated = (score for rule in project.frozen_now for score in rule.scores if isinstance(score, Rated))
    stated = ((score.column, score.words) for score in rated)  # the first file may have had an order of its own
    reading = replace(project.source.reading, order=(*stated, *project.source.reading.order, *mapping.orders))
    project = replace(project, source=replace(project.source, reading=reading))

    project = with_headings(project, lambda name: mapping.heading(name, headings))
    project = _with_classes_renamed(project, mapping)
    if project.frozen_now and project.columns.segment:
        project = _in_force(project, file)

    if mapping.all_rows:
        project = replace(project, rows=replace(project.rows, where=()))
    if mapping.positive is not None:
        return replace(project, columns=replace(project.columns, positive=mapping.positive))
    return _with_positive_here(project, file)


def require_columns_in_use(opened: OpenProject) -> None:
    """Of a project on other data. If they may be on another sheet, that is asked instead."""
    source = opened.project.source
    table = opened.file_table() if source.join else own_part(opened.file, source, source.reading)
    if not (table.reading.other_sheets or (source.join and source.classes)):
        require_columns(columns_in_use(opened.project), table.frame.columns, table.name)


def _without_idle_test_rows(opened: OpenProject) -> None:
    """Next month's rows may all lie on one side of a date. With frozen choices, they are all a test anyway."""
    rows = opened.project.rows
    with unless_refused():
        table, _ = split(opened.file_table(), RowChoices(rows.where))
        held = [condition.holds(table, allows_absent=True)[0] for condition in rows.test_where]
        if all(each.all() for each in held) or not all(each.any() for each in held):
            opened.set("rows.test_where", ())


def on_other_data(
    project: Project,
    files: list[DataFile],
    name: str,
    file: DataFile,
    had_results: bool,
    *,
    rules: tuple[DecisionRule, ...] | None = None,
    mapping: FileMapping = NO_MAPPING,
    choose_again: bool = False,
) -> OpenProject:
    """The same choices for another file. Without `rules`, they are frozen on the project's own file, among `files`."""
    if rules is None:
        has_data = any(each.digest == project.source.digest for each in files)
        rules = frozen_rules(OpenProject(project, files)) if has_data else ()
    moved = with_frozen_choices(project, rules, choose_again)
    moved = replace(moved, source=replace(project.source, name=name, digest=file.digest, sample=None))
    moved = thawed_where_seen(for_other_file(moved, file, mapping))
    needed = [each for each in (*files, file) if any(source.digest == each.digest for source in moved.sources.values())]
    opened = OpenProject(moved, needed, (other_data_note(moved, project.source.name, had_results),))
    if moved.rows.test_where and not choose_again:
        _without_idle_test_rows(opened)
    return opened


def _roles(rule: DecisionRule) -> Roles:
    score = rule.score.heading
    columns = map(rule.reading.column, rule.score.columns)
    roles = Roles(
        **{role: value for role, value in vars(rule.outcome).items() if role != "negative"},
        scores=(score,),
        lower=(score,) if rule.decision.lower else (),
        confidence_in=tuple((each.column, each.confidence.predicted) for each in columns if each.confidence),
    )
    return with_study_of(roles, rule)


def open_rule_on(
    rule: DecisionRule, name: str, file: DataFile, mapping: FileMapping = NO_MAPPING, own: ReadOptions = _NO_OVERRIDES
) -> OpenProject:
    """A project that tests this rule on a file with labels. `own` is what the user says of that file's reading."""
    headings = headings_of(file, Source(name, file.digest, own))
    check_mapping(mapping, rule.columns_to_test, headings)
    check_classes(mapping, rule)
    rule = mapped(rule, mapping, headings)
    first = _roles(rule)
    require_columns((*rule.columns, *rule.label_columns), headings, name)
    present = set(map(folded, headings))
    lacking = [role for role in (*OPTIONAL_ROLES, "audit") if folded(getattr(first, role) or "") not in present]
    run = tuple(name for name in first.run if folded(name) in present)
    roles = replace(first, run=run, **dict.fromkeys(lacking))  # type: ignore[arg-type]
    project = Project(
        Source(name, file.digest, rule.read_options(headings, own)),
        roles,
        names=(ColumnName(rule.score.heading, rule.title, rule.unit),) if rule.title or rule.unit else (),
        rows=RowChoices(rule.where),
        per_group=rule.per_group.summary if rule.per_group else None,
        times_amount=tuple(each.score.heading for each in rule.scores if isinstance(each, TimesAmount)),
        decision=Decision(assumptions=rule.chosen_on.assumptions),
        as_is=rule.as_is,
        frozen=(rule,),
    )
    project = _in_force(project, file)
    if mapping.positive is None:
        project = _with_positive_here(project, file)
    return OpenProject(project, [file], tuple(lacking_notes(first, roles)))

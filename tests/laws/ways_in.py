"""Running a study in each of the ways in. Each gives its outcome as plain values, with all that a report would say."""

import json
import shlex
from dataclasses import asdict, replace
from pathlib import Path

import rarity_core as rl
from rarity_core.comparison.public_result import ComparisonResult
from rarity_core.options.applying import checked
from rarity_core.options.spelling import flags_for
from rarity_core.options.table import options_of
from rarity_core.parallel.pool import InProcess
from rarity_core.project.data_file import DataFile
from rarity_core.project.edits import value_at
from rarity_core.report.contents import report_of
from rarity_core.report.manuscript.checklist import guideline_for
from rarity_core.report.sections.flow import flow_boxes
from rarity_core.ui.data.answers import open_questions
from rarity_core.ui.data.confirming import confirm_features, confirm_scores
from rarity_core.ui.data.joined_file import join_file, set_join_id, set_joined_sheet
from rarity_core.ui.data.uploads import receive
from rarity_core.ui.session.workspace import Workspace

_REPORT = Path("report.html")
_COMPUTED = ("combined", "equations", "calibrated", "times_amount")
_FOLLOW_UP = tuple(f"columns.{name}" for name in ("time", "time_start", "time_unit", "horizon", "censored"))


def _section(report, section):
    return {
        "answer": section.answer and section.answer.text,
        "tables": [[list(map(str, row)) for row in (table.columns, *table.to_numpy())] for table in section.tables],
        "caption": section.caption,
        "notes": [asdict(note) for note in section.notes],
        "figures": list(section.figures),
    }


def outcome_of(report):
    found = {"methods": report.methods, "commands": report.commands}
    if report.comparison:
        found["result"] = ComparisonResult(report.comparison, report.judge).to_dict()
    else:
        found["result"] = report.evaluation.to_dict()
        found["sections"] = {section.key: _section(report, section) for section in report.sections}
        if test := report.evaluation.test:
            found["sections"]["flow"]["test_diagram"] = asdict(flow_boxes(test))
        found["figure"] = {"kind": report.figure, "columns": report.picture().columns, **asdict(report.settings.style)}
        guideline = guideline_for(report.evaluation, report.sections, report.settings.checklist)
        found["checklist"] = guideline and guideline.name
        found["with_times"] = report.settings.with_times
        found["figure"]["metrics"] = report.checks.plotted_metrics
    return json.loads(json.dumps(found))


def outcome_bytes(report, path):
    """In place of the report's page, whose figures take most of its time."""
    return json.dumps(outcome_of(report)).encode()


def python_result(command, data, keywords):
    """With the keywords that are left for its report."""
    if command == "compare":
        return rl.compare(data, **keywords), {}
    own = {name: value for name, value in keywords.items() if name in options_of("evaluate")}
    return rl.evaluate(data, **own), {name: value for name, value in keywords.items() if name not in own}


def in_python(command, data, keywords):
    result, for_report = python_result(command, data, keywords)
    rl.save_report(result, _REPORT, **for_report)
    return json.loads(_REPORT.read_text())


def flags_of(command, keywords):
    return shlex.split(" ".join(flags_for(checked(options_of(command), keywords), command)))


def of_command_line(rarity, command, *words):
    status, out, error = rarity(command, *words, *([] if command == "report" else ["--json"]))
    if status == 2:
        raise rl.InputError(error)
    assert status == 0, (error, out[:3000])
    if command != "report":
        return {"result": json.loads(out)}
    return json.loads(Path(out.removeprefix("Wrote ").strip()).read_text())


def _choose_on_data_page(draft, place, project):
    """False if the Data page has no such choice."""
    value = value_at(project, place)
    part, _, name = place.rpartition(".")
    if part == "source.reading":
        draft.set_reading(replace(draft.source.reading, **{name: value}))
    elif place == "columns.scores":
        draft.set_scores(value)
    elif place == "columns.positive":
        draft.set_positive(value)
    elif name in ("count", "group", "weight", "amount", "date") and part == "columns":
        draft.set_role(name, value)
    elif place == "rows.where":
        draft.set_filters(value)
    elif part == "columns" or place in ("names", "per_group", "as_is", *_COMPUTED):
        draft.opened.set(place, value)
    else:
        return False
    return True


def in_dashboard(command, project, draw):
    """A visitor uploads the project's files, and makes each of its choices on its page, in an order that is drawn."""
    space = Workspace()
    source = project.source
    receive(space, source.name, Path(source.name).read_bytes())
    draft = space.draft()
    draft.set_reading(replace(draft.source.reading, sheet=source.reading.sheet))
    if join := source.join:
        join_file(draft, join.name, DataFile(Path(join.name).read_bytes()))
        if join.sheet:
            set_joined_sheet(draft, join.sheet)
        set_join_id(draft, join.columns)
        draft.opened.set("source.join.unmatched", join.unmatched)
    if source.classes:
        draft.set_class_columns(source.classes)
    else:
        draft.set_label(project.columns.label)

    places = {place for option in options_of(command).values() for place in (option.place, option.turns_on)}
    done = ("source.join", "source.classes", "columns.label", "second_file")
    places = sorted(place for place in places if place and not place.startswith(done))
    draw.shuffle(places)
    # A computed score is offered once it is made, and a filter once its column can be read.
    # Follow-up says who is positive, so it comes before any model.
    turns = dict.fromkeys(_FOLLOW_UP, -2) | dict.fromkeys(_COMPUTED, -1) | {"rows.where": 1}
    places.sort(key=lambda place: turns.get(place, 0))
    later = [place for place in places if not _choose_on_data_page(draft, place, project)]
    draft.opened.set("rows.test_where", project.rows.test_where)
    if command == "compare":
        draft.set_features(project.comparison.features)
        assert not open_questions(draft, for_training=True)
        confirm_features(space)
    else:
        assert not open_questions(draft, for_training=False)
        confirm_scores(space)

    opened = space.current()
    if second := project.second_file:
        opened.set_second_file(second.source.name, DataFile(Path(second.source.name).read_bytes()))
        later.append("second_file")
    for place in later:
        opened.set(place, value_at(project, place))
    if command == "compare":
        opened.comparisons.compare(opened.project, InProcess(), lambda job: job.wait())
    else:
        opened.set("report.style.hidden", project.report.style.hidden)
        for saved in project.decision.cutoffs:
            opened.set("decision.active", saved.on.score)
            opened.set_cutoff(saved.cutoff)
        opened.set("decision.active", None)
    return outcome_of(report_of(opened))

"""Take the analysis away."""

from functools import partial

import streamlit as st

from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.messages import InputError, Note, joined, quoted
from rarity_core.project.doubts import give_answer
from rarity_core.report.contents import Report, report_of
from rarity_core.report.prose.thresholds import origin_text
from rarity_core.report.sections.classes import class_answer
from rarity_core.report.sections.main import counts_answer
from rarity_core.report.sections.validation import test_answer
from rarity_core.ui import shell
from rarity_core.ui.other_data.export import offer_export
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.doubts import ask, require_answers
from rarity_core.ui.parts.heading import show_compared_heading, show_scored_heading
from rarity_core.ui.report import exports
from rarity_core.ui.report.characteristics import show_characteristics
from rarity_core.ui.report.choices import choose_parts, choose_project, show_saving
from rarity_core.ui.report.labels import show_label_report
from rarity_core.ui.report.print_figure import show_figure
from rarity_core.ui.session.browser_tab import workspace
from rarity_core.ui.session.workspace import has_scores

shell.guard()
heading = st.container()
left, right = st.columns([1, 2], gap="large")
with left:
    opened = choose_project(workspace())
with heading:
    require_answers(opened, for_training=not has_scores(opened))
with left:
    downloads = st.container()
    choose_parts(opened)
    rows = st.container()
    show_saving(opened)

with heading:
    if has_scores(opened):
        show_scored_heading(opened, offers_saving=False, of_all_labels=True)
    else:
        show_compared_heading(opened, offers_saving=False)
    report = None
    try:
        report = report_of(opened, is_outline=True)
    except OpenDoubtsError as error:
        ask(error.doubts, partial(give_answer, opened))
    except InputError as error:
        text.error(f'{error} Or untick that part under "Add more to the report".')


def show_methods(report: Report) -> None:
    text.plain("\n\n".join(report.methods))
    st.code("\n".join(report.commands), None, wrap_lines=True)


def show_report(report: Report) -> None:
    if not report.is_empty:
        with downloads:
            exports.show_reports(opened, report)

    result = report.evaluation
    if result and result.labels:
        show_label_report(report, heading, right)
        with rows:
            offer_export(opened)
    elif result:
        with heading:
            if result.classes:
                text.answer(class_answer(result).headline, result.classes.rule_text)
            elif result.test:
                text.answer(test_answer(result).headline, test_answer(result).detail)
            else:
                text.answer(counts_answer(result), origin_text(result))
            text.notes(note for note in result.notes if note.code in ("auc_below_half", "test_left_out", "data_differ"))
            text.notes((note for note in result.notes if note.code == "limits_unmet"), most=1)
        with rows:
            offer_export(opened)
            if not opened.is_large:
                widgets.folded("Rows and thresholds as CSV", partial(exports.show_csv_files, result))
        with right:
            show_figure(opened, report)
    elif report.comparison:
        from rarity_core.comparison.one_answer import answer_of  # these load scikit-learn
        from rarity_core.report.comparison_tables import summary_table

        verdict = answer_of(report.comparison, report.judge, report.search)
        with heading:
            text.answer(verdict.headline, verdict.reason, verdict.more)
            text.notes(note for note in report.comparison.notes if note.code == "cancelled")
        with right:
            text.results(summary_table(report.comparison))
    elif report.search:
        with heading:
            text.answer(report.search.verdict.headline, report.search.verdict.detail)
    else:
        with heading:
            text.answer("There is nothing to report yet.", "Choose a part below, or let a comparison finish.")

    if result and not result.labels:
        st.subheader("Results", anchor=False)
        _, accuracy, *further = report.sections
        assert accuracy.answer
        text.plain(accuracy.answer.text)
        side_by_side = () if result.classes else accuracy.tables[:2]
        for column, table in zip(st.columns([1, 2], gap="large"), side_by_side, strict=False):
            with column:
                text.results(table)
        for place, table in list(enumerate(accuracy.tables))[len(side_by_side) :]:
            text.subject(accuracy.table_title(place))
            text.results(table, is_snug=True)
        if not (result.classes or opened.is_large) and (result.request.job != "queue" or report.checks.characteristics):
            widgets.folded("Patients' characteristics", partial(show_characteristics, opened, report))
        if further:
            text.plain(f"The report also holds {joined([quoted(section.title, 200) for section in further], 99)}.")
    with st.container() if result else heading:
        text.notes(Note("left_out", sentence) for sentence in report.left_out)

    if not report.is_empty:
        widgets.folded("Methods, and the command that repeats them", partial(show_methods, report))


if report:
    show_report(report)

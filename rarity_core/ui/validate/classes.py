"""The Validate page for many classes or for stages."""

from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import has_test
from rarity_core.report.sections.classes import class_answer, class_table, noun_of, totals_table
from rarity_core.ui.other_data.tab import TITLE, show_other_data
from rarity_core.ui.parts import text, widgets


def _show_expected(opened: OpenProject) -> None:
    result = opened.evaluation()
    found = result.classes
    assert found
    answer = class_answer(result)
    text.answer(answer.headline, answer.detail)
    text.results(totals_table(result), is_snug=True)
    if found.expected_of_classes:
        text.subject(f"Each {noun_of(found)}, as expected in new cases")
        text.results(class_table(result, found.expected_of_classes), is_snug=True)
        text.caption("The rule chose again in each fold of a cross-validation. These are the held-out cases' figures.")
    elif found.expected:
        text.caption("What you set by eye is taken to lose as much in new cases as a rule's choice does.")
    elif not found.level_text:
        chosen = "cut-offs" if found.rows_used.are_stages else "weights"
        text.caption(f"No {chosen} were chosen on these cases, so there is no correction for new ones.")


def show_class_validation(opened: OpenProject) -> None:
    views = {"Will it hold?": lambda: _show_expected(opened), TITLE: lambda: show_other_data(opened)}
    widgets.tabs("validate", views, TITLE if has_test(opened) or opened.project.second_file else None)
    text.caption(
        f"The decision comes from the Threshold page. Intervals are at {opened.project.decision.intervals.percent}. "
        'For subgroups, periods and sample sizes, choose "One class against the rest" on the Data page.'
    )

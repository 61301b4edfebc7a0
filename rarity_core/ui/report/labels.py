"""What the Report page shows of a study of many labels."""

from streamlit.delta_generator import DeltaGenerator

from rarity_core.report.contents import Report
from rarity_core.report.sections.labels import label_answer
from rarity_core.ui.parts import text


def show_label_report(report: Report, heading: DeltaGenerator, results: DeltaGenerator) -> None:
    result = report.evaluation
    assert result and result.labels
    answer = label_answer(result)
    with heading:
        text.answer(answer.headline, answer.detail)
        text.notes((*result.labels.notes, *(note for note in result.notes if note.code == "test_left_out")), most=2)
    with results:
        for section in report.sections:
            for place, table in enumerate(section.tables):
                text.subject(section.table_title(place))
                text.results(table, is_snug=True)
            text.caption(section.caption)

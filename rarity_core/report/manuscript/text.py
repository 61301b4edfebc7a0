"""A report's summary, methods and results in a manuscript's order and words."""

from dataclasses import replace

from rarity_core.messages import Conclusion
from rarity_core.report.contents import Report
from rarity_core.report.manuscript.vocabulary import Vocabulary
from rarity_core.report.sections.classes import class_answer
from rarity_core.report.sections.labels import label_answer
from rarity_core.report.sections.section import Section
from rarity_core.report.sections.validation import test_finding
from rarity_core.report.tables import expected_text
from rarity_core.results.leader import auc_answer

_OF_PARTICIPANTS = ("flow", "characteristics")  # they come first, and are written in a manuscript's words already


def manuscript_summary(report: Report) -> str:
    result = report.evaluation
    assert result
    if result.labels:
        return Vocabulary(result).text(label_answer(result).text)
    if result.classes:
        return Vocabulary(result).text(class_answer(result).headline)
    if result.analysis.roles.reader and not result.test:
        return Vocabulary(result).text(auc_answer(result).text)
    score = result.scores[0]
    if score.scale.risk_out_of and score.calibration and not score.calibration.is_apparent and not result.test:
        return Vocabulary(result).text(f"{auc_answer(result).headline} {score.calibration.conclusion.headline}")
    return Vocabulary(result).text(test_finding(result) if result.test else expected_text(result, score))


def manuscript_methods(report: Report) -> list[str]:
    result = report.evaluation
    assert result
    data = result.analysis.data
    is_a_case = not (data.roles.count or data.has_repeats or data.table.made_by("per-group"))
    vocabulary = Vocabulary(result, "case" if is_a_case else "reading" if data.roles.reader else "record")
    return [vocabulary.text(text) if text in report.evaluation_methods else text for text in report.methods]


def _reworded(section: Section, vocabulary: Vocabulary) -> Section:
    return replace(
        section,
        title=vocabulary.text(section.title),
        answer=section.answer and Conclusion(vocabulary.text(section.answer.text)),
        tables=tuple(map(vocabulary.table, section.tables)),
        caption=vocabulary.text(section.caption),
        table_titles=tuple(map(vocabulary.text, section.table_titles)),
    )


def manuscript_sections(report: Report) -> list[Section]:
    assert report.evaluation
    vocabulary = Vocabulary(report.evaluation)
    sections = [section.in_paper for section in report.sections]
    first = [section for section in sections if section.key in _OF_PARTICIPANTS]
    return [*first, *(_reworded(section, vocabulary) for section in sections if section not in first)]

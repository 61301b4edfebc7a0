"""A comparison of remedies for a rare class, as sections of a manuscript."""

from functools import partial

from rarity_core.comparison.one_answer import answer_of
from rarity_core.figures.comparison import roc_space
from rarity_core.messages import Conclusion
from rarity_core.report.comparison_tables import judged_table, risk_table, screening_table, summary_table
from rarity_core.report.contents import Report
from rarity_core.report.sections.section import Drawing, Section, Wording


def _comparison_section(report: Report) -> Section:
    comparison = report.comparison
    assert comparison
    verdict = answer_of(comparison, report.judge, report.search)
    tables = {
        "The performance of each method in held-out cases": summary_table(comparison),
        "Each method against the untreated model": judged_table(comparison, report.judge),
    }
    if any(result.before_recalibration for result in comparison.fitted):
        tables["The risks before and after recalibration"] = risk_table(comparison)
    tables = {title: table for title, table in tables.items() if len(table)}
    data = comparison.protocol.dataset
    caption = (
        f"Each method's ROC curve for {data.roles.label} = {data.labels.positive} in held-out cases. A symbol marks "
        "the method's own threshold. The dotted grey line is chance."
    )
    return Section(
        "remedies",
        "Comparison of remedies for the rare class",
        Conclusion(verdict.headline),
        tuple(tables.values()),
        notes=tuple(comparison.notes),
        table_titles=tuple(tables),
        drawings=(Drawing(partial(roc_space, comparison), caption),),
        covers=("imbalance",),
        paper=Wording(for_authors=f"On the comparison of remedies: {verdict.detail}"),
    )


def remedy_sections(report: Report) -> list[Section]:
    sections = [_comparison_section(report)] if report.comparison else []
    if search := report.search:
        sections.append(
            Section(
                "search",
                "Search among the remedies",
                Conclusion(search.verdict.headline),
                (screening_table(search),),
                caption="These figures are from the folds that made the choice. Δ AUC is the gain over the untreated "
                "model on the same folds.",
                notes=tuple(search.notes),
                table_titles=("The methods that the search reached",),
                covers=("imbalance",),
                paper=Wording(for_authors=f"On the search: {search.verdict.detail}"),
            )
        )
    return sections

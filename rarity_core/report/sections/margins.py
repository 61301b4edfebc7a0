"""Non-inferiority of the first score."""

import pandas as pd

from rarity_core.messages import Conclusion
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.margins import MarginTest

_FINDINGS = {"non_inferior": "Non-inferior", "inferior": "Inferior", "inconclusive": "Not shown"}


def _figure(found: MarginTest) -> str:
    return "AUC" if found.metric == "auc" else found.metric


def _sentence(found: MarginTest) -> str:
    test = found.test
    within = f"in {_figure(found)}, with a margin of {test.margin:g}"
    gap = f"the difference is {test.difference.text()}"
    if not test.difference.has_interval:
        return f"Non-inferiority of {found.a} to {found.b} {within}, cannot be tested: {gap}, and has no interval."
    if test.finding == "non_inferior":
        return f"{found.a} is non-inferior to {found.b} {within}: {gap}."
    if test.finding == "inferior":
        return f"{found.a} is inferior to {found.b} {within}: {gap}."
    return f"{found.a} is not shown to be non-inferior to {found.b} {within}: {gap}."


def margin_section(result: Evaluation) -> Section:
    found = result.margins
    intervals = result.request.intervals
    table = pd.DataFrame(
        {
            "Scores": [f"{each.a} − {each.b}" for each in found],
            "Figure": ["AUC" if each.metric == "auc" else each.metric.capitalize() for each in found],
            f"Difference ({intervals.percent} interval)": [each.test.difference.text() for each in found],
            "Margin": [f"{each.test.margin:g}" for each in found],
            "Finding": [_FINDINGS[each.test.finding] for each in found],
        }
    )
    rule = (
        f"Non-inferiority needs the lower limit of the difference's {intervals.percent} interval to lie above minus "
        f"the margin, which is a one-sided test at {100 * intervals.tails[0]:.3g}%."
    )
    method = f"{found[0].a} was tested for non-inferiority, on the cases that it shares with each other score. {rule}"
    if any(each.metric != "auc" for each in found):
        method += " Each score was at its own threshold, which was taken as fixed."
    if len(found) > 1:
        method += " These tests were not adjusted for their number."
    if result.scores[0].expected_auc:
        rule += " A score that was fitted on these rows needs other cases for this test."
    first, *others = map(_sentence, found)
    return Section(
        "margins",
        "Non-inferiority",
        Conclusion(first, " ".join(others)),
        (table,),
        caption=rule,
        table_titles=(f"The non-inferiority of {found[0].a}",),
        methods=(method,),
    )

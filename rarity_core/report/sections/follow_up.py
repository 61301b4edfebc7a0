"""A study with follow-up time: the risk on each side of the threshold, and discrimination over time."""

import math

import pandas as pd

from rarity_core.evaluation.metric import p_text, percent_text
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.messages import Conclusion, joined
from rarity_core.report.numbers import column_of
from rarity_core.report.prose.follow_up import curve_method, follow_up_methods
from rarity_core.report.sections.section import Section, Wording
from rarity_core.results.evaluation import Evaluation


def _risk_text(risk: Estimate) -> str:
    return risk.text(percent_text) if risk.is_defined else "not known, since nobody was followed for that long,"


def incidence_section(result: Evaluation) -> Section:
    score = result.scores[0]
    found = score.follow_up
    assert found
    by = found.study.by
    named = zip(score.rule_and_opposite, (found.flagged, found.others), strict=True)
    sides = {name: side for name, side in named if side.rows}
    headline = f"The risk of the event {by} was {_risk_text(found.risk)} overall."
    if len(sides) == 2:
        risks = joined([f"{_risk_text(side.risk)} with {name}" for name, side in sides.items()])
        headline = f"The risk of the event {by} was {risks}. Overall it was {_risk_text(found.risk)}."
    percent = result.request.intervals.percent
    table = pd.DataFrame(
        {
            "Cases": [*sides, "All"],
            "Number": [f"{rows:,}" for rows in (*(side.rows for side in sides.values()), len(found.cohort))],
            f"Events {by}": [f"{rows:,}" for rows in (*(side.events for side in sides.values()), found.cases)],
            f"Risk {by} ({percent} interval)": column_of([*(side.risk for side in sides.values()), found.risk], True),
        }
    )
    caption = f"Risks are {curve_method(result)} estimates."
    if found.censored:
        caption += " Each side has its own censoring here, so they can differ a little from the predictive values."
    if score.expected and len(sides) == 2:
        caption += " They are not corrected for optimism, so new cases are likely to show a smaller gap."
    return Section(
        "incidence",
        f"Risk {by}",
        Conclusion(headline),
        (table,),
        ("incidence",),
        caption,
        table_titles=(f"The risk of the event {by}, on each side of the threshold",),
        methods=(follow_up_methods(result),),
        covers=("follow_up",),
    )


def _concordance_table(result: Evaluation) -> pd.DataFrame:
    heading = f"Uno's concordance ({result.request.intervals.percent} interval)"
    own = column_of([score.follow_up.concordance for score in result.scores if score.follow_up])
    table = pd.DataFrame({"Score": [score.name for score in result.scores], heading: own})
    gaps = {f"{pair.a} − {pair.b}": pair.concordance for pair in result.comparisons if pair.concordance}
    if not gaps:
        return table
    differences = column_of([gap.estimate for gap in gaps.values()])
    pairs = pd.DataFrame({"Score": list(gaps), heading: differences, "p": [p_text(gap.p) for gap in gaps.values()]})
    return pd.concat([table.assign(p=""), pairs], ignore_index=True)


def over_time_section(result: Evaluation) -> Section:
    score = result.scores[0]
    found = score.follow_up
    assert found
    horizon = found.study.text(found.horizon)
    sentences = [f"Up to {horizon}, Uno's concordance of {score.name} was {found.concordance.text()}."]
    if len(points := found.over_time) > 1:
        first, last = (f"{each.auc.text()} at {found.study.text(each.horizon)}" for each in (points[0], points[-1]))
        sentences.append(f"Its AUC was {first}, and {last}.")
    if result.test and score.column in result.tested:
        tested = result.test.scores[result.tested.index(score.column)].follow_up
        assert tested
        sentences.append(f"In the test, its concordance was {tested.concordance.text()}.")
    remarks = []
    if any(pair.concordance for pair in result.comparisons):
        remarks.append("Each difference is on the cases that have both scores, and its p-value is not adjusted.")
    if any(each.expected_auc for each in result.scores):
        remarks.append("A model's figures are not corrected for optimism here.")
    meaning = "The concordance is how often, of two cases, the one with the earlier event has the more suspect score."
    if all(not math.isnan(each.auc.low) for each in points):
        meaning += f" The band is the {result.request.intervals.percent} interval of {score.name} at each horizon."
    return Section(
        "over_time",
        "Discrimination over time",
        Conclusion(sentences[0], " ".join(sentences[1:])),
        (_concordance_table(result),),
        ("auc_over_time",),
        " ".join([meaning, *remarks]),
        table_titles=(f"Uno's concordance up to {horizon}",),
        paper=Wording(caption=" ".join(remarks)),
    )

"""The validation of predicted risks: their calibration, their net benefit, and their updated equations."""

from collections.abc import Sequence

import pandas as pd

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.metric import number_text, percent_text
from rarity_core.evaluation.risks import is_probability, is_risk
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.models.net_benefit import crowd_for
from rarity_core.inference.shared_rows import has_both_classes, on_shared_rows, sample_size
from rarity_core.messages import Conclusion, counted
from rarity_core.report.numbers import column_of
from rarity_core.report.prose import risks as prose
from rarity_core.report.sections.section import Section, Wording
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.risk_model import RiskValidation, all_and_none

UPDATES = {"intercept": "New intercept", "intercept_and_slope": "New intercept and slope"}


def known_risks(result: Evaluation) -> list[Ranking]:
    return [ranking for ranking in result.analysis.rankings if is_risk(ranking.scores, ranking.sweep)]


def _cases(found: RiskValidation) -> int:
    return sample_size(found.ranking.scores)


def calibration_table(result: Evaluation, found: Sequence[RiskValidation]) -> pd.DataFrame:
    share = percent_text if result.request.as_percent else number_text
    rows = {
        "Cases": [f"{_cases(each):,}" for each in found],
        f"Observed risk{found[0].by}": [share(each.observed) for each in found],
        "Mean predicted risk": [share(each.mean_risk) for each in found],
        "Observed over expected (ideal 1)": [each.observed_expected.text() for each in found],
        "Intercept (ideal 0)": [column_of([each.intercept])[0] for each in found],
        "Slope (ideal 1)": [each.slope.text() for each in found],
        "Brier score": [each.brier.text() for each in found],
        "Scaled Brier score": [each.scaled_brier.text() for each in found],
    }
    if not all(each.ranking.scores.scale.risk_out_of for each in found):  # for a classifier, not a clinical model
        rows["Probabilistic information score, bits"] = [each.information_score.text() for each in found]
    if any(each.certain for each in found):
        rows["Rows at 0 or 1, not in the fits"] = [f"{each.certain:,}" for each in found]
    columns = ["Calibration", *(each.ranking.name for each in found)]
    return pd.DataFrame([(name, *cells) for name, cells in rows.items()], columns=columns)


def _together(conclusions: Sequence[Conclusion]) -> Conclusion:
    """The first in full, and the headlines of the others."""
    first, *others = conclusions
    return Conclusion(first.headline, " ".join((first.detail, *(each.headline for each in others))).strip())


def tested_risks(result: Evaluation, rankings: Sequence[Ranking]) -> list[RiskValidation]:
    """The same risks in the test rows or the second file, if there are any."""
    test = result.test
    if not test:
        return []
    columns = [ranking.column for ranking in rankings]
    pairs = zip(test.analysis.rankings, result.tested, strict=True)
    return [test.validation(own) for own, first in pairs if first in columns and is_probability(own.sweep)]


def shared_risks(result: Evaluation, rankings: Sequence[Ranking]) -> list[RiskValidation]:
    """On the rows that the scores share. If those lack a class, only the first score."""
    shared = on_shared_rows(rankings)
    return [result.validation(each) for each in (shared if has_both_classes(shared[0].scores) else rankings[:1])]


def calibration_section(result: Evaluation, rankings: Sequence[Ranking], with_curve: bool = True) -> Section:
    found = [result.validation(ranking) for ranking in rankings]
    answer = _together([each.conclusion for each in found])
    parts = {"The calibration of the risks": calibration_table(result, found)}
    if result.test and (tested := tested_risks(result, rankings)):
        table = calibration_table(result.test, tested).rename(columns={"Calibration": "In the test"})
        parts["The calibration of the risks in the test"] = table
        in_test = _together([each.conclusion for each in tested])
        answer = Conclusion(answer.headline, f"{answer.detail} In the test: {in_test.text}")
    caption = f"With {result.request.intervals.percent} intervals, at the prevalence that was observed."
    if any(each.is_apparent for each in found) and not found[0].is_apparent:  # or else the answer says so
        caption += " On the cases that it was fitted on, a model always has an intercept of 0 and a slope of 1."
    methods = " ".join((prose.source_text(result), prose.calibration_text(result, found, with_curve))).strip()
    return Section(
        "calibration",
        "Calibration",
        answer,
        tuple(parts.values()),
        ("calibration",) if with_curve else (),
        caption,
        table_titles=tuple(parts),
        methods=(methods,),
        covers=("calibration",),
    )


def benefit_section(result: Evaluation, rankings: Sequence[Ranking]) -> Section:
    found = shared_risks(result, rankings)
    prevalence = result.request.assumptions.prevalence
    cases = crowd_for(prevalence or found[0].observed)

    def text(estimate: Estimate) -> str:
        scaled = Estimate(cases * estimate.value, cases * estimate.low, cases * estimate.high)
        return scaled.text(lambda value: f"{value:.1f}")

    rows = [
        (f"{100 * at[0].risk:g}%", *(text(each.model) for each in at), text(Estimate(at[0].treat_all)), "0")
        for at in zip(*(each.net_benefit for each in found), strict=True)
    ]
    columns = ["Risk threshold", *(each.ranking.name for each in found), *all_and_none(result.request.job)]
    caption = (
        f"Net benefit is the true positives in {cases:,} cases, less the false positives weighted by the odds of the "
        f"risk threshold. It is from {counted(_cases(found[0]), 'case')}"
        f"{f', for a prevalence of {100 * prevalence:g}%' if prevalence else ''}, with "
        f"{result.request.intervals.percent} intervals."
    )
    if any(each.is_apparent for each in found):
        caption += " A model that was fitted on these cases is not corrected for that here."
    return Section(
        "net_benefit",
        "Net benefit",
        _together([each.benefit_conclusion(result.request.job) for each in found]),
        (pd.DataFrame(rows, columns=columns),),
        ("decision",),
        caption,
        table_titles=(f"Net benefit{found[0].by} in {cases:,} cases",),
        methods=(prose.benefit_text(result),),
        covers=("net_benefit",),
    )


def updatable(result: Evaluation) -> list[RiskValidation]:
    """The stated risks that have an equation to update."""
    found = (score.calibration for score in result.scores)
    return [each for each in found if each and each.log_odds and each.updated]


def update_answer(found: RiskValidation) -> Conclusion:
    name = found.ranking.name
    detail = f"A new intercept adds {number_text(found.intercept.value)} to its log-odds."
    if line := found.updated.get("intercept_and_slope"):
        detail += (
            f" A new intercept and slope multiply them by {number_text(line.slope)} and add "
            f"{number_text(line.intercept)}."
        )
    if found.slope.high < 1 or found.slope.low > 1:
        return Conclusion(f"For cases like these, {name} needs a new slope, and not only a new intercept.", detail)
    if found.intercept.high < 0 or found.intercept.low > 0:
        return Conclusion(f"For cases like these, {name} needs a new intercept, and not clearly a new slope.", detail)
    return Conclusion(f"These cases do not show that {name} needs a new intercept or slope.", detail)


def updating_section(found: Sequence[RiskValidation]) -> Section:
    rows = [
        (f"{each.ranking.name}: {UPDATES[key].lower()}", prose.typeset(update.equation.partition(" = ")[2]))
        for each in found
        for key, update in each.updated.items()
        if update.equation
    ]
    answer = _together([update_answer(each) for each in found])
    caption = "The risk is 1 / (1 + exp(−log-odds))."
    if any("logit(" in text for _, text in rows):
        caption += " logit(p) is ln(p / (1 − p))."
    advice = "An updated equation was fitted on these cases, so only other cases can test it."
    return Section(
        "updating",
        "Updated equations",
        answer,
        (pd.DataFrame(rows, columns=["Update", "Log-odds"]),),
        caption=f"{caption} {advice}",
        table_titles=("The updated equations",),
        methods=(prose.updating_text([each.ranking.name for each in found]),),
        covers=("updating",),
        paper=Wording(title="Model updating", caption=caption, for_authors=advice),
    )


def risk_sections(result: Evaluation) -> list[Section]:
    """There are none unless the user has stated that a score is a risk, or has typed its equation."""
    if not any(score.calibration and score.scale.risk_out_of for score in result.scores):
        return []
    rankings = known_risks(result)
    sections = [calibration_section(result, rankings), benefit_section(result, rankings)]
    return [*sections, updating_section(found)] if (found := updatable(result)) else sections


def unstated_section(result: Evaluation, is_asked_for: bool) -> Section | None:
    """For scores that are plainly risks, or that run from 0 to 1 when the user has asked for a figure of risks."""
    rankings = known_risks(result)
    if is_asked_for and not rankings:
        rankings = [ranking for ranking in result.analysis.rankings if is_probability(ranking.sweep)]
    return calibration_section(result, rankings, is_asked_for) if rankings else None

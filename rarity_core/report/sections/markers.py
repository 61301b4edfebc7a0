"""A marker's cut-offs and levels, combined markers, and two scores head to head."""

import math

import numpy as np
import pandas as pd

from rarity_core.data.table import unused_name
from rarity_core.evaluation.job import costs_are_given
from rarity_core.evaluation.metric import p_text, total_text
from rarity_core.evaluation.risks import is_risk, net_benefit
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.models.combined import ModelResult
from rarity_core.inference.models.net_benefit import crowd_for, risks_to_act_at
from rarity_core.inference.shared_rows import case_count, on_shared_rows
from rarity_core.inference.tests.delong import ScorePair
from rarity_core.inference.tests.head_to_head import MATCHES, HeadToHead
from rarity_core.inference.thresholds.every_cutoff import CUTOFF_KEYS
from rarity_core.messages import Conclusion, counted
from rarity_core.report import tables
from rarity_core.report.numbers import column_of, total_column
from rarity_core.report.sections.section import Section, Wording
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.risk_model import all_and_none


def cutoff_section(result: Evaluation) -> Section:
    ranking, score = result.ranked[0]
    sign = "≤" if ranking.scores.lower else "≥"
    figures = [
        tables.estimate_column(key, [row.estimates[key] for row in score.cutoffs], result) for key in CUTOFF_KEYS
    ]
    rows = [
        (f"{sign} {row.label}", " / ".join(total_text(float(count)) for count in row.counts), *cells)
        for row, *cells in zip(score.cutoffs, *figures, strict=True)
    ]
    columns = [score.name, "TP / FP / FN / TN", *(tables.name_of(key, result) for key in CUTOFF_KEYS)]
    caption = f"With {result.request.intervals.percent} intervals, which do not allow for picking the best cut-off."
    if len(rows) < len(ranking.sweep) - 1:
        caption += (
            f" These are {len(rows):,} of the {len(ranking.sweep) - 1:,} cut-offs, spread evenly over the positives."
        )
    return Section(
        "cutoffs",
        "Every cut-off",
        tables=(pd.DataFrame(rows, columns=columns),),
        caption=caption,
        table_titles=(f"The cut-offs of {score.name}",),
        paper=Wording("Accuracy at each cut-off"),
    )


def level_section(result: Evaluation) -> Section:
    parts = []
    for score in (score for score in result.scores if score.levels):
        rows = list(
            zip(
                [level.label for level in score.levels],
                total_column([level.positives for level in score.levels]),
                total_column([level.negatives for level in score.levels]),
                column_of([level.likelihood_ratio for level in score.levels]),
                strict=True,
            )
        )
        ratio = f"Likelihood ratio ({result.request.intervals.percent} interval)"
        parts.append(pd.DataFrame(rows, columns=[score.name, "Positives", "Negatives", ratio]))
    caption = "An interval likelihood ratio is for exactly that value: multiply the odds before the test by it."
    titles = tuple(f"The likelihood ratio of each value of {score.name}" for score in result.scores if score.levels)
    return Section(
        "levels",
        "The likelihood ratio of each value",
        tables=tuple(parts),
        caption=caption,
        table_titles=titles,
        paper=Wording("Likelihood ratio of each value", caption="Each ratio is for exactly that value."),
    )


def model_section(result: Evaluation, model: ModelResult) -> Section:
    score = result.scores[model.model.name]
    percent = result.request.intervals.percent
    coefficients = column_of([term.coefficient for term in model.terms])
    odds_ratios = column_of([term.odds_ratio for term in model.terms])
    rows = [
        (term.name, term.step, coefficient, odds_ratio, p_text(term.p))
        for term, coefficient, odds_ratio in zip(model.terms, coefficients, odds_ratios, strict=True)
    ]
    columns = ["Term", "Odds ratio is", f"Coefficient ({percent} interval)", f"Odds ratio ({percent} interval)", "p"]
    answer = Conclusion(
        f"{model.name} has an AUC of {score.auc_text()}.",
        f"Its equation is {model.equation}, and its risk is 1 / (1 + exp(−log-odds)).",
    )
    caption = (
        f"Logistic regression on {counted(case_count(model.model.rows), 'case')}. The correction refits it in "
        f"{model.model.resamples:,} resamples."
    )
    table = pd.DataFrame(rows, columns=columns)
    if model.model.is_picked:
        table = table.iloc[:, :4].set_axis([*columns[:2], "Coefficient", "Odds ratio"], axis="columns")
        caption = (
            f"Logistic regression on {counted(case_count(model.model.rows), 'case')}. The correction repeats the "
            "screen in every fold. Terms that were picked from a screen have no intervals or p-values."
        )
    if any(term.is_log for term in model.model.combination.terms):
        caption += " The logarithms are natural ones."
    if model.model.coding.levels:
        caption += " A term in square brackets is 1 if it holds, and otherwise 0."
    notes = tuple(model.model.notes)
    return Section(
        "model",
        f"The combined score {model.name}",
        answer,
        (table,),
        (),
        caption,
        notes,
        (f"The coefficients and odds ratios of {model.name}",),
        covers=("model",),
    )


def _net_benefit_table(result: Evaluation, pair: ScorePair) -> pd.DataFrame:
    """On the rows that both have. It is empty unless both scores are risks."""
    rankings = on_shared_rows([ranking for ranking in result.analysis.rankings if ranking.name in (pair.a, pair.b)])
    if not all(is_risk(ranking.scores, ranking.sweep) for ranking in rankings):
        return pd.DataFrame()
    rankings = [result.as_risks(ranking) for ranking in rankings]
    assumptions = result.request.assumptions
    prevalence = assumptions.prevalence or rankings[0].sweep.prevalence
    risks = np.array(risks_to_act_at(prevalence))
    everyone, _ = all_and_none(result.request.job)
    benefits = {everyone: prevalence - (1 - prevalence) * risks / (1 - risks)}
    benefits |= {ranking.name: net_benefit(ranking.sweep, risks, assumptions) for ranking in rankings}
    cases = crowd_for(prevalence)
    rows = [(name, *(f"{cases * value:.1f}" for value in values)) for name, values in benefits.items()]
    return pd.DataFrame(
        rows,
        columns=[f"Net benefit in {cases:,} cases, acting from a risk of", *(f"{100 * risk:g}%" for risk in risks)],
    )


def nested_section(result: Evaluation, pair: ScorePair) -> Section:
    ratio = pair.likelihood_ratio
    assert ratio
    pair = pair.seen_from(ratio.larger)
    adds = "add to" if pair.holm_p < 1 - result.request.intervals.level else "do not clearly add to"
    test = "Likelihood ratio test, adjusted for the groups or weights" if ratio.is_adjusted else "Likelihood ratio test"
    p = f"p {p_text(ratio.p, sign=True)}"
    if len(result.comparisons) > 1:
        p += f" (Holm-adjusted, p {p_text(pair.holm_p, sign=True)})"
    answer = Conclusion(
        f"The further columns in {pair.a} {adds} {pair.b}.",
        f"{test}, on the same {pair.rows:,} cases: {ratio.text}, {p}.",
    )
    table = _net_benefit_table(result, pair)
    of_benefit = ""
    if len(table):
        of_benefit = "Net benefit is the true positives, less the false positives weighted by the odds of that risk."
    advice = "" if len(table) else f"To compare net benefit too, combine {pair.b} by itself into a model."
    paper = Wording(
        f"Added value of {pair.a} over {pair.b}",
        f"The further predictors in {pair.a} {adds} {pair.b}. {answer.detail}",
        of_benefit,
        for_authors=advice,
    )
    figures = ("decision",) if len(table) else ()
    return Section(
        "nested",
        f"Does {pair.a} add to {pair.b}?",
        answer,
        (table,) if len(table) else (),
        figures,
        f"DeLong's test does not hold for nested models on the rows that they were fitted on. {of_benefit or advice}",
        table_titles=(f"The net benefit of {pair.a} and {pair.b}",),
        covers=("net_benefit",) if len(table) else (),
        paper=paper,
    )


def _gap_text(gap: Estimate, as_percent: bool) -> str:
    """A difference between two proportions, with its signs. Between percentages it is in points."""
    decimals = 5 if gap.high - gap.low < 0.005 else 3
    figures = (gap.value, gap.low, gap.high)
    if as_percent:
        value, low, high = (f"{100 * each + 0.0:+.{decimals - 2}f}" for each in figures)
        value += " points"
    else:
        value, low, high = (f"{each + 0.0:+.{decimals}f}" for each in figures)
    return f"{value} ({low} to {high})" if gap.has_interval else value


def _more_or_fewer(name: str, verb: str, gap: float, noun: str) -> str:
    if abs(gap) < 0.05:
        return f"{name} {verb} as many {noun}s"
    size = total_text(abs(gap))
    return f"{name} {verb} {size} {'more' if gap > 0 else 'fewer'} {noun}{'' if size == '1' else 's'}"


def _has_costs(result: Evaluation) -> bool:
    return costs_are_given(result.request.rule, result.request.assumptions)


def _saving_sentence(name: str, gap: Estimate) -> str:
    if gap.low > 0:
        return f"{name} saves more, by {gap.text(total_text)}."
    if gap.high < 0:
        return f"{name} saves less, by {Estimate(-gap.value, -gap.high, -gap.low).text(total_text)}."
    return f"There is no clear difference in net saving: {gap.text(total_text)} for {name}."


def _difference_sentence(what: str, p: float, gap: Estimate, alpha: float) -> str:
    if math.isnan(p):
        return f"The difference in {what} cannot be tested."
    if p >= alpha:
        return f"The difference in {what} is not clear (p {p_text(p, sign=True)})."
    if gap.low > 0 or gap.high < 0:
        return f"The difference in {what} is clear (p {p_text(p, sign=True)})."
    return f"The difference in {what} is not clear: its interval includes 0."


def _head_to_head_answer(result: Evaluation, found: HeadToHead) -> Conclusion:
    positives_gap = found.positives.only_a - found.positives.only_b
    negatives_gap = found.negatives.only_a - found.negatives.only_b
    finds = _more_or_fewer(found.a.name, "finds", positives_gap, "positive")
    alarms = _more_or_fewer("and", "raises", negatives_gap, "false alarm")
    alpha = 1 - result.request.intervals.level
    sides = {"positives": (found.positives, found.sensitivity), "false alarms": (found.negatives, found.specificity)}
    if found.match == "alerts":
        del sides["false alarms"]  # with equal alerts they only mirror the positives
    elif found.match == "sensitivity":
        del sides["positives"]
    sentences = [_difference_sentence(what, side.p, gap, alpha) for what, (side, gap) in sides.items()]
    if found.saving and _has_costs(result):
        sentences.append(_saving_sentence(found.a.name, found.saving))
    gaps = {"alerts": positives_gap + negatives_gap, "sensitivity": positives_gap, "own": 0}
    match = MATCHES[found.match]
    if abs(gaps[found.match]) >= 0.05:
        match += " (as nearly as ties allow)"
    return Conclusion(f"Against {found.b.name} at {match}, {finds} {alarms}.", " ".join(sentences))


def head_to_head_section(result: Evaluation) -> Section:
    found = result.head_to_head
    assert found
    percent = result.request.intervals.percent
    as_percent = result.request.as_percent
    positives = found.positives
    negatives = found.negatives
    rows = [
        (
            "Positives",
            positives.only_a,
            positives.only_b,
            f"{tables.title_of('sensitivity', result)} {_gap_text(found.sensitivity, as_percent)}",
            p_text(positives.p),
        ),
        (
            "Negatives",
            negatives.only_a,
            negatives.only_b,
            f"Specificity {_gap_text(found.specificity, as_percent)}",
            p_text(negatives.p),
        ),
    ]
    if found.amounts and found.saving:
        saving = f"Net saving {found.saving.text(total_text)}" if _has_costs(result) else ""
        rows.append(("Amount of those positives", *found.amounts, saving, ""))
    rules = [
        f"{ranking.name}, which flags nothing" if threshold is None else ranking.rule(threshold)
        for ranking, threshold in zip((found.a, found.b), found.thresholds, strict=True)
    ]
    columns = ["Flagged", f"Only by {rules[0]}", f"Only by {rules[1]}", f"Difference ({percent} interval)", "p"]
    table = pd.DataFrame([(name, total_text(a), total_text(b), *rest) for name, a, b, *rest in rows], columns=columns)
    test = "McNemar's test over whole groups or weighted rows" if found.a.scores.has_design else "McNemar's exact test"
    if result.analysis.roles.reader:
        test = "the Obuchowski–Rockette test, with the counts of the mean reader"
    caption = f"On the {found.rows:,} cases that both scores have, by {test}. Both thresholds are taken as fixed."
    if found.match != "own":
        caption += f" The threshold of {found.b.name} was moved to match, as nearly as ties allow."
    if result.request.assumptions.prevalence:
        caption += " These figures are at the sample's own prevalence."
    return Section(
        "head_to_head",
        "Head to head",
        _head_to_head_answer(result, found),
        (table,),
        (),
        caption,
        table_titles=(
            f"The cases that only one of {found.a.name} and {found.b.name} flags, at {MATCHES[found.match]}",
        ),
        paper=Wording(
            "Paired comparison at the cut-offs",
            table_titles=(f"The cases on which {found.a.name} and {found.b.name} disagree, at {MATCHES[found.match]}",),
        ),
    )


def disagreement_frame(result: Evaluation, found: HeadToHead) -> pd.DataFrame:
    """The user's rows on which the two scores disagree: the positives first, and among them the largest amounts."""
    rows, is_by_a = found.differing_rows()
    frame = result.analysis.data.table.cells(rows)
    roles = result.analysis.roles
    amounts = (
        np.nan_to_num(result.analysis.data.table.numbers(roles.amount)[rows]) if roles.amount else np.zeros(len(rows))
    )
    order = np.lexsort((~is_by_a, -amounts, ~result.analysis.data.labels.is_positive[rows]))
    heading = unused_name("flagged only by", frame.columns)
    first = list(dict.fromkeys(filter(None, (heading, roles.label, found.a.column, found.b.column, roles.amount))))
    frame = frame.assign(**{heading: np.where(is_by_a, found.a.name, found.b.name)}).iloc[order]
    return frame[[*first, *(name for name in frame.columns if name not in first)]]

"""How each threshold was chosen, and how that choice was checked."""

from typing import cast

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.job import stand_in_rule
from rarity_core.frozen.scores import Score
from rarity_core.inference.thresholds.operating_point import OperatingPoint
from rarity_core.inference.thresholds.optimism import MULTIPLES, RESAMPLES
from rarity_core.messages import joined
from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.segments import segment_optimism_text
from rarity_core.report.prose.statistics import guarantee_method
from rarity_core.results.evaluation import Evaluation


def _is_fitted(ranking: Ranking) -> bool:
    formula = cast("Score | None", ranking.scores.scale.formula)
    return formula is not None and any(each.is_fitted for each in (*formula.parts, formula))


def _how_chosen(ranking: Ranking, point: OperatingPoint, result: Evaluation) -> str:
    """The rest of a sentence that begins "The threshold"."""
    goal = result.request.rule_text
    if point.origin == "rule" and point.is_by_segment:
        return f"was chosen on these data for each segment, so that the total had {goal}."
    if point.origin == "rule":
        return f"was chosen on these data, as the one with {goal}."
    if point.origin == "unmet":
        unmet = f"the rule asked for {goal}, and no threshold meets it"
        if point.is_by_segment:
            return f"was set for each segment, and does not follow the rule, because {unmet}."
        stand_in = stand_in_rule(result.request.job, result.request.assumptions)
        if ranking.sweep.row_at(point.threshold) == ranking.optima(stand_in, result.request.assumptions)[0]:
            return f"is the one with {stand_in.text} in these data, because {unmet}."
        return f"was kept from an earlier choice on these data, because {unmet}."
    if point.frozen_on:
        fitted = ", as was the model behind its score," if _is_fitted(ranking) else ""
        return f"was frozen on other data ({point.frozen_on}){fitted} and applied here unchanged."
    if point.origin == "prespecified":
        return "was prespecified: it was fixed before these data were seen."
    if point.guarantee:
        return (
            f"was chosen on these data, {guarantee_method(result, ranking)}, "
            f"to have {point.guarantee.text} in new cases drawn like these."
        )
    if point.is_given:
        return "was set directly and was not prespecified, but the analysis had no part in choosing it."
    return "was set directly and was not prespecified; it counts as chosen on these data."


def origin_text(result: Evaluation) -> str:
    """How each score's threshold was chosen, beginning with the first."""
    names: dict[str, list[str]] = {}
    for ranking, score in result.ranked:
        names.setdefault(_how_chosen(ranking, score.point, result), []).append(score.name)
    if len(result.scores) == 1:
        return f"The threshold {next(iter(names))}"
    if len(names) == 1:
        return f"Each score's threshold {next(iter(names))}"
    sentences = []
    for how, its_names in names.items():
        each = "each of " if len(its_names) > 1 else ""
        sentences.append(f"The threshold for {each}{joined(its_names, 99)} {how}")
    return " ".join(sentences)


def optimism_text(result: Evaluation) -> str:
    """How the figures that are expected in new cases were found, if there are any."""
    corrected = [score for score in result.scores if score.expected and not score.scale.picked]
    corrected = [score for score in corrected if not score.point.is_by_segment]
    if not corrected:
        return segment_optimism_text(result)
    sentences = [
        f"The figures expected in new cases were corrected for optimism{cite('Leeflang et al. 2008')} by the "
        f"bootstrap{cite('Harrell et al. 1996')}: whatever was chosen or fitted on these data was done again in each "
        "resample, and the mean excess of the sensitivity and specificity there over those in the data was "
        "taken off the contingency table."
    ]
    if result.analysis.roles.amount:
        sentences.append("The share of the positives' amount that was caught was corrected in the same way.")
    if any(not score.expected_auc for score in corrected):
        sentences.append(f"A threshold's choice was repeated in {RESAMPLES} resamples.")
    if any(score.point.is_chosen_here and score.point.origin != "rule" for score in corrected):
        sentences.append(
            "A threshold that no rule had picked was taken to be the best one for the trade-off given by the slope of "
            "the curve's convex hull at that point, and was corrected less the further it lay below the hull."
        )
    sentences.append(
        f"Shifting an interval by the estimated optimism covers too little in small samples{cite('Noma et al. 2021')}, "
        f"so each interval spans those corrected by {MULTIPLES[0]:g} and by {MULTIPLES[1]:g} times that estimate. "
        "These multiples are Rarity Lab's own, and were tuned on simulated studies."
    )
    return " ".join(filter(None, (*sentences, segment_optimism_text(result))))


def _flagging_text(result: Evaluation) -> str:
    first, *others = result.scores
    if result.request.job != "queue" and all(score.cut is not None for score in result.scores):
        rules = joined([score.rule for score in result.scores], 99)
        return f"The positive results were {rules}." if others else f"A positive result was {rules}."
    if not others:
        return "No case was flagged." if first.cut is None else f"A case was flagged when {first.rule}."
    each = [f"{score.name} flagging nothing" if score.cut is None else score.rule for score in result.scores]
    return f"Each score flagged cases by its own rule: {joined(each, 99)}."


def _cost_text(result: Evaluation) -> str:
    assumptions = result.request.assumptions
    amount = result.analysis.roles.amount
    if not (amount or result.request.has_costs):
        return ""
    miss = f"{assumptions.cost_fn:,g}"
    if amount:
        times = "" if assumptions.cost_fn == 1 else f"{miss} times "
        miss = f"{times}its row's {result.analysis.data.table.title(amount)}"
    return (
        f"A false alarm was taken to cost {assumptions.cost_fp:,g}, and a miss {miss}. "
        "The net saving is the cost of flagging nothing, less the cost at the threshold."
    )


def threshold_text(result: Evaluation) -> str:
    origin = origin_text(result)
    sentences = [_flagging_text(result), origin]
    if "Youden's J" in origin:
        sentences.append(f"Youden's J is the sensitivity plus the specificity, less 1{cite('Youden 1950')}.")
    if any(score.tied_thresholds for score in result.scores):
        sentences.append("Where thresholds tied, the strictest was taken.")
    sentences.append(_cost_text(result))
    if result.request.assumptions.f_lambda != 0.5:
        sentences.append(f"The F-measure weighs recall by {result.request.assumptions.f_lambda:g}.")
    return " ".join(filter(None, sentences))

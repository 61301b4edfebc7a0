"""Which score is better? `auc_answer` words it for the Curves page, the report and `rarity evaluate`."""

import math
from dataclasses import dataclass

from rarity_core.evaluation.metric import number_text, p_text
from rarity_core.inference.score_pairs import compared
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.inference.tests.delong import ScorePair
from rarity_core.messages import Conclusion, joined
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.readers import df_text, study_size
from rarity_core.results.screened import ranked_answer

_LEVEL = 1e-12  # AUCs nearer than this are the same


@dataclass(frozen=True)
class Lead:
    """`leader` has the higher AUC in each of its pairs. `closest` is the runner-up among those not clearly behind."""

    leader: str
    closest: ScorePair  # with the leader as `a`; if all are clearly behind, the runner-up
    is_clear: bool


def lead_of(result: Evaluation) -> Lead | None:
    """Each pair is judged on the rows that both have, so with gaps no score need be ahead of all the others."""
    for score in result.scores:
        pairs = [pair.seen_from(score.name) for pair in result.comparisons if score.name in (pair.a, pair.b)]
        if pairs and all(pair.difference.value > _LEVEL for pair in pairs):
            unclear = [pair for pair in pairs if not pair.holm_p < 1 - result.request.intervals.level]
            return Lead(score.name, min(unclear or pairs, key=lambda pair: pair.difference.value), not unclear)
    return None


def _for_event(result: Evaluation) -> str:
    return result.by and f" for the event{result.by}"


def _one_score(result: Evaluation) -> Conclusion:
    score = result.scores[0]
    headline = f"{score.name} has an AUC of {score.auc_text()}{_for_event(result)}."
    auc = score.expected_auc or score.auc
    if auc.low <= 0.5 <= auc.high:
        return Conclusion(headline, "Its interval includes 0.5, which is what chance gives.")
    return Conclusion(headline)


def _no_leader(result: Evaluation) -> Conclusion:
    if len(result.comparisons) > 1:
        return Conclusion(
            "No score is ahead of all the others.", "The table compares each pair on the rows that both scores have."
        )
    pair = result.comparisons[0]
    if not pair.difference.is_defined:
        return Conclusion(
            f"{pair.a} and {pair.b} cannot be compared.",
            f"They share {pair.rows:,} rows, and these do not hold both classes.",
        )
    return Conclusion(
        f"{pair.a} and {pair.b} have the same AUC, {number_text(pair.auc_a)}, on {pair.rows:,} shared rows."
    )


def _test_text(lead: Lead, scores: int) -> str:
    pair = lead.closest
    if math.isnan(pair.p):
        return f"These rows allow no test of its lead over {pair.b}."
    p = f"p {p_text(pair.p, sign=True)}"
    if scores > 2:
        p += f"; Holm-adjusted, p {p_text(pair.holm_p, sign=True)}"
    if ratio := pair.likelihood_ratio:
        smaller = pair.b if ratio.larger == pair.a else pair.a
        adds = "add to" if lead.is_clear else "do not clearly add to"
        return f"The further columns in {ratio.larger} {adds} {smaller} (likelihood ratio test, {p})."
    if not lead.is_clear:
        return f"It is not clearly ahead of {pair.b} ({p})."
    if scores > 2:
        return f"It is clearly ahead of every other score. The runner-up is {pair.b} ({p})."
    return f"It is clearly ahead of {pair.b} ({p})."


def _of_readers(result: Evaluation) -> Conclusion:
    size = study_size(result.analysis)
    if result.ranking:
        return ranked_answer(result)
    if not result.comparisons:
        answer = _one_score(result)
        score = result.scores[0]
        return Conclusion(f"Over {size}, {score.name} has a mean AUC of {score.auc_text()}.", answer.detail)
    lead = lead_of(result)
    if lead is None:
        return _no_leader(result)
    pair = lead.closest
    shared = "" if have_same_rows(result.analysis.rankings) else ", on the readings that both have"
    figures = f"{number_text(pair.auc_a)} against {number_text(pair.auc_b)} for {pair.b}{shared}"
    gap = f"The difference is {pair.difference.text()}"
    if pair.readers and not math.isnan(pair.p):
        gap += f", with t = {pair.z:.2f} on {df_text(pair.df)} degrees of freedom"
    test = _test_text(lead, len(result.scores))
    return Conclusion(f"Over {size}, {lead.leader} has the higher mean AUC: {figures}.", f"{test} {gap}.")


def auc_answer(result: Evaluation) -> Conclusion:
    if any(score.readers for score in result.scores):
        return _of_readers(result)
    if not result.comparisons:
        return _one_score(result)
    answer = _several_scores(result)
    corrected = [f"{score.expected_auc.text()} for {score.name}" for score in result.scores if score.expected_auc]
    if not corrected:
        return answer
    sentence = f"Corrected for optimism, the AUC is {joined(corrected)}."
    lead = lead_of(result)
    if lead and result.scores[lead.leader].expected_auc:
        return Conclusion(sentence, f"Before that correction: {answer.text}")
    return Conclusion(answer.headline, f"{answer.detail} {sentence}".strip())


def lead_in_brief(result: Evaluation) -> str | None:
    """What can stand for the detail of `auc_answer` where that is long or names a method. Otherwise None."""
    lead = lead_of(result)
    if lead and result.scores[lead.leader].expected_auc and not result.scores[0].readers:
        return ""  # the headline has the corrected AUC, and claims no lead
    is_plain = not any(score.readers or score.expected_auc for score in result.scores)
    if lead is None or not is_plain or len(result.comparisons) == 1 or math.isnan(lead.closest.p):
        return None
    if lead.is_clear:
        return "It is clearly ahead of every other score."
    return f"It is not clearly ahead of {lead.closest.b}."


def _several_scores(result: Evaluation) -> Conclusion:
    lead = lead_of(result)
    if lead is None:
        return _no_leader(result)

    pair = lead.closest
    scores = len(compared(result.analysis))
    test = _test_text(lead, scores)
    if have_same_rows(result.analysis.rankings):
        auc = next(score.auc for score in result.scores if score.name == lead.leader)
        if scores < len(result.scores):
            test += " A calibrated score is not compared apart from the score that it comes from."
        return Conclusion(
            f"{lead.leader} has the highest AUC{_for_event(result)}, {auc.text()}, on the same {pair.rows:,} rows.",
            test,
        )

    figures = f"{number_text(pair.auc_a)} against {number_text(pair.auc_b)} for {pair.b}"
    if scores == 2:
        shared = f"on the {pair.rows:,} rows that both scores have"
        return Conclusion(f"{lead.leader} has the higher AUC{_for_event(result)} {shared}: {figures}.", test)
    return Conclusion(
        f"{lead.leader} has the higher AUC{_for_event(result)} in each pair, on the rows that the pair shares.",
        f"On {pair.rows:,} shared rows it has {figures}. {test}",
    )

"""The sections that every evaluation can have: its accuracy, and the differences between its scores."""

from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.messages import Conclusion, joined
from rarity_core.report import tables
from rarity_core.report.sections.section import Section, Wording
from rarity_core.report.sections.validation import test_answer
from rarity_core.report.sizes import set_names, with_sizes
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.leader import auc_answer


def _counts_sentence(result: Evaluation, verb: str, nouns: tuple[str, str]) -> str:
    score = result.scores[0]
    tp, fp, fn, tn = score.counts.values()
    rule = f"{score.name}, with no threshold," if score.cut is None else score.rule
    weighted = "By the weights, " if result.analysis.roles.weight else ""
    if score.follow_up:
        nouns = (f"cases with the event{result.by}", "without it")
        if score.follow_up.censored:
            weighted = "Allowing for censoring, "
    if score.readers:
        weighted = "For the mean reader, "
    elif result.analysis.data.has_repeats and not result.analysis.roles.reader:
        weighted = f"{weighted}on average over the repeats, ".capitalize()
    return f"{weighted}{rule} {verb} {tp:,.0f} of {tp + fn:,.0f} {nouns[0]} and {fp:,.0f} of {fp + tn:,.0f} {nouns[1]}."


def _figures_text(result: Evaluation) -> str:
    score = result.scores[0]
    keys = ("ppv", "sensitivity") if result.request.job == "queue" else ("sensitivity", "specificity", "ppv", "npv")
    figures = [
        f"its {tables.phrase_of(key, result)} is {tables.estimate_text(key, score.metrics[key], result)}"
        for key in keys
        if score.metrics[key].is_defined
    ]
    detail = f"With {result.request.intervals.percent} intervals, {joined(figures)}."
    if prevalence := result.request.assumptions.prevalence:
        detail += f" Predictive values are for a prevalence of {100 * prevalence:g}%."
    if not score.expected_auc:
        detail += f" The AUC of {score.name} is {score.auc_text()}."
    return detail


def _accuracy_in_paper(result: Evaluation) -> str:
    """What was observed comes before what is expected."""
    verb = "flags" if result.request.job == "queue" else "is positive in"
    counts = _counts_sentence(result, verb, ("cases with the outcome", "without it"))
    return " ".join(filter(None, (counts, _figures_text(result), tables.expected_text(result, result.scores[0]))))


def counts_answer(result: Evaluation) -> str:
    return _counts_sentence(result, "flags", ("positive cases", "negative cases"))


def short_answer(result: Evaluation) -> str:
    """What the first score's threshold does, and on the next line its test or what to expect of it."""
    outlook = test_answer(result).headline if result.test else tables.expected_text(result, result.scores[0])
    return f"{counts_answer(result)}\n{outlook}".strip()


def _accuracy_answer(result: Evaluation) -> Conclusion:
    score = result.scores[0]
    headline = counts_answer(result)
    detail = _figures_text(result)
    is_fixed = score.point.origin == "prespecified" and score.auc_corrected is None
    if result.test and not is_fixed and score.column not in result.seen_by:
        detail += " These are the cases on which the choices were made, so trust the result of the test instead."
    if score.expected:
        return Conclusion(tables.expected_text(result, score), f"{headline} {detail}")
    return Conclusion(headline, detail)


def accuracy_section(result: Evaluation, figure: str) -> Section:
    first = result.scores[0]
    keys = (*tables.main_metrics(result), "auc", "partial_auc", "partial_auc_standardised")
    if result.request.job == "queue":
        keys += ("average_precision",)
    whose = "each score" if len(result.scores) > 1 else first.name
    where = f" in the {set_names(result)[1]}" if result.test else ""
    caption = ""
    if not have_same_rows(result.analysis.rankings):
        caption = "Each score is on its own rows here, so do not compare their figures."
    accuracy = (
        tables.estimate_table(result, keys) if len(result.scores) > 1 else tables.score_table(result, first, keys)
    )
    if caption:
        accuracy = with_sizes(accuracy, result.scores)
    if result.by:
        whose += f" for the event{result.by}"
    weighted = ", weighted for censoring" if first.follow_up and first.follow_up.censored else ""
    parts = {
        f"The contingency table of {first.name}{where}{weighted}": tables.contingency_table(result, first),
        f"The accuracy of {whose}{where}": accuracy,
    }
    if len(result.scores) > 1 and any(score.expected for score in result.scores):
        parts["The accuracy that is expected in new cases"] = tables.expected_table(result, keys)
    return Section(
        "accuracy",
        "Accuracy before the test" if result.test else "Accuracy",
        _accuracy_answer(result),
        tuple(parts.values()),
        (figure,),
        caption,
        table_titles=tuple(parts),
        covers=("cross_table", "accuracy"),
        paper=Wording(
            f"Accuracy{where}",
            _accuracy_in_paper(result),
            caption and "Each score is analysed in all the cases that have it, so the columns are not paired.",
        ),
    )


def pair_section(result: Evaluation) -> Section:
    caption = f"The differences have {result.request.intervals.percent} intervals."
    if any(pair.likelihood_ratio for pair in result.comparisons):
        caption += " A nested pair has none, and its p-value tests the further terms, not the difference in AUC."
    if any(
        score.expected_auc for score in result.scores if score.scale.calibrated_from not in result.analysis.roles.scores
    ):
        caption += " The differences use a model's apparent AUC, which favours the model."
    return Section(
        "pairs",
        "Comparison of the scores",
        auc_answer(result),
        (tables.pair_table(result),),
        caption=caption,
        table_titles=("The differences in AUC",),
    )

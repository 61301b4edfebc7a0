"""What was really run, as paragraphs for a paper."""

from typing import TYPE_CHECKING

from rarity_core.comparison.judge import Judge
from rarity_core.inference.intervals import RESAMPLES
from rarity_core.inference.operating_point import OperatingPoint
from rarity_core.inference.results import Evaluation, ScoreResult
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.inference.stability import CHOICES
from rarity_core.messages import counted, joined

if TYPE_CHECKING:
    from rarity_core.comparison.results import Comparison
    from rarity_core.comparison.screening.result import SearchResult

_OPTIMISM = "so its figures are likely to be somewhat lower in new data"


def _how_chosen(point: OperatingPoint, result: Evaluation) -> str:
    """The rest of a sentence that begins "The threshold"."""
    rule = result.request.rule
    if point.origin == "rule":
        return f"was chosen on these data, as the one with {rule.text}, {_OPTIMISM}."
    if point.origin == "unmet":
        return f"is an earlier choice on these data: the rule asked for {rule.text}, and no threshold meets it."
    if point.origin == "prespecified":
        return "was prespecified: it was fixed before these data were seen."
    if point.guarantee:
        return (
            "was chosen on these data, by order statistics (Tong, Feng and Li 2018), "
            f"to have {point.guarantee.text} in new cases drawn like these."
        )
    return f"was set directly and was not prespecified; it counts as chosen on these data, {_OPTIMISM}."


def origin_text(result: Evaluation) -> str:
    """How each score's threshold was chosen, beginning with the first."""
    names: dict[str, list[str]] = {}
    for score in result.scores:
        names.setdefault(_how_chosen(score.point, result), []).append(score.name)
    if len(result.scores) == 1:
        return f"The threshold {next(iter(names))}"
    if len(names) == 1:
        return f"Each score's threshold {next(iter(names))}"
    sentences = []
    for how, its_names in names.items():
        each = "each of " if len(its_names) > 1 else ""
        sentences.append(f"The threshold for {each}{joined(its_names, 99)} {how}")
    return " ".join(sentences)


def _cases_text(score: ScoreResult) -> str:
    excluded = counted(score.rows_dropped, "row")
    verb = "was" if score.rows_dropped == 1 else "were"
    return (
        f"there were {score.positives:,} positive and {score.negatives:,} negative cases, "
        f"and {excluded} {verb} excluded for a missing value."
    )


def _rows_sentences(result: Evaluation) -> list[str]:
    if len(result.scores) > 1 and have_same_rows(result.analysis.rankings):
        return [f"For every score {_cases_text(result.scores[0])}"]
    return [f"For {score.name} {_cases_text(score)}" for score in result.scores]


def _flagging_text(result: Evaluation) -> str:
    first, *others = result.scores
    text = "No case was flagged." if first.threshold is None else f"A case was flagged when {first.rule}."
    if not others:
        return text
    rules = [f"{score.name} flagging nothing" if score.threshold is None else score.rule for score in others]
    return f"{text} Beside it {'is' if len(others) == 1 else 'are'} {joined(rules, 99)}."


def pair_test_text(result: Evaluation) -> str:
    roles = result.analysis.roles
    test = "DeLong's paired test"
    if roles.group:
        test += ", with Obuchowski's variance for groups,"
    elif roles.weight:
        test += ", with the sampling weights,"
    text = f"AUCs were compared by {test} on the rows that both scores have"
    text += (
        f", with Holm's adjustment for {counted(len(result.comparisons), 'pair')}."
        if len(result.comparisons) > 1
        else "."
    )
    if any(pair.likelihood_ratio for pair in result.comparisons):
        text += " Nested models were compared by the likelihood ratio test instead."
    return text


def evaluation_text(result: Evaluation) -> str:
    request = result.request
    roles = result.analysis.roles
    assumptions = request.assumptions
    intervals = request.intervals
    verb = "were" if len(result.scores) > 1 else "was"
    sentences = [f"{joined(list(roles.scores), 99)} {verb} evaluated against {roles.label} = {result.positive}."]
    sentences += _rows_sentences(result)
    if roles.count:
        sentences.append(f"Each row counted as often as the column {roles.count} says.")
    sentences += [_flagging_text(result), origin_text(result)]
    if assumptions.has_costs:
        sentences.append(
            f"A false alarm was given a cost of {assumptions.cost_fp:g}, and a miss {assumptions.cost_fn:g}."
        )
    if assumptions.f_lambda != 0.5:
        sentences.append(f"The F-measure weighs recall by {assumptions.f_lambda:g}.")
    sentences.append(
        f"Intervals are at {intervals.percent}: {'Wilson' if intervals.method == 'wilson' else 'Clopper–Pearson'} for "
        "proportions, the log method for likelihood and odds ratios, DeLong for the AUC, and otherwise percentiles of "
        f"{RESAMPLES:,} stratified bootstrap resamples (seed {intervals.seed}), with the threshold held fixed."
    )
    if assumptions.prevalence:
        sentences.append(
            f"Figures that depend on prevalence assume {100 * assumptions.prevalence:g}%, with sensitivity and "
            "specificity unchanged; the predictive values then have Mercaldo's logit intervals."
        )
    if request.max_fpr:
        sentences.append(
            f"The partial AUC runs to a false-positive rate of {request.max_fpr:g}; McClish's form is given too."
        )
    if result.comparisons:
        sentences.append(pair_test_text(result))
    if result.scores[0].stability:
        sentences.append(
            f"The choice was repeated in {CHOICES:,} resamples, and scored on the rows that each left out."
        )
    return " ".join(sentences)


def second_file_text(result: Evaluation) -> str:
    test = result.test
    assert test
    table = test.analysis.data.table
    where = f"{table.name} (sheet {table.reading.sheet})" if table.reading.sheet else table.name
    what = "threshold was" if len(test.scores) == 1 else "thresholds were"
    sentences = [
        f"The same {what} then applied to {where}, as {joined([score.rule for score in test.scores], 99)}, "
        f"against {test.analysis.roles.label} = {test.positive}.",
        *_rows_sentences(test),
    ]
    if untested := [score.name for score in result.scores if score.name not in result.tested]:
        sentences.append(f"That file has no column for {joined(untested, 99)}.")
    return " ".join(sentences)


def _data_text(comparison: "Comparison") -> str:
    data = comparison.protocol.dataset
    return (
        f"{len(data.y):,} rows, {data.positives:,} of them with {data.roles.label} = {data.labels.positive}, "
        f"and {counted(len(data.features), 'feature')}"
    )


def _test_text(comparison: "Comparison", judge: Judge) -> str:
    from rarity_core.comparison.yardsticks import yardsticks_of  # loads scikit-learn

    test = "the corrected resampled t (Nadeau and Bengio 2003)"
    if comparison.protocol.allows_jackknife:
        units = "rows" if comparison.protocol.dataset.groups is None else "groups"
        if comparison.protocol.times is not None:
            units += " that are close in time"
        test = f"a jackknife over blocks of held-out {units}, its variance at least doubled for shared training rows"
    text = f"Differences are paired by fold and tested by {test}, with Holm's adjustment over the methods."
    if comparison.rivals:
        measures = " and the ".join(yardstick.name for yardstick in yardsticks_of(comparison, judge))
        text += f" The verdict rests on the {measures}."
    return text


def comparison_text(comparison: "Comparison", judge: Judge) -> str:
    protocol = comparison.protocol
    names = [method_result.name for method_result in comparison.fitted if method_result is not comparison.baseline]
    sentences = [
        f"{joined(names, 99) or 'No method'} {'were' if len(names) > 1 else 'was'} compared with the untreated model "
        f"({protocol.learner_text}) on {_data_text(comparison)}, in {protocol.text} "
        f"(seed {protocol.plan.seed}).",
        "The preparation of the columns and each method were fitted inside the training folds.",
        _test_text(comparison, judge),
    ]
    if protocol.plan.tune:
        sentences.append("For each method, the learner's settings were chosen by AUC on three inner folds.")
    if protocol.dataset.classes is not None:
        sentences.append(f"The models were trained on all {len(protocol.dataset.labels.classes.names)} classes.")
    if without := [method_result.name for method_result in comparison.method_results if method_result.status != "ok"]:
        sentences.append(f"{joined(without, 99)} gave no result.")
    if comparison.cancelled:
        sentences.append(comparison.cancelled)
    return " ".join(sentences)


def search_text(search: "SearchResult") -> str:
    protocol = search.protocol
    return (
        f"A search tried {counted(len(search.comparison.rivals), 'method')} with the learner "
        f"{protocol.learner_text} on {_data_text(search.comparison)} (seed {protocol.plan.seed}). "
        "It chose by AUC on inner folds, and tested the choice against the untreated model on rows that had no part "
        f"in it. {counted(len(search.not_reached), 'method')} could not be reached in {search.budget:g} seconds."
    )

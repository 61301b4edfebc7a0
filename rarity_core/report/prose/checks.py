"""How each further section of a report was worked out."""

from collections.abc import Callable

from rarity_core.inference.tests.equality import SIMULATED_TABLES, ShareTest
from rarity_core.inference.tests.head_to_head import MATCHES, MOST_FOR_EXACT
from rarity_core.inference.tests.subgroups import MISSING
from rarity_core.inference.thresholds.overload import DRAWS
from rarity_core.messages import counted
from rarity_core.project.description import Checks
from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.statistics import design_of, guarantee_method
from rarity_core.report.prose.table_intervals import saving_difference_sentence
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation


def _stability(result: Evaluation, checks: Checks) -> str:
    score = result.scores[0]
    assert score.stability
    drawn = " of whole groups" if result.analysis.roles.group else ""
    refitted = ", each with the model fitted again," if score.stability.refits else ","
    text = (
        f"The choice of the threshold of {score.name} was repeated in {score.stability.resamples:,} bootstrap "
        f"resamples{drawn}{refitted} and scored on the cases that each resample left out."
    )
    if result.request.rule.capacity:
        text += " In a resample, the capacity was taken as the number of alerts in all that it allows in these data."
    return text


def _head_to_head(result: Evaluation, checks: Checks) -> str:
    found = result.head_to_head
    assert found
    text = f"{found.a.name} and {found.b.name} were set against each other at {MATCHES[found.match]}"
    if found.match != "own":
        text += f", by moving the threshold of {found.b.name}"
    if result.analysis.roles.reader:
        return (
            f"{text}. The differences in sensitivity and specificity are means over readers, with the test and the "
            f"interval of Obuchowski and Rockette{cite('Obuchowski and Rockette 1995')}."
        )
    if design := design_of(result):
        text += (
            f". Positives and negatives were each compared by Obuchowski's form of McNemar's test"
            f"{cite('Obuchowski 1998')}, with an adjusted t interval for the difference; both allow for {design}. "
            f"The p-value was exact, from every change of signs, if at most {MOST_FOR_EXACT} units disagreed or all "
            "disagreed by as much."
        )
    else:
        text += (
            f". Positives and negatives were each compared by McNemar's exact test{cite('McNemar 1947')}, with an "
            f"adjusted Wald interval for the difference{cite('Agresti and Min 2005')}."
        )
    text += " An interval was extended to 0 if its test did not reject."
    if found.saving:
        text += f" {saving_difference_sentence()}"
    return text


def _capacity(result: Evaluation, checks: Checks) -> str:
    capacity = result.scores[0].capacity
    assert capacity
    period = capacity.allowed.period
    reviews = capacity.reviews
    text = (
        f"With a capacity of {reviews:,} a {period}, the fixed threshold was compared with flagging the {reviews:,} "
        f"most suspect cases of each {period}, less any that tie at that limit. Only the "
        f"{counted(capacity.periods_worked, period)} with labelled cases, beyond a stray few, counted as worked."
    )
    if capacity.overload.is_estimate:
        text += (
            f" The number of {period}s over the capacity is the median of {DRAWS:,} draws of the alerts among the "
            "cases that were not sampled, from a gamma-Poisson model, with a percentile interval."
        )
    return text


def _periods(result: Evaluation, checks: Checks) -> str:
    score = result.scores[0]
    data = result.analysis.data
    assert score.periods and data.roles.date
    calendar = score.periods.calendar
    period = "week, from Monday," if calendar.period == "week" else calendar.period
    shares = "The sensitivity (recall), the PPV (precision) and the share of cases flagged"
    if data.roles.amount:
        shares = f"{shares.replace(' and ', ', ')} and the share of the positives' amount caught"
    text = (
        f"The results of {score.name} were counted for each {period} by {data.table.title(data.roles.date)}. "
        f"{shares} were each tested for a linear trend{cite('Armitage 1955')}, with Holm's adjustment"
        f"{cite('Holm 1979')}."
    )
    if design := design_of(result):
        text += f" The test allows for {design}."
    if len(calendar.starts) > 3:
        text += (
            f" If the {calendar.period}s scattered about the line by more than chance explains, the test used that "
            "larger variance."
        )
    if calendar.undated:
        text += " Rows without a date, or with one far from all the others, were left out of this."
    return text


_SHARE_TESTS: dict[ShareTest, str] = {
    "fisher": "Fisher's exact test",
    "mcnemar": "McNemar's exact test",
    "simulated": f"Pearson's statistic, with its p-value from {SIMULATED_TABLES:,} random tables with the same margins",
    "chi-square": "Pearson's chi-square test",
    "design": "an F test of Pearson's statistic at the effective sample sizes (with Yates's correction for two "
    "subgroups)",
}


def _subgroups(result: Evaluation, checks: Checks) -> str:
    found = result.scores[0].subgroups
    assert found
    kept = "its segments' thresholds" if result.scores[0].point.is_by_segment else "its one threshold"
    text = (
        f"In the subgroups of {found.column}, a score kept {kept}. Its AUCs were compared by an F test, "
        f"with Newcombe's variance at their common value{cite('Newcombe 2006')}, scaled to each subgroup's own."
    )
    used = {test for score in result.scores if score.subgroups for test in score.subgroups.share_tests.values()}
    if tests := [words for test, words in _SHARE_TESTS.items() if test in used]:
        text += f" Its sensitivities and specificities were compared by {', or by '.join(tests)}."
    if len(tests) > 1:
        text += " The number of cases and of subgroups in each class decided which."
    if design := design_of(result):
        text += f" The tests allow for {design}"
        text += ", also where a group has rows in several subgroups." if result.analysis.roles.group else "."
    text += f" A conclusion rests on Holm's adjustment over all these tests{cite('Holm 1979')}."
    if any(group.name == MISSING for group in found.groups):
        text += f" Cases without a value of {found.column} are listed, and were left out of the tests."
    return text


def _guarantee(result: Evaluation, checks: Checks) -> str:
    return (
        f"A threshold of {result.scores[0].name} with {checks.guarantee.text} was sought "
        f"{guarantee_method(result, result.analysis.rankings[0])}."
    )


def _zones(result: Evaluation, checks: Checks) -> str:
    return (
        f"Two further thresholds of {result.scores[0].name} were chosen on these data: one to rule out, with a "
        f"sensitivity of at least {100 * checks.rule_out_sensitivity:g}%, and one to rule in, with a specificity of "
        f"at least {100 * checks.rule_in_specificity:g}%."
    )


def _levels(result: Evaluation, checks: Checks) -> str:
    return (
        "For a score with few values, the likelihood ratio of a value is its share among the positives, divided by "
        "its share among the negatives."
    )


def _sample_size(result: Evaluation, checks: Checks) -> str:
    aim = f"the precision of its sensitivity and specificity{cite('Buderer 1996')}"
    if checks.next_study.goal == "auc":
        aim = f"a test of the AUC against 0.5{cite('Obuchowski et al. 2004')}"
    if checks.next_study.goal in ("paired", "unpaired"):
        aim = "a comparison of two AUCs, from their large-sample variance for normal scores with equal spreads"
    return f"The size of a next study was found for {aim}."


def _characteristics(result: Evaluation, checks: Checks) -> str:
    return "Characteristics are summarised by their median and quartiles, or as counts and percentages."


_TEXTS: dict[str, Callable[[Evaluation, Checks], str]] = {
    "stability": _stability,
    "head_to_head": _head_to_head,
    "capacity": _capacity,
    "periods": _periods,
    "subgroups": _subgroups,
    "guarantee": _guarantee,
    "zones": _zones,
    "levels": _levels,
    "sample_size": _sample_size,
    "characteristics": _characteristics,
}
_WITH_TESTS = ("pairs", "model", "head_to_head", "periods", "subgroups")


def check_paragraphs(result: Evaluation, checks: Checks, sections: list[Section], kinds: set[str]) -> list[str]:
    """The short ones share a paragraph. `kinds` are those of the figures."""
    texts = [_TEXTS[section.key](result, checks) for section in sections if section.key in _TEXTS]
    short = [text for text in texts if ". " not in text.replace("et al. ", "")]
    if "decision" in kinds:
        short.insert(0, f"Net benefit was found by decision curve analysis{cite('Vickers and Elkin 2006')}.")
    if any(section.key in _WITH_TESTS for section in sections):
        alpha = 1 - result.request.intervals.level
        short.append(f'Tests are two-sided, and a difference is called "clear" only if p < {alpha:.3g}.')
    return [*(text for text in texts if text not in short), " ".join(short)]

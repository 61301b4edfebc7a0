"""How the intervals of the metrics at a threshold, and of money, were worked out."""

from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.follow_up import has_censoring
from rarity_core.results.evaluation import Evaluation


def table_interval_sentences(result: Evaluation) -> list[str]:
    roles = result.analysis.roles
    has_design = bool(roles.group or result.analysis.is_weighted or has_censoring(result))
    is_assumed = result.request.assumptions.prevalence is not None
    proportions = f"Wilson's method{cite('Wilson 1927')}"
    if result.request.intervals.method == "exact":
        proportions = f"the exact method{cite('Clopper and Pearson 1934')}"
    if has_design:
        proportions += (
            f", at the effective sample size that follows from the linearised variance{cite('Korn and Graubard 1998')}"
            ", with a quarter of a unit added to the rarer side"
        )
    others = "the other metrics at a threshold" + (", the predictive values among them" if is_assumed else "")
    sources = (
        "sensitivity, specificity and prevalence" if has_design and not is_assumed else "sensitivity and specificity"
    )
    sentences = [
        f"The intervals of proportions were found by {proportions}.",
        f"For {others}, the score limits of {sources}, with a continuity correction of a quarter of a case, were "
        f"carried through the metric's formula, by propagating imprecision{cite('Newcombe 2011')}.",
    ]
    if has_design:
        sentences.append("Those limits had the same effective sizes, and their correlations were allowed for.")
    else:
        sentences.append("That takes the numbers of positive and negative cases as fixed.")
    if roles.amount:
        sentences.append(
            "For money, each cell's mean amount also had limits: the lower from a gamma distribution, and the upper "
            f"from a log-normal one, in the style of Fenton's approximation{cite('Fenton 1960')} and widened for "
            "the large amounts that a sample can lack."
        )
    return sentences


def saving_difference_sentence() -> str:
    return (
        "For the difference in net saving, the limits of what each score alone finds, and of the false alarms that it "
        f"alone raises, were joined by the square-and-add method{cite('Zou and Donner 2008')}."
    )

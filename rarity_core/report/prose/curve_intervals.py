"""How the intervals of the figures of a whole curve, and the test of two AUCs, were worked out."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from rarity_core.inference.intervals.auc_difference import SMALL_CLASS
from rarity_core.messages import joined
from rarity_core.report.prose import readers
from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.follow_up import has_censoring
from rarity_core.results.evaluation import Evaluation


@dataclass(frozen=True)
class ShownOfCurves:
    """What a report gives besides the AUC. Its methods describe no other."""

    average_precision: bool = True
    break_even: bool = True
    band: bool = True


def curve_interval_sentences(result: Evaluation, shown: ShownOfCurves) -> list[str]:
    roles = result.analysis.roles
    if roles.reader:
        return readers.interval_sentences(result)
    variance = f"DeLong's variance{cite('DeLong et al. 1988')}"
    if roles.group:
        variance = f"Obuchowski's variance for clustered data{cite('Obuchowski 1997')}"
    if result.analysis.is_weighted:
        variance += " with each row's placement weighted"
    if has_censoring(result):
        variance = "the variance from the influence function" + (", summed within each group" if roles.group else "")
    auc = f"For the AUC they are Wald intervals, from {variance}."
    if result.request.intervals.auc == "newcombe":
        auc = (
            f"For the AUC they are Newcombe's score intervals{cite('Newcombe 2006')}, modified by scaling them to "
            f"{variance}; a low scale was raised, the more so the fewer pairs were in the wrong order."
        )
    sentences = [auc]
    others = {
        "the partial AUC": result.request.max_fpr,
        "average precision": shown.average_precision,
        "the break-even point": shown.break_even,
    }
    if names := [name for name, is_shown in others.items() if is_shown]:
        sentences.append(
            f"For {joined(names)} they are score intervals at the sample size that gives the delta method's variance, "
            "with the lower limit widened for high-scoring negative cases that a sample can lack."
        )
    if shown.band:
        sentences.append(
            "A band around a ROC curve is pointwise, and joins the uncertainty of the sensitivity with that of the "
            f"threshold, in the style of the square-and-add method{cite('Zou and Donner 2008')}."
        )
    return sentences


def auc_test_sentences(result: Evaluation, cited: Callable[[str], str]) -> list[str]:
    roles = result.analysis.roles
    if any(pair.readers for pair in result.comparisons):
        return readers.test_sentences(result, cited)
    test = f"DeLong's paired test{cited('DeLong et al. 1988')}"
    if roles.group:
        weights = " and the sampling weights" if result.analysis.is_weighted else ""
        test += f", with Obuchowski's variance for groups{cited('Obuchowski 1997')}{weights},"
    elif result.analysis.is_weighted:
        test += ", with the sampling weights,"
    if has_censoring(result):
        test = f"a paired test on their influence functions{cited('Blanche et al. 2013')}"
    sentences = [f"AUCs were compared by {test} on the rows that both scores have."]
    if any(math.isfinite(pair.df) and not pair.likelihood_ratio for pair in result.comparisons):
        sentences.append(
            f"Where a class was worth fewer than {SMALL_CLASS} independent cases, the more cautious of the test's "
            "Wald and score forms was taken."
        )
    if result.request.intervals.auc == "newcombe":
        sentences.append(
            "The interval of a difference agrees with the test, and was widened by the two AUCs' own limits, in the "
            f"style of the square-and-add method{cited('Zou and Donner 2008')}."
        )
    return sentences

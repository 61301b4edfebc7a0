"""How a reader study was analysed."""

from collections.abc import Callable

from rarity_core.messages import joined
from rarity_core.report.prose.citations import cite
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.readers import study_size


def design_sentences(result: Evaluation) -> list[str]:
    sentences = [
        f"This was a reader study with {study_size(result.analysis)}. Both were taken as random samples, so the "
        "results apply to other readers and other cases like them."
    ]
    if alone := [ranking.name for ranking in result.analysis.rankings if ranking.scores.stands_alone]:
        sentences.append(f"{joined(alone, 99)} had one score for each case, whoever read it, and stood alone.")
    if any(note.code == "readings_missing" for note in result.notes):
        sentences.append(
            "Not every reader rated every case. Each reader's figures came from the cases that they rated, and all "
            "readers weighed the same."
        )
    return sentences


def interval_sentences(result: Evaluation) -> list[str]:
    sentences = [
        "The AUC, the sensitivity and the specificity of a modality are the means of the readers' own, and its counts "
        "are those of the mean reader.",
        f"The interval of a mean AUC came from the Obuchowski–Rockette model{cite('Obuchowski and Rockette 1995')}, "
        f"with jackknife covariances and Hillis's degrees of freedom{cite('Hillis 2007')}"
        + (", on the logit scale." if result.request.intervals.auc == "newcombe" else "."),
        "The mean ROC curve was averaged at right angles to the line of chance, so that its area is the mean AUC"
        f"{cite('Chen and Samuelson 2014')}.",
        "The interval of a single reader's AUC, or of a stand-alone score's, allows for the cases alone, with DeLong's "
        f"variance{cite('DeLong et al. 1988')}"
        + (
            f" in a modified score interval{cite('Newcombe 2006')}."
            if result.request.intervals.auc == "newcombe"
            else "."
        ),
        "At a threshold, the variances behind the intervals had the same two parts, from the readers and from the "
        "cases, and effective sample sizes were lowered to allow for Hillis's degrees of freedom.",
        "Resamples drew whole cases, with all their readings.",
    ]
    if result.request.max_fpr:
        sentences.append("The partial AUC is a mean over readers too, with covariances from the delta method.")
    return sentences


def test_sentences(result: Evaluation, cited: Callable[[str], str]) -> list[str]:
    sentences = [
        f"Mean AUCs were compared by the Obuchowski–Rockette test{cited('Obuchowski and Rockette 1995')} with "
        f"Hillis's degrees of freedom{cited('Hillis 2007')}, with readers and cases both random. Each pair was tested "
        "by itself, on the readings that both have."
    ]
    if sum(ranking.scores.stands_alone for ranking in result.analysis.rankings) > 1:
        sentences.append(f"Two stand-alone scores were compared by DeLong's paired test{cited('DeLong et al. 1988')}.")
    return sentences

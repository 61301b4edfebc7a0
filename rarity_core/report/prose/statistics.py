"""How the intervals, the models and the comparisons of scores were worked out."""

from collections.abc import Callable

from rarity_core.evaluation.analysis import Ranking
from rarity_core.inference.models.combined import Model, fitted_score
from rarity_core.inference.shared_rows import case_count
from rarity_core.messages import counted, joined
from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.curve_intervals import ShownOfCurves, auc_test_sentences, curve_interval_sentences
from rarity_core.report.prose.follow_up import has_censoring
from rarity_core.report.prose.table_intervals import table_interval_sentences
from rarity_core.results.evaluation import Evaluation


def design_of(result: Evaluation) -> str:
    """What the intervals and tests allow for, if anything."""
    if result.analysis.roles.reader:
        return "the readers and the cases"
    parts = (("the groups", result.analysis.roles.group), ("the weights", result.analysis.is_weighted))
    return joined([name for name, is_given in (*parts, ("censoring", has_censoring(result))) if is_given])


def interval_text(result: Evaluation, shown: ShownOfCurves) -> str:
    request = result.request
    design = design_of(result)
    sentences = [
        "The area under the ROC curve (AUC) is that of the empirical curve.",
        f"Confidence intervals are two-sided, at {request.intervals.percent}"
        + (f", and allow for {design}." if design else "."),
        *curve_interval_sentences(result, shown),
        *table_interval_sentences(result),
        "These intervals take the threshold" + (" and the models" if request.fits else "") + " as fixed.",
        "Where this section modifies a published method, or follows only its style, the change and its constants are "
        "Rarity Lab's own, and were tuned on simulated studies.",
    ]
    if result.analysis.data.table.pools and result.analysis.is_weighted:
        sentences.append(
            "The file was too large for its negatives to be drawn one by one. So any bootstrap resampled only the "
            "positives, and drew the negatives' weighted sum between neighbouring thresholds from a gamma distribution "
            "with the mean and the variance that their weights give it."
        )
    if prevalence := request.assumptions.prevalence:
        sentences.append(
            f"Figures that depend on prevalence assume {100 * prevalence:g}%, with sensitivity and specificity "
            "unchanged."
        )
    if request.max_fpr:
        sentences.append(
            f"The partial AUC runs to a false-positive rate of {request.max_fpr:g}, and is also given in its "
            f"standardised form{cite('McClish 1989')}."
        )
    return " ".join(sentences)


def _model_sentence(model: Model, result: Evaluation) -> str:
    table = result.analysis.data.table
    terms = []
    for term in model.combination.terms:
        name = table.title(term.column)
        if levels := model.coding.levels.get(term.column):
            name += f" (as categories, against {levels[0]})"
        terms.append(f"log({name})" if term.is_log else name)
    logs = " The logarithms are natural ones." if any(term.is_log for term in model.combination.terms) else ""
    return (
        f"{table.title(model.name)} is the risk from a logistic regression on {joined(terms, 99)}, fitted to the "
        f"{counted(case_count(model.rows), 'case')} with no missing value in them.{logs}"
    )


def model_text(result: Evaluation) -> str:
    models = result.request.models
    design = design_of(result)
    is_weighted = result.analysis.roles.weight or has_censoring(result)
    sandwich = f"a bias-corrected sandwich variance{cite('Mancl and DeRouen 2001')}"
    sentences = [
        *(_model_sentence(model, result) for model in models),
        f"The fit was by {'weighted ' if is_weighted else ''}maximum likelihood, without a penalty.",
    ]
    if resamples := sorted({model.resamples for model in models if not model.is_picked}):
        count = f"{resamples[0]:,}" if len(resamples) == 1 else f"from {resamples[0]:,} to {resamples[-1]:,}"
        sentences += [
            "The coefficients have Wald intervals and tests"
            + (f", with Student's t and {sandwich} that allows for {design}." if design else "."),
            f"For the correction for optimism, the same terms were fitted again in {count} bootstrap resamples"
            f"{cite('Harrell et al. 1996')}. Any choice among terms was not repeated.",
        ]
    if picked := [result.analysis.data.table.title(model.name) for model in models if model.is_picked]:
        sentences.append(
            f"The terms of {joined(picked, 99)} came from a screen of the same cases, so their coefficients have no "
            "intervals or tests, and the correction for optimism was by cross-validation."
        )
    if separated := [result.analysis.data.table.title(model.name) for model in models if not model.fit.has_settled]:
        sentences.append(f"The fit of {joined(separated, 99)} did not converge, because the classes are separated.")
    return " ".join(sentences)


def guarantee_method(result: Evaluation, ranking: Ranking) -> str:
    text = f"by order statistics{cite('Tong et al. 2018')}"
    if ranking.scores.scale.left_out:
        unit = "its group" if result.analysis.roles.group else "it"
        text += f" of each positive's score in a fit without {unit}"
        text += (
            " (by one Newton step)" if fitted_score(result.request.models, ranking.column) else " (by cross-fitting)"
        )
    if design := design_of(result):
        text += f", allowing for {design} in the style of the gamma method{cite('Fay and Feuer 1997')}"
    return text


def pair_test_text(result: Evaluation, cited: Callable[[str], str] = lambda work: "") -> str:
    """Without citations, unless `cited` gives them."""
    pairs = result.comparisons
    nested = [pair.likelihood_ratio for pair in pairs if pair.likelihood_ratio]
    sentences = []
    if len(nested) < len(pairs):
        sentences += auc_test_sentences(result, cited)
    if nested:
        sentences.append(
            "A model and a score that is nested in it were compared by the likelihood ratio test, since DeLong's test "
            f"does not hold for them{cited('Demler et al. 2012')}. The smaller one was fitted as a logistic model on "
            "the rows of the larger."
        )
    if any(ratio.is_adjusted for ratio in nested):
        sentences.append(
            f"That statistic was adjusted for {design_of(result)}, and set against Satterthwaite's F"
            f"{cited('Rao and Scott 1984')}."
        )
    if len(pairs) > 1:
        sentences.append(f"The p-values of the {len(pairs):,} pairs have Holm's adjustment{cited('Holm 1979')}.")
    return " ".join(sentences)

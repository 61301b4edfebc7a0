"""How the segments' thresholds were chosen, and how they were tested against one."""

from rarity_core.data.segments import band_names
from rarity_core.inference.thresholds.optimism import MULTIPLES
from rarity_core.inference.thresholds.segment_folds import FOLDS
from rarity_core.messages import joined
from rarity_core.report.prose.citations import cite
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.segments import SegmentChoice


def _search_text(result: Evaluation, choices: list[SegmentChoice]) -> str:
    roles = result.analysis.roles
    rule = result.request.rule
    sentences = [
        f"A segment with fewer than {roles.min_segment:,} independent cases of either class shared a threshold with "
        "the other such segments and with the cases that had no segment; if together they were still fewer, the next "
        "smallest segment joined them.",
        "The rule and its limits applied to the total over the segments, and the thresholds were chosen together by "
        "dynamic programming over the observed scores.",
    ]
    if rule.parity:
        sentences.append(
            "The limit on the gap was met by branch and bound; it holds for the observed figures in these data, with "
            "segments that shared a threshold counted as one."
        )
    if all(choice.is_exact for choice in choices):
        sentences.append("The optimum is exact.")
    else:
        worst = max(choices, key=lambda choice: choice.bound)
        sentences.append(worst.exactness)
    return " ".join(sentences)


def _folds_text(result: Evaluation, choices: list[SegmentChoice]) -> str:
    found = next((choice.held_out for choice in choices if choice.held_out), None)
    if found is None:
        return ""
    how = "that kept each group whole" if result.analysis.roles.group else "that was stratified by class and segment"
    if result.analysis.roles.count and not result.analysis.roles.group:
        how = "that dealt the cases of each row at random"
    measure = "sensitivity" if found.measure == "sensitivity" else "share of the positives' amounts caught"
    text = (
        f"Separate thresholds were compared with one by {found.repeats} repeats of {FOLDS}-fold cross-validation "
        f"{how}. They were chosen again on the training folds, with any limit on a total scaled to the training cases "
        "and with a coarser search on large data. In each test fold they were compared with the single threshold that "
        f"flagged as many cases there, taking a tie in part. The difference in the {measure} has the "
        f"interval of the corrected resampled t{cite('Nadeau and Bengio 2003')}."
    )
    if lost := FOLDS * found.repeats - found.folds:
        text += f" Of the folds, {lost} could not meet the rule and were left out."
    return text


def segment_optimism_text(result: Evaluation) -> str:
    """How the figures that are expected in new cases were found, for the scores with a threshold in each segment."""
    scores = [score for score in result.scores if score.expected and score.point.is_by_segment]
    sentences = []
    if any(score.point.is_chosen_here for score in scores):
        sentences.append(
            "The figures expected in new cases allow for the choice of every segment's threshold: the mean excess of "
            f"the sensitivity and specificity in the training folds of a {FOLDS}-fold cross-validation over those in "
            "its test folds was taken off the total contingency table."
        )
    if any(score.point.is_chosen_here and score.point.origin != "rule" for score in scores):
        sentences.append("Thresholds that no rule had picked were taken to be the best for their number of alerts.")
    if any(score.expected_auc for score in scores):
        sentences.append(
            f"The optimism of a fitted model was found by the bootstrap{cite('Harrell et al. 1996')}, at the single "
            "threshold that flagged as many cases, and was taken off as well."
        )
    if sentences:
        sentences.append(
            f"Each interval spans those corrected by {MULTIPLES[0]:g} and by {MULTIPLES[1]:g} times the optimism."
        )
    return " ".join(sentences)


def segment_methods(result: Evaluation) -> tuple[str, ...]:
    roles = result.analysis.roles
    assert roles.segment
    column = result.analysis.data.table.title(roles.segment)
    first = f"The cases were divided into segments by {column}"
    first += f", in the bands {joined(list(band_names(roles.bands)), 99)}." if roles.bands else "."
    choices = [score.segment_choice for score in result.scores if score.segment_choice]
    if not choices:
        return (first,)
    return tuple(filter(None, (f"{first} {_search_text(result, choices)}", _folds_text(result, choices))))

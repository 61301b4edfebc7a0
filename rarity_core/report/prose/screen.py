"""How markers were screened, and how a pick among them was allowed for."""

from rarity_core.inference.markers.expected import picked_of
from rarity_core.inference.markers.picked import fold_count, repeat_count
from rarity_core.inference.markers.screen import Screen
from rarity_core.messages import counted, joined
from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.statistics import design_of
from rarity_core.results.evaluation import Evaluation


def screen_text(result: Evaluation, screen: Screen) -> str:
    test = (
        f"the two-sided Mann–Whitney test{cite('Mann and Whitney 1947')}, by the normal approximation with a "
        "correction for ties; a p-value under 0.2 was raised, where necessary, to the exact probability of the "
        "observed table of values by class"
    )
    if not screen.markers.units.are_plain:
        test = (
            "a two-sided score test of an AUC of 0.5, with Student's t and a variance that allows for "
            f"{design_of(result)}"
        )
    sentences = [
        f"Each of {counted(len(screen), 'candidate marker')} was screened on the cases with a value for it, and "
        "ranked by its AUC in the direction that made this at least 0.5.",
        f"Each was tested by {test}.",
        f"The p-values were adjusted for the false-discovery rate{cite('Benjamini and Hochberg 1995')}, giving q.",
    ]
    if sparse := int(screen.is_sparse.sum()):
        sentences.append(f"Markers with values for under half of a class ({sparse:,}) were ranked last.")
    left_out = screen.markers.left_out
    if reasons := [f"{counted(len(left_out[each]), 'column')} {each}" for each in left_out if each[:2] != "of"]:
        sentences.append(f"Not screened were {joined(reasons)}.")
    return " ".join(sentences)


def pick_text(result: Evaluation, screen: Screen) -> str:
    picks = {ranking.name: picked for ranking in result.analysis.rankings if (picked := picked_of(ranking))}
    if not picks:
        return ""
    repeats = repeat_count(screen)
    sentences = [
        f"The figures expected in new cases for {joined(list(picks), 99)} come from stratified "
        f"{fold_count(screen.markers.units)}-fold cross-validation"
        f"{f', repeated {repeats} times' if repeats > 1 else ''}"
        f"{', with each group kept in one fold' if result.analysis.roles.group else ''}.",
        f"To avoid selection bias{cite('Ambroise and McLachlan 2002')}, all {len(screen):,} markers were ranked again "
        "without each fold, and those with the same ranks as the reported ones were taken. Their direction or model, "
        "and the threshold, were found without the fold and applied to it.",
    ]
    if any(score.point.origin != "rule" for score in result.scores if score.name in picks):
        sentences.append("A threshold that no rule had picked was set to give the same share of positive results.")
    sentences.append(
        "The AUC was taken over the pairs of cases within a fold. Since folds are not independent, the intervals "
        "assume up to three times the usual variance, by how often the folds picked other markers. This factor is "
        "Rarity Lab's own, and was tuned on simulated studies."
    )
    return " ".join(sentences)

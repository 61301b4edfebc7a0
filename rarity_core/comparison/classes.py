"""Measures over more than two classes, for one fold: as it is, and with each block of rows left out."""

from itertools import permutations

import numpy as np

from rarity_core.comparison.fitting import FoldFit
from rarity_core.evaluation.sweep import Floats, Rows


def _pair_aucs(ours: Floats, theirs: Floats, our_blocks: Rows, their_blocks: Rows, count: int) -> Floats:
    """The share of pairs in which our row scores higher, a tie counting half: of all rows, then without each block."""

    def wins(scores: Floats, others: Floats) -> Floats:
        ordered = np.sort(others)
        return (ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")) / 2

    our_wins = np.bincount(our_blocks, wins(ours, theirs), count)
    their_losses = np.bincount(their_blocks, len(ours) - wins(theirs, ours), count)
    within = np.zeros(count)
    for block in np.intersect1d(our_blocks, their_blocks):
        within[block] = wins(ours[our_blocks == block], theirs[their_blocks == block]).sum()
    total = our_wins.sum()
    pairs = (len(ours) - np.bincount(our_blocks, minlength=count)) * (
        len(theirs) - np.bincount(their_blocks, minlength=count)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.append(total / (len(ours) * len(theirs)), (total - our_wins - their_losses + within) / pairs)


def overall_measures(fit: FoldFit, classes: Rows, blocks: Rows, count: int) -> dict[str, Floats]:
    """Hand and Till's (2001) AUC, and the geometric mean of the classes' recalls."""
    members = [classes == code for code in range(len(fit.class_scores))]
    aucs = [
        _pair_aucs(
            fit.class_scores[one][members[one]],
            fit.class_scores[one][members[other]],
            blocks[members[one]],
            blocks[members[other]],
            count,
        )
        for one, other in permutations(range(len(members)), 2)
    ]
    recalls = []
    for code, is_member in enumerate(members):
        rows = np.bincount(blocks[is_member], minlength=count)
        right = np.bincount(blocks[is_member & (fit.predicted == code)], minlength=count)
        with np.errstate(invalid="ignore", divide="ignore"):
            recalls.append(np.append(right.sum(), right.sum() - right) / np.append(rows.sum(), rows.sum() - rows))
    return {"auc": np.mean(aucs, axis=0), "g_mean": np.prod(recalls, axis=0) ** (1 / len(members))}

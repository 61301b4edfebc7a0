"""A decision tree's leaves as boxes."""

import numpy as np

from rarity_core.estimators.shared.base import Estimator
from rarity_core.evaluation.sweep import Floats

SMALL = 5  # training rows in a small disjunct, at most (Holte, Acker and Porter 1989)


def leaf_boxes(tree: Estimator) -> dict[int, tuple[Floats, Floats]]:
    """For each leaf of a fitted tree, the bounds of its rows on every feature: low < x ≤ high."""
    nodes = tree.tree_
    boxes = {}
    waiting = [(0, np.full(nodes.n_features, -np.inf), np.full(nodes.n_features, np.inf))]
    while waiting:
        node, low, high = waiting.pop()
        if nodes.children_left[node] < 0:
            boxes[int(node)] = (low, high)
            continue
        is_cut = np.arange(nodes.n_features) == nodes.feature[node]
        waiting.append((nodes.children_left[node], low, np.where(is_cut, nodes.threshold[node], high)))
        waiting.append((nodes.children_right[node], np.where(is_cut, nodes.threshold[node], low), high))
    return boxes

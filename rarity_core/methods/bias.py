"""Learners aimed at a metric that suits a rare class, or with a bias that suits small disjuncts."""

from rarity_core.estimators.inductive_bias.specific_bias import SpecificBiasTree
from rarity_core.estimators.inductive_bias.tree_neighbours import TreeNeighbours
from rarity_core.estimators.metrics.f_measure import MAX_KERNELS, OptimalFMeasure
from rarity_core.estimators.metrics.quinlan_tree import QuinlanTree
from rarity_core.estimators.shared.disjuncts import SMALL
from rarity_core.methods.learners import LEARNERS, neighbour_effort
from rarity_core.methods.method import Method, Parameter

_SMALL = Parameter("small", "Rows in a small leaf", SMALL, (0, 1000), help="At most. 0 gives the plain tree.")
_LEAF = Parameter("min_samples_leaf", "Fewest rows in a leaf", 2, (1, 1000))
_tree_effort = LEARNERS["tree"].effort

METHODS = (
    Method(
        "f_optimal",
        "Optimal F-measure classifier",
        "Metrics",
        "Di Martino et al. (2013)",
        "It maps how densely each class lies around every point. "
        "It then flags the region that best balances finding the rare rows against raising false alarms.",
        "described",
        choices="Gaussian kernels with Scott's bandwidth on standardised features, "
        f"from at most {MAX_KERNELS:,} rows of each class. The threshold has the best leave-one-out F-measure.",
        own_learner="kernel density estimates",
        model=lambda context, settings: OptimalFMeasure(**settings, random_state=context.seed),
        parameters=(
            Parameter("beta", "Beta", 1.0, (0.1, 10), help="Above 1, recall counts for more than precision."),
            Parameter("smoothing", "Smoothing", 1.0, (0.1, 10), help="Multiplies Scott's bandwidth."),
        ),
        fits=0,
        effort=lambda rows, columns: (
            (min(rows, 1.5 * MAX_KERNELS) + rows / 4) * min(rows, 1.5 * MAX_KERNELS) * (columns + 500) * 6e-11
        ),
    ),
    Method(
        "quinlan_tree",
        "Tree with Quinlan's leaf estimates",
        "Metrics",
        "Quinlan (1991)",
        "A decision tree's leaf with few rows gives an unreliable risk. "
        "Each leaf's risk is therefore drawn towards that of the rows that only just miss it.",
        "in the style of",
        choices="A leaf's context, the rows that break at most one of its conditions, counts as two more rows in it. "
        "The tree splits by entropy and is not pruned.",
        own_learner="a decision tree",
        model=lambda context, settings: QuinlanTree(**settings, random_state=context.seed),
        parameters=(Parameter("context_weight", "Weight of the context", 2.0, (0, 1000), help="In rows."), _LEAF),
        fits=0,
        effort=_tree_effort,
    ),
    Method(
        "specific_bias",
        "Maximum-specificity bias",
        "Inductive bias",
        "Holte, Acker and Porter (1989)",
        "A rule that rests on a few rows is narrowed to the range of values seen in those rows. "
        "Rules that rest on many rows stay as general as they were.",
        "described",
        choices="The rules are the leaves of an unpruned entropy tree, where the paper has CN2. "
        "A rule's size counts all its rows, and not only those it gets right. "
        "A row scores its rule's Laplace rate, or the overall rate if no rule covers it any longer.",
        own_learner="a decision tree",
        model=lambda context, settings: SpecificBiasTree(**settings, random_state=context.seed),
        parameters=(
            _SMALL,
            Parameter(
                "selectivity",
                "Share of the other class allowed",
                1.0,
                (0, 1),
                help="A range that holds more of the other class is not added. The paper's selective variant is 0.25.",
            ),
            _LEAF,
        ),
        fits=0,
        effort=_tree_effort,
    ),
    Method(
        "tree_knn",
        "Tree with nearest neighbours",
        "Inductive bias",
        "Ting (1994); van den Bosch et al. (1997)",
        "A decision tree answers wherever its leaf rests on many rows. "
        "In a small leaf, the most similar training row answers instead.",
        "described",
        choices="The tree splits by entropy and is not pruned. In a leaf of at most five rows, "
        "the score compares the distances to the nearest row of each class. A larger leaf scores its Laplace rate.",
        own_learner="a decision tree and nearest neighbours",
        model=lambda context, settings: TreeNeighbours(
            settings["small"], settings["weights"] == "information_gain", settings["min_samples_leaf"], context.seed
        ),
        parameters=(
            _SMALL,
            Parameter("weights", "Weights of the features", "equal", choices=("equal", "information_gain")),
            _LEAF,
        ),
        fits=0,
        effort=lambda rows, columns: _tree_effort(rows, columns) + neighbour_effort(rows, columns) / 40,
    ),
)

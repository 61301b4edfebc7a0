"""Boosting and its variants for a rare class."""

from sklearn.ensemble import AdaBoostClassifier

from rarity_core.estimators.boosting.adacost import AdaCost
from rarity_core.estimators.boosting.rareboost import RareBoost
from rarity_core.estimators.boosting.smoteboost import SMOTEBoost
from rarity_core.messages import Note
from rarity_core.methods.catalogue.shared import COST_RATIO, boosting_effort, boosting_parameters, tree_and_rounds
from rarity_core.methods.learners import Estimator
from rarity_core.methods.method import NEIGHBOURS, Context, InapplicableError, Method, Parameter, Settings

FAMILY = "Boosting"
_AMOUNT = Parameter("amount", "New rows for each rare one", 1.0, (0.1, 50), help="They are drawn afresh in each round.")


def _adaboost(context: Context, settings: Settings) -> Estimator:
    tree, rounds = tree_and_rounds(settings)
    return AdaBoostClassifier(tree, n_estimators=rounds, random_state=context.seed)


def _smoteboost(context: Context, settings: Settings) -> Estimator:
    if not context.numeric:
        raise InapplicableError("It needs numeric features to draw new rows between.")
    if context.categorical:
        text = "blends one-hot categories, so a new row can be part one category and part another."
        context.notes.append(Note("categories_blended", text))
    neighbours = context.neighbours(settings["neighbours"])
    return SMOTEBoost(*tree_and_rounds(settings), settings["amount"], neighbours, context.seed)


METHODS = (
    Method(
        "adaboost",
        "AdaBoost",
        FAMILY,
        "Freund and Schapire (1997)",
        "Small trees are trained in turn, each attending most to the rows that the earlier ones got wrong. "
        "It treats both classes alike, so it is the yardstick for the variants that do not.",
        own_learner="stumps",
        model=_adaboost,
        parameters=boosting_parameters(50, 1),
        fits=0,
        effort=boosting_effort(50, 1),
    ),
    Method(
        "rareboost",
        "RareBoost",
        FAMILY,
        "Joshi, Kumar and Agarwal (2001)",
        "Boosting in which each tree is trusted separately when it says rare and when it says common. "
        "False alarms and missed cases are thus corrected each on their own scale.",
        "described",
        choices="RareBoost-1 with 50 stumps. Half an average row is added to each count, so that no vote is infinite. "
        "It stops if either vote is worse than chance.",
        own_learner="stumps",
        model=lambda context, settings: RareBoost(*tree_and_rounds(settings), context.seed),
        parameters=boosting_parameters(50, 1),
        fits=0,
        effort=boosting_effort(50, 1),
    ),
    Method(
        "smoteboost",
        "SMOTEBoost",
        FAMILY,
        "Chawla, Lazarevic, Hall and Bowyer (2003)",
        "Boosting in which each tree also sees a fresh set of invented rare rows, drawn between real ones. "
        "Only the real rows decide how far a tree is trusted.",
        "described",
        choices="50 trees of depth 3. An invented row weighs as much as the average real one.",
        own_learner="depth-3 trees",
        model=_smoteboost,
        parameters=(*boosting_parameters(50, 3), _AMOUNT, NEIGHBOURS),
        fits=0,
        effort=boosting_effort(50, 3),
    ),
    Method(
        "adacost",
        "AdaCost",
        FAMILY,
        "Fan, Stolfo, Zhang and Chan (1999)",
        "Boosting in which rare rows are the costly ones and start with more weight. "
        "They also gain weight faster when missed, and lose less when found, but at the default costs only slightly.",
        "in the style of",
        choices="50 stumps, with costs inverse to the class sizes. The larger cost is 0.05, because boosting stalls "
        "near 1. At 0.05 the paper's cost adjustment changes only about 1% of the decisions, so nearly all of the "
        "effect comes from the starting weights. A round whose own vote strength is not positive takes AdaBoost's "
        "step.",
        own_learner="stumps",
        model=lambda context, settings: AdaCost(
            *tree_and_rounds(settings), settings["cost_ratio"] or None, settings["top_cost"], context.seed
        ),
        parameters=(
            *boosting_parameters(50, 1),
            COST_RATIO,
            Parameter("top_cost", "The larger cost", 0.05, (0.01, 1), help="The rare class's, on a scale up to 1."),
        ),
        fits=0,
        effort=boosting_effort(50, 1),
    ),
)

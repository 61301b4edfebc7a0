"""The remedies that work through the costs of errors."""

from sklearn.utils.validation import has_fit_parameter

from rarity_core.estimators.cost_sensitive.adac2 import GeneticAdaC2
from rarity_core.estimators.cost_sensitive.online import OnlineCostSensitive
from rarity_core.estimators.cost_sensitive.ratio_search import OBJECTIVES, CostRatioSearch
from rarity_core.estimators.variations.fuzzy_svm import DECAYS, DISTANCES, FuzzySVM
from rarity_core.methods.boosting import COST_RATIO, boosting_effort, boosting_parameters, tree_and_rounds
from rarity_core.methods.learners import Estimator, svm_effort
from rarity_core.methods.method import Context, InapplicableError, Method, Parameter, Settings

FAMILY = "Cost-sensitive"


def _cost_ratio_search(context: Context, settings: Settings) -> Estimator:
    learner = context.new_learner()
    if not has_fit_parameter(learner, "sample_weight"):
        raise InapplicableError(f"The learner ({context.learner.name.lower()}) cannot weight rows.")
    if context.fewest_rare < 2:
        raise InapplicableError("Tuning a cost needs two rare rows in every training fold.")
    return CostRatioSearch(learner, metric=settings["metric"], target=settings["target"], random_state=context.seed)


def _adac2_genetic(context: Context, settings: Settings) -> Estimator:
    return GeneticAdaC2(*tree_and_rounds(settings), settings["population"], settings["generations"], context.seed)


METHODS = (
    Method(
        "cost_ratio_search",
        "Cost-ratio search",
        FAMILY,
        "Weiss (2004)",
        "The learner is tried with ever higher costs for missing a rare row. "
        "The cost that does best in cross-validation inside the training fold is kept.",
        "in the style of",
        choices="Costs of 1, 2, 4 and so on up to twice the imbalance, and the imbalance itself. "
        "F1 on five inner folds decides, and a tie goes to the smaller cost.",
        model=_cost_ratio_search,
        parameters=(
            Parameter("metric", "Tuned for", "f1", choices=tuple(OBJECTIVES)),
            Parameter("target", "Good enough", 1.0, (0, 1), help="The first cost whose score reaches this is kept."),
        ),
        tunes=True,
        fits=30,
    ),
    Method(
        "adac2_genetic",
        "AdaC2 with evolved costs",
        FAMILY,
        "Sun, Kamel and Wang (2006)",
        "Boosting in which every round multiplies a row's weight by the cost of its class. "
        "A genetic search looks for the costs under which all classes are recognised best.",
        "described",
        choices="Costs are tenths, judged by the G-mean of the recalls on a held-out third of the training fold. "
        "The search ends after five generations without a gain.",
        own_learner="depth-3 trees",
        model=_adac2_genetic,
        parameters=(
            *boosting_parameters(20, 3),
            Parameter("population", "Population", 20, (2, 500)),
            Parameter("generations", "Most generations", 15, (1, 500)),
        ),
        tunes=True,
        fits=0,
        effort=boosting_effort(250, 3),
    ),
    Method(
        "stocs",
        "Online cost-sensitive (STOCS)",
        FAMILY,
        "Zhao, Li and Dong (2007)",
        "A logistic model learns from one row at a time, as it could from a stream of patients. "
        "It flags a row when the expected cost of missing it exceeds that of a false alarm.",
        "in the style of",
        choices="The paper's formulas were not available. This makes five shuffled passes of gradient descent, "
        "and takes the imbalance seen so far as the cost.",
        own_learner="online logistic regression",
        model=lambda context, settings: OnlineCostSensitive(
            settings["cost_ratio"] or None, settings["epochs"], context.seed
        ),
        parameters=(COST_RATIO, Parameter("epochs", "Passes over the rows", 5, (1, 200))),
        fits=0,
        effort=lambda rows, columns: rows * (columns + 30) * 5e-8,
    ),
    Method(
        "fsvm_cil",
        "Fuzzy SVM (FSVM-CIL)",
        "Variations",
        "Batuwita and Palade (2010)",
        "A support vector machine in which rare rows count for more and outlying rows for less. "
        "It attends to the rare class without bending to its oddest members.",
        "described",
        choices="A row's weight falls in a straight line from its class's centre to that class's farthest row. "
        "The kernel is RBF, and nothing is tuned.",
        own_learner="a support vector machine",
        model=lambda _, settings: FuzzySVM(settings["distance"], settings["decay"], settings["beta"], settings["c"]),
        parameters=(
            Parameter("distance", "Distance from", "own_centre", choices=DISTANCES),
            Parameter("decay", "Decay with distance", "linear", choices=DECAYS),
            Parameter("beta", "Rate of exponential decay", 0.1, (0, 1)),
            Parameter("c", "Penalty for errors (C)", 1.0, (0.001, 10_000)),
        ),
        fits=0,
        effort=lambda rows, columns: 4 * svm_effort(rows, columns),
    ),
)

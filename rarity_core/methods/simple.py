"""The untreated baseline, and the two remedies that leave the rows alone."""

from sklearn.utils.validation import has_fit_parameter

from rarity_core.estimators.cost_sensitive.class_weights import ClassWeighted
from rarity_core.estimators.metrics.threshold_moving import ThresholdMoving
from rarity_core.messages import Note
from rarity_core.methods.learners import Estimator
from rarity_core.methods.method import RATIO, Context, InapplicableError, Method, Parameter, Settings

_TUNED_FOR = Parameter("metric", "Tuned for", "youden", choices=("youden", "gmor", "f1", "mcc", "accuracy"))


def _threshold_moving(context: Context, settings: Settings) -> Estimator:
    if context.fewest_rare < 2:
        raise InapplicableError("Tuning a threshold needs two rare rows in every training fold.")
    return ThresholdMoving(context.new_learner(), settings["metric"], min(5, context.fewest_rare), context.seed)


def _class_weight(context: Context, settings: Settings) -> Estimator:
    learner, ratio = context.new_learner(), settings["ratio"]
    weights = "balanced" if ratio == 1 else {context.rare: ratio / context.ratio, 1 - context.rare: 1.0}
    if context.learner.key == "forest":
        text = "acts through each tree's bootstrap draw in scikit-learn's forest, so here it is a kind of resampling."
        context.notes.append(Note("weights_resample", text))
    if "class_weight" in learner.get_params():
        return learner.set_params(class_weight=weights)
    if has_fit_parameter(learner, "sample_weight"):
        return ClassWeighted(learner, weights)
    raise InapplicableError(f"The learner ({context.learner.name.lower()}) cannot weight rows.")


METHODS = (
    Method(
        "none",
        "Untreated",
        "Baseline",
        "Konur (2020), section 4",
        "The learner is trained on the data as they are. Every other method is measured against it.",
    ),
    Method(
        "threshold_moving",
        "Threshold moving",
        "Metrics",
        "Provost (2000)",
        "The untreated model decides at a threshold tuned by cross-validation inside the training fold. "
        "Its ranking and its probabilities stay as they were.",
        "described",
        choices="Youden's J on five inner folds, over every observed score.",
        model=_threshold_moving,
        parameters=(_TUNED_FOR,),
        tunes=True,
        fits=5,
    ),
    Method(
        "class_weight",
        "Class weights",
        "Cost-sensitive",
        "Elkan (2001)",
        "An error on a rare row counts for more in training, so that the classes weigh the same in total. "
        "No row is added or removed.",
        model=_class_weight,
        parameters=(RATIO,),
    ),
)

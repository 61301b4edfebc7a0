"""Methods that split the classes or the rows into simpler parts."""

from functools import partial

from rarity_core.estimators.splitting.ks_segments import KSSegments
from rarity_core.estimators.splitting.subclasses import COG, OutputSeparation
from rarity_core.methods.catalogue.shared import learner_with_risks
from rarity_core.methods.learners import Estimator
from rarity_core.methods.method import Context, Method, Parameter, Settings

FAMILY = "Splitting"
_MOST_CLUSTERS = Parameter(
    "clusters", "Most clusters in a class", 4, (2, 12), help="One model is fitted for each count from 2 to this."
)
_CLUSTERS = Parameter(
    "clusters", "Clusters of common rows", 0, (0, 50), help="0 takes the common rows for each rare one, from 2 to 8."
)
_DEPTH = Parameter("depth", "Depth of the tree", 2, (1, 5))
_MIN_ROWS = Parameter("min_rows", "Rows of each class that a segment needs", 10, (2, 1000))
_COG_CHOICES = (
    "There are as many k-means clusters as common rows for each rare one, from 2 to 8. "
    "The score is the rare class's less that of the best cluster."
)


def _output_separation(context: Context, settings: Settings) -> Estimator:
    return OutputSeparation(learner_with_risks(context), tuple(range(2, settings["clusters"] + 1)), context.seed)


def _cog(context: Context, settings: Settings, oversample: bool = False) -> Estimator:
    return COG(context.new_learner(), settings["clusters"] or None, oversample, context.seed)


def _clustering_effort(rows: float, columns: float) -> float:
    return 0.02 + rows * columns * 1e-6


METHODS = (
    Method(
        "output_separation",
        "Output separation",
        FAMILY,
        "Japkowicz (2002)",
        "Each class is clustered into subtypes, and the learner is trained to tell all the subtypes apart. "
        "A row's risk is its chance of belonging to any rare subtype.",
        "described",
        choices="K-means with 2, 3 and 4 clusters in each class. The three models' risks are averaged.",
        model=_output_separation,
        parameters=(_MOST_CLUSTERS,),
        fits=12,  # three, each with several classes
        effort=lambda rows, columns: 2 * _clustering_effort(rows, columns),
    ),
    Method(
        "cog",
        "COG",
        FAMILY,
        "Wu, Xiong, Wu and Chen (2007)",
        "The common class is clustered into smaller groups, and the learner is trained to tell these and the rare "
        "class apart. The rare class then competes with groups nearer its own size.",
        "described",
        choices=_COG_CHOICES,
        model=_cog,
        parameters=(_CLUSTERS,),
        fits=6,  # one, with up to nine classes
        effort=_clustering_effort,
    ),
    Method(
        "cog_os",
        "COG with oversampling",
        FAMILY,
        "Wu, Xiong, Wu and Chen (2007)",
        "The common class is clustered into smaller groups, as in COG. "
        "Rare rows are then copied until their class is as large as the average group.",
        "described",
        choices=_COG_CHOICES,
        model=partial(_cog, oversample=True),
        parameters=(_CLUSTERS,),
        fits=6,
        effort=_clustering_effort,
    ),
    Method(
        "ks_segments",
        "K-S segmentation",
        FAMILY,
        "Gong and Huang (2012)",
        "A shallow tree cuts the rows into segments where the two classes' distributions differ most. "
        "Each segment gets its own resampling and its own logistic regression, on the features that the tree used.",
        "in the style of",
        choices="Depth 2, with rare shares up to a half chosen by F1 on three folds, and the odds corrected "
        "afterwards. A segment with under ten rows of a class uses one regression on all the rows.",
        own_learner="logistic regressions",
        model=lambda context, settings: KSSegments(**settings, random_state=context.seed),
        parameters=(_DEPTH, _MIN_ROWS),
        tunes=True,
        fits=0,
        effort=lambda rows, columns: 0.2 + rows * (columns + 150) * 3e-7,
    ),
)

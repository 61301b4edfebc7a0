"""The basic samplers, and after them the methods that draw rows from a model or select them by evolution."""

from sklearn.pipeline import make_pipeline

from rarity_core.estimators.sampling.egis_chc import EgisCHC
from rarity_core.estimators.sampling.racog import RACOG, WRACOG
from rarity_core.estimators.shared.exemplars import MOST_ROWS
from rarity_core.methods.catalogue.basic_samplers import FAMILY, towards_ratio
from rarity_core.methods.catalogue.basic_samplers import METHODS as BASIC_SAMPLERS
from rarity_core.methods.catalogue.shared import evaluations_parameter, population_parameter
from rarity_core.methods.learners import Estimator
from rarity_core.methods.method import RATIO, Context, InapplicableError, Method, Parameter, Settings
from rarity_core.methods.pipeline import preparation

_BINS = Parameter("bins", "Bins for each feature", default=10, limits=(2, 50), help="Fewer bins give more novel rows.")
_BURN_IN = Parameter("steps", "Sweeps of burn-in", default=100, limits=(0, 5000))
_LAG = Parameter("lag", "Sweeps between kept rows", default=20, limits=(1, 200))
_ROUNDS = Parameter("rounds", "Most rounds", default=100, limits=(1, 1000))
_TOLERANCE = Parameter(
    "tolerance",
    "Tolerance",
    default=0.02,
    limits=(0.001, 1),
    help="It stops when sensitivity over the last ten rounds has a smaller standard deviation than this.",
)


def _racog(context: Context, settings: Settings) -> Estimator:
    return RACOG(
        bins=settings["bins"], burn_in=settings["steps"], lag=settings["lag"], **towards_ratio(context, settings)
    )


def _wracog(context: Context, settings: Settings) -> Estimator:
    if context.fewest_rare < 2:
        raise InapplicableError("It needs two rare rows in every training fold.")
    learner = context.new_learner()
    if context.categorical:
        steps = dict(preparation(context.numeric, context.categorical))
        learner = make_pipeline(steps["encode"], learner)
    return WRACOG(learner, **settings, random_state=context.seed)


METHODS = (
    *BASIC_SAMPLERS,
    Method(
        key="racog",
        name="RACOG",
        family=FAMILY,
        citation="Das, Krishnan and Cook (2015)",
        explanation="It learns which feature values go together among the rare rows, and draws new rows from that "
        "pattern. Every value in a new row has been seen in a rare row, though the combination may not have been.",
        fidelity="described",
        choices="Features are cut into ten bins at the rare rows' quantiles, without smoothing. "
        "A bin is turned back into one of the rare values observed in it.",
        step=_racog,
        parameters=(RATIO, _BINS, _BURN_IN, _LAG),
        takes_codes=True,
        resamples="adds",
        effort=lambda rows, columns: (rows + 500) * columns * 1e-5,
    ),
    Method(
        key="wracog",
        name="wRACOG",
        family=FAMILY,
        citation="Das, Krishnan and Cook (2015)",
        explanation="It draws rare rows as RACOG does, but keeps only those that the learner still gets wrong. "
        "It stops when sensitivity settles, so the classes need not end up even.",
        fidelity="described",
        choices="It wraps the chosen learner, and measures sensitivity on 30% of the training fold for at most "
        "100 rounds. Bins are as in RACOG.",
        step=_wracog,
        parameters=(_BINS, _ROUNDS, _TOLERANCE),
        takes_codes=True,
        resamples="adds",
        fits=25,
        effort=lambda rows, columns: 0.05 + rows * columns * 1e-6,
    ),
    Method(
        key="egis_chc",
        name="EGIS-CHC",
        family=FAMILY,
        citation="García, Derrac, Triguero, Carmona and Herrera (2012)",
        explanation="Draws a box around each row and its neighbours of the same class, and lets evolution keep a few "
        "good boxes. A new row takes the class of the nearest box.",
        fidelity="described",
        choices=f"The search starts from few boxes, keeps both classes, and uses at most {MOST_ROWS:,} rows. "
        "It is plain CHC, with no bias towards dropping boxes and no reward for coverage, and stops after 30 "
        "generations without gain. The score is how much nearer the nearest rare box is than the nearest common one.",
        own_learner="boxes",
        model=lambda context, settings: EgisCHC(**settings, random_state=context.seed),
        parameters=(
            population_parameter(default=50),
            evaluations_parameter(default=10_000),
            Parameter("accuracy_weight", "Weight of accuracy against having few boxes", default=0.5, limits=(0, 1)),
        ),
        fits=0,
        effort=lambda rows, columns: 0.2 + min(rows, MOST_ROWS) ** 2 * (columns + 100) * 3e-9,
    ),
)

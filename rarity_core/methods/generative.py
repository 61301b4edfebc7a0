"""Samplers that draw new rare rows from a model of them, where SMOTE draws between two."""

from sklearn.pipeline import make_pipeline

from rarity_core.estimators.other.mc_ccr import MCCCR
from rarity_core.estimators.sampling.racog import RACOG, WRACOG
from rarity_core.messages import Note
from rarity_core.methods.learners import Estimator
from rarity_core.methods.method import RATIO, Context, InapplicableError, Method, Parameter, Settings
from rarity_core.methods.pipeline import preparation
from rarity_core.methods.sampling import towards_ratio

_BINS = Parameter("bins", "Bins for each feature", 10, (2, 50), help="Fewer bins give more novel rows.")
_BURN_IN = Parameter("steps", "Sweeps of burn-in", 100, (0, 5000))
_LAG = Parameter("lag", "Sweeps between kept rows", 20, (1, 200))
_ROUNDS = Parameter("rounds", "Most rounds", 100, (1, 1000))
_TOLERANCE = Parameter(
    "tolerance",
    "Tolerance",
    0.02,
    (0.001, 1),
    help="It stops when sensitivity over the last ten rounds has a smaller standard deviation than this.",
)
_ENERGY = Parameter(
    "energy",
    "Energy",
    2.0,
    (0.001, 100),
    help="The largest radius, in standard deviations summed over the features. More features need more.",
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
        learner = make_pipeline(dict(preparation(context.numeric, context.categorical))["encode"], learner)
    return WRACOG(learner, **settings, random_state=context.seed)


def _mc_ccr(context: Context, settings: Settings) -> Estimator:
    if context.categorical:
        text = "moves rows along one-hot columns too, so a row can be part one category and part another."
        context.notes.append(Note("categories_blended", text))
    return MCCCR(energy=settings["energy"], **towards_ratio(context, settings))


METHODS = (
    Method(
        "racog",
        "RACOG",
        "Sampling",
        "Das, Krishnan and Cook (2015)",
        "It learns which feature values go together among the rare rows, and draws new rows from that pattern. "
        "Every value in a new row has been seen in a rare row, though the combination may not have been.",
        "described",
        choices="Features are cut into ten bins at the rare rows' quantiles, without smoothing. "
        "A bin is turned back into one of the rare values observed in it.",
        step=_racog,
        parameters=(RATIO, _BINS, _BURN_IN, _LAG),
        takes_codes=True,
        resamples="adds",
        effort=lambda rows, columns: (rows + 500) * columns * 1e-5,
    ),
    Method(
        "wracog",
        "wRACOG",
        "Sampling",
        "Das, Krishnan and Cook (2015)",
        "It draws rare rows as RACOG does, but keeps only those that the learner still gets wrong. "
        "It stops when sensitivity settles, so the classes need not end up even.",
        "described",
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
        "mc_ccr",
        "MC-CCR",
        "Other",
        "Koziarski, Woźniak and Krawczyk (2020)",
        "A small sphere grows around each rare row, and the common rows inside it are pushed out to its surface. "
        "New rare rows then fill the spheres, most of all those that common rows kept small.",
        "described",
        choices="The energy is 2, since the authors' 0.25 seldom reaches a common row on standardised features. "
        "A common row identical to a rare one is pushed in a random direction.",
        step=_mc_ccr,
        parameters=(RATIO, _ENERGY),
        resamples="adds",
        effort=lambda rows, columns: rows**2 * (columns + 10) * 1e-10,
    ),
)

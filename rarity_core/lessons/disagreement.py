"""The lesson on how metrics disagree."""

from collections.abc import Callable

import pandas as pd

from rarity_core.evaluation.metric import Assumptions, number_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion, optima
from rarity_core.evaluation.sweep import Sweep
from rarity_core.figures.isolines import isolines
from rarity_core.lessons.lesson import SEED, Chart, Control, Lesson, Question, Scene, State, Step, choice
from rarity_core.lessons.made_up import two_bells

_KEYS = ("youden", "accuracy", "f1", "mcc", "gmor", "gmrp", "kappa", "corner_distance", "information_score")
METRIC = choice("metric", "Metric", {key: METRICS[key].name for key in _KEYS})
ILL = Control("ill", "Positives, of 2,000", (40, 100, 200, 500, 1000, 1600), 100)
LAMBDA = Control("lambda", "λ, the weight on recall", (0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95), 0.5)
MISS = Control("miss", "A miss costs as much as this many false alarms", (0.2, 1, 2, 5, 10, 20, 50, 200), 5)


def sweep_in(state: State) -> Sweep:
    return (state.own or two_bells(state[ILL], 2000 - state[ILL], 1.6, seed=state[SEED])).rankings[0].sweep


def picked(state: State, key: str) -> tuple[int, int]:
    """The row that a metric picks, and how many it flags."""
    sweep = sweep_in(state)
    row = int(optima(sweep, Criterion(key), Assumptions(state[LAMBDA], cost_fn=state[MISS]))[0])
    return row, int(sweep.tp[row] + sweep.fp[row])


def _scene(state: State, lines: str, keys: tuple[str, ...]) -> Scene:
    sweep, rows = sweep_in(state), {key: picked(state, key)[0] for key in keys}
    figure = isolines(sweep, lines, Assumptions(state[LAMBDA], cost_fn=state[MISS]), rows)
    table = pd.DataFrame(
        {
            "Best for": METRICS[key].name,
            "Flags": f"{sweep.tp[row] + sweep.fp[row]:,.0f}",
            "Sensitivity": number_text(sweep.tp[row] / sweep.positives),
            "Specificity": number_text(1 - sweep.fp[row] / sweep.negatives),
        }
        for key, row in rows.items()
    )
    return Scene(
        Chart(figure, "Lines of equal value over ROC space, with the points picked"), table=table if keys else None
    )


def _one(key: str) -> Callable[[State], Scene]:
    return lambda state: _scene(state, key, (key,))


def _flags_more(state: State) -> tuple[int, str]:
    accuracy, youden = (picked(state, key)[1] for key in ("accuracy", "youden"))
    why = f"Accuracy flags {accuracy:,} and Youden's J {youden:,}. Accuracy counts every row alike; J, every class."
    return 2 if accuracy == youden else int(youden > accuracy), why


LESSON = Lesson(
    "metrics",
    "Metrics disagree",
    (
        Step(
            "A metric is a landscape",
            "Along each grey line the metric has one value. It picks the point of the curve that touches its best "
            "line. "
            "Change the metric, and the lines turn.",
            lambda state: _scene(state, state[METRIC], (state[METRIC],)),
            (METRIC, ILL),
        ),
        Step(
            "One curve, several best points",
            "Let each metric pick its threshold on the same curve.",
            lambda state: _scene(state, "accuracy", ("accuracy", "f1", "mcc", "youden") * state.revealed),
            (ILL,),
            Question("Which flags more rows?", ("Accuracy", "Youden's J", "Neither"), _flags_more),
        ),
        Step(
            "λ says what you care about",
            "The F-measure weighs recall by λ and precision by 1 − λ. Raise λ, and its point climbs the curve.",
            _one("f_measure"),
            (LAMBDA, ILL),
        ),
        Step(
            "Costs say it outright",
            "Lines of equal cost are straight. The dearer a miss, the flatter they lie, and the more is flagged. Every "
            "metric implies some costs: it is better to choose them.",
            _one("cost"),
            (MISS, ILL),
        ),
    ),
    takes_own=True,
)

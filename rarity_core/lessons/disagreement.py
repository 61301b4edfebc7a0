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
ILL = Control("ill", "Positives, of 2,000", values=(40, 100, 200, 500, 1000, 1600), default=100)
LAMBDA = Control("lambda", "λ, the weight on recall", values=(0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95), default=0.5)
MISS = Control(
    "miss", "A miss costs as much as this many false alarms", values=(0.2, 1, 2, 5, 10, 20, 50, 200), default=5
)


def sweep_in(state: State) -> Sweep:
    analysis = state.own
    if analysis is None:
        analysis = two_bells(state[ILL], 2000 - state[ILL], gap=1.6, seed=state[SEED])
    return analysis.rankings[0].sweep


def picked(state: State, key: str) -> tuple[int, int]:
    """The row that a metric picks, and how many it flags."""
    sweep = sweep_in(state)
    row = int(optima(sweep, Criterion(key), Assumptions(state[LAMBDA], cost_fn=state[MISS]))[0])
    return row, int(sweep.tp[row] + sweep.fp[row])


def _scene(state: State, lines: str, keys: tuple[str, ...]) -> Scene:
    sweep = sweep_in(state)
    rows = {key: picked(state, key)[0] for key in keys}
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
    chart = Chart(figure, "Lines of equal value over ROC space, with the points picked")
    return Scene(chart, table=table if keys else None)


def _several(state: State) -> Scene:
    keys = ("accuracy", "f1", "mcc", "youden") if state.revealed else ()
    return _scene(state, "accuracy", keys)


def _one(key: str) -> Callable[[State], Scene]:
    return lambda state: _scene(state, key, (key,))


def _flags_more(state: State) -> tuple[int, str]:
    _, accuracy = picked(state, "accuracy")
    _, youden = picked(state, "youden")
    why = f"Accuracy flags {accuracy:,} and Youden's J {youden:,}. Accuracy counts every row alike; J, every class."
    if accuracy > youden:
        return 0, why
    if youden > accuracy:
        return 1, why
    return 2, why


LESSON = Lesson(
    key="metrics",
    title="Metrics disagree",
    steps=(
        Step(
            title="A metric is a landscape",
            text="Along each grey line the metric has one value. It picks the point of the curve that touches its best "
            "line. Change the metric, and the lines turn.",
            scene=lambda state: _scene(state, state[METRIC], (state[METRIC],)),
            controls=(METRIC, ILL),
        ),
        Step(
            title="One curve, several best points",
            text="Let each metric pick its threshold on the same curve.",
            scene=_several,
            controls=(ILL,),
            question=Question("Which flags more rows?", ("Accuracy", "Youden's J", "Neither"), _flags_more),
        ),
        Step(
            title="λ says what you care about",
            text="The F-measure weighs recall by λ and precision by 1 − λ. Raise λ, and its point climbs the curve.",
            scene=_one("f_measure"),
            controls=(LAMBDA, ILL),
        ),
        Step(
            title="Costs say it outright",
            text="Lines of equal cost are straight. The dearer a miss, the flatter they lie, and the more is flagged. "
            "Every metric implies some costs: it is better to choose them.",
            scene=_one("cost"),
            controls=(MISS, ILL),
        ),
    ),
    takes_own=True,
)

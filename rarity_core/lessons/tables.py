"""Lessons on the contingency table: accuracy, scores, and prevalence."""

from collections.abc import Callable
from functools import cache

import numpy as np

from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.lessons.lesson import SEED, Control, Lesson, Live, Question, Scene, State, Step
from rarity_core.lessons.made_up import scores_of, two_bells

RARITIES = {"Fetal skulls": 29 / 358, "PubChem": 62 / 59_788, "Medicare": 1_409 / 3_692_555}  # the survey's Table 2


def measured(analysis: Analysis, threshold: float | None, key: str, prevalence: float | None = None) -> float:
    sweep = analysis.rankings[0].sweep
    return float(METRICS[key](sweep.counts(sweep.row_at(threshold)), Assumptions(prevalence=prevalence)))


def nearest(value: float, *options: float) -> int:
    return int(np.abs(np.array(options) - value).argmin())


@cache
def hundred_people() -> Analysis:
    return scores_of(np.arange(1, 101) == 93, np.arange(1, 101))


def _people(state: State) -> Analysis:
    return hundred_people() if state.own is None else state.own


def _lazy(state: State) -> Scene:
    if not state.revealed:
        return Scene(Live(_people(state), top=(), views=("icons",)))
    return Scene(Live(_people(state), top=(), views=("icons", "table"), metrics=("accuracy", "sensitivity")))


def _lazy_accuracy(state: State) -> tuple[int, str]:
    accuracy = measured(_people(state), threshold=None, key="accuracy")
    why = f"It is right about every negative, which makes it {100 * accuracy:.4g}% accurate. It finds no one."
    return nearest(accuracy, 0.01, 0.5, 0.99), why


def _with_metrics(*keys: str) -> Callable[[State], Scene]:
    return lambda state: Scene(Live(_people(state), top=("slider",), views=("icons", "table"), metrics=keys))


ACCURACY = Lesson(
    key="accuracy",
    title="Why accuracy misleads",
    steps=(
        Step(
            title="A classifier that does nothing",
            text="Of 100 people, one is ill. Our classifier flags no one at all.",
            scene=_lazy,
            question=Question("How accurate is it?", ("About 1%", "About 50%", "About 99%"), _lazy_accuracy),
            start={"threshold": "none"},
        ),
        Step(
            title="Finding the case costs accuracy",
            text="Each person has a score. Drag the threshold down until the ill one is flagged. The classifier has "
            "become useful, and its accuracy has fallen.",
            scene=_with_metrics("accuracy", "sensitivity"),
            start={"threshold": "none"},
        ),
        Step(
            title="Ask about each class",
            text="Balanced accuracy and the G-mean give both classes an equal say. Drag again: both rise when the ill "
            "person is found.",
            scene=_with_metrics("accuracy", "balanced_accuracy", "gmor"),
            start={"threshold": "none"},
        ),
    ),
    takes_own=True,
)

GAP = Control("gap", "Separation", values=(0, 0.5, 1, 1.5, 2, 3, 4, 6), default=2)
SPREAD = Control("spread", "Spread of the ill", values=(0.3, 0.5, 1, 1.5, 2, 3), default=1)
ILL = Control("ill", "Ill, of 200 people", values=(4, 10, 20, 40, 60, 100, 150), default=60)


def bells(state: State) -> Analysis:
    return two_bells(state[ILL], 200 - state[ILL], gap=state[GAP], spread=state[SPREAD], seed=state[SEED])


def _both_errors(state: State) -> tuple[int, str]:
    sweep = bells(state).rankings[0].sweep
    alarms = int(sweep.fp[np.searchsorted(sweep.tp, sweep.positives)])
    if alarms:
        return 1, f"The classes overlap: to miss no one you must accept {alarms} false alarms. Try it."
    return 0, "These classes do not overlap, so a threshold fits between them. Real scores seldom allow that."


OUTCOMES = Lesson(
    key="table",
    title="From scores to a table",
    steps=(
        Step(
            title="Two piles of scores",
            text="The ill tend to score higher than the well. A threshold flags everyone at or above it. Drag the "
            "line.",
            scene=lambda state: Scene(Live(bells(state), top=("slider",), views=("distribution",))),
            controls=(GAP, SPREAD),
        ),
        Step(
            title="Four outcomes",
            text="Each person is now found, missed, falsely alarmed or cleared. The table only counts them.",
            scene=lambda state: Scene(
                Live(bells(state), top=("slider",), views=("icons", "table"), below=("sentence",))
            ),
            controls=(GAP, ILL),
        ),
        Step(
            title="One error for another",
            text="Lowering the threshold turns misses into finds. It also turns all-clears into false alarms.",
            scene=lambda state: Scene(
                Live(
                    bells(state),
                    top=("slider",),
                    views=("distribution", "icons"),
                    metrics=("sensitivity", "specificity"),
                )
            ),
            controls=(GAP, SPREAD, ILL),
            question=Question("Is there a threshold with no error of either kind?", ("Yes", "No"), _both_errors),
        ),
    ),
    leads_to=("threshold", "", ""),
)


def screening(state: State) -> Analysis:
    if state.own is not None:
        return state.own
    return two_bells(10_000, 150_000, gap=2.5, seed=state[SEED])


def _rare_ppv(state: State) -> tuple[int, str]:
    analysis = screening(state)
    threshold = state.decision(analysis).point_of(analysis.rankings[0]).threshold
    even = measured(analysis, threshold, "ppv", prevalence=0.5)
    rare = measured(analysis, threshold, "ppv", prevalence=RARITIES["PubChem"])
    if np.isnan(rare):
        return 2, "Nothing is flagged at this threshold, so no flag is right. Lower it."
    why = f"A flag is right {even:.0%} of the time when half are positive, and {rare:.1%} at about one in 1,000."
    return nearest(rare, 0.9, 0.5, 0.01), f"{why} Choose PubChem to see it."


def _two_curves(state: State) -> Scene:
    top = ("slider", "prevalence") if state.revealed else ("slider",)
    return Scene(
        Live(
            screening(state), top=top, views=("roc", "precision_recall"), metrics=("sensitivity", "specificity", "ppv")
        )
    )


PREVALENCE = Lesson(
    key="prevalence",
    title="Prevalence",
    steps=(
        Step(
            title="The same test, a rarer disease",
            text="Here half of the cases are positive. Now use this test, at this threshold, where one in 1,000 is.",
            scene=_two_curves,
            question=Question("How many of its flags will be right?", ("Most", "About half", "Few"), _rare_ppv),
            start={"prevalence": "0.5"},
        ),
        Step(
            title="One curve stays, one falls",
            text="Drag the prevalence. The ROC curve looks at each class alone, so it stays. Precision mixes the "
            "classes, so it falls. Neither lies: they answer different questions.",
            scene=_two_curves,
            start={"prevalence": "0.5"},
        ),
        Step(
            title="How rare real problems are",
            text="The buttons are the three data sets of Konur's survey. At Medicare's rarity, raise the threshold "
            "and see how much sensitivity a better PPV costs. In practice, sensitivity and specificity shift "
            "between settings too.",
            scene=lambda state: Scene(
                Live(
                    screening(state),
                    top=("slider", "prevalence"),
                    views=("log_roc", "precision_recall"),
                    metrics=("sensitivity", "ppv"),
                    below=("sentence",),
                )
            ),
            start={"prevalence": str(RARITIES["Medicare"])},
        ),
    ),
    takes_own=True,
)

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


def _lazy(state: State) -> Scene:
    metrics = ("accuracy", "sensitivity") if state.revealed else ()
    return Scene(Live(state.own or hundred_people(), (), ("icons", "table") if state.revealed else ("icons",), metrics))


def _lazy_accuracy(state: State) -> tuple[int, str]:
    accuracy = measured(state.own or hundred_people(), None, "accuracy")
    why = f"It is right about every negative, which makes it {100 * accuracy:.4g}% accurate. It finds no one."
    return nearest(accuracy, 0.01, 0.5, 0.99), why


def _with_metrics(*keys: str) -> Callable[[State], Scene]:
    return lambda state: Scene(Live(state.own or hundred_people(), ("slider",), ("icons", "table"), keys))


ACCURACY = Lesson(
    "accuracy",
    "Why accuracy misleads",
    (
        Step(
            "A classifier that does nothing",
            "Of 100 people, one is ill. Our classifier flags no one at all.",
            _lazy,
            question=Question("How accurate is it?", ("About 1%", "About 50%", "About 99%"), _lazy_accuracy),
            start={"threshold": "none"},
        ),
        Step(
            "Finding the case costs accuracy",
            "Each person has a score. Drag the threshold down until the ill one is flagged. The classifier has become "
            "useful, and its accuracy has fallen.",
            _with_metrics("accuracy", "sensitivity"),
            start={"threshold": "none"},
        ),
        Step(
            "Ask about each class",
            "Balanced accuracy and the G-mean give both classes an equal say. Drag again: both rise when the ill "
            "person is found.",
            _with_metrics("accuracy", "balanced_accuracy", "gmor"),
            start={"threshold": "none"},
        ),
    ),
    takes_own=True,
)

GAP = Control("gap", "Separation", (0, 0.5, 1, 1.5, 2, 3, 4, 6), 2)
SPREAD = Control("spread", "Spread of the ill", (0.3, 0.5, 1, 1.5, 2, 3), 1)
ILL = Control("ill", "Ill, of 200 people", (4, 10, 20, 40, 60, 100, 150), 60)


def bells(state: State) -> Analysis:
    return two_bells(state[ILL], 200 - state[ILL], state[GAP], state[SPREAD], state[SEED])


def _both_errors(state: State) -> tuple[int, str]:
    sweep = bells(state).rankings[0].sweep
    alarms = int(sweep.fp[np.searchsorted(sweep.tp, sweep.positives)])
    if alarms:
        return 1, f"The classes overlap: to miss no one you must accept {alarms} false alarms. Try it."
    return 0, "These classes do not overlap, so a threshold fits between them. Real scores seldom allow that."


OUTCOMES = Lesson(
    "table",
    "From scores to a table",
    (
        Step(
            "Two piles of scores",
            "The ill tend to score higher than the well. A threshold flags everyone at or above it. Drag the line.",
            lambda state: Scene(Live(bells(state), ("slider",), ("distribution",))),
            (GAP, SPREAD),
        ),
        Step(
            "Four outcomes",
            "Each person is now found, missed, falsely alarmed or cleared. The table only counts them.",
            lambda state: Scene(Live(bells(state), ("slider",), ("icons", "table"), below=("sentence",))),
            (GAP, ILL),
        ),
        Step(
            "One error for another",
            "Lowering the threshold turns misses into finds. It also turns all-clears into false alarms.",
            lambda state: Scene(
                Live(bells(state), ("slider",), ("distribution", "icons"), ("sensitivity", "specificity"))
            ),
            (GAP, SPREAD, ILL),
            Question("Is there a threshold with no error of either kind?", ("Yes", "No"), _both_errors),
        ),
    ),
    leads_to=("threshold", "", ""),
)


def screening(state: State) -> Analysis:
    return state.own or two_bells(10_000, 150_000, 2.5, seed=state[SEED])


def _rare_ppv(state: State) -> tuple[int, str]:
    analysis = screening(state)
    threshold = state.decision(analysis).point_of(analysis.rankings[0]).threshold
    even, rare = (measured(analysis, threshold, "ppv", prevalence) for prevalence in (0.5, RARITIES["PubChem"]))
    if np.isnan(rare):
        return 2, "Nothing is flagged at this threshold, so no flag is right. Lower it."
    why = f"A flag is right {even:.0%} of the time when half are positive, and {rare:.1%} at about one in 1,000."
    return nearest(rare, 0.9, 0.5, 0.01), f"{why} Choose PubChem to see it."


def _two_curves(state: State) -> Scene:
    top = ("slider", "prevalence") if state.revealed else ("slider",)
    return Scene(Live(screening(state), top, ("roc", "precision_recall"), ("sensitivity", "specificity", "ppv")))


PREVALENCE = Lesson(
    "prevalence",
    "Prevalence",
    (
        Step(
            "The same test, a rarer disease",
            "Here half of the cases are positive. Now use this test, at this threshold, where one in 1,000 is.",
            _two_curves,
            question=Question("How many of its flags will be right?", ("Most", "About half", "Few"), _rare_ppv),
            start={"prevalence": "0.5"},
        ),
        Step(
            "One curve stays, one falls",
            "Drag the prevalence. The ROC curve looks at each class alone, so it stays. Precision mixes the classes, "
            "so it falls. Neither lies: they answer different questions.",
            _two_curves,
            start={"prevalence": "0.5"},
        ),
        Step(
            "How rare real problems are",
            "The buttons are the three data sets of Konur's survey. At Medicare's rarity, raise the threshold and see "
            "how much sensitivity a better PPV costs. In practice, sensitivity and specificity shift between "
            "settings too.",
            lambda state: Scene(
                Live(
                    screening(state),
                    ("slider", "prevalence"),
                    ("log_roc", "precision_recall"),
                    ("sensitivity", "ppv"),
                    ("sentence",),
                )
            ),
            start={"prevalence": str(RARITIES["Medicare"])},
        ),
    ),
    takes_own=True,
)

"""Lessons on the ROC curve and on ROC space."""

import numpy as np
import pandas as pd

from rarity_core.data.samples import sample
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.classifiers import Point, RocPoints
from rarity_core.figures.theme import ROC_AXES
from rarity_core.lessons.lesson import Board, Control, Lesson, Live, Question, Scene, State, Step, choice
from rarity_core.lessons.made_up import boxes, dots, line, scores_of
from rarity_core.palette import OUTCOMES, SERIES

TIED = Control("tied", "Rows that tie, from row 4 on", values=(2, 3, 4, 5, 6, 8, 10), default=5)
SWAPS = Control("swaps", "Positives to move to the top", values=tuple(range(9)), default=0)
_DIAGONAL = line([(0, 0), (1, 1)], "Guessing")


def fawcett(tied: int = 1, moved: int = 0) -> Analysis:
    """The 20 examples; with some rows tied from the fourth on, or with the last positives moved to the top."""
    table = sample("fawcett_2006").table()
    is_positive = (table.frame["class"] == "p").to_numpy()
    values = table.numbers("score").copy()
    values[3 : 3 + tied] = values[3]
    last_positives = np.flatnonzero(is_positive)[::-1][:moved]
    values[last_positives] = 0.91 + np.arange(moved) / 100
    return scores_of(is_positive, values.round(3))


def _tie(state: State) -> Scene:
    views = ("rows", "growing") if state.revealed else ("rows",)
    return Scene(Live(fawcett(state[TIED]), top=("slider",), views=views))


def _tie_step(state: State) -> tuple[int, str]:
    sweep = fawcett(state[TIED]).rankings[0].sweep
    up = int(sweep.tp[4] - sweep.tp[3])
    right = int(sweep.fp[4] - sweep.fp[3])
    why = f"No threshold can split them, so the curve goes {up} up and {right} to the right in one move."
    return (2 if right else 0), why


def _pairs(state: State) -> Scene:
    ranking = fawcett(moved=state[SWAPS]).rankings[0]
    sweep = ranking.sweep
    scores = ranking.scores
    ill = np.sort(scores.values[scores.labels])[::-1]
    well = np.sort(scores.values[~scores.labels])[::-1]
    ordered = ill[:, None] > well

    def cells(which: np.typing.NDArray[np.bool_]) -> list[np.typing.NDArray[np.float64]]:
        return [np.array([x + 0.06, y + 0.06, x + 0.94, y + 0.94]) / 10 for y, x in np.argwhere(which)]

    marks = (
        boxes(cells(ordered), "The ill one scores higher", OUTCOMES["tp"]),
        boxes(cells(~ordered), "The well one scores higher", OUTCOMES["fp"]),
        line(np.column_stack((sweep.fp, sweep.tp)) / 10, "ROC curve", SERIES[0], "solid"),
    )
    facts = [
        ("Pairs in the right order", f"{ordered.sum()} of {ordered.size}", "Counted square by square."),
        ("Area under the curve", f"{sweep.auc:.2f}", "Computed from the curve."),
    ]
    return Scene([Board("A square for each pair of an ill and a well person", marks, axes=ROC_AXES)], facts)


CURVE = Lesson(
    key="curve",
    title="Build a ROC curve",
    steps=(
        Step(
            title="One row at a time",
            text="Fawcett's 20 examples are sorted by score. Lower the threshold a row at a time: an ill person takes "
            "the curve one step up, a well one a step to the right.",
            scene=lambda state: Scene(Live(fawcett(), top=("slider",), views=("rows", "growing"))),
            start={"threshold": "0.9"},
        ),
        Step(
            title="What a tie does",
            text="Now several rows share one score, and so are flagged together.",
            scene=_tie,
            controls=(TIED,),
            question=Question(
                "Where does the curve go at the tie?", ("Straight up", "In steps", "On a slant"), _tie_step
            ),
            start={"threshold": "0.6"},
        ),
        Step(
            title="The area counts pairs",
            text="Each square pairs an ill person, by row, with a well one, by column. It lies under the curve just "
            "when the ill one scores higher. So the AUC is the share of rightly ordered pairs.",
            scene=_pairs,
            controls=(SWAPS,),
        ),
    ),
    leads_to=("threshold", "", ""),
)

# Placed as in Figure 1 of the survey, which gives no coordinates.
FIVE = {"A": (0.0, 1.0), "B": (0.45, 0.85), "C": (0.1, 0.5), "D": (0.65, 0.65), "E": (0.7, 0.25)}
FOUR = {"1": (0.1, 0.4), "2": (0.25, 0.65), "3": (0.5, 0.75), "4": (0.75, 0.95)}
RIVAL = choice("rival", "Compare C with", {"B": "B", "A": "A", "D": "D", "E": "E"})


def field(state: State, places: dict[str, tuple[float, float]]) -> RocPoints:
    return RocPoints(tuple(Point(name, *state.place(name, place)) for name, place in places.items()))


def _board(points: RocPoints, *marks: dict[str, object], joined: bool = False) -> list[Board]:
    handles = {point.name: (point.fpr, point.tpr) for point in points.points}
    return [Board("Classifiers in ROC space", (_DIAGONAL, *marks), handles, axes=ROC_AXES, joined=joined)]


def _character(point: Point) -> str:
    if point.tpr <= point.fpr + 0.02:
        return "random" if point.tpr >= point.fpr - 0.02 else "worse than random"
    if (point.fpr, point.tpr) == (0, 1):
        return "perfect"
    return "liberal: flags readily" if point.fpr + point.tpr > 1 else "conservative: flags only on strong evidence"


def _five(state: State) -> Scene:
    points = field(state, FIVE)
    rows = [(point.name, _character(point), f"{point.tpr:.0%}", f"{point.fpr:.0%}") for point in points.points]
    return Scene(_board(points), table=pd.DataFrame(rows, columns=["Name", "It is", "Finds", "False alarms"]))


def _two(state: State) -> RocPoints:
    return field(state, {name: FIVE[name] for name in ("C", state[RIVAL])})


def _dominance(state: State) -> Scene:
    points = _two(state)
    if not state.revealed:
        return Scene(_board(points))
    c = points.points[0]
    marks = (
        boxes([(0, c.tpr, c.fpr, 1)], "Better than C", OUTCOMES["tp"]),
        boxes([(c.fpr, 0, 1, c.tpr)], "Worse than C", OUTCOMES["fp"]),
    )
    return Scene(_board(points, *marks))


def _better(state: State) -> tuple[int, str]:
    c, other = _two(state).points
    for place, (winner, loser) in enumerate(((c, other), (other, c))):
        if winner.dominates(loser):
            return place, f"{winner.name} dominates {loser.name}: it finds no fewer, with no more false alarms."
    return 2, "Neither is north-west of the other. The costs of the two errors, and the prevalence, must decide."


def inverted(state: State) -> tuple[Point, Point]:
    (point,) = field(state, {"E": FIVE["E"]}).points
    return point, Point("E, inverted", 1 - point.fpr, 1 - point.tpr)


def _inversion(state: State) -> Scene:
    point, mirror = inverted(state)
    points = RocPoints((point,))
    if not state.revealed:
        return Scene(_board(points))
    path = [(point.fpr, point.tpr), (mirror.fpr, mirror.tpr)]
    image = dots(path[1:], mirror.name, OUTCOMES["tp"], shape="diamond", size=12)
    return Scene(_board(points, line(path), image))


def _inverted_side(state: State) -> tuple[int, str]:
    point, mirror = inverted(state)
    why = f"It would find {mirror.tpr:.0%}, with {mirror.fpr:.0%} false alarms: E's image through the centre."
    if abs(point.tpr - point.fpr) < 1e-9:
        return 1, why
    if mirror.tpr > mirror.fpr:
        return 0, why
    return 2, why


def _area(state: State) -> Scene:
    points = field(state, FOUR)
    facts = [
        ("Area under the joined points", f"{points.area:.3f}", "Guessing gives 0.5, and a perfect classifier 1."),
        ("Area under their hull", f"{points.hull_area:.3f}", "A point under the hull is beaten by a mix of others."),
    ]
    return Scene(_board(points, line(np.column_stack(points.hull), "Hull", OUTCOMES["tp"]), joined=True), facts)


SPACE = Lesson(
    key="space",
    title="ROC space",
    steps=(
        Step(
            title="Every classifier is a point",
            text="Up means more positives found; right means more false alarms. Drag the survey's classifiers A to E, "
            "and see what each becomes.",
            scene=_five,
        ),
        Step(
            title="North-west is better",
            text="A classifier dominates another if it is better on one axis and no worse on the other.",
            scene=_dominance,
            controls=(RIVAL,),
            question=Question("Which is better?", ("C", "The other", "It depends"), _better),
        ),
        Step(
            title="Under the diagonal",
            text="Suppose that we do the opposite of whatever E says.",
            scene=_inversion,
            question=Question("That classifier is…", ("Better than guessing", "Guessing", "Worse"), _inverted_side),
            start={"E.x": "0.7", "E.y": "0.25"},
        ),
        Step(
            title="Points make a curve",
            text="One model at four thresholds gives four points. Joined with both corners, they enclose an area. Drag "
            "them.",
            scene=_area,
        ),
    ),
    leads_to=("curves", "curve", "Add published results"),
)

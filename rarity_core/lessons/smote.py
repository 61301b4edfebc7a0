"""The lesson on SMOTE and its variants."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.neighbors import NearestNeighbors

from rarity_core.comparison.inspection.resampled import Resampled, resample_call
from rarity_core.comparison.protocol import Plan, protocol_of
from rarity_core.evaluation.sweep import Floats
from rarity_core.lessons.lesson import SEED, Board, Control, Lesson, Question, Scene, State, Step, choice
from rarity_core.lessons.made_up import common_rows, dots, features_of, line, rare_rows
from rarity_core.methods.catalogue import METHODS
from rarity_core.methods.choice import choices_of
from rarity_core.palette import OUTCOMES, SERIES
from rarity_core.parallel.pool import Failure

VARIANTS = (
    "smote",
    "adasyn",
    "borderline1",
    "kmeans_smote",
    "svm_smote",
    "smote_enn",
    "smote_tomek",
    "smotenc",
    "smoten",
)
RARE, COMMON = 26, 130
ROW = Control("row", "Rare row (the last is an outlier)", tuple(range(1, RARE + 1)), 1)
NEIGHBOURS = Control("neighbours", "Neighbours", (1, 2, 3, 5, 8), 5)
TOWARDS = Control("towards", "Towards which of them", tuple(range(1, 9)), 5)
WAY = Control("way", "λ, the share of the way", tuple(step / 10 for step in range(11)), 0.5)
VARIANT = choice("variant", "Variant", {key: METHODS[key].name for key in VARIANTS})
_CATEGORICAL = {"smotenc": ("x2",), "smoten": ("x1", "x2")}


def rows_of(seed: int) -> tuple[Floats, Floats]:
    """The rare rows, which end in an outlier deep among the common ones, and the common rows."""
    rng = np.random.default_rng(seed)
    offsets = rng.normal(0, 0.12, (RARE - 1, 2))
    offsets = offsets[np.argsort(-offsets[:, 0])]  # the first rows are at the edge, where there is room to draw
    rare = np.vstack((offsets + np.array([0.68, 0.66]), [(0.2, 0.22)]))
    return rare.clip(0.02, 0.98), rng.normal(0.35, 0.16, (COMMON, 2)).clip(0.02, 0.98)


def neighbours_of(state: State) -> tuple[Floats, Floats]:
    rare, _ = rows_of(state[SEED])
    nearest = NearestNeighbors(n_neighbors=state[NEIGHBOURS]).fit(rare).kneighbors(return_distance=False)
    return rare[state[ROW] - 1], rare[nearest[state[ROW] - 1]]


def _added(points: Floats, size: float = 4) -> dict[str, object]:
    return dots(points, "Added", OUTCOMES["fp"], "cross", size)


def _board(state: State, *marks: dict[str, object]) -> list[Board]:
    rare, common = rows_of(state[SEED])
    return [Board("Rare and common rows, and what SMOTE does", (common_rows(common), rare_rows(rare), *marks))]


def _neighbours(state: State) -> Scene:
    row, near = neighbours_of(state)
    rings = dots([row], "The row", SERIES[0], "ring", 13), dots(near, "Its neighbours", SERIES[1], "ring", 10)
    return Scene(_board(state, line([end for other in near for end in (row, other)]), *rings))


def _new_point(state: State) -> Scene:
    row, near = neighbours_of(state)
    other = near[min(state[TOWARDS], len(near)) - 1]
    new = row + state[WAY] * (other - row)
    rings = dots([row], "The row", SERIES[0], "ring", 13), dots([other], "Its neighbour", SERIES[1], "ring", 10)
    places = zip(("Row", "Neighbour", f"Row + {state[WAY]:g} × (neighbour − row)"), (row, other, new), strict=True)
    facts = [(name, f"({x:.2f}, {y:.2f})", "") for name, (x, y) in places]
    return Scene(_board(state, line([row, other]), *rings, _added(new[None], 10)), facts)


def smoted(state: State) -> Floats:
    x, y = np.vstack(rows_of(state[SEED])), np.arange(RARE + COMMON) < RARE
    return SMOTE(k_neighbors=state[NEIGHBOURS], random_state=state[SEED]).fit_resample(x, y)[0][len(x) :]


def _among_common(state: State) -> tuple[int, str]:
    real = NearestNeighbors(n_neighbors=5).fit(np.vstack(rows_of(state[SEED])))
    strays = int(np.sum((real.kneighbors(smoted(state), return_distance=False) >= RARE).sum(axis=1) > 2))
    why = f"{strays} of the {COMMON - RARE} new rows have mostly common rows as their five nearest."
    return int(not strays), f"{why} SMOTE never looks at the common class."


@dataclass(frozen=True, eq=False)
class Variant:
    rare: Floats
    common: Floats
    added: Floats
    removed: Floats
    failure: str = ""


@lru_cache(90)
def variant(key: str, seed: int) -> Variant:
    x, y, categorical = np.vstack(rows_of(seed)), np.arange(RARE + COMMON) < RARE, _CATEGORICAL.get(key, ())
    x = np.where([name in categorical for name in ("x1", "x2")], ((x * 8).astype(int) + 0.5) / 8, x)
    dataset = features_of(x, y, categorical)
    result = resample_call(protocol_of(dataset, Plan(seed=seed)), choices_of([key])[1])()
    if isinstance(result, Failure):
        return Variant(x[y], x[~y], x[:0], x[:0], result.reason)
    assert isinstance(result, Resampled)
    after, kept = result.frame(dataset)[["x1", "x2"]].to_numpy(dtype=float), ~np.isin(np.arange(len(y)), result.removed)
    return Variant(x[y & kept], x[~y & kept], after[result.is_new], x[~kept])


def _variant_board(key: str, seed: int) -> Board:
    found = variant(key, seed)
    marks = common_rows(found.common), rare_rows(found.rare), _added(found.added, 5)
    removed = dots(found.removed, "Removed", OUTCOMES["fn"], "x", 6)
    title = f"{METHODS[key].name}: {'failed here' if found.failure else f'+{len(found.added)}'}"
    return Board(f"The rows after {METHODS[key].name}", (*marks, removed), title=title)


def _one_variant(state: State) -> Scene:
    key = state[VARIANT]
    facts = [(METHODS[key].citation, METHODS[key].name, variant(key, state[SEED]).failure or METHODS[key].explanation)]
    if key in _CATEGORICAL:
        axes = "Both axes are" if key == "smoten" else "The vertical axis is"
        facts.append(("For this variant", "Categories", f"{axes} cut into eight bands, which stand for categories."))
    return Scene([_variant_board(key, state[SEED])], facts)


LESSON = Lesson(
    "smote",
    "SMOTE and its variants",
    (
        Step(
            "A row and its neighbours",
            "SMOTE makes new rare rows. It starts from a real one, and finds the rare rows nearest to it.",
            _neighbours,
            (ROW, NEIGHBOURS),
        ),
        Step(
            "A new point between them",
            "It picks one neighbour and goes part of the way there. SMOTE draws both at random; here you choose.",
            _new_point,
            (WAY, TOWARDS, ROW),
            start={"row": str(RARE), "neighbours": "8"},
        ),
        Step(
            "Repeat until the classes are even",
            "Look at the lone rare row at the lower left. It takes its turn like any other.",
            lambda state: Scene(_board(state, *[_added(smoted(state))] * state.revealed)),
            (NEIGHBOURS, SEED),
            Question("Will new rows land among the common ones?", ("Yes", "No"), _among_common),
            {"neighbours": "5"},
        ),
        Step(
            "Each variant mends something",
            "Some choose where to add, some clean up afterwards, and two can handle categories.",
            _one_variant,
            (VARIANT, SEED),
            start={"variant": "borderline1"},
        ),
        Step(
            "All nine, on the same rows",
            "See which of them build a bridge to the outlier. For SMOTE-NC and SMOTE-N, one or both axes are cut into "
            "categories.",
            lambda state: Scene([_variant_board(key, state[SEED]) for key in VARIANTS]),
            (SEED,),
        ),
    ),
    leads_to=("resampling", "resampling", "What the sampler did"),
)

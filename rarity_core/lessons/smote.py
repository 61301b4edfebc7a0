"""The lesson on SMOTE and its variants."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.neighbors import NearestNeighbors

from rarity_core.comparison.folds import protocol_of
from rarity_core.comparison.inspection.resampled import Resampled, resample_call
from rarity_core.comparison.protocol import Plan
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
RARE = 26
COMMON = 130
ROW = Control("row", "Rare row (the last is an outlier)", values=tuple(range(1, RARE + 1)), default=1)
NEIGHBOURS = Control("neighbours", "Neighbours", values=(1, 2, 3, 5, 8), default=5)
TOWARDS = Control("towards", "Towards which of them", values=tuple(range(1, 9)), default=5)
WAY = Control("way", "λ, the share of the way", values=tuple(step / 10 for step in range(11)), default=0.5)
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
    spokes = line([end for other in near for end in (row, other)])
    row_ring = dots([row], "The row", SERIES[0], shape="ring", size=13)
    neighbour_rings = dots(near, "Its neighbours", SERIES[1], shape="ring", size=10)
    return Scene(_board(state, spokes, row_ring, neighbour_rings))


def _new_point(state: State) -> Scene:
    row, near = neighbours_of(state)
    other = near[min(state[TOWARDS], len(near)) - 1]
    new = row + state[WAY] * (other - row)
    row_ring = dots([row], "The row", SERIES[0], shape="ring", size=13)
    neighbour_ring = dots([other], "Its neighbour", SERIES[1], shape="ring", size=10)
    places = {"Row": row, "Neighbour": other, f"Row + {state[WAY]:g} × (neighbour − row)": new}
    facts = [(name, f"({x:.2f}, {y:.2f})", "") for name, (x, y) in places.items()]
    return Scene(_board(state, line([row, other]), row_ring, neighbour_ring, _added(new[None], size=10)), facts)


def smoted(state: State) -> Floats:
    x = np.vstack(rows_of(state[SEED]))
    y = np.arange(RARE + COMMON) < RARE
    resampled, _ = SMOTE(k_neighbors=state[NEIGHBOURS], random_state=state[SEED]).fit_resample(x, y)
    return resampled[len(x) :]


def _evened(state: State) -> Scene:
    if not state.revealed:
        return Scene(_board(state))
    return Scene(_board(state, _added(smoted(state))))


def _among_common(state: State) -> tuple[int, str]:
    real = NearestNeighbors(n_neighbors=5).fit(np.vstack(rows_of(state[SEED])))
    is_common = real.kneighbors(smoted(state), return_distance=False) >= RARE
    strays = int(np.sum(is_common.sum(axis=1) > 2))
    why = f"{strays} of the {COMMON - RARE} new rows have mostly common rows as their five nearest."
    answer = 0 if strays else 1
    return answer, f"{why} SMOTE never looks at the common class."


@dataclass(frozen=True, eq=False)
class Variant:
    rare: Floats
    common: Floats
    added: Floats
    removed: Floats
    failure: str = ""


@lru_cache(90)
def variant(key: str, seed: int) -> Variant:
    x = np.vstack(rows_of(seed))
    y = np.arange(RARE + COMMON) < RARE
    categorical = _CATEGORICAL.get(key, ())
    banded = ((x * 8).astype(int) + 0.5) / 8
    x = np.where([name in categorical for name in ("x1", "x2")], banded, x)
    dataset = features_of(x, y, categorical)
    result = resample_call(protocol_of(dataset, Plan(seed=seed)), choices_of([key])[1])()
    if isinstance(result, Failure):
        return Variant(rare=x[y], common=x[~y], added=x[:0], removed=x[:0], failure=result.reason)
    assert isinstance(result, Resampled)
    after = result.frame(dataset)[["x1", "x2"]].to_numpy(dtype=float)
    kept = ~np.isin(np.arange(len(y)), result.removed)
    return Variant(rare=x[y & kept], common=x[~y & kept], added=after[result.is_new], removed=x[~kept])


def _variant_board(key: str, seed: int) -> Board:
    found = variant(key, seed)
    marks = (
        common_rows(found.common),
        rare_rows(found.rare),
        _added(found.added, size=5),
        dots(found.removed, "Removed", OUTCOMES["fn"], shape="x", size=6),
    )
    name = METHODS[key].name
    outcome = "failed here" if found.failure else f"+{len(found.added)}"
    return Board(f"The rows after {name}", marks, title=f"{name}: {outcome}")


def _one_variant(state: State) -> Scene:
    key = state[VARIANT]
    facts = [(METHODS[key].citation, METHODS[key].name, variant(key, state[SEED]).failure or METHODS[key].explanation)]
    if key in _CATEGORICAL:
        axes = "Both axes are" if key == "smoten" else "The vertical axis is"
        facts.append(("For this variant", "Categories", f"{axes} cut into eight bands, which stand for categories."))
    return Scene([_variant_board(key, state[SEED])], facts)


LESSON = Lesson(
    key="smote",
    title="SMOTE and its variants",
    steps=(
        Step(
            title="A row and its neighbours",
            text="SMOTE makes new rare rows. It starts from a real one, and finds the rare rows nearest to it.",
            scene=_neighbours,
            controls=(ROW, NEIGHBOURS),
        ),
        Step(
            title="A new point between them",
            text="It picks one neighbour and goes part of the way there. SMOTE draws both at random; here you choose.",
            scene=_new_point,
            controls=(WAY, TOWARDS, ROW),
            start={"row": str(RARE), "neighbours": "8"},
        ),
        Step(
            title="Repeat until the classes are even",
            text="Look at the lone rare row at the lower left. It takes its turn like any other.",
            scene=_evened,
            controls=(NEIGHBOURS, SEED),
            question=Question("Will new rows land among the common ones?", ("Yes", "No"), _among_common),
            start={"neighbours": "5"},
        ),
        Step(
            title="Each variant mends something",
            text="Some choose where to add, some clean up afterwards, and two can handle categories.",
            scene=_one_variant,
            controls=(VARIANT, SEED),
            start={"variant": "borderline1"},
        ),
        Step(
            title="All nine, on the same rows",
            text="See which of them build a bridge to the outlier. For SMOTE-NC and SMOTE-N, one or both axes are cut "
            "into categories.",
            scene=lambda state: Scene([_variant_board(key, state[SEED]) for key in VARIANTS]),
            controls=(SEED,),
        ),
    ),
    leads_to=("resampling", "resampling", "What the method did"),
)

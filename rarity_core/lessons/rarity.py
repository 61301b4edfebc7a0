"""The lesson on rare classes, rare cases and small disjuncts."""

from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from rarity_core.estimators.shared.disjuncts import SMALL, leaf_boxes
from rarity_core.evaluation.sweep import Floats
from rarity_core.lessons.lesson import SEED, Board, Control, Lesson, Question, Scene, State, Step
from rarity_core.lessons.made_up import boxes, common_rows, dots, rare_rows
from rarity_core.palette import OUTCOMES

ROWS = Control("rows", "Rows in all", values=(100, 200, 400, 800, 1600, 3200), default=400)
SHARE = Control(
    "share", "Share that is rare", values=(0.02, 0.05, 0.1, 0.2), default=0.1, names=("2%", "5%", "10%", "20%")
)
CASE = Control(
    "case",
    "Of those, in the small cluster",
    values=(0.05, 0.1, 0.2, 0.35, 0.5),
    default=0.1,
    names=("5%", "10%", "20%", "35%", "50%"),
)
NOISE = Control(
    "noise",
    "Common rows wrongly labelled rare",
    values=(0, 0.01, 0.02, 0.05),
    default=0,
    names=("none", "1%", "2%", "5%"),
)
CLUSTERS = {"1": (0.3, 0.65), "2": (0.78, 0.25)}
_RADII = np.array([0.14, 0.07])


@dataclass(frozen=True, eq=False)
class Experiment:
    x: Floats
    y: Floats
    is_noise: Floats
    leaves: Floats  # the box of each leaf that flags, and then its number of training rows
    found: tuple[float, float]  # the share of new rows that is flagged, in each cluster
    wrong: float  # the share of all its flags
    error_rates: tuple[float, float]  # of the flags from large leaves, and from small ones


def _draw(state: State, rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Rows and their kinds: 0 for common, and 1 or 2 for a cluster of the rare class."""
    centres = np.array([state.place(name, place) for name, place in CLUSTERS.items()]).clip(0.1, 0.9)
    rare = max(2, round(rows * state[SHARE]))
    small = max(1, round(rare * state[CASE]))
    kinds = np.repeat([1, 2], [rare - small, small])
    angles = rng.uniform(0, 2 * np.pi, rare)
    reach = _RADII[kinds - 1] * np.sqrt(rng.random(rare))
    inside = centres[kinds - 1] + reach[:, None] * np.column_stack((np.cos(angles), np.sin(angles)))
    anywhere = rng.random((2 * rows, 2))
    distances = np.linalg.norm(anywhere[:, None] - centres, axis=2)
    outside = anywhere[(distances > _RADII).all(axis=1)][: rows - rare]
    return np.vstack((inside, outside)).clip(0, 1), np.concatenate((kinds, np.zeros(len(outside))))


def experiment(state: State) -> Experiment:
    rng = np.random.default_rng(state[SEED])
    x, kinds = _draw(state, state[ROWS], rng)
    is_noise = (kinds == 0) & (rng.random(len(kinds)) < state[NOISE])
    y = (kinds > 0) | is_noise
    tree = DecisionTreeClassifier(random_state=0).fit(x, y)
    new, truth = _draw(state, 20_000, rng)
    flagged = tree.predict(new)
    sizes = tree.tree_.n_node_samples
    is_small = sizes[tree.apply(new)] <= SMALL
    leaves = []
    for leaf, (low, high) in leaf_boxes(tree).items():
        if tree.tree_.value[leaf, 0].argmax() == 1:
            leaves.append((*low.clip(0, 1), *high.clip(0, 1), sizes[leaf]))

    def error_rate(flags: np.typing.NDArray[np.bool_]) -> float:
        return float(np.mean(truth[flags] == 0)) if flags.any() else np.nan

    return Experiment(
        x=x,
        y=y,
        is_noise=is_noise,
        leaves=np.array(leaves),
        found=(float(flagged[truth == 1].mean()), float(flagged[truth == 2].mean())),
        wrong=float(np.mean(truth[flagged] == 0)),
        error_rates=(error_rate(flagged & ~is_small), error_rate(flagged & is_small)),
    )


def _board(state: State, found: Experiment, with_tree: bool) -> list[Board]:
    is_rare = found.y == 1
    is_noise = found.is_noise == 1
    marks = []
    if with_tree:
        is_small = found.leaves[:, 4] <= SMALL
        marks.append(boxes(found.leaves[~is_small, :4], "Large disjunct", OUTCOMES["tp"]))
        marks.append(boxes(found.leaves[is_small, :4], f"Small disjunct (up to {SMALL} rows)", OUTCOMES["fp"]))
    marks.append(common_rows(found.x[~is_rare]))
    marks.append(rare_rows(found.x[is_rare & ~is_noise]))
    marks.append(dots(found.x[is_noise], "Noise", OUTCOMES["fn"], shape="x", size=6))
    handles = {name: state.place(name, at) for name, at in CLUSTERS.items()}
    return [Board("A rare class in two clusters", tuple(marks), handles)]


def _percent(share: float) -> str:
    return "–" if np.isnan(share) else f"{share:.0%}"


def _shape(state: State) -> Scene:
    found = experiment(state)
    facts = [
        ("The rare class", f"{int(found.y.sum())} of {len(found.y):,} rows", "Drag its clusters by their numbers.")
    ]
    return Scene(_board(state, found, with_tree=False), facts)


def _learned(state: State) -> Scene:
    found = experiment(state)
    names = ("Found in cluster 1", "Found in cluster 2")
    facts = [(name, _percent(share), "Of new rare rows there.") for name, share in zip(names, found.found, strict=True)]
    facts.append(("Wrong flags", _percent(found.wrong), "Of all its flags on new rows."))
    return Scene(_board(state, found, with_tree=state.revealed), facts if state.revealed else [])


def _missed_more(state: State) -> tuple[int, str]:
    main, small = experiment(state).found
    why = f"The tree finds {main:.0%} of new rows in cluster 1 and {small:.0%} in cluster 2."
    if abs(main - small) < 0.03:
        return 2, why
    if small < main:
        return 1, why
    return 0, why


def _noise(state: State) -> Scene:
    found = experiment(state)
    names = ("Wrong flags from large disjuncts", "Wrong flags from small disjuncts")
    facts = [(name, _percent(rate), "On new rows.") for name, rate in zip(names, found.error_rates, strict=True)]
    return Scene(_board(state, found, with_tree=True), facts)


LESSON = Lesson(
    key="rarity",
    title="Rare classes and rare cases",
    steps=(
        Step(
            title="Rare, and rarer within",
            text="The diamonds are a rare class. Cluster 2 is a rare case: a small region of that class, like an "
            "unusual form of a disease. Shape the data as you like.",
            scene=_shape,
            controls=(SHARE, CASE),
        ),
        Step(
            title="A tree learns boxes",
            text="Each box that a decision tree flags is one rule, called a disjunct.",
            scene=_learned,
            controls=(CASE, SEED),
            question=Question(
                "Where will it miss more new cases?", ("Cluster 1", "Cluster 2", "Both alike"), _missed_more
            ),
        ),
        Step(
            title="Few, or only outnumbered?",
            text="Add rows: the share stays the same, yet the boxes come to fit both clusters. With many rows the "
            "rarity is only relative. With few it is absolute, and no reweighting can supply what was never "
            "seen.",
            scene=_learned,
            controls=(ROWS, SHARE),
            start={"rows": "100"},
        ),
        Step(
            title="Noise looks like a rare case",
            text="A wrong label gets a small disjunct of its own, and the learner cannot tell it from a real rare "
            "case. So small disjuncts are wrong far more often than large ones.",
            scene=_noise,
            controls=(NOISE, ROWS),
            start={"noise": "0.02", "rows": "400"},
        ),
    ),
    leads_to=("data", "", ""),
)

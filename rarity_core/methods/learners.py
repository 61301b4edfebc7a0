"""The classifiers that methods are compared on, with fixed, untuned settings."""

from collections.abc import Callable
from dataclasses import dataclass

from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from rarity_core.estimators.shared.base import Estimator as Estimator
from rarity_core.estimators.shared.laplace_tree import LaplaceTree
from rarity_core.messages import InputError, quoted

Effort = Callable[[float, float], float]  # rough seconds for one fit and its predictions, from rows and columns


@dataclass(frozen=True)
class Learner:
    key: str
    name: str
    build: Callable[[int], Estimator]  # from a seed
    effort: Effort


def neighbour_effort(rows: float, columns: float) -> float:
    """Of finding every row's nearest neighbours."""
    return rows**2 * (columns + 20) * 1e-10


def svm_effort(rows: float, columns: float) -> float:
    return rows**2 * (columns + 10) * 5e-10


_TABLE = (
    Learner(
        key="logistic",
        name="Logistic regression",
        build=lambda seed: LogisticRegression(max_iter=1000),
        effort=lambda rows, columns: rows * columns * 1e-7,
    ),
    Learner(
        key="tree",
        name="Decision tree",
        build=lambda seed: LaplaceTree(min_samples_leaf=5, random_state=seed),
        effort=lambda rows, columns: rows * columns * 3e-6,
    ),
    Learner(
        key="plain_tree",
        name="Unsmoothed tree",
        build=lambda seed: DecisionTreeClassifier(min_samples_leaf=5, random_state=seed),
        effort=lambda rows, columns: rows * columns * 3e-6,
    ),
    Learner(
        key="forest",
        name="Random forest",
        build=lambda seed: RandomForestClassifier(random_state=seed),
        effort=lambda rows, columns: rows * columns**0.5 * 2e-4,
    ),
    Learner(
        key="boosted_trees",
        name="Boosted trees",
        build=lambda seed: HistGradientBoostingClassifier(early_stopping=False, random_state=seed),
        effort=lambda rows, columns: rows * columns * 1e-6,
    ),
    Learner(key="svm", name="Support vector machine", build=lambda seed: SVC(), effort=svm_effort),
    Learner(
        key="knn",
        name="Nearest neighbours",
        build=lambda seed: KNeighborsClassifier(),
        effort=lambda rows, columns: neighbour_effort(rows, columns) / 4,
    ),
    Learner(
        key="naive_bayes",
        name="Naive Bayes",
        build=lambda seed: GaussianNB(),
        effort=lambda rows, columns: rows * columns * 2e-8,
    ),
    Learner(
        key="mlp",
        name="Neural network",
        build=lambda seed: MLPClassifier(hidden_layer_sizes=(32,), learning_rate_init=0.01, random_state=seed),
        effort=lambda rows, columns: rows * (columns + 50) * 4e-6,
    ),
)

LEARNERS = {learner.key: learner for learner in _TABLE}


def learner_named(key: str) -> Learner:
    if key not in LEARNERS:
        raise InputError(f"There is no learner {quoted(key)}. The learners are {', '.join(LEARNERS)}.")
    return LEARNERS[key]

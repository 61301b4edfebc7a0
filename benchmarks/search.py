"""How often the search of every method finds a real gain, and how often it claims one on pure noise."""

from contextlib import closing

from benchmarks.shapes import SHAPES, Shape, drawn
from rarity_core.comparison.protocol import Plan
from rarity_core.comparison.screening.result import auc_difference
from rarity_core.comparison.screening.search import Search
from rarity_core.methods.catalogue import METHODS
from rarity_core.methods.choice import choices_of
from rarity_core.parallel.pool import Workers

DATA_SETS = 10
BUDGET = 10
# A learner, a shape and a shift. From 100 rare cases on, the search holds rows out once, and not in turns.
TRIALS = (
    ("knn", SHAPES[0], 0.9),
    ("plain_tree", SHAPES[0], 0.9),
    ("knn", SHAPES[0], 0),
    ("logistic", Shape(120, 600), 0),
    ("logistic", SHAPES[3], 0),
)


def _trial(workers: Workers, learner: str, shape: Shape, shift: float) -> None:
    helped = 0
    flattered = 0
    for seed in range(DATA_SETS):
        search = Search(drawn(shape, seed, shift), Plan(learner, seed=seed), choices_of(METHODS), BUDGET, workers)
        search.wait()
        found = search.result
        assert found and found.confirmation
        helped += found.verdict.finding == "helped"
        flattered += any(auc_difference(result, None).low > 0 for result in found.comparison.rivals)
    line = f'| "Helped", {learner}, {shape.text}, shift {shift} | {helped} of {DATA_SETS} |'
    if not shift:
        line += f" Without the test on fresh rows, some method seemed to beat chance in {flattered}."
    print(line, flush=True)


def main() -> None:
    with closing(Workers()) as workers:
        for trial in TRIALS:
            _trial(workers, *trial)

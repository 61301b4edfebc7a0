"""Whether the first score is not inferior to each of the others, within the margins that the user has set."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.tests.head_to_head import head_to_head
from rarity_core.inference.tests.non_inferiority import NonInferiority

if TYPE_CHECKING:
    from rarity_core.results.evaluation import Evaluation


@dataclass(frozen=True)
class MarginTest:
    """Its difference is the figure of `a` minus that of `b`, on the rows that both have."""

    a: str
    b: str
    metric: str
    test: NonInferiority

    def to_dict(self) -> dict[str, Any]:
        found = {"a": self.a, "b": self.b, "metric": self.metric, "margin": self.test.margin}
        return found | {"difference": self.test.difference.to_dict(), "finding": self.test.finding}


def margin_tests(result: "Evaluation") -> tuple[MarginTest, ...]:
    """A model that was fitted on these rows is flattered by them, so its differences get no interval and no finding."""
    request = result.request
    if not request.margins:
        return ()
    (ranking, first), *others = result.ranked
    pairs = {pair.b: pair for pair in result.comparisons if pair.a == first.name}
    tests = []
    for rival, other in (each for each in others if each[1].name in pairs):
        gaps = {"auc": pairs[other.name].difference}
        if gaps["auc"].is_defined and any(metric != "auc" for metric, _ in request.margins):
            thresholds = (first.cut, other.cut)
            found = head_to_head((ranking, rival), thresholds, "own", request.assumptions, request.intervals)
            gaps |= {"sensitivity": found.sensitivity, "specificity": found.specificity}
        for metric, margin in request.margins:
            gap = gaps.get(metric, gaps["auc"])
            test = NonInferiority(Estimate(gap.value) if first.expected_auc else gap, margin)
            tests.append(MarginTest(first.name, other.name, metric, test))
    return tuple(tests)

"""A finished evaluation with other choices, as after a drag in a notebook."""

from dataclasses import replace

from rarity_core.evaluation.analysis import Analysis
from rarity_core.live.follow_up import at_horizon
from rarity_core.project.other_data.seen import with_exposures
from rarity_core.project.other_data.testing import with_test
from rarity_core.results.evaluating import evaluate_analysis
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.request import Request


def revised(earlier: Evaluation, analysis: Analysis, request: Request) -> Evaluation:
    """It keeps its project, its index and its test. `analysis` may have scores flipped, or another horizon."""
    result = evaluate_analysis(analysis, request)
    result = replace(result, input_index=earlier.input_index, project=earlier.project, resampling=earlier.resampling)
    if earlier.test is None:
        return result
    test = at_horizon(earlier.test.analysis, analysis.roles.horizon)
    for ranking, column in zip(test.rankings, earlier.tested, strict=True):
        if ranking.scores.lower != (column in analysis.roles.lower):
            test = test.flipped(ranking.column)
    result = with_test(result, (test, earlier.tested))
    is_fixed = {score.column: not score.point.follows_rule for score in result.scores}
    result = with_exposures(result, [(column, seen) for column, seen in earlier.exposures if is_fixed[column]])
    assert result.test
    return replace(result, test=replace(result.test, input_index=earlier.test.input_index))

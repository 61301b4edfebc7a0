"""Moving a threshold with the test data in view. It is frozen until the user asks, and there is a way back."""

from dataclasses import replace

from rarity_core.data.rows import RowChoices
from rarity_core.evaluation.analysis import Ranking
from rarity_core.project.decision import Decision
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.seen import Seen
from rarity_core.project.saved_cutoffs import Direction, Tuning
from rarity_core.results.evaluation import Evaluation


def view_of_test(opened: OpenProject, result: Evaluation) -> Seen:
    """The rows that are in view while the test of `result` is."""
    assert result.test
    if result.test.analysis.data.table.part:
        return Seen(opened.all_rows().name, RowChoices(opened.project.rows.where))
    return Seen.of_second(opened.second_data_file().digest, result.test.analysis.data.table)


def open_tuning(decision: Decision, ranking: Ranking, view: Seen) -> Tuning | None:
    wanted = (Direction.of(ranking), view)
    return next((each for each in decision.tunings if each.is_open and (each.on, each.view) == wanted), None)


def unfrozen(decision: Decision, ranking: Ranking, view: Seen) -> Decision:
    """The threshold stays where it is, and so does the test, until it is moved."""
    if open_tuning(decision, ranking, view):
        return decision
    tuning = Tuning(Direction.of(ranking), view, decision.saved_cutoff(ranking))
    return replace(decision, tunings=(*decision.tunings, tuning))


def frozen_again(decision: Decision, ranking: Ranking, view: Seen) -> Decision:
    """With the cut-off that it had. If that was moved, the next one that is set by hand has seen the test data too."""
    tuning = open_tuning(decision, ranking, view)
    if tuning is None:
        return decision
    tunings = tuple(each for each in decision.tunings if each is not tuning)
    saved = decision.saved_cutoff(ranking)
    if saved == tuning.frozen:
        return replace(decision, tunings=tunings)
    remembered = Tuning(tuning.on, view, is_open=False)
    cutoffs = (*(each for each in decision.cutoffs if each is not saved), *filter(None, [tuning.frozen]))
    return replace(decision, cutoffs=cutoffs, tunings=tuple(dict.fromkeys((*tunings, remembered))))

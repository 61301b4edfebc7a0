"""Starting, changing and cancelling never take a finished result away."""

from dataclasses import replace

import pytest
from sklearn.metrics import roc_auc_score

import rarity_core as rl
from rarity_core.comparison.screening.search import Search
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.messages import InputError
from rarity_core.parallel.pool import Failure, InProcess, PoolJob
from rarity_core.project.description import ComparisonSettings, Features
from rarity_core.project.edits import with_held_out, with_setting
from rarity_core.report.contents import report_of
from rarity_core.report.page import render
from tests.helpers import blobs, project_on


class Stalling(InProcess):
    """Makes only the first calls, and leaves the others waiting."""

    def __init__(self, calls=0):
        super().__init__()
        self.calls = calls

    def submit(self, calls, forecast=None):
        job = PoolJob(self, calls)
        job.results = {key: call() for key, call in list(calls.items())[: self.calls]}
        return job


class Dying(InProcess):
    def submit(self, calls, forecast=None):
        job = super().submit(calls)
        job.results |= dict.fromkeys(list(calls)[-1:], Failure("Its process ended unexpectedly."))
        return job


@pytest.fixture
def opened():
    opened = project_on(blobs())
    opened.set("comparison", ComparisonSettings(methods=("class_weight", "smote"), repeats=1))
    return opened


def run(opened, workers=None):
    return opened.comparisons.start(opened.project, workers or InProcess())


def shown(opened):
    return opened.comparisons.shown(opened.project).result


def test_a_cancelled_run_with_another_learner_leaves_the_finished_one(opened):
    run(opened)
    finished = shown(opened)
    opened.set("comparison.learner", "tree")
    run(opened, Stalling(calls=7)).cancel()
    assert shown(opened) is finished
    assert "choices were changed after this run" in report_of(opened).left_out[0]


def test_going_back_to_an_earlier_choice_is_free(opened):
    run(opened)
    first = shown(opened)
    opened.set("comparison.learner", "naive_bayes")
    run(opened)
    opened.set("comparison.learner", "logistic")
    opened.project = with_setting(opened.project, "ratio", 1.0)  # the default, spelled out
    assert opened.comparisons.answer(opened.project).result is first
    assert run(opened).total == 0


def test_a_report_of_a_cancelled_run_says_so(opened):
    run(opened, Stalling(calls=10)).cancel()
    page = render(report_of(opened))
    assert "Cancelled after 2 of 3 methods. There is no result for SMOTE." in page
    assert run(opened).total == 5


def test_a_method_that_failed_is_tried_again_alone(opened):
    run(opened, Dying())
    assert [method_result.status for method_result in shown(opened).method_results] == ["ok", "ok", "failed"]
    assert run(opened).total == 5
    assert len(shown(opened).fitted) == 3


def test_a_failure_is_not_replayed(opened, monkeypatch):
    monkeypatch.setattr("rarity_core.project.fits.store.METHODS", ["smote", "class_weight"])
    comparisons = opened.comparisons
    assert len(comparisons.compare(opened.project, Dying()).comparison.fitted) == 2
    assert len(comparisons.compare(opened.project, InProcess()).comparison.fitted) == 3
    assert not comparisons.searched(opened.project, Dying(), Search.wait).confirmation
    mended = comparisons.searched(opened.project, InProcess(), Search.wait)
    assert mended.confirmation and comparisons.searched(opened.project, Dying(), Search.wait) is mended


def test_a_new_start_keeps_the_finished_search_and_rate_study(opened, monkeypatch):
    monkeypatch.setattr("rarity_core.project.fits.store.METHODS", ["smote", "class_weight"])
    comparisons = opened.comparisons
    opened.set("rate_study.learner", "naive_bayes")
    comparisons.start_search(opened.project, InProcess()).wait()
    comparisons.start_rate_study(opened.project, InProcess())
    search = comparisons.search(opened.project)
    study = comparisons.rate_study(opened.project)

    opened.set("comparison.seed", 1)
    comparisons.start_search(opened.project, Stalling()).cancel()
    comparisons.start_rate_study(opened.project, Stalling()).cancel()
    assert comparisons.search(opened.project) is search and search.result.confirmation
    assert comparisons.rate_study(opened.project) is study and len(study.result.table) == 6


def open_in_threshold(opened, *keys):
    found = opened.comparisons.shown(opened.project)
    results = [found.result.fitted_by_key[key] for key in keys]
    wanted = [opened.comparisons.open_scores(opened.project).to_open(found.recipe, each) for each in results]
    opened.project = with_held_out(opened.project, wanted, list(opened.file_table().frame))


def test_the_method_that_was_opened_last_is_in_view_and_outlives_later_runs(opened):
    run(opened)
    expected = roc_auc_score(opened.dataset().y, shown(opened).fitted[2].held_out())
    open_in_threshold(opened, "none")
    open_in_threshold(opened, "smote", "none")
    for seed in range(1, 9):
        opened.set("comparison", replace(opened.project.comparison, methods=(), seed=seed))
        run(opened)
    first = report_of(opened).evaluation.scores[0]
    assert (first.name, first.auc.value) == ("SMOTE", pytest.approx(expected))


def chosen_threshold(opened, key):
    found = opened.comparisons.shown(opened.project)
    return opened.chosen_threshold(found.recipe, found.result.fitted_by_key[key])


def test_another_method_in_the_comparison_keeps_the_chosen_threshold_and_adds_no_second_score(opened):
    run(opened)
    open_in_threshold(opened, "smote", "none")
    opened.set_cutoff(Cutoff(0.3))
    scores = opened.project.columns.scores
    opened.set("comparison.methods", ("smote", "adasyn"))
    opened.project = with_setting(opened.project, "adasyn.ratio", 0.5)
    run(opened)
    assert chosen_threshold(opened, "smote") == pytest.approx(0.3, abs=0.03)
    assert chosen_threshold(opened, "adasyn") is None
    open_in_threshold(opened, "smote", "none")
    assert opened.project.columns.scores == scores

    opened.set("comparison.folds", 3)  # other held-out scores, of the same model
    run(opened)
    assert chosen_threshold(opened, "smote") == pytest.approx(0.3, abs=0.03)
    opened.project = with_setting(opened.project, "ratio", 0.5)  # another model
    run(opened)
    assert chosen_threshold(opened, "smote") is None


@pytest.mark.parametrize("group", ["ward", None], ids=["named", "copies"])
def test_held_out_scores_keep_the_groups_of_their_folds(group):
    rows = blobs().assign(ward=range(200)).sample(600, replace=True, random_state=0)
    opened = project_on(rows if group else rows.drop(columns="ward"))
    opened.set("comparison", ComparisonSettings(Features(group=group), methods=(), repeats=1))
    run(opened)
    open_in_threshold(opened, "none")
    opened.settle_columns()
    grouped = rl.evaluate(rows.y, shown(opened).baseline.held_out(), group=rows.ward).scores[0].auc
    ours = opened.evaluation().scores[0].auc
    assert (ours.low, ours.high) == pytest.approx((grouped.low, grouped.high))
    assert opened.project.columns.group == group


def test_a_search_s_winner_is_shown_with_the_search_s_own_test(opened, monkeypatch):
    monkeypatch.setattr("rarity_core.project.fits.store.METHODS", ["smote"])
    search = opened.comparisons.searched(opened.project, InProcess(), Search.wait)
    run(opened)
    open_in_threshold(opened, "smote", "none")
    (note,) = (note.text for note in opened.evaluation().notes if note.code == "picked_by_search")
    assert note.startswith('"SMOTE" was picked') and f"{search.confirmation.to_dict()['auc']:.3f}" in note


def test_held_out_scores_of_another_reading_are_left_out_with_a_note(opened):
    opened.set("columns.scores", ("x0",))
    run(opened)
    open_in_threshold(opened, "smote")
    opened.set("source.reading.missing", ("999",))
    result = opened.evaluation()
    assert [score.name for score in result.scores] == ["x0"]
    assert "held_out_missing" in [note.code for note in result.notes]


def test_repeats_show_first_results_and_a_cancelled_run_keeps_the_whole_ones(opened):
    opened.set("comparison.repeats", None)
    job = run(opened, Stalling(calls=35))
    first = opened.comparisons.running().result
    assert [len(result.fits) for result in first.fitted] == [10, 10, 10]
    job.cancel()
    assert shown(opened).cancelled == "Cancelled after 2 of 5 repeats."


@pytest.mark.parametrize("repeats", [None, 5])
def test_the_held_out_scores_give_each_row_once_for_the_repeat_that_is_asked_for(opened, repeats):
    opened.set("comparison.repeats", repeats)
    result = opened.comparisons.compare(opened.project, InProcess())
    assert result.held_out().row.tolist() == list(range(2, 202))
    folds = [fold for repeat in range(1, 6) for _, fold in result.held_out(repeat=repeat).groupby("fold")]
    mean_auc = sum(roc_auc_score(fold.y, fold.smote) for fold in folds) / 25
    assert result.to_dict()["methods"][2]["auc"]["value"] == pytest.approx(mean_auc)
    with pytest.raises(InputError, match="has 5 repeats"):
        result.held_out(repeat=6)


def test_another_judge_fits_nothing_and_is_in_the_report(opened):
    run(opened)
    opened.set("judge.metric", "cost")
    opened.set("judge.cost_fn", 20)
    assert opened.comparisons.answer(opened.project)
    page = render(report_of(opened))
    assert "The verdict rests on the cost at the best threshold (a miss 20," in page
    assert "--judge cost --cost-fn 20" in page

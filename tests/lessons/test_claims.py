"""What the lessons' words claim, checked against their own experiments."""

import numpy as np
import pytest

from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.lessons import disagreement, rarity, remedies, roc, smote, tables
from rarity_core.lessons.course import LESSONS
from rarity_core.lessons.lesson import State
from tests.helpers import analysis_of, rare_scores

each_seed = pytest.mark.parametrize("seed", [1, 2, 3, 4])


def state(**texts):
    return State({key.replace("_", "."): str(value) for key, value in texts.items()})


def answer(key, **texts):
    step = next(step for step in LESSONS[key].steps if step.question)
    return step.question.options[step.question.judge(state(**{**step.start, **texts}))[0]]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_every_step_runs_at_both_ends_of_its_controls_and_on_nonsense(lesson):
    own = analysis_of(*rare_scores(3000, 0.01), lower=True) if lesson.takes_own else None
    for step in lesson.steps:
        ends = [{control.key: str(control.values[end]) for control in step.controls} for end in (0, -1)]
        nonsense = dict.fromkeys(("seed", "threshold", "prevalence", "E.x", "1.y", "rows", "metric"), "nan")
        for texts, revealed, scores in zip((*ends, nonsense), (True, False, True), (None, None, own), strict=True):
            chosen = State({**step.start, **texts}, revealed, scores)
            assert step.scene(chosen).picture
            assert not step.question or step.question.judge(chosen)[0] in range(len(step.question.options))


def test_finding_the_one_case_lowers_accuracy_and_raises_the_balanced_metrics():
    people = tables.hundred_people()
    assert answer("accuracy") == "About 99%" and tables.measured(people, None, "accuracy") == 0.99
    assert tables.measured(people, 93, "sensitivity") == 1 and tables.measured(people, 93, "accuracy") == 0.93
    assert all(
        tables.measured(people, 93, key) > tables.measured(people, None, key) for key in ("balanced_accuracy", "gmor")
    )


@each_seed
def test_only_separated_classes_allow_no_error(seed):
    assert (answer("table", seed=seed), answer("table", seed=seed, gap=6, spread=0.3)) == ("No", "Yes")


def test_ties_slant_and_the_area_counts_pairs():
    assert (answer("curve"), answer("curve", tied=3)) == ("On a slant", "Straight up")
    for swaps in roc.SWAPS.values:
        pairs, area = (fact[1] for fact in LESSONS["curve"].steps[2].scene(state(swaps=swaps)).facts)
        assert int(pairs.split()[0]) / 100 == float(area) and (swaps or area == "0.68")


def test_roc_space():
    kinds = LESSONS["space"].steps[0].scene(state()).table["It is"].str.split(":").str[0].tolist()
    assert kinds == ["perfect", "liberal", "conservative", "random", "worse than random"]
    assert [answer("space", rival=name) for name in "BAE"] == ["It depends", "The other", "C"]
    assert answer("space", B_x=0.05) == "The other"
    judge = LESSONS["space"].steps[2].question.judge
    assert [judge(state(E_x=x, E_y=0.3))[0] for x in (0.8, 0.3, 0.1)] == [0, 1, 2]


@each_seed
def test_prevalence_moves_precision_and_leaves_the_roc_curve(seed):
    analysis, shares = tables.screening(state(seed=seed)), (0.5, *tables.RARITIES.values())
    assert answer("prevalence", seed=seed) == "Few"
    assert (np.diff([tables.measured(analysis, 1.2, "ppv", share) for share in shares]) < 0).all()
    assert len({tables.measured(analysis, 1.2, "youden", share) for share in shares}) == 1
    assert tables.measured(analysis, 3.3, "ppv", shares[-1]) > 10 * tables.measured(analysis, 1.2, "ppv", shares[-1])


@each_seed
def test_metrics_disagree_and_lambda_and_costs_move_the_point_up(seed):
    assert (answer("metrics", seed=seed), answer("metrics", seed=seed, ill=1600)) == ("Youden's J", "Accuracy")
    for control, key in ((disagreement.LAMBDA, "f_measure"), (disagreement.MISS, "cost")):
        flags = [disagreement.picked(state(seed=seed, **{control.key: value}), key)[1] for value in control.values]
        assert flags == sorted(flags) and flags[0] < flags[-1]
    sweep, (row, _) = disagreement.sweep_in(state(seed=seed)), disagreement.picked(state(seed=seed), "mcc")
    values = METRICS["mcc"](sweep.counts(), Assumptions())
    assert values[row] == np.nanmax(values)


@each_seed
def test_rare_cases_are_missed_more_rows_help_and_small_disjuncts_err(seed):
    assert answer("rarity", seed=seed) == "Cluster 2"
    few, many = (rarity.experiment(state(seed=seed, rows=rows)) for rows in (100, 3200))
    assert min(many.found) > max(0.6, min(few.found)) and many.wrong < few.wrong
    large, small = rarity.experiment(state(seed=seed, noise=0.02)).error_rates
    assert small > 2 * large


@each_seed
def test_smote_draws_on_lines_to_neighbours_and_into_the_common_class(seed):
    assert answer("smote", seed=seed) == "Yes"
    stars = [smote.neighbours_of(state(seed=seed, row=row)) for row in smote.ROW.values]
    starts, ends = np.repeat([row for row, _ in stars], 5, axis=0), np.vstack([near for _, near in stars])
    for new in smote.smoted(state(seed=seed)):
        legs = np.linalg.norm(new - starts, axis=1) + np.linalg.norm(new - ends, axis=1)
        assert np.isclose(legs, np.linalg.norm(ends - starts, axis=1)).any()
    variants = {key: smote.variant(key, seed) for key in smote.VARIANTS}
    assert len({found.added.tobytes() for found in variants.values() if len(found.added)}) >= 8
    assert len(variants["smote_enn"].removed) and not len(variants["smote"].removed)


@each_seed
def test_a_moved_threshold_matches_resampling_unless_the_learner_is_weak(seed):
    assert answer("remedy", seed=seed) == "About as many"
    untreated, treated = remedies.remedied(state(seed=seed)).fitted
    assert treated.estimate("sensitivity").value > 3 * untreated.estimate("sensitivity").value
    assert treated.estimate("mean_risk").value > 0.2 and untreated.estimate("mean_risk").value == pytest.approx(
        0.04, abs=0.005
    )
    weak, strong = (
        remedies.remedied(state(seed=seed, method="random_under", learner=key)) for key in ("knn", "logistic")
    )
    gains = [each.differences("auc")["random_under"].estimate.value for each in (weak, strong)]
    assert gains[0] > 0.05 and abs(gains[1]) < 0.01 and np.mean(weak.baseline.held_out() == 0) > 0.5


@each_seed
def test_the_leak_gives_a_near_perfect_auc_on_noise(seed):
    assert answer("leak", seed=seed) == "Above 0.85"
    assert remedies.on_noise("smote", "svm", seed, True).auc > 0.97
    assert remedies.on_noise("smote", "svm", seed, False).auc == pytest.approx(0.5, abs=0.15)

"""What the lessons' words claim, checked against their own figures and against independent values."""

import json
import re
from itertools import product

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn import metrics
from sklearn.neighbors import NearestNeighbors

from rarity_core.lessons.course import course
from rarity_core.lessons.fitted import experiments
from rarity_core.lessons.glossary import glossary
from rarity_core.lessons.own import own_score
from rarity_core.lessons.prose import lessons
from tests.helpers import analysis_of, rare_scores


def own(labels, scores, lower=False):
    return own_score(analysis_of(np.array(labels, dtype=bool), np.array(scores, dtype=float), lower=lower).rankings[0])


def column(screens, name):
    return [screen[name] for screen in screens]


def rises(values):
    return values == sorted(values) and values[0] < values[-1]


@pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())
def test_every_step_has_its_words_at_both_ends_of_its_controls_and_on_nonsense(screens, lesson):
    scores = [None]
    if lesson.get("takes_own"):
        scores += [own(*rare_scores(3000, 0.01), lower=True), own([1, 0, 0], [2, 2, 2])]
    for (number, step), score in product(enumerate(lesson["steps"], 1), scores):
        for key in ("unknown", *step.get("controls", ()), *step.get("later_controls", ())):
            values = lesson["controls"].get(key, {}).get("values", ["none", -1e9, 1e9])
            for screen in screens(lesson["key"], number, score, **{key: [values[0], values[-1], "", "x"]}):
                assert not re.search(r"[{}]|undefined|NaN", screen["words"]), screen
                assert "question" not in step or (screen["answer"] and screen["reason"]), screen


def test_every_term_has_a_definition():
    terms = set(re.findall(r"\]\((\w+)\)", json.dumps(lessons())))
    assert {"sensitivity", "specificity", "precision"} <= terms <= set(glossary())


@pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())
def test_after_a_detour_a_step_keeps_only_the_settings_that_it_shows(player, lesson):
    changed = {key: str(control.get("values", [0.3])[-1]) for key, control in lesson["controls"].items()}
    for number, step in enumerate(lesson["steps"], 1):
        back = player("toStep", {"lesson": lesson["key"], "step": "exercises", "guess": "1"} | changed, number)
        assert not {"guess", *step.get("start", ())} & set(back)
        visible = {key: back[key] for key in ("lesson", "step", *step.get("controls", ())) if key in back}
        after_detour, fresh = player("screens", [back, visible])
        assert after_detour == fresh


def test_the_ready_class_takes_50_minutes_and_skips_the_other_lessons(player):
    assert sum(lessons()[key]["minutes"] for key in course()["class"]) == 50
    end = {"lesson": "curve", "step": "exercises"}
    assert player("next", end)["lesson"] == "space"
    assert player("next", end | {"class": "1"})["lesson"] == "prevalence"


def test_the_sheet_of_a_link_goes_along_to_the_next_lesson(player):
    assert player("next", {"lesson": "curve", "step": "exercises", "sheet": "17"})["sheet"] == "17"
    assert "sheet" not in player("next", {"lesson": "curve", "step": "exercises", "sheet": "x"})


def test_accuracy_falls_when_the_ill_person_is_found(screens):
    [lazy] = screens("accuracy", 1)
    assert (lazy["accuracy"], lazy["flagged"], lazy["answer"]) == (0.99, 0, "More than 90%")
    [just_found] = screens("accuracy", 3, threshold=[93])
    for screen in screens("accuracy", 3, threshold=range(1, 101)):
        if screen["says"] == "too_many":
            assert "lower than at a threshold of 93" in screen["words"]
            assert all(screen[key] < just_found[key] for key in ("accuracy", "balanced_accuracy", "gmor"))
        assert (screen["says"] == "missed") == (screen["threshold"] > 93)
        assert screen["accuracy"] < 0.99
        if screen["says"] == "found":
            assert min(screen["balanced_accuracy"], screen["gmor"]) > 0.5


@pytest.mark.parametrize(("positives", "answer"), [(5, "More than 90%"), (22, "50% to 90%"), (70, "Less than 50%")])
def test_the_lazy_classifier_flags_none_of_one_s_own_rows(screens, positives, answer):
    [screen] = screens("accuracy", 1, own(np.arange(100) < positives, np.arange(100)), threshold=[50])
    assert (screen["flagged"], screen["answer"]) == (0, answer)
    assert f"its accuracy is {100 - positives}%" in screen["words"]


def test_the_table_counts_the_dots(player, screens):
    found = screens("table", 3, gap=[0, 2, 7], spread=[0.3, 3], ill=[4, 60], threshold=[1.3])
    for screen in found:
        people = player("pictures", {key: screen[key] for key in ("lesson", "step", "gap", "spread", "ill")})[0][
            "people"
        ]
        ill, scores = np.array(column(people, "isIll")), np.array(column(people, "score"))
        cells = metrics.confusion_matrix(ill, scores >= 1.3).ravel().tolist()
        assert [screen[cell] for cell in ("tn", "fp", "fn", "tp")] == cells
        assert (screen["answer"] == "Yes") == (scores[ill].min() > scores[~ill].max())
    assert set(column(found, "answer")) == {"Yes", "No"}


def test_the_area_is_the_share_of_ordered_pairs(screens):
    found = screens("curve", 3, swaps=...)
    scores, ill = zip(*course()["fawcett"], strict=True)
    assert found[0]["auc"] == pytest.approx(metrics.roc_auc_score(ill, scores))
    assert column(found, "ordered") == pytest.approx([100 * auc for auc in column(found, "auc")])


def test_a_tie_of_both_classes_makes_a_slope(screens):
    for screen in screens("curve", 2, tied=...):
        assert (screen["tp"], screen["fp"]) == (2 + screen["up"], 1 + screen["right"])
        assert screen["answer"] == ("Along a slope" if screen["tied"] > 3 else "Straight up")


def test_answers_in_roc_space_follow_the_points(screens):
    assert column(screens("space", 2, rival=["A", "B", "E"]), "answer") == ["A", "Neither dominates", "C"]
    inverted = screens("space", 3, **{"E.x": [0.7], "E.y": [0.25, 0.7, 0.9]})
    assert column(inverted, "answer") == ["Better than chance", "Equal to chance", "Worse than chance"]
    [screen] = screens("space", 4)
    points = [(0, 0), (0.1, 0.4), (0.25, 0.65), (0.5, 0.75), (0.75, 0.95), (1, 1)]
    assert screen["area"] == pytest.approx(metrics.auc(*zip(*points, strict=True)))
    assert screen["hull_area"] == pytest.approx(ConvexHull([*points, (1, 0)]).volume)


def test_precision_follows_bayes_and_the_roc_point_stays(screens):
    for screen in screens("prevalence", 2, prevalence=...):
        share = screen["prevalence"]
        expected = [0.9, 0.9, 0.9 * share / (0.9 * share + 0.1 * (1 - share))]
        assert [screen["sensitivity"], screen["specificity"], screen["precision"]] == pytest.approx(expected)
    assert screens("prevalence", 1)[0]["answer"] == "Fewer than 25"
    assert screens("prevalence", 1, own([1, 1, 0, 0], [4, 3, 2, 1]))[0]["answer"] == "More than 75"


def test_each_metric_s_best_point_on_one_s_own_score_is_the_best_of_all_thresholds(screens):
    labels, scores = rare_scores(400, 0.1)
    scores = scores.round(1)
    peers = {"accuracy": metrics.accuracy_score, "f1": metrics.f1_score, "mcc": metrics.matthews_corrcoef}
    for screen in screens("metrics", 1, own(labels, scores), metric=list(peers)):
        best = max(peers[screen["metric"]](labels, scores >= threshold) for threshold in {*scores, np.inf})
        assert screen["value"] == pytest.approx(best)


def test_the_best_point_moves_as_the_words_say(screens):
    assert rises(column(screens("metrics", 3, **{"lambda": ...}), "sensitivity"))
    assert rises(column(screens("metrics", 4, miss=...), "flagged"))
    answers = column(screens("metrics", 2, ill=[100, 1000, 1600]), "answer")
    assert answers == ["Youden's J", "Both the same", "Accuracy"]


def test_a_rare_case_is_missed_more_until_there_are_more_rows(screens):
    assert screens("rarity", 2)[0]["answer"] == "In cluster 2"
    few, many = screens("rarity", 3, rows=[100, 3200])
    assert all(many[name] > few[name] + 0.15 for name in ("found_1", "found_2", "precision"))
    [noisy] = screens("rarity", 4)
    assert noisy["says"] == "small_worse"
    assert noisy["small_wrong"] > 5 * noisy["large_wrong"]


def test_more_rows_are_called_better_only_where_they_find_more(screens):
    found = screens("rarity", 3, rows=[100, 200, 400])
    assert column(found[1:], "found_before") == column(found[:-1], "found")
    assert column(found[1:], "says") == ["better", "not_better"]
    assert found[0]["found"] < found[1]["found"] > found[2]["found"]


def test_every_new_row_lies_in_the_frame_and_under_no_real_row(screens, pictures):
    for screen in screens("smote", 4, variant=["svm_smote", "smoten"], seed=...):
        marks = {mark["name"]: mark["points"] for mark in pictures(screen, "variant", "seed")[0]["marks"]}
        added = np.array(marks["New row"])
        assert 0 < added.min() < added.max() < 1
        if screen["variant"] == "smoten":
            assert NearestNeighbors().fit(marks["Rare class"]).kneighbors(added, 1)[0].min() > 0.005
            assert len(np.unique(added, axis=0)) == screen["added"]


def test_smote_s_neighbours_and_strays(player, screens):
    marks = {
        mark.get("name"): mark["points"] for mark in player("pictures", {"lesson": "smote", "step": 1})[0]["marks"]
    }
    rare = np.array(marks["Rare class"])
    nearest = NearestNeighbors(n_neighbors=5).fit(rare).kneighbors(return_distance=False)[0]
    assert marks["Its neighbours"] == rare[nearest].tolist()
    assert screens("smote", 3)[0]["answer"] == "Yes"
    for screen in screens("smote", 4, variant=..., seed=...):
        assert screen["added"] > 0
        assert not screen["removed"] or screen["variant"] in ("smote_enn", "smote_tomek")


def test_resampling_matches_a_lower_threshold_lifts_a_weak_learner_and_inflates_the_risks(screens):
    for screen in screens("remedy", 1, method=...):
        assert screen["answer"] == "About as many"
        assert screen["treated_tp"] > 5 * screen["usual_tp"]
        [moved] = screens("remedy", 1, method=[screen["method"]], threshold=[screen["moved_threshold"]])
        assert f"it finds {moved['tp']}, with {moved['fp']} false alarms" in screen["words"]
        assert moved["fp"] == pytest.approx(screen["treated_fp"], rel=0.1)
    assert screens("remedy", 2)[0]["says"] == "higher"
    assert all(
        abs(screen["change"]) < 0.02 for screen in screens("remedy", 2, learner=["logistic"], method=..., seed=...)
    )
    for screen in screens("remedy", 3, method=..., learner=...):
        assert screen["plain_risk"] == pytest.approx(screen["prevalence"], abs=0.01)
        assert screen["treated_risk"] > 1.5 * screen["prevalence"]


def test_the_leak_finds_a_signal_in_noise_and_a_chance_result_is_called_one(screens):
    assert screens("leak", 1)[0]["answer"] == "Above 0.85"
    found = screens("leak", 2, sampler=..., model=..., seed=...)
    assert np.mean(column(found, "right")) == pytest.approx(0.5, abs=0.03)
    misses = [not screen["low"] <= 0.5 <= screen["high"] for screen in found]
    assert any(misses)
    assert misses == ["happens by chance" in screen["words"] for screen in found]


def test_the_saved_fits_are_current():
    saved = course()["fitted"]
    advice = "Run python -m scripts.save_lessons"
    assert list(saved) == list(experiments()), advice
    assert experiments()["variant borderline1 1"]() == saved["variant borderline1 1"], advice
    fresh = experiments()["leak smote svm 1"]()
    for way in ("wrong", "right"):
        assert fresh[way]["auc"] == pytest.approx(saved["leak smote svm 1"][way]["auc"], abs=0.002), advice
    fresh = experiments()["remedies logistic 1"]()
    for name, model in saved["remedies logistic 1"].items():
        assert [fresh[name]["auc"], fresh[name]["risk"]] == pytest.approx([model["auc"], model["risk"]], abs=0.002), (
            advice
        )


def test_a_score_that_sees_the_near_future_fades_as_controls_become_cases(screens):
    found = screens("horizon", 1, horizon=...)
    assert rises(column(found, "risk"))
    assert rises(column(found, "auc")[:0:-1])


def test_a_useless_score_looks_useful_only_if_follow_up_is_ignored(screens):
    [screen] = screens("horizon", 2)
    assert screen["auc"] == pytest.approx(0.5, abs=0.03)
    assert screen["ignoring"] > 0.6
    assert screen["answer"] == "Over 0.55"


def test_the_weights_bring_back_the_cases_that_censoring_hides(screens):
    found = screens("horizon", 3, leaving=...)
    assert rises(column(found, "plain")[::-1])
    assert found[-1]["plain"] < found[-1]["truth"] - 0.1
    assert column(found, "weighted") == pytest.approx(column(found, "truth"), abs=0.03)

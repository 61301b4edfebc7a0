"""Lessons 12 and 13. Every figure is worked out again from the dots in the picture."""

import numpy as np
import pytest
from scipy.stats import norm, sem
from sklearn import metrics


def people_in(picture):
    """Whether each one is ill, and their scores."""
    if picture["kind"] == "piles":
        return (np.array([each[name] for each in picture["people"]]) for name in ("isIll", "score"))
    counts = [level[name] for level in picture["levels"] for name in ("ill", "healthy")]
    return np.repeat([True, False] * 6, counts), np.repeat(np.repeat(range(1, 7), 2), counts)


def test_the_ratios_are_those_of_the_dots(screens, pictures):
    for screen in screens("likelihood", 1, threshold=...):
        ill, scores = people_in(pictures(screen, "threshold")[0])
        plus, minus = metrics.class_likelihood_ratios(ill, scores >= screen["threshold"])
        assert (ill.sum(), len(ill)) == (100, 200)
        assert [screen["plus"], screen["minus"]] == pytest.approx([plus, minus])
        assert screen["says"] == ("strong" if plus > 10 else "weak" if plus < 2 else "some")
    negative = screens("likelihood", 2, threshold=...)
    assert [each["minus"] for each in negative] == sorted(each["minus"] for each in negative)
    assert {each["answer"] for each in negative} == {"A low one"}
    assert [each["says"] == "strong" for each in negative] == [each["minus"] < 0.1 for each in negative]


def test_the_chance_after_the_test_is_the_share_of_ill_among_those_with_that_result(screens):
    for screen in screens("likelihood", 3, before=..., threshold=...):
        ill, healthy = screen["before"], 1 - screen["before"]
        flagged = ill * screen["tp"] / (ill * screen["tp"] + healthy * screen["fp"])
        left = ill * screen["fn"] / (ill * screen["fn"] + healthy * screen["tn"])
        assert [screen["positive"], screen["negative"]] == pytest.approx([flagged, left])
        assert screen["grown"] / (screen["grown"] + screen["healthy"]) == pytest.approx(flagged)
    [first] = screens("likelihood", 3)
    assert first["answer"] == "Below 40%"
    assert "16 / (16 + 98) = 14%" in first["words"]


def test_each_score_has_the_ratio_of_its_column(screens, pictures):
    found = screens("likelihood", 4, result=...)
    for screen in found:
        ill, scores = people_in(pictures(screen, "result")[0])
        here = scores == screen["result"]
        assert screen["ratio"] == pytest.approx(here[ill].mean() / here[~ill].mean())
    assert [each["answer"] for each in found] == ["Lower than 8"] * 4 + ["Higher than 8"] * 2


def test_a_study_s_best_threshold_mostly_does_worse_in_new_patients(screens, pictures):
    found = screens("optimism", 2, seed=..., people=["study"])
    for screen in found:
        [study] = pictures(screen, "seed", "people")
        ill, scores = people_in(study)
        fpr, sensitivity, _ = metrics.roc_curve(ill, scores)
        assert screen["youden"] == pytest.approx(max(sensitivity - fpr))
        cut = study["threshold"]
        ill, scores = people_in(pictures(screen | {"people": "new"}, "seed", "people")[0])
        assert screen["new_youden"] == pytest.approx(np.mean(scores[ill] >= cut) - np.mean(scores[~ill] >= cut))
        assert screen["new_youden"] == pytest.approx(norm.cdf(cut - 0.05) - norm.cdf(cut - 1.05), abs=0.02)
        assert (screen["answer"] == "Lower") == (screen["new_youden"] < screen["youden"] - 1e-9)
        start, best = screens("optimism", 1, seed=[screen["seed"]], threshold=[-1, cut])
        assert (start["says"], best["says"]) == ("not_yet", "best")
    assert found[0]["answer"] == "Lower"
    assert sum(each["answer"] == "Lower" for each in found) >= 7  # the other answers are called unusual


def test_optimism_shrinks_with_the_size_and_matches_another_simulation(screens, pictures):
    small, large = screens("optimism", 3, size=[20, 200])
    assert small["answer"] == "More than 65"
    assert 0 < large["mean"] < small["mean"] / 2
    errors = np.array(pictures(small, "size")[0]["errors"])
    assert [small["high"], small["low"]] == [sum(errors > 0), sum(errors < 0)]
    assert small["mean"] == pytest.approx(errors.mean())
    ill, healthy = np.random.default_rng(0).normal([[[1]], [[0]]], size=(2, 1000, 20)).round(1)
    cuts = np.arange(4.95, -3, -0.1)
    youden = (ill[..., None] > cuts).mean(axis=1) - (healthy[..., None] > cuts).mean(axis=1)
    chosen = cuts[youden.argmax(axis=1)]
    expected = np.mean(youden.max(axis=1) - norm.cdf(chosen) + norm.cdf(chosen - 1))
    assert small["mean"] == pytest.approx(expected, abs=0.03)


@pytest.mark.thorough
def test_both_honest_ways_have_a_mean_error_near_zero(screens, pictures):
    best = {each["size"]: each["mean"] for each in screens("optimism", 4, size=...)}
    for screen in screens("optimism", 4, way=["second", "fixed"], size=...):
        standard_error = sem(pictures(screen, "way", "size")[0]["errors"])
        assert abs(screen["mean"]) < min(2.5 * standard_error, best[screen["size"]] / 3), screen

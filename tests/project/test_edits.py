"""No edit loses a choice that it did not touch."""

import copy
import io
import random

import pytest

import rarity_core as rl
from rarity_core.inference.thresholds.guarantee import Guarantee, guarantee_answer
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.live.view import view_of, with_request, with_view
from rarity_core.project.edits import flipped, with_comparison, with_setting
from rarity_core.project.storage.file import project_bytes, read_project
from tests.helpers import csv_file, project_on

HEART = rl.load_sample("heart_scored")
SCORES = ["logistic_model", "random_forest", "age"]


def heart():
    return project_on(HEART, "disease", "present", SCORES)


def in_browser(opened, change=lambda view: None, request=None):
    """What the panel does: it changes its copy of the view, and sends all of it."""
    analysis = opened.analysis()
    view = view_of(analysis, opened.project.decision)
    change(view)
    decision = with_view(opened.project.decision, analysis, view)
    opened.set("decision", with_request(decision, analysis, {"score": view["score"], **(request or {})}))


def limit(view, key, value):
    others = [each for each in view["rule"]["constraints"] if each["key"] != key]
    view["rule"]["constraints"] = [*others, {"key": key, "at_least": True, "value": value}]
    view["follows"][view["score"]] = True


def drag(view, threshold):
    view["thresholds"][view["score"]] = threshold
    view["follows"][view["score"]] = False


def choices(opened):
    """Each choice under a name of its own, so that a test can say which of them an edit may change."""
    project = opened.project
    decision = project.decision
    found = {name: getattr(project, name) for name in ("source", "second_file", "checks", "comparison", "report")}
    found |= {name: getattr(decision, name) for name in ("assumptions", "intervals", "max_fpr", "active", "curve")}
    found |= {"scores": project.columns.scores, "objective": decision.rule.objective}
    found |= {f"limit {each.key}": each for each in decision.rule.constraints}
    found |= {f"lower {name}": True for name in project.columns.lower}
    found |= {f"cut-off {each.on}": each.cutoff for each in decision.cutoffs if each.cutoff.origin != "kept"}
    return found | {f"pin {pin}": True for pin in decision.pins}


def random_edit(opened, rng):
    """It makes one edit, and returns the names of the choices that this may change."""
    ranking = opened.ranking()
    own_cutoff = f"cut-off Direction(score={ranking.name!r}, lower={ranking.scores.lower})"
    value = float(rng.choice(ranking.scores.values))
    kind = rng.randrange(15)
    if kind == 0:
        in_browser(opened, lambda view: drag(view, value))
        return {own_cutoff}
    if kind == 1:
        in_browser(opened, request=rng.choice([{"threshold": value}, {"flagged": 40}, {"row": 9}]))
        return {own_cutoff}
    if kind == 2:
        key = rng.choice(["sensitivity", "specificity"])
        in_browser(opened, lambda view: limit(view, key, rng.choice([0.5, 0.8, 0.99])))
        return {own_cutoff, f"limit {key}"}
    if kind == 3:
        before = set(opened.project.decision.pins)
        in_browser(opened, request={"pin": True})
        return {f"pin {pin}" for pin in set(opened.project.decision.pins) - before}
    if kind == 4:
        in_browser(opened, lambda view: view.update(score=rng.randrange(len(view["follows"]))))
        return {"active"}
    if kind == 5:
        in_browser(opened, lambda view: view["assumptions"].update(cost_fn=rng.choice([1, 7]), prevalence=0.1))
        return {"assumptions"}
    if kind == 6:
        opened.project = flipped(opened.project, ranking.name)
        return {f"lower {ranking.name}"}
    if kind == 7:
        opened.set("columns.scores", tuple(rng.sample(SCORES, rng.randint(1, 3))))
        return {"scores"}
    if kind == 8:
        opened.set("source.reading.missing", (str(rng.choice([999, 41, 57])),))
        return {"source"}
    if kind == 9:
        opened.set_second_file("later.csv", csv_file(HEART.iloc[rng.randrange(1, 99) :]))
        opened.set("as_is", ("all",))  # its rows are the first file's
        return {"second_file"}
    if kind == 10:
        opened.project = with_setting(with_comparison(opened.project), "ratio", rng.random())
        return {"comparison"}
    if kind == 11:
        opened.set_cutoff(Cutoff(value, "prespecified"))
        return {own_cutoff}
    if kind == 12:
        opened.set_cutoff(Cutoff(guarantee_answer(ranking, Guarantee(0.6))[1], "guarantee", Guarantee(0.6)))
        return {own_cutoff}
    if kind == 13:
        opened.set("decision.max_fpr", rng.choice([None, 0.2]))
        return {"max_fpr"}
    in_browser(opened)
    return set()


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(12))
def test_random_edits_lose_nothing_and_survive_saving(seed):
    rng = random.Random(seed)
    opened = heart()
    for _ in range(40):
        before = choices(opened)
        touched = random_edit(opened, rng)
        after = choices(opened)
        assert {name for name in before | after if before.get(name) != after.get(name)} <= touched

    reopened = read_project(io.BytesIO(project_bytes(opened))).open()
    assert reopened.project == opened.project
    assert reopened.reported_evaluation().to_dict() == opened.reported_evaluation().to_dict()


def test_limits_outlive_a_typed_cut_off_and_apply_again():
    opened = heart()
    in_browser(opened, lambda view: limit(view, "sensitivity", 0.95))
    picked = opened.point().threshold
    in_browser(opened, request={"threshold": 0.77})
    assert (opened.point().threshold, opened.point().origin) == (0.77, "direct")

    in_browser(opened, lambda view: view.update(follows=[True, True, True]))
    assert opened.point().threshold == picked
    assert (HEART.logistic_model[HEART.disease == "present"] >= picked).mean() >= 0.95


def test_limits_that_cannot_be_met_leave_the_threshold_where_it_was():
    opened = heart()
    in_browser(opened, lambda view: drag(view, 0.3))
    in_browser(opened, lambda view: (limit(view, "sensitivity", 0.99), limit(view, "specificity", 0.99)))
    assert (opened.point().threshold, opened.point().origin) == (0.3, "unmet")


def test_a_flip_hides_pins_with_a_note_and_a_second_flip_brings_them_back():
    opened = heart()
    in_browser(opened, request={"threshold": 0.4, "pin": True})
    before = view_of(opened.analysis(), opened.project.decision)
    opened.project = flipped(opened.project, "logistic_model")
    in_browser(opened)
    assert view_of(opened.analysis(), opened.project.decision)["pins"] == []
    assert "1 pin for its other direction" in opened.project.decision.hidden_pin_notes(opened.ranking())[0].text

    opened.project = flipped(opened.project, "logistic_model")
    assert view_of(opened.analysis(), opened.project.decision) == before


def test_a_request_that_arrives_twice_acts_once():
    opened = heart()
    in_browser(opened, request={"flagged": 50, "pin": True})
    once = copy.deepcopy(opened.project)
    in_browser(opened, request={"flagged": 50, "pin": True})
    assert opened.project == once and len(once.decision.pins) == 1

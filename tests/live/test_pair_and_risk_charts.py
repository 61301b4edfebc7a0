"""While the threshold moves, head to head, net benefit and calibration show what counting the rows gives."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rarity_core.inference.tests.head_to_head import head_to_head
from rarity_core.live import bundle
from rarity_core.live.charts.calibration import calibration_chart
from rarity_core.live.charts.head_to_head import head_to_head_chart
from rarity_core.live.charts.net_benefit import benefit_by_threshold_chart, decision_chart
from rarity_core.live.charts.risk_stops import RiskStops
from rarity_core.live.payload import payload, sent_rows
from rarity_core.report.sections.risks import known_risks, shared_risks
from tests.helpers import project_on, with_cutoffs


def cases(size=150, decimals=1):
    """Ties, and gaps in different rows. `low` runs the other way, and `percent` is a risk in per cent."""
    rng = np.random.default_rng(size)
    y = (rng.random(size) < 0.3).astype(int)
    a, b = (y + rng.normal(size=size) for _ in range(2))
    frame = pd.DataFrame({"a": a.round(decimals), "low": -b.round(decimals)})
    frame["p"] = (1 / (1 + np.exp(1 - a))).round(decimals + 1)
    frame["percent"] = (100 / (1 + np.exp(1 - b))).round(decimals - 1)
    return frame.mask(rng.random(frame.shape) < 0.1).assign(y=y, w=rng.uniform(0.5, 3, size).round(3))


def study(frame, scores, **roles):
    opened = project_on(frame, scores=scores)
    opened.set("columns", replace(opened.project.columns, **roles))
    return opened


@pytest.fixture(scope="module")
def read(browser):
    page = browser.new_page()
    page.add_script_tag(content=bundle.script("pair_and_risk_probe.js", Path(__file__).parent))

    def figures(name, opened, chart, thresholds):
        data = json.dumps(payload(opened.analysis(), opened.project.decision) | {"chart": chart}, allow_nan=False)
        return zip(thresholds, page.evaluate("(given) => read(...given)", [name, data, thresholds]), strict=True)

    yield figures
    page.close()


def flags(rows, score, threshold):
    if threshold is None:
        return pd.Series(False, rows.index)
    return rows[score] <= threshold if score == "low" else rows[score] >= threshold


def rows_with(frame, scores, weight):
    rows = frame.dropna(subset=scores)
    return rows if weight else rows.assign(w=1.0)


def some_thresholds(opened):
    ranking = opened.ranking()
    rows = sent_rows(opened.analysis(), ranking, opened.project.decision)
    return [ranking.sweep.threshold(row) for row in (*rows[:: len(rows) // 5], rows[-1])]


def benefit(rows, flagged, risk, prevalence=None):
    """In 100 cases, as Vickers and Elkin define it."""
    prevalence = prevalence or np.average(rows.y, weights=rows.w)
    found, alarms = (np.average(flagged[rows.y == y], weights=rows.w[rows.y == y]) for y in (1, 0))
    return 100 * (prevalence * found - (1 - prevalence) * alarms * risk / (1 - risk))


@pytest.mark.parametrize(
    ("scores", "weight", "size"),
    [
        (["a", "low"], None, (150, 1)),
        (["low", "a"], "w", (150, 1)),
        pytest.param(["a", "low"], None, (6000, 6), marks=pytest.mark.thorough),
    ],
    ids=["ties", "weights", "long"],
)
def test_head_to_head_counts_the_shared_rows(read, scores, weight, size):
    frame = cases(*size)
    opened = with_cutoffs(study(frame, scores, lower=("low",), weight=weight), a=0.123, low=0.123)
    rows = rows_with(frame, scores, weight)
    decision, rankings = opened.project.decision, opened.analysis().rankings
    sent = sent_rows(opened.analysis(), rankings[0], decision)

    def in_python(threshold, match):
        return head_to_head(rankings, (threshold, 0.123), match, decision.assumptions, decision.intervals)

    for match in ("own", "alerts", "sensitivity"):
        chart = head_to_head_chart(in_python(0.5, match), rankings[0].sweep, sent)
        for threshold, shown in read("head_to_head", opened, chart, some_thresholds(opened)):
            found = in_python(threshold, match)
            assert shown["threshold"] == found.thresholds[1]
            by_a, by_b = flags(rows, scores[0], threshold), flags(rows, scores[1], shown["threshold"])
            for side, y in (("positives", 1), ("negatives", 0)):
                parts = {"onlyA": by_a & ~by_b, "onlyB": by_b & ~by_a, "both": by_a & by_b}
                assert shown[side] == pytest.approx(
                    {key: rows.w[at & (rows.y == y)].sum() for key, at in parts.items()}
                )
                assert shown[side]["onlyA"] == pytest.approx(getattr(found, side).only_a)
            gap = rows.y[by_a].sum() - rows.y[by_b].sum()
            if threshold is not None and not weight:
                words = f"{abs(gap):,} {'more' if gap > 0 else 'fewer'}" if gap else "as many"
                assert shown["headline"].startswith(f"a finds {words} positive")


@pytest.mark.parametrize(
    ("scores", "weight", "prevalence"), [(["p", "percent"], "w", None), (["percent", "p"], None, 0.1)]
)
def test_a_risk_is_weighed_and_calibrated_at_its_own_threshold(read, scores, weight, prevalence):
    frame = cases()
    out_of = {"p": 1, "percent": 100}
    opened = study(frame, scores, risks=tuple(scores), weight=weight)
    opened = with_cutoffs(opened, p=0.2, percent=20)
    opened.set("decision.assumptions.prevalence", prevalence)
    result = opened.evaluation()
    stops = RiskStops.of(opened.analysis(), opened.project.decision)
    thresholds = stops.rounded[6:80:11]
    risks = shared_risks(result, known_risks(result))
    chart = decision_chart(result, risks, stops)
    rows = rows_with(frame, scores, weight)
    for threshold, shown in read("net_benefit", opened, chart, thresholds):
        percent = round(100 * threshold / out_of[scores[0]])
        flagged = [(100 * rows[score] / out_of[score]).round() >= percent for score in scores]
        expected = [benefit(rows, each, percent / 100, prevalence) for each in (*flagged, rows.y >= 0)]
        assert shown == pytest.approx([*expected, 0])
    (in_report,) = (each.model for each in risks[0].net_benefit if each.risk == 0.2)
    assert f"interval is {100 * in_report.low:.1f} to {100 * in_report.high:.1f}." in chart["detail"]

    rows = rows_with(frame, scores[:1], weight)
    chart = calibration_chart(result, stops)
    for threshold, shown in read("calibration", opened, chart, thresholds):
        flagged = rows[scores[0]] >= threshold
        for side, part in {"flagged": rows[flagged], "others": rows[~flagged], "all": rows}.items():
            means = np.average([part[scores[0]] / out_of[scores[0]], part.y], axis=1, weights=part.w)
            assert shown[side] == pytest.approx(means)


def test_with_follow_up_the_predicted_risk_counts_the_censored_too(read):
    frame = cases().assign(years=np.arange(150) % 10 + 0.5)
    opened = study(frame, ["percent"], risks=("percent",), weight="w", time="years", horizon=5)
    result = opened.evaluation()
    chart = calibration_chart(result, RiskStops.of(opened.analysis(), opened.project.decision))
    ((_, shown),) = read("calibration", opened, chart, [30])
    flagged = frame[frame.percent >= 30]
    assert shown["flagged"][0] == pytest.approx(np.average(flagged.percent, weights=flagged.w) / 100)
    assert shown["all"] == pytest.approx(
        [result.scores[0].calibration.mean_risk, result.scores[0].calibration.observed]
    )


def test_any_other_score_is_weighed_at_the_risk_that_the_user_names(read):
    frame = cases()
    opened = study(frame, ["low", "a"], lower=("low",), weight="w")
    chart = benefit_by_threshold_chart(opened.evaluation(), 0.15)
    rows = rows_with(frame, ["low"], "w")
    for threshold, shown in read("net_benefit", opened, chart, some_thresholds(opened)):
        expected = [benefit(rows, flagged, 0.15) for flagged in (flags(rows, "low", threshold), rows.y >= 0)]
        assert shown == pytest.approx([*expected, 0])


@pytest.mark.parametrize(
    ("threshold", "risk", "verdict"),
    [
        (0.5, 0.3, "is clearly better than treating all or none"),
        (2.0, 0.02, "is clearly worse than treating all"),
        (-2.0, 0.7, "is clearly worse than treating none"),
        (-9.0, 0.1, "is not clearly better than treating all"),
    ],
)
def test_the_verdict_names_the_strategy_that_is_not_beaten(threshold, risk, verdict):
    opened = with_cutoffs(project_on(cases(400), scores=["a"]), a=threshold)
    assert verdict in benefit_by_threshold_chart(opened.evaluation(), risk)["detail"]

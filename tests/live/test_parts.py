"""At every stop, the browser has the counts of each subgroup, period and test that the rows themselves give."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.live import bundle
from rarity_core.live.charts import parts, validation
from rarity_core.live.payload import payload, sent_rows
from rarity_core.project.data_file import DataFile
from rarity_core.project.other_data.trying import with_its_test
from tests.helpers import project_on, with_cutoffs

TYPED = 0.44  # between two scores of the first file, where the second has scores of its own


def cases(seed, decimals, rows=200):
    """With ties, and gaps in the score, the subgroup and the date."""
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.3
    days = pd.Series(pd.Timestamp("2025-01-06") + pd.to_timedelta(rng.integers(0, 35, rows), "D"))
    columns = {"a": rng.normal(y).round(decimals), "site": rng.choice(list("pqr"), rows), "day": days.dt.date}
    frame = pd.DataFrame({name: pd.Series(each).mask(rng.random(rows) < 0.08) for name, each in columns.items()})
    return frame.assign(y=y.astype(int), w=rng.uniform(0.5, 3, rows).round(3), amount=rng.integers(1, 90, rows))


def counted(part, threshold, lower, weight):
    part = part.dropna(subset="a")
    flagged = part.a.isna() if threshold is None else part.a <= threshold if lower else part.a >= threshold
    mass = part.w.to_numpy() if weight else np.ones(len(part))
    flagged, positive = flagged.to_numpy(), part.y.to_numpy() == 1
    cells = {"tp": flagged & positive, "fp": flagged & ~positive, "fn": ~flagged & positive, "tn": ~flagged & ~positive}
    found = {cell: mass[rows].sum() for cell, rows in cells.items()}
    return found, (mass * part.amount.to_numpy())[cells["tp"]].sum()


@pytest.fixture(scope="module")
def in_browser(browser):
    page = browser.new_page()
    page.add_script_tag(content=bundle.script("parts_probe.js", Path(__file__).parent))

    def tables(opened, result, chart_of, most_rows=None):
        analysis, decision = opened.analysis(), opened.project.decision
        chart = chart_of(result, sent_rows(analysis, opened.ranking(), decision, most_rows=most_rows))
        data = payload(analysis, decision, most_rows=most_rows) | {"chart": chart}
        return page.evaluate("(given) => tables(...given)", [json.dumps(data, allow_nan=False), 0.47])

    yield tables
    page.close()


@pytest.mark.parametrize(
    ("lower", "weight", "most_rows"), [pytest.param(False, None, None, marks=pytest.mark.thorough), (True, "w", 12)]
)
def test_each_part_has_its_own_counts_at_every_stop(in_browser, lower, weight, most_rows):
    first, second = cases(0, 1), cases(1, 2)
    opened = project_on(first, scores=["a"])
    for role, value in {"lower": ("a",) * lower, "weight": weight, "date": "day", "amount": "amount"}.items():
        opened.set(f"columns.{role}", value)
    opened.set("decision.period", "week")
    opened.set_second_file("later.csv", DataFile(second.to_csv(index=False).encode()))
    result = with_its_test(with_cutoffs(opened, a=TYPED), opened.evaluation(subgroup="site"))
    weeks = pd.to_datetime(first.day).dt.to_period("W")
    expected = {
        validation.subgroup_chart: [first, *(part for _, part in first.groupby("site", dropna=False))],
        validation.period_chart: [part for _, part in first.groupby(weeks)],
        validation.tested_chart: [second, first],
    }
    for chart_of, frames in expected.items():
        found = in_browser(opened, result, chart_of, most_rows)
        assert 10 < len(found["stops"]) <= (most_rows + 2 if most_rows else first.a.nunique() + 1)
        for threshold, tables in [(TYPED, found["first"]), *found["stops"]]:
            for table, frame in zip(tables, frames, strict=True):
                cells, caught = counted(frame, threshold, lower, weight)
                assert {cell: table[cell] for cell in cells} == pytest.approx(cells, abs=1e-9)
                if chart_of is validation.period_chart:
                    assert table["caught"] == pytest.approx(caught)
        assert (found["typed"] is None) == (chart_of is validation.tested_chart)  # only Python can count there


@pytest.mark.thorough
@pytest.mark.parametrize("kind", ["words", "32 bits"])
def test_a_stop_means_in_the_test_what_the_frozen_threshold_does(in_browser, kind):
    first, second = cases(0, 0).dropna(), cases(1, 0).dropna()
    if kind == "words":
        words = dict(enumerate(["negative", "trace", "1+", "2+", "3+"], -2))
        first["a"], second["a"] = first.a.clip(-2, 2).map(words), second.a.clip(-1, 1).map(words)
    else:
        first["a"], second["a"] = first.a / 7, (second.a / 7).astype("float32").astype(float)
    opened = project_on(first, scores=["a"])
    if kind == "words":
        opened.set("source.reading.order", (("a", tuple(words.values())),))
    opened.set_second_file("later.csv", DataFile(second.to_csv(index=False).encode()))
    found = in_browser(opened, with_its_test(opened, opened.evaluation()), validation.tested_chart)
    for threshold, tables in found["stops"]:
        opened.set_cutoff(Cutoff(threshold))
        assert tables[0] == with_its_test(opened, opened.evaluation()).test.scores[0].counts


def test_many_periods_of_many_rows_get_few_stops():
    assert parts.most_stops(5_000, 20_000) is None
    assert all(size * parts.most_stops(size, 10**7) <= 120_000 for size in (13, 365, 5_000))


@pytest.mark.parametrize("lower", [False, True])
def test_the_first_alerts_keep_fine_stops_that_fill_few_cells(lower, monkeypatch):
    monkeypatch.setattr(parts, "_MOST_CELLS", 100)
    frame = cases(0, 6).dropna()
    opened = project_on(frame, scores=["a"])
    opened.set("columns.lower", ("a",) * lower)
    ranking = opened.ranking()
    thresholds = [ranking.sweep.threshold(row) for row in parts.fine_stops(ranking)]
    assert thresholds == [None, *frame.a.sort_values(ascending=lower).head(50)]

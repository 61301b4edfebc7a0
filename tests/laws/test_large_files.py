"""A file that is counted in passes gives the results of the same file in memory."""

import json
from unittest.mock import ANY

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.data import limits
from rarity_core.data.large import parts, survey
from rarity_core.interruption import watcher
from rarity_core.messages import InputError
from rarity_core.report.sections.flow import flow_section

ROWS = 3_000
COLUMNS = {"label": "y", "scores": "s"}


def simulated(seed=0):
    """With ties, gaps and infinities."""
    rng = np.random.default_rng(seed)
    y = (rng.random(ROWS) < 0.02).astype(float)
    s = rng.normal(1.5 * y, 1)
    s[::3] = s[::3].round(1)
    s[rng.choice(ROWS, 40, replace=False)] = [np.nan] * 30 + [np.inf, -np.inf] * 5
    frame = pd.DataFrame({
        "y": np.where(rng.random(ROWS) < 0.01, np.nan, y),
        "s": s,
        "narrow": s.astype(np.float32),
        "falling": -s,
        "k": rng.choice([0, 1, 2, 7, np.nan], ROWS, p=[0.05, 0.5, 0.3, 0.14, 0.01]),
        "v": rng.choice([0, 0.5, 3.25, 20, np.nan], ROWS, p=[0.02, 0.3, 0.4, 0.27, 0.01]),
        "value": np.where((y == 0) & (rng.random(ROWS) < 0.02), np.nan, rng.lognormal(3, 1, ROWS).round(2)),
        "when": pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(0, 40 * 24, ROWS), "h"),
        "shop": rng.choice(["north", "south", "web", None], ROWS),
    })  # fmt: skip
    frame.loc[::97, "when"] = pd.NaT
    return frame


def folder_of(frame, folder, ending="parquet"):
    folder.mkdir()
    for place, rows in enumerate(np.array_split(np.arange(len(frame)), 4)):
        path = folder / f"part-{place}.{ending}"
        part = frame.iloc[rows]
        part.to_csv(path, index=False) if ending == "csv" else part.to_parquet(path, index=False)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return folder_of(simulated(), tmp_path_factory.mktemp("large") / "rows")


@pytest.fixture
def lower_limit(monkeypatch):
    """Few thresholds are kept, so that most negatives are pooled."""

    def lower():
        monkeypatch.setattr(limits, "MAX_ROWS", 1_000)
        monkeypatch.setattr(parts, "SHARE_ROWS", 1_500)
        monkeypatch.setattr(survey, "EXTREMES", 3)
        monkeypatch.setattr(survey, "QUANTILES", 10)

    return lower


def flat(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, each in items for key, leaf in flat(each, f"{path}/{name}").items()}
    return {path: value}


def differences(found, expected):
    def is_same(a, b):
        return a == b or (isinstance(a, float) and isinstance(b, float) and a == pytest.approx(b, rel=1e-9))

    pairs = {key: (found.get(key), expected.get(key)) for key in found | expected}
    return "\n".join(f"{key}: {pair}" for key, pair in pairs.items() if not is_same(*pair))


def figures(result, is_drawn_alike=True):
    """How flat an optimum is, is told only if the thresholds on offer show it."""
    found = result.to_dict()
    differing = ("parts", "counted_in_passes", "flat_optimum")
    found["notes"] = [note for note in found["notes"] if note["code"] not in differing]
    if not is_drawn_alike:
        found["scores"][0]["expected"] = None
    return flat(found)


QUICK = [
    {"scores": "narrow", "threshold": 0.3, "where": ["shop!=web", "value>=5"], "missing": "0.5"},
]
THOROUGH = [
    {"scores": "falling", "lower": True, "weight": "v", "amount": "value", "date": "when", "threshold": -0.4321},
    {"max_fpr": 0.1, "prevalence": 0.001},
    {"scores": "narrow", "at_most": {"flagged": 200}, "optimize": "sensitivity"},
    {"count": "k", "date": "when", "capacity": 12, "period": "day", "where": "when>=2025-01-05"},
    {"weight": "v", "auc_interval": "delong"},
    {"amount": "value", "cost_fp": 2, "date": "when", "capacity": 30, "period": "week", "within_capacity": "always"},
    {"scores": "falling", "lower": True, "date": "when", "capacity": 9, "within_capacity": "average"},
    {"scores": "narrow", "missing_in": {"narrow": "0.3"}, "date": "when", "capacity": 20},
]


@pytest.mark.parametrize("keywords", [*QUICK, *(pytest.param(each, marks=pytest.mark.thorough) for each in THOROUGH)])
def test_the_results_equal_those_in_memory(folder, lower_limit, keywords):
    keywords = COLUMNS | {"as_is": "all"} | keywords
    whole = rl.evaluate(folder, **keywords)
    lower_limit()
    counted = rl.evaluate(folder, **keywords)
    assert len(counted.analysis.rankings[0].sweep) < len(whole.analysis.rankings[0].sweep) / 5
    is_drawn_alike = "weight" not in keywords
    assert not differences(figures(counted, is_drawn_alike), figures(whole, is_drawn_alike))
    if whole.scores[0].expected:
        assert counted.scores[0].expected["youden"].value == pytest.approx(
            whole.scores[0].expected["youden"].value, abs=0.02
        )


def test_every_threshold_is_an_observed_score_with_exact_counts_and_any_other_is_refused(folder, lower_limit):
    lower_limit()
    sweep = rl.evaluate(folder, **COLUMNS, as_is="all", threshold=1).analysis.rankings[0].sweep
    frame = simulated().dropna(subset=["y", "s"])
    is_flagged = frame.s.to_numpy() >= sweep.thresholds[1:, None]
    assert np.isin(sweep.thresholds[1:], frame.s).all()
    assert sweep.tp[1:].tolist() == (is_flagged @ frame.y).tolist()
    assert sweep.fp[1:].tolist() == (is_flagged @ (1 - frame.y)).tolist()
    with pytest.raises(InputError, match=r"have not been counted at -1\.234"):
        sweep.row_at(-1.234)


@pytest.mark.thorough
def test_parts_of_text_and_one_parquet_file_give_the_same(tmp_path, lower_limit):
    frame = simulated(1).assign(y=lambda rows: rows.y.map({0: "no", 1: "yes"}))
    frame.to_parquet(tmp_path / "one.parquet", row_group_size=1_100)
    texts = folder_of(frame.assign(when=frame.when.dt.strftime("%d/%m/%Y")), tmp_path / "texts", "csv")
    keywords = COLUMNS | {"date": "when", "where": "shop=north,web", "as_is": "all"}
    whole = flat(rl.evaluate(frame, **keywords).to_dict()["scores"])
    lower_limit()
    for path in (tmp_path / "one.parquet", texts):
        assert not differences(flat(rl.evaluate(path, **keywords).to_dict()["scores"]), whole)


@pytest.mark.thorough
def test_a_rule_is_exported_checked_and_reported_as_in_memory(folder, tmp_path, lower_limit):
    keywords = COLUMNS | {"scores": "narrow", "as_is": "all", "where": "shop!=web", "amount": "value", "date": "when"}
    next_month = folder_of(simulated(2), tmp_path / "next")
    rl.evaluate(folder, **keywords, export=tmp_path / "whole.json")
    checked = rl.check_rule(tmp_path / "whole.json", next_month, at_least={"auc": 0.6}, as_is="all")
    lower_limit()
    result = rl.evaluate(folder, **keywords, export=tmp_path / "counted.json")
    whole, counted = (json.loads((tmp_path / f"{name}.json").read_text()) for name in ("whole", "counted"))
    quantiles = counted["profile"]["quantiles"]
    whole["profile"]["quantiles"] = whole["chosen_on"]["digest"] = ANY
    assert counted == whole
    scores = simulated().dropna(subset=["y", "s", "shop"]).query("shop != 'web'").narrow
    for cut, share in quantiles:
        assert (scores <= np.float32(cut)).mean() == pytest.approx(share, rel=1e-5)
    again = rl.check_rule(tmp_path / "whole.json", next_month, at_least={"auc": 0.6}, as_is="all")
    assert not differences(figures(again), figures(checked))
    assert not differences(flat(again.drift.to_dict()), flat(checked.drift.to_dict()))
    assert f"Of the {ROWS:,} cases at the start" in flow_section(result).answer.text


def clean():
    rng = np.random.default_rng(3)
    y = (np.arange(ROWS) % 750 > 730).astype(int)  # the sample has no positive
    return pd.DataFrame({"y": y, "s": rng.random(ROWS) + y / 2})


@pytest.mark.parametrize(
    ("change", "keywords", "message"),
    [
        ({"y": lambda rows: rows.y.mask(rows.index.isin([700, 2900]), 9)}, {}, '"9" in 2 rows'),
        ({"s": lambda rows: rows.s.mask(rows.index.isin([700, 701, 2900]), -999)}, {}, "-999 in 3 rows"),
        ({"sample_weight": lambda rows: 50 - 49 * rows.y}, {}, "In a sample of .* looks like sampling weights"),
        ({"patient_id": lambda rows: rows.index // 3}, {}, 'does not work with groups, .* "patient_id"'),
        ({"card_id": lambda rows: rows.index.where(rows.y == 0, rows.index % 750)}, {}, "76 positives have only 19 "),
        ({"s": lambda rows: rows.s.where(rows.y == 0)}, {}, 'has a value in "s". Both'),
        ({"t": 1.0}, {"scores": ["s", "t"]}, "does not work with several scores"),
        ({}, {"risk": "s"}, "does not work with calibration"),
        ({}, {"optimize": "break_even"}, "does not work with a search for the break-even point"),
        ({}, {"save": "large.rarity"}, "does not work with a saved project"),
        ({"shop": "web"}, {"where": "shop=web,wbe"}, 'No row has "wbe"'),
    ],
)
def test_what_is_doubtful_is_asked_and_what_needs_single_rows_is_refused(
    tmp_path, lower_limit, change, keywords, message
):
    folder = folder_of(clean().assign(**change), tmp_path / "rows")
    lower_limit()
    with pytest.raises(InputError, match=message):
        rl.evaluate(folder, **COLUMNS | keywords)


@pytest.mark.parametrize("ending", ["parquet", pytest.param("csv", marks=pytest.mark.thorough)])
def test_cells_that_are_declared_missing_are_counted_and_ids_that_do_not_repeat_raise_no_doubt(
    tmp_path, lower_limit, ending
):
    frame = clean().assign(y=lambda rows: rows.y.map({0: "no", 1: "yes"}), card_id=[f"C{n:05}" for n in range(ROWS)])
    frame[""] = frame.card_id
    frame.loc[[700, 2900], "y"] = "unknown"
    frame.loc[[701, 702, 2901], "s"] = -999
    frame.loc[703, "s"] = np.nan
    frame.loc[[740, 741, 742, 2240, 2990], "card_id"] = None
    folder = folder_of(frame, tmp_path / "rows", ending)
    lower_limit()
    notes = rl.evaluate(folder, **COLUMNS, missing=["unknown", "-999"]).to_dict()["notes"]
    found = [note["text"].partition("emptied ")[2] for note in notes if note["code"] == "declared_missing"]
    assert sorted(found) == ['2 cells in "y".', '3 cells in "s".']


def test_the_range_of_a_flat_optimum_is_exact_or_absent(folder, lower_limit):
    def ranges():
        keywords = COLUMNS | {"as_is": "all", "optimize": "cost", "cost_fp": 1}
        results = (rl.evaluate(folder, **keywords, cost_fn=cost).to_dict() for cost in (8, 30))
        return {note["text"] for each in results for note in each["notes"] if note["code"] == "flat_optimum"}

    exact = ranges()
    lower_limit()
    assert ranges() < exact


@pytest.mark.thorough
def test_the_methods_name_the_gamma_variates_of_a_weighted_bootstrap(folder, lower_limit):
    keywords = COLUMNS | {"as_is": "all", "weight": "v"}
    assert "from a gamma distribution" not in rl.html_report(rl.evaluate(folder, **keywords))
    lower_limit()
    assert "from a gamma distribution" in rl.html_report(rl.evaluate(folder, **keywords))


def test_a_part_that_lacks_a_column_is_named_once(tmp_path, lower_limit):
    folder = folder_of(clean(), tmp_path / "rows")
    clean()[["y"]].to_parquet(folder / "part-3.parquet")
    lower_limit()
    with pytest.raises(InputError, match=r'^The part "part-3.parquet" does not have the columns .* lacks "s"'):
        rl.evaluate(folder, **COLUMNS)


def test_it_reports_progress_can_be_stopped_and_has_a_limit_on_the_positives(tmp_path, lower_limit, monkeypatch):
    folder = folder_of(clean(), tmp_path / "rows")
    lower_limit()

    def stop(words):
        if words == "Reading the file to count its negatives: 50%":
            raise KeyboardInterrupt

    token = watcher.set(stop)
    with pytest.raises(KeyboardInterrupt):
        rl.evaluate(folder, **COLUMNS)
    watcher.reset(token)
    monkeypatch.setattr(limits, "MAX_POSITIVES", 75)
    with pytest.raises(InputError, match="at most 75 positives"):
        rl.evaluate(folder, **COLUMNS)

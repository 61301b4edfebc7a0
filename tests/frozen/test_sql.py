"""The exported SQL, run in SQLite and DuckDB, against the evaluation, the rule file and the classifier."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import rarity_core as rl
from rarity_core.frozen.file import read_rule, rule_json


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def in_sqlite(sql, frame, declared=""):
    with closing(sqlite3.connect(":memory:")) as base:
        base.execute(f"CREATE TABLE t ({', '.join(f'{quoted(name)} {declared}' for name in frame)})")
        rows = zip(*([None if pd.isna(cell) else cell for cell in frame[name].tolist()] for name in frame), strict=True)
        base.executemany(f"INSERT INTO t VALUES ({', '.join('?' * frame.shape[1])})", rows)
        return np.array(base.execute(f"SELECT {sql} AS flagged FROM t").fetchall(), dtype=float)[:, 0]


def in_duckdb(sql, frame, casts=None):
    """NaN stays NaN here, where DuckDB would read that of pandas as NULL."""
    cells = {name: pa.array(frame[name], from_pandas=frame[name].dtype.kind != "f") for name in frame}
    duckdb.register("cells", pa.table(cells))
    typed = ", ".join(f"CAST({name} AS {kind}) AS {name}" for name, kind in (casts or {}).items())
    duckdb.sql(f"CREATE OR REPLACE TABLE t AS SELECT * {typed and f'REPLACE ({typed})'} FROM cells")
    flagged = np.array(duckdb.execute(f"SELECT {sql} AS flagged FROM t").fetchall(), dtype=float)[:, 0]
    assert duckdb.execute(f"SELECT COUNT(*) FROM t WHERE {sql} = 1").fetchall()[0][0] == np.nansum(flagged)
    return flagged


def in_python(rule, frame):
    reopened = rl.RuleClassifier(read_rule(rule_json(rule.rule)), labels=(0, 1), undecided=np.nan)
    return reopened.predict(frame)


def assert_every_form(rule, frame, expected):
    sql = rule.sql()
    np.testing.assert_array_equal(in_python(rule, frame), expected, "Python")
    np.testing.assert_array_equal(in_sqlite(sql, frame), expected, "SQLite")
    np.testing.assert_array_equal(in_duckdb(sql, frame), expected, "DuckDB")


def evaluated(frame, **keywords):
    """The rule, and what the evaluation itself did with each row."""
    result = rl.evaluate(frame, label="y", as_is="all", **keywords)
    return result.rule(), result.decisions(0)["flagged"].to_numpy(dtype=float, na_value=np.nan)


def widths(frame):
    narrow = frame.astype(dict.fromkeys(frame.select_dtypes("float"), "float32"))
    return frame, narrow, narrow.astype(dict.fromkeys(frame.select_dtypes("float"), "float64"))


def cases(seed, rows=240):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.3).astype(int)
    return pd.DataFrame(
        {
            "y": y,
            "p": (1 / (1 + np.exp(1 - 1.5 * y - rng.normal(size=rows)))).round(4),
            "crp": np.exp(rng.normal(y, 1)).round(2) + 0.25,
            "ph": rng.normal(7.4 - 0.04 * y, 0.04).round(2),
            "sex": rng.choice(["Female", "Male", "Not stated"], rows),
            "amount": rng.lognormal(4, 1, rows).round(2),
            "grade": np.array(["très bas", "low", "Élevé", "very high"])[rng.integers(0, 3, rows) + y],
        }
    )


SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.thorough) for seed in range(1, 4))]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("digits", [2, 17])
@pytest.mark.parametrize("chosen_on", range(3), ids=["64 bits", "32 bits", "widened"])
def test_a_threshold_flags_the_same_rows_in_any_width(seed, lower, digits, chosen_on):
    rng = np.random.default_rng([seed, lower, digits, chosen_on])
    values = rng.choice((rng.random(30) * 10.0 ** rng.integers(0, 4)).round(digits), 120)
    frames = widths(pd.DataFrame({"y": np.arange(120) % 2, "s": values}))
    own = frames[chosen_on]
    for row in range(3):
        rule, flagged = evaluated(own, scores="s", lower=lower, threshold=float(str(own["s"].to_numpy()[row])))
        np.testing.assert_array_equal(flagged, values <= values[row] if lower else values >= values[row])
        # Rounding to 32 bits loses digits, so such a rule says nothing of the number that was rounded.
        for frame in frames[1 if digits == 17 and chosen_on else 0 :]:
            assert_every_form(rule, frame, flagged)


@pytest.mark.parametrize("width", ["float32", "float64"])
def test_a_new_value_just_under_the_threshold_is_not_flagged(width):
    own = pd.DataFrame({"y": [0, 0, 1, 1], "s": np.array([0.1, 0.4, 0.7, 0.9], width)})
    rule, _ = evaluated(own, scores="s", threshold=0.7)
    new = [0.7, np.nextafter(0.7, 0), 0.69999999, 0.55, np.nan, np.inf, -np.inf, 1e308]
    assert_every_form(rule, pd.DataFrame({"s": new}), [1, 0, 0, 0, np.nan, 1, 0, 1])
    decimals = pd.DataFrame({"s": ["0.7", "0.699999999999", "0.700000000001", None]})
    np.testing.assert_array_equal(in_duckdb(rule.sql(), decimals, {"s": "DECIMAL(18, 12)"}), [1, 0, 1, np.nan])


def test_a_value_that_is_distinct_in_the_rules_own_data_stays_so():
    own = pd.DataFrame({"y": [0, 0, 1, 1], "s": [0.1, float(np.float32(0.7)), 0.7, 0.9]})
    rule, _ = evaluated(own, scores="s", threshold=0.7)
    assert_every_form(rule, own, [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("threshold", "neighbour"), [(100_000_010, 100_000_008), (0.1 + 0.2, 0.3), (1048576.25, 1048576.2)]
)
def test_a_round_neighbour_is_not_taken_for_a_32_bit_copy(threshold, neighbour):
    own = pd.DataFrame({"y": [0, 0, 1, 1], "s": [-100_000_001, -0.123456789012, threshold, 2e9]})
    rule, _ = evaluated(own, scores="s", threshold=threshold)
    assert_every_form(rule, pd.DataFrame({"s": [threshold, neighbour]}), [1, 0])


def test_other_files_are_tested_on_the_rows_that_the_rule_flags(tmp_path):
    _, narrow, wide = widths(pd.DataFrame({"y": [0, 0, 1, 1, 0, 1] * 5, "s": [0.1, 0.4, 0.7, 0.9, 0.7, 0.2] * 5}))
    rl.evaluate(narrow, label="y", scores="s", threshold=0.7, as_is="all", save=tmp_path / "a.rarity")
    wide.to_parquet(tmp_path / "wide.parquet")
    later = rl.evaluate(tmp_path / "a.rarity", with_data=wide, as_is="all")
    assert later.scores[0].counts == {"tp": 10, "fp": 5, "fn": 5, "tn": 10}


MODEL = {"combine": "m = log(crp) + ph + sex"}
BY_AMOUNT = {"amount": "amount", "optimize": "youden"}
ORDER = {"order": {"grade": ["très bas", "low", "Élevé", "very high"]}}
KINDS = {
    "rating": {"scores": "grade", **ORDER},
    "lower rating": {"scores": "grade", "lower": "grade", "threshold": "low", **ORDER},
    "model": {"scores": "m", **MODEL},
    "times amount": {"scores": "p × amount", "times_amount": "p", **BY_AMOUNT},
    "model times amount": {"scores": "m × amount", "times_amount": "m", **MODEL, **BY_AMOUNT},
    "platt": {"scores": "p calibrated", "calibrate": {"p": "platt"}},
    "isotonic": {"scores": "crp calibrated", "calibrate": {"crp": "isotonic"}},
    "falling": {"scores": "ph calibrated", "calibrate": {"ph": "platt"}},
    "calibrated rating": {"scores": "grade calibrated", "calibrate": {"grade": "isotonic"}, **ORDER},
    "calibrated model": {"scores": "m calibrated", "calibrate": {"m": "isotonic"}, **MODEL},
    **{
        f"{method} times amount": {
            "scores": "p calibrated × amount",
            "calibrate": {"p": method},
            "times_amount": "p calibrated",
            **BY_AMOUNT,
        }
        for method in ("platt", "isotonic")
    },
}


@pytest.mark.parametrize("seed", SEEDS[:2])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_score_flags_the_same_rows_in_any_width(kind, seed):
    frames = widths(cases(seed))
    rule, flagged = evaluated(frames[seed % 2], **KINDS[kind])
    assert 0 < flagged.sum() < len(flagged)
    for frame in frames:
        assert_every_form(rule, frame, flagged)
    new = cases(seed + 100)
    new.loc[::7, ["p", "crp", "ph", "grade"]] = np.nan
    expected = in_python(rule, new)
    assert np.isnan(expected).sum() == len(new[::7])
    for frame in widths(new):
        assert_every_form(rule, frame, expected)


def test_a_product_that_is_exactly_the_threshold_is_flagged_in_32_bits():
    own = pd.DataFrame({"y": [0, 0, 1, 1], "p": [0.1, 0.3, 0.7, 0.9], "amount": [10, 20, 100, 2_000_000_000]})
    rule, flagged = evaluated(own, scores="p × amount", times_amount="p", amount="amount", threshold=70)
    assert rule.threshold_ == pytest.approx(70, rel=1e-6)
    for frame in widths(own):
        assert_every_form(rule, frame, flagged)
    whole = pd.DataFrame({"p": np.array([1, 0, 1], "uint8"), "amount": [2**63 - 1, 2**63 - 1, 69]})
    assert_every_form(rule, whole, [1, 0, 0])


def test_a_model_gives_no_decision_where_it_has_no_risk():
    rule, _ = evaluated(cases(0), scores="m", missing_in={"ph": 99.9}, threshold=0.5, **MODEL)
    rows = [(0, 7.4, "Male"), (-1, 7.4, "Male"), (np.inf, 7.4, "Male"), (1, 99.9, "Male"), (1, 7.4, "other")]
    rows += [(1, 7.4, None), (1e30, 7.4, " not   STATED "), (1, 1e30, "female.")]
    for frame in widths(pd.DataFrame(rows, columns=["crp", "ph", "sex"]))[:2]:
        assert_every_form(rule, frame, [np.nan] * 6 + [1, 0])


def test_ratings_count_in_any_case_and_spacing():
    rule, _ = evaluated(cases(0), scores="grade", threshold="Élevé", **ORDER)
    words = ["ÉLEVÉ", "élevé\u00a0", "\tVery  High", "TRÈS BAS", "Low.", "", None]
    assert_every_form(rule, pd.DataFrame({"grade": words}), [1, 1, 1, 0, 0, np.nan, np.nan])


def test_numbers_held_as_text_are_compared_as_numbers():
    own = pd.DataFrame({"y": [0, 0, 0, 1, 1, 1], "s": ["<2", "3", "nil", "9", "10", "over"]})
    reading = {"lowest": "nil", "highest": "over", "missing": ["999", "not done"], "rank_limits": True}
    rule, _ = evaluated(own, scores="s", threshold=9, **reading)
    new = pd.DataFrame({"s": ["10", "9.0", "1e-3", "<2", "NIL", "Over", "999", "Not done", "NA", ""]})
    expected = [1, 1, 0, 0, 0, 1, *[np.nan] * 4]
    assert_every_form(rule, new, expected)
    np.testing.assert_array_equal(in_sqlite(rule.sql(), new, "TEXT"), expected)
    assert np.isnan(in_sqlite(rule.sql(), pd.DataFrame({"s": ["lost", "9,5"]}), "TEXT")).all()


def test_confidence_and_predicted_classes():
    own = pd.DataFrame({"y": ["no", "no", "yes", "yes"], "said": ["no", "no", "no", "yes"], "s": [0.9, 0.7, 0.6, 0.8]})
    rule, flagged = evaluated(own, scores="s", confidence_in={"s": "said"}, threshold=0.4)
    for frame in widths(own):
        assert_every_form(rule, frame, flagged)
    rule, _ = evaluated(own, scores="said", threshold=1)
    assert_every_form(rule, pd.DataFrame({"said": [True, False]}), [1, 0])


@pytest.mark.parametrize("where", ["ph>=7.35", "ph!=7.4", "sex=male,female", "sex!=Male", "grade>low", "day<=2025-02"])
def test_rows_outside_the_filter_get_no_decision(where):
    own = cases(0).assign(day=pd.date_range("2025-01-01", periods=240))
    rule, flagged = evaluated(own, scores="p", where=where, threshold=0.5, **ORDER)
    assert np.isnan(flagged).any()
    for frame in widths(own):
        np.testing.assert_array_equal(in_duckdb(rule.sql(), frame), flagged)
        assert_every_form(rule, frame.astype({"day": str}), flagged)


@pytest.mark.parametrize(
    "name", ["select", 'a "b"; DROP TABLE t; --', "it's */ 100% größer 値", "two\nlines", " a  b "]
)
def test_awkward_names_and_words_stay_text(name, tmp_path):
    words = ["o'clock", "*/ 1; --"]
    own = pd.DataFrame({"y": [0, 1, 0, 1], name: [words[0], words[1], words[1], words[1]]})
    tidy = name.replace("\n", " ").strip()
    rule, _ = evaluated(own, scores=tidy, order={tidy: words}, threshold=words[1], save=tmp_path / "a.rarity")
    assert_every_form(rule, own, [0, 1, 1, 1])
    assert rl.load_rule(tmp_path / "a.rarity").sql() == rule.sql()

"""The table of the patients' characteristics, against plain pandas and NumPy."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.project.description import Checks
from rarity_core.project.storage.held_data import held_text
from rarity_core.report.characteristics.columns import possible_columns
from rarity_core.report.characteristics.summary import quartiles
from rarity_core.report.contents import Report, report_of
from tests.helpers import csv_file, project_on
from tests.study.studies import evaluated, lesions, patients

RANDOM = np.random.default_rng(0)
STUDY = patients(120).assign(age=RANDOM.integers(30, 90, 120).astype(float))
STUDY.loc[::10, ["age", "sex"]] = None
PRIVATE = STUDY.assign(
    patient_id=np.arange(120) + 5000,
    surname=np.resize(["Abel", "Baker", "Cole"], 120),
    who=[f"Person {row % 60}" for row in range(120)],
    seen=pd.date_range("2025-01-01", periods=120).astype(str),
    history=np.resize(["Came in after a fall at home, with her daughter, and was confused", "Well"], 120),
    phone=RANDOM.integers(10**8, 10**9, 120),
)


def tables_of(report):
    (section,) = (each for each in report.sections if each.key == "characteristics")
    return [[[cell.strip() for cell in row] for row in table.to_numpy()] for table in section.tables]


def described(result, *columns):
    return tables_of(Report(result, checks=Checks(characteristics=columns or None)))


def median(values):
    return "{1:g} ({0:g} to {2:g})".format(*values.quantile([0.25, 0.5, 0.75]))


def share(values, value):
    return f"{(values == value).sum()} ({100 * (values == value).sum() / values.count():.1f})"


@pytest.mark.parametrize("seed", range(20))
def test_quartiles_with_counts_are_those_of_the_repeated_values(seed):
    rng = np.random.default_rng(seed)
    values, counts = rng.normal(size=seed + 1).round(1), rng.integers(1, 5, seed + 1)
    assert quartiles(values, counts) == pytest.approx(np.quantile(np.repeat(values, counts), [0.25, 0.5, 0.75]))


def test_by_outcome_and_beside_the_test():
    by_outcome, beside = described(evaluated(STUDY, threshold=0.5, test_where="centre=west"), "age", "sex")
    own, test = STUDY[STUDY.centre != "west"], STUDY[STUDY.centre == "west"]

    def expected(parts):
        return [
            ["age, median (IQR)", *(median(part.age) for part in parts)],
            ["Missing, n", *(str(part.age.isna().sum()) for part in parts)],
            ["sex, n (%)", *[""] * len(parts)],
            *([sex, *(share(part.sex, sex) for part in parts)] for sex in ("female", "male")),
            ["Missing, n", *(str(part.sex.isna().sum()) for part in parts)],
        ]

    parts = [own, own[own.y == 1], own[own.y == 0]]
    assert by_outcome == [["Cases, n", *(str(len(part)) for part in parts)], *expected(parts)]
    assert beside[1:] == [["y = 1, n (%)", share(own.y, 1), share(test.y, 1)], *expected([own, test])]


def test_a_count_equals_repeated_rows():
    counted = STUDY.assign(n=RANDOM.integers(0, 4, 120))
    repeated = counted.loc[counted.index.repeat(counted.n)].drop(columns="n").reset_index(drop=True)
    options = {"threshold": 0.5, "as_is": "all"}
    columns = ("age", "sex", "a")
    assert described(evaluated(counted, count="n", **options), *columns) == described(
        evaluated(repeated, **options), *columns
    )


def test_what_belongs_to_a_patient_is_counted_once():
    frame = lesions(40)
    frame["age"] = RANDOM.integers(30, 90, 40)[frame.patient]
    people = frame.groupby("patient").agg({"y": "max", "age": "first"})
    frame["age"] = frame.age.where(~frame.patient.duplicated(keep="last"))  # typed only once for each
    (table,) = described(evaluated(frame, group="patient", threshold=0.5), "a", "age")
    parts = [people, people[people.y == 1], people[people.y == 0]]
    assert table[0] == ["Patients, n", *(str(len(part)) for part in parts)]
    assert table[1] == ["age, median (IQR)", *(median(part.age) for part in parts)]
    assert table[2] == ["Cases, n", str(len(frame)), str(frame.y.sum()), str((frame.y == 0).sum())]


def test_censored_patients_are_described_too():
    frame = STUDY.assign(years=RANDOM.uniform(0, 10, 120).round(2))
    (table,) = described(evaluated(frame, time="years", horizon=4, threshold=0.5), "age")
    early = frame.years < 4
    sizes = [120, (early & (frame.y == 1)).sum(), (~early).sum(), (early & (frame.y == 0)).sum()]
    assert table[0][1:] == list(map(str, sizes))


def test_nothing_that_names_a_patient_is_listed_even_on_request(tmp_path):
    result = evaluated(PRIVATE, threshold=0.5, as_is="all")
    assert [row[0] for row in described(result)[0]] == ["Cases, n", "a, median (IQR)"]
    assert possible_columns(result, 100) == ["a", "b", "sex", "centre", "age"]
    for column in ("patient_id", "surname", "who", "seen", "history", "phone", "absent"):
        with pytest.raises(rl.InputError, match="cannot be among"):
            rl.save_report(result, tmp_path / "paper.docx", characteristics=column)


def test_a_few_cases_have_no_quartiles():
    frame = STUDY.assign(age=STUDY.age.where((STUDY.y == 0) | (STUDY.y.cumsum() < 4)))
    assert described(evaluated(frame, threshold=0.5), "age")[0][1][2] == "–"


def test_a_second_file_s_columns_are_found_under_their_names_and_saved():
    opened = project_on(STUDY, "y", "1", ["a"])
    later = patients(90, seed=3).assign(years_old=RANDOM.integers(30, 90, 90))
    opened.set_second_file("later.csv", csv_file(later))
    assert '"age"' not in held_text(opened)
    opened.set("second_file", replace(opened.project.second_file, scores=(("age", "years_old"),)))
    opened.set("checks.characteristics", ("age",))
    assert tables_of(report_of(opened))[1][2] == ["age, median (IQR)", median(STUDY.age), median(later.years_old)]
    assert '"age"' in held_text(opened) and '"years_old"' in held_text(opened) and '"sex"' not in held_text(opened)

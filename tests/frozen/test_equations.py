"""Reading a published equation, and using it as a frozen rule."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import rarity_core as rl
from rarity_core.data.reading import read_table
from rarity_core.frozen.equations import equation_of, require_risks
from rarity_core.messages import InputError
from tests.frozen.patients import applied, patients
from tests.frozen.test_sql import assert_every_form

TABLE = read_table(b"age,crp,heart rate,sex,CD4+,zero,smoker\n70,4,80,Male,2,0,Yes\n50,9,60,female,3,1,No\n", "two.csv")
AGE, CRP, MALE = np.array([70, 50]), np.array([4, 9]), np.array([1, 0])
FORMS = {
    "m = −6·1 + 0·05 × Age – 0.7 ln(CRP).": -6.1 + 0.05 * AGE - 0.7 * np.log(CRP),
    "logit(p) = -2 + 0.01 x heart rate + 0.1*CD4+ + log₁₀(crp)": -2 + np.array([1, 0.9]) + np.log10(CRP),
    "ln(p/(1-p)) = 1.2×10⁻³ (age − 60)² - √(crp)": 1.2e-3 * (AGE - 60) ** 2 - CRP**0.5,
    "m = -1 + 0.5 smoker": -1 + 0.5 * MALE,
    "m = -crp^2/100 + 2^-1 + 2^3^0": -(CRP**2) / 100 + 2.5,
    "0.4*sex == “male” + 0.01*age*(sex ≠ male) - (age ≥ 70)": 0.4 * MALE + 0.01 * AGE * (1 - MALE) - MALE,
    "m = [(age/crp) > 6] + min(age, 60)/100 - -1": MALE + np.minimum(AGE, 60) / 100 + 1,
    "risk = 1/(1 + exp(-(-3 + 0.04*age)))": -3 + 0.04 * AGE,
    "risk = 100 × e^(0.01 age)/(1 + e^(0.01 age))": 0.01 * AGE,
    "risk = 1 - 0.9^exp(0.01*age)": np.log(0.9 ** -np.exp(0.01 * AGE) - 1),
}
FAULTS = {
    "m = 1 + 0,05*age": r"0▶,05.*decimal point",
    "m = 1 + 2*agee": r'▶agee.*Did you mean "age"',
    "m = 1 + (age - 60": r"▶\(age.*not closed",
    "m = 1 + 0.1*age 0.2*crp": r"▶0.2.*sign",
    "m = 1 + 0.1*age (years)": "Leave out units",
    "m = 1/2 age": "sign",
    "m = 1 + (0.4*age > 65)": "brackets of its own",
    "m = 1 + 0.4*age > 65": "brackets of its own",
    "m = 1 + 0.4*sex": "holds categories",
    'm = 1 + (sex == "M")': "whose values are",
    "m = __import__('os')": "no function",
    "m = exp(0.1*age)": "only the log-odds",
    "m = 3": "names no column",
    "age = crp": "already has a column",
    "m = 1 + log(zero)": r'ln\(zero\) has no value in row 2, where "zero" is 0',
    "m = age/zero": "has no value",
    f"m = {'(' * 500}age": "nested at most",
    f"m = {'age*' * 500}1": "at most 30 factors",
    f"m = {'age+' * 5000}1": "5,000 characters",
}


@pytest.mark.parametrize("text", FORMS)
def test_it_is_read_as_a_paper_prints_it_and_reads_back_the_same(text):
    equation = equation_of(text, TABLE)
    assert equation.values(TABLE)[0] == pytest.approx(expit(FORMS[text]))
    assert equation_of(equation.typed, TABLE) == equation


@pytest.mark.parametrize("text", FAULTS, ids=lambda text: text[:30])
def test_a_fault_is_pointed_at(text):
    with pytest.raises(InputError, match=FAULTS[text]):
        require_risks(equation_of(text, TABLE), TABLE)


EQUATION = 'm = 1 + 0.9*log10(crp) - 0.001*max(albumin, 35)^2 + 0.3*(sex == "M") + logit(risk)/sqrt(crp) + (crp > 20)'


def test_its_rule_decides_alike_in_every_form():
    rule = rl.evaluate(patients(), label="ill", equation=EQUATION, threshold=0.7).rule()
    new = patients(1)
    new.loc[0, "crp"], new.loc[1, "sex"], new.loc[2, "albumin"], new.loc[3, "risk"] = 0, "X", np.nan, 1
    with np.errstate(all="ignore"):
        x = 1 + 0.9 * np.log10(new.crp) - 0.001 * new.albumin.clip(35) ** 2 + 0.3 * (new.sex == "M") + (new.crp > 20)
        risks = expit(x + np.log(new.risk / (1 - new.risk)) / new.crp**0.5)
    assert_every_form(rule, new, (risks >= 0.7).astype(float).mask(new.index < 3).to_numpy())
    assert {note.code for note in applied(rule.rule, new).notes} == {"no_risk", "unseen_categories"}


@pytest.mark.thorough
def test_it_is_saved_checked_and_tested_under_other_headings(tmp_path, rarity, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients().to_csv("first.csv", index=False)
    patients(1).rename(columns={"crp": "CRP mg/L"}).to_csv("next.csv", index=False)
    rl.evaluate("first.csv", label="ill", equation=EQUATION, save="a.rarity", export=["a.json", "a.txt"])
    expected = rl.evaluate(patients(1), label="ill", equation=EQUATION).scores[0].calibration.slope
    later = rl.evaluate("a.rarity", with_data="next.csv", renamed={"crp": "CRP mg/L"})
    assert later.scores[0].calibration.slope == expected
    assert "log10(crp)" in (tmp_path / "a.txt").read_text()
    rarity("apply", "a.json", "next.csv", "--renamed", "crp=CRP mg/L", "--out", "flags.csv")
    counts = later.scores[0].counts
    assert pd.read_csv("flags.csv").flagged.sum() == counts["tp"] + counts["fp"]

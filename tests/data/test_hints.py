"""What the Data page proposes from headings and words."""

import numpy as np
import pandas as pd
import pytest

from rarity_core.data.orders import proposed_order, words_among_numbers
from rarity_core.data.reading import from_frame, read_table
from rarity_core.evaluation.proposal import looks_like_features, propose_roles


def column_of(values):
    return read_table("\n".join(["y,x", *(f"1,{value}" for value in values)]).encode(), "t.csv")


@pytest.mark.parametrize(
    "order",
    [
        ("2", "3", "4a", "4b", "5"),
        ("negative", "trace", "1+", "2+"),
        ("<1:10", "1:20", "1:160", "1:1280"),
        ("mild", "moderate", "severe"),
        ("stage II", "stage IV", "stage IX"),
    ],
)
def test_ratings_are_put_in_their_usual_order(order):
    assert proposed_order(column_of(reversed(order)), "x") == order


def test_words_that_say_nothing_of_their_place_get_no_order():
    assert proposed_order(column_of(["red", "amber", "green"]), "x") is None


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (["18.2", "Undetermined", "31.5", "Undetermined"], ("Undetermined",)),
        (["+1", "-", "+2"], ("-",)),
        (["2", "3", "4a"], ()),
        (["low", "high", "medium"], ()),
    ],
)
def test_words_among_numbers_are_found_and_grades_are_not(values, words):
    assert words_among_numbers(column_of(values), "x") == words


@pytest.mark.parametrize(
    ("columns", "amount", "date"),
    [
        ({"TransactionAmt": [5.5, 20], "paid_on": ["2025-01-01", "2025-01-02"]}, "TransactionAmt", "paid_on"),
        ({"amount": [5.5, 20], "date": ["01/02/2025", "03/02/2025"]}, "amount", "date"),
        ({"amount": [-5.5, 20], "date": ["2025-01-01", "2025-01-02"]}, None, "date"),
        ({"blood_loss_amount": [5.5, 20], "date_of_birth": ["1950-01-01", "1960-01-02"]}, None, None),
        ({"date": ["01/02/2025", "03/02/2025"]}, None, None),
    ],
)
def test_only_plain_amounts_and_dates_are_proposed(columns, amount, date):
    roles = propose_roles(from_frame(pd.DataFrame({"label": [0, 1], "score": [0.1, 0.7], **columns})))
    assert (roles.amount, roles.date, roles.scores) == (amount, date, ("score",))


@pytest.mark.parametrize(("rows", "columns", "is_data_set"), [(150, 12, False), (150, 30, True), (1500, 8, True)])
def test_a_small_study_is_not_taken_for_a_data_set(rows, columns, is_data_set):
    frame = pd.DataFrame(np.random.default_rng(0).random((rows, columns))).add_prefix("x")
    table = from_frame(frame.assign(outcome=np.arange(rows) % 2))
    assert looks_like_features(table, propose_roles(table)) == is_data_set


@pytest.mark.parametrize(
    ("rows", "row_id", "label", "worded", "is_data_set"),
    [
        (900, "customer_id", "churn", ["region", "plan"], True),
        (120, "id", "Attrition", [], True),
        (120, "AccountID", "y", [], True),
        (400, "id", "target", ["colour", "shop"], True),
        (400, "id", "target", ["sex", "site"], False),
        (400, "patient_id", "y", ["smoker", "diabetes"], False),
        (400, "id", "disease", ["smoker", "diabetes"], False),
    ],
)
def test_features_are_told_from_markers_by_what_the_rows_are(rows, row_id, label, worded, is_data_set):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((rows, 4))).add_prefix("x").assign(**{row_id: range(rows)})
    frame = frame.assign(**{name: rng.choice(["a", "b", "c"], rows) for name in worded})
    table = from_frame(frame.assign(**{label: np.arange(rows) % 2}))
    assert looks_like_features(table, propose_roles(table)) == is_data_set


def test_a_few_refunds_do_not_hide_the_amount_and_its_date():
    frame = pd.DataFrame({"fraud": np.arange(60) % 2, "score": np.arange(60) / 60, "paid_on": "2025-01-31"})
    roles = propose_roles(from_frame(frame.assign(amount=[-9.5, 1, -20, 1, -3, *range(55)])))
    assert (roles.amount, roles.date) == ("amount", "paid_on")

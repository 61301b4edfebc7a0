"""A user's own learner, methods and folds, against scikit-learn on the same folds."""

import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import (
    GroupKFold,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import rarity_core as rl
from tests.helpers import blobs, mixed

pytestmark = pytest.mark.usefixtures("in_process")
FOLDS = StratifiedKFold(3, shuffle=True, random_state=1)


def aucs(found):
    return {each["key"]: each["auc"]["value"] for each in found.to_dict()["methods"]}


def expected(model, x, y, cv=FOLDS, **keywords):
    return pytest.approx(cross_val_score(model, x, y, cv=cv, scoring="roc_auc", **keywords).mean(), abs=1e-9)


def test_a_pipeline_gets_the_raw_columns_and_methods_act_before_its_last_step():
    x = mixed().assign(remark=lambda frame: [f"case {row} seen {'late' * y}" for row, y in enumerate(frame.y)])
    y = x.pop("y")
    x.loc[::2, "remark"] = [f"case {row}" for row in range(100)]
    columns = make_column_transformer(
        (SimpleImputer(), ["x0", "x1"]), (OneHotEncoder(), ["colour"]), (CountVectorizer(vocabulary=["late"]), "remark")
    )
    model = LogisticRegression()
    other = make_pipeline(columns, LinearSVC())
    methods = ["smote", SMOTE(k_neighbors=2, random_state=5), SelectKBest(k=2), other]
    found = rl.compare(x, y, learner=make_pipeline(columns, model), methods=methods, cv=FOLDS)
    assert aucs(found) == {
        "none": expected(make_pipeline(columns, model), x, y),
        "smote": expected(make_pipeline(columns, SMOTE(random_state=0), model), x, y),
        "SMOTE": expected(make_pipeline(columns, methods[1], model), x, y),
        "SelectKBest": expected(make_pipeline(columns, methods[2], model), x, y),
        "LinearSVC": expected(other, x, y),
    }
    assert [each["own_learner"] for each in found.to_dict()["methods"]] == [None] * 4 + ["its own LinearSVC"]


@pytest.mark.parametrize(
    "cv",
    [
        TimeSeriesSplit(3, gap=5),
        StratifiedShuffleSplit(3, test_size=0.3, random_state=0),
        RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0),
        GroupKFold(3),
        [(np.arange(100), np.arange(100, 200)), (np.arange(100, 200), np.arange(100))],
    ],
    ids=lambda cv: type(cv).__name__,
)
def test_any_splitter_on_arrays(cv):
    x = blobs(50, 150).to_numpy()
    x, y = x[:, :3], x[:, 3].astype(int)
    groups = np.arange(200) // 4 if isinstance(cv, GroupKFold) else None
    forest = RandomForestClassifier(5, random_state=0)
    learner = make_pipeline(FunctionTransformer(lambda rows: rows[:, :2]), forest)
    found = rl.compare(x, y, learner=learner, methods="class_weight", cv=cv, group=groups)
    assert aucs(found)["none"] == expected(learner, x, y, cv, groups=groups)
    splits = cv if isinstance(cv, list) else cv.split(x, y, groups)
    repeats = range(1, len(found.comparison.protocol.rounds) + 1)
    assert sum(len(found.held_out(repeat=each)) for each in repeats) == sum(len(test) for _, test in splits)
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()


def test_an_own_sampler_may_share_a_key_with_ours_and_follows_our_preparation():
    x = blobs()
    y = x.pop("y")
    sampler = SMOTE(k_neighbors=1, random_state=3)
    found = rl.compare(x, y, methods={"smote": sampler}, cv=FOLDS)
    assert aucs(found)["smote"] == expected(make_pipeline(StandardScaler(), sampler, LogisticRegression()), x, y)


def test_what_cannot_be_sent_or_fitted_fails_alone_with_its_reason():
    lock = threading.Lock()
    methods = {
        "locked": FunctionTransformer(lambda rows: rows if lock else None),
        "gaps": LogisticRegression(),
        "regressor": LinearRegression(),
        "class": SMOTE,
        "nothing": object(),
        "smotenc": "smotenc",
    }
    found = rl.compare(mixed(), label="y", methods=methods, repeats=1).to_dict()["methods"]
    assert [each["status"] for each in found] == ["ok", *["failed"] * 5, "ok"]
    causes = ("cannot pickle '_thread.lock'", "could not convert string", "gives no scores", "SMOTE()", "cannot clone")
    for each, cause in zip(found[1:], causes, strict=False):
        assert cause in each["reason"]


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"learner": LinearRegression()}, "gives no scores"),
        ({"learner": LogisticRegression(), "tune": True}, "GridSearchCV"),
        ({"learner": LogisticRegression(), "save": "never.rarity"}, "holds no code"),
        ({"cv": FOLDS, "repeats": 2}, "makes the folds itself"),
        ({"cv": GroupKFold(3)}, "No folds came from GroupKFold"),
        ({"cv": [(np.arange(200), np.arange(100))] * 2}, "also trains on"),
        ({"methods": {"none": SMOTE()}}, "is taken"),
    ],
)
def test_what_cannot_work_is_refused(keywords, words):
    with pytest.raises(rl.InputError, match=words):
        rl.compare(blobs(), label="y", **keywords)


@pytest.mark.thorough
def test_a_class_from_a_script_and_one_from_a_module_beside_it_reach_real_workers(tmp_path):
    (tmp_path / "helpers_of_mine.py").write_text("def doubled(x):\n    return 2 * x\n")
    (tmp_path / "script.py").write_text(
        "import rarity_core as rl\n"
        "from helpers_of_mine import doubled\n"
        "from sklearn.naive_bayes import GaussianNB\n"
        "from sklearn.preprocessing import FunctionTransformer\n"
        "class Mine(GaussianNB):\n    pass\n"
        "x = rl.load_sample('wdbc')\n"
        "found = rl.compare(x, x.pop('diagnosis'), positive='malignant', learner=Mine(),\n"
        "                   methods=[FunctionTransformer(doubled)], cv=2, repeats=1, jobs=1)\n"
        "print([each['status'] for each in found.to_dict()['methods']])\n"
    )
    ran = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert ran.stdout.strip() == "['ok', 'ok']", ran.stderr


def test_a_result_prints_briefly_keeps_the_index_and_escapes_names():
    frame = blobs().set_axis([f"p{row}" for row in range(200)])
    frame.iloc[0, -1] = np.nan
    found = rl.compare(frame, label="y", methods={"<b>": SMOTE()}, folds=2)
    assert len(repr(found)) < 1200 and found.verdict.headline in repr(found)
    assert "&lt;b&gt;" in found._repr_html_() and "<th><b>" not in found._repr_html_()
    held_out = found.held_out(keep_index=True)
    assert held_out.index.tolist() == frame.index[1:].tolist()
    assert found.counts().query("method == 'none'")[["tp", "fn"]].sum().sum() == 5 * frame.y.sum()


def test_the_refitted_model_reads_raw_rows_and_answers_in_the_user_s_labels():
    x = mixed()
    y = x.pop("y").map({1: "fraud", 0: "genuine"})  # the positive class sorts first
    found = rl.compare(x, y, positive="fraud", methods=["smotenc+threshold_moving"], folds=2, repeats=1)
    plain = found.refit("none")
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["x0", "x1", "x2"]),
        (OneHotEncoder(handle_unknown="ignore"), ["colour"]),
    )
    oracle = make_pipeline(columns, LogisticRegression(tol=1e-8)).fit(x, y)
    new = x.assign(colour=x.colour.replace("blue", "green"), extra=1).iloc[:, ::-1]
    assert plain.classes_.tolist() == oracle.classes_.tolist()
    assert plain.predict_proba(new) == pytest.approx(oracle.predict_proba(new), abs=2e-3)
    assert plain.predict_proba(x.to_numpy()[:1]) == pytest.approx(plain.predict_proba(x)[:1])

    moved = pickle.loads(pickle.dumps(found.refit("threshold_moving+smotenc")))
    assert moved.threshold_ != 0.5
    assert (moved.predict(x) == "fraud").tolist() == (moved.score_samples(x) >= moved.threshold_).tolist()
    assert set(found.refit("none", threshold=0).predict(x)) == {"fraud"}
    assert cross_val_score(clone(plain), x, y, cv=2, scoring="roc_auc").mean() > 0.7
    with pytest.raises(rl.InputError, match='needs the columns "x1"'):
        plain.predict(x.drop(columns="x1"))


def test_a_refitted_own_pipeline_is_that_pipeline_on_all_the_rows():
    x = blobs()
    y = x.pop("y").astype(bool)
    sampler = SMOTE(random_state=0)
    model = rl.compare(x, y, learner=LogisticRegression(), methods={"mine": sampler}, cv=FOLDS).refit("mine")
    oracle = make_pipeline(sampler, LogisticRegression()).fit(x, y)
    assert model.predict_proba(x) == pytest.approx(oracle.predict_proba(x))
    assert model.predict(x).tolist() == oracle.predict(x).tolist()


def test_the_search_takes_arrays_and_gives_a_model(monkeypatch):
    monkeypatch.setattr("rarity_core.project.fits.store.METHODS", ["smote", "random_under"])
    x = blobs()
    found = rl.search(x.iloc[:, :3].to_numpy(), x.y, learner=LogisticRegression(), budget=60)
    assert found.table().method[0] == found.winners[0] and found.verdict.headline in repr(found)
    assert set(found.refit(found.winners[0]).predict(x.iloc[:, :3].to_numpy())) == {0, 1}


def test_objects_without_a_seed_follow_the_comparison_s():
    x = blobs()
    y = x.pop("y")
    forest = RandomForestClassifier(5)
    found = rl.compare(x, y, learner=forest, methods=[SMOTE()], cv=FOLDS, seed=3)
    assert forest.random_state is None
    seeded = make_pipeline(SMOTE(random_state=3), RandomForestClassifier(5, random_state=3))
    assert aucs(found)["SMOTE"] == expected(seeded, x, y)


@pytest.mark.parametrize(("common", "rare"), [("ok", "fraud"), (1, 0), (1, 2)])
def test_weights_and_targets_are_given_by_the_user_s_own_labels(common, rare):
    x = blobs()
    y = np.where(x.pop("y"), rare, common)
    model = LogisticRegression(class_weight={rare: 9, common: 1})
    sampler = SMOTE(sampling_strategy={rare: 60}, random_state=0)
    found = rl.compare(x, y, positive=rare, learner=model, methods=[sampler], cv=FOLDS)
    assert aucs(found) == {"none": expected(model, x, y), "SMOTE": expected(make_pipeline(sampler, model), x, y)}
    assert found.refit("none").predict(x.to_numpy()).tolist() == model.fit(x, y).predict(x).tolist()


def test_cleaning_samplers_take_a_pipeline_s_sparse_columns():
    x = blobs().round()
    y = x.pop("y")
    learner = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression())
    found = rl.compare(x, y, learner=learner, methods=["tomek", "enn", "one_sided", "smote_enn"], cv=FOLDS)
    assert {each["status"] for each in found.to_dict()["methods"]} == {"ok"}

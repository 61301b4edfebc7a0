"""Write the scored samples: each row's prediction comes from a model that was not trained on it.

Run from the project's root: python scripts/score_samples.py
"""

from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

FOLDER = Path(__file__).parents[1] / "sample_data"
SAMPLES = {
    "heart_scored": ("heart_cleveland", "disease", "present", ["age", "sex", "max_heart_rate"]),
    "yeast_scored": ("yeast_me2", "site", "ME2", ["mcg", "gvh", "alm"]),
}


def scored(source: str, label: str, positive: str, context: list[str]) -> pd.DataFrame:
    data = pd.read_csv(FOLDER / f"{source}.csv")
    prepare = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    models = {
        "logistic_model": LogisticRegression(max_iter=1000),
        "random_forest": RandomForestClassifier(300, min_samples_leaf=3, random_state=0),
    }
    result = data[[*context, label]].copy()
    for name, model in models.items():
        result[name] = cross_val_predict(
            make_pipeline(prepare, model),
            data.drop(columns=label),
            data[label] == positive,
            cv=StratifiedKFold(10, shuffle=True, random_state=0),
            method="predict_proba",
        )[:, 1].round(4)
    return result


def scored_glass() -> pd.DataFrame:
    """A probability for each class. The rarest has nine rows, which allows nine folds."""
    data = pd.read_csv(FOLDER / "glass.csv")
    forest = RandomForestClassifier(300, min_samples_leaf=3, random_state=0)
    folds = StratifiedKFold(9, shuffle=True, random_state=0)
    chances = cross_val_predict(forest, data.drop(columns="type"), data["type"], cv=folds, method="predict_proba")
    columns = [f"p_{name.replace(' ', '_').replace('-', '_')}" for name in sorted(data["type"].unique())]
    return data[["type"]].join(pd.DataFrame(chances.round(4), columns=columns))


if __name__ == "__main__":
    scored_glass().to_csv(FOLDER / "glass_scored.csv", index=False, lineterminator="\n")
    for key, recipe in SAMPLES.items():
        scored(*recipe).to_csv(FOLDER / f"{key}.csv", index=False, lineterminator="\n")

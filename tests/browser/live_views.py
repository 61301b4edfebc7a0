"""Each live view with counts in the millions and long names, mounted as a notebook mounts it."""

import json

import pandas as pd

import rarity_core as rl
from rarity_core.data.samples import FOLDER
from tests.labels.studies import news

SCORE = "High-sensitivity cardiac troponin T at presentation, second assay"
RIVAL = "High-sensitivity cardiac troponin I after three hours"
PRESENT = "Myocardial infarction within thirty days"
ABSENT = "Discharged without any cardiac event"
# It stands in for anywidget: `sent` holds the messages, and `answer` is the kernel's reply.
MOUNT = """async ([source, text]) => {
    const module = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    const listeners = new Set();
    let payload = JSON.parse(text);
    window.sent = [];
    window.answer = () => {
        payload = { ...payload, serial: sent.at(-1).serial };
        listeners.forEach((listener) => listener());
    };
    const model = {
        get: () => payload,
        send: (message) => sent.push(message),
        on: (_, listener) => listeners.add(listener),
        off: (_, listener) => listeners.delete(listener),
    };
    module.default.render({ model, el: document.querySelector("main") });
}"""


def sample(key):
    return pd.read_csv(FOLDER / f"{key}.csv")


def millions():
    frame = sample("heart_scored").rename(columns={"logistic_model": SCORE, "random_forest": RIVAL})
    frame = frame.assign(disease=frame.disease.map({"present": PRESENT, "absent": ABSENT}), people=81_234)
    return rl.evaluate(frame, label="disease", positive=PRESENT, scores=[SCORE, RIVAL], count="people")


def queue():
    frame = sample("payments").iloc[::4].rename(columns={"champion_score": SCORE})
    frame = frame.assign(amount=1000 * frame.amount)
    return rl.evaluate(frame, label="is_fraud", scores=SCORE, amount="amount", date="date", cost_fp=15_000)


def follow_up():
    frame = sample("cohort").head(200).rename(columns={"blood_marker": SCORE}).replace("relapse", PRESENT)
    roles = {"label": "outcome", "positive": PRESENT, "time": "years", "censored": "censored"}
    return rl.evaluate(frame, **roles, scores=SCORE, horizon=5, threshold=10)


def classes():
    frame = sample("glass_scored").replace("container", PRESENT).rename(columns={"p_container": f"p_{PRESENT}"})
    columns = {name: "p_" + name.replace(" ", "_").replace("-", "_") for name in frame.type.unique()}
    columns[PRESENT] = f"p_{PRESENT}"
    return rl.evaluate(frame.assign(pieces=81_234), label="type", class_scores=columns, count="pieces")


def stages():
    frame = sample("fibrosis").rename(columns={"stiffness": SCORE}).replace({"none": ABSENT, "severe": PRESENT})
    order = [ABSENT, "mild", PRESENT]
    return rl.evaluate(frame.assign(people=81_234), label="fibrosis", scores=SCORE, stages=order, count="people")


def labels():
    frame = news().rename(columns={"sport": PRESENT, "p_sport": SCORE})
    return rl.evaluate(frame, label_scores={PRESENT: SCORE, "law": "p_law", "art": "p_art"})


def segments():
    frame = sample("countries").iloc[::3].replace("Northland", ABSENT).rename(columns={"score": SCORE})
    rule = {"optimize": "sensitivity", "at_most": {"flagged": 100}}
    return rl.evaluate(frame, label="is_fraud", scores=SCORE, segment="country", **rule)


def comparison():
    methods = ["random_under", "random_under+recalibrate", "borderline1+recalibrate", "threshold_moving"]
    frame = sample("heart_scored")[["age", "max_heart_rate", "disease"]]
    return rl.compare(frame, label="disease", positive="present", methods=methods, folds=2, repeats=1)


OTHER_VIEWS = (queue, follow_up, classes, stages, labels, segments)


def mount(page, result):
    widget = rl.explore(result)
    page.set_content(f'<!doctype html><style>{widget._css}</style><body style="margin: 8px"><main></main>')
    page.evaluate(MOUNT, [str(widget._esm), json.dumps(widget._payload)])

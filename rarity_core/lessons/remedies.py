"""Lessons on judging a remedy: against a moved threshold, and without a leak."""

from functools import lru_cache

import numpy as np

from rarity_core.comparison.folds import protocol_of
from rarity_core.comparison.protocol import Plan
from rarity_core.comparison.results import Comparison
from rarity_core.comparison.run import Run
from rarity_core.comparison.verdict import difference_text, judgement
from rarity_core.data.dataset import Dataset
from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import Sweep, sweep_of
from rarity_core.figures import comparison as figures
from rarity_core.figures.parts import roc_curves
from rarity_core.inference.delong import auc_estimate
from rarity_core.inference.intervals import Intervals
from rarity_core.lessons.lesson import SEED, Chart, Lesson, Question, Scene, State, Step, choice
from rarity_core.lessons.made_up import features_of
from rarity_core.methods.catalogue import METHODS
from rarity_core.methods.choice import choices_of
from rarity_core.methods.learners import LEARNERS
from rarity_core.parallel.pool import InProcess

METHOD = choice("method", "Remedy", {key: METHODS[key].name for key in ("smote", "random_under", "random_over")})
LEARNER = choice("learner", "Learner", {"logistic": "Strong here: logistic", "knn": "Weak here: five neighbours"})
SAMPLER = choice("sampler", "Oversampler", {key: METHODS[key].name for key in ("smote", "random_over")})
FLEXIBLE = choice("model", "Learner", {key: LEARNERS[key].name for key in ("svm", "tree", "knn", "logistic")})


def _compare(dataset: Dataset, keys: list[str], plan: Plan) -> Comparison:
    return Run(protocol_of(dataset, plan), choices_of(keys), InProcess()).comparison()


@lru_cache(30)
def _remedied(method: str, learner: str, seed: int) -> Comparison:
    y = np.arange(3000) < 120
    x = np.random.default_rng(seed).normal(size=(len(y), 4)) + 0.85 * y[:, None]
    return _compare(features_of(x, y), [method], Plan(learner, seed=seed))


def remedied(state: State) -> Comparison:
    return _remedied(state[METHOD], state[LEARNER], state[SEED])


def _space(state: State) -> Scene:
    comparison = remedied(state)
    untreated, treated = comparison.fitted
    facts = [
        (
            f"{item.name} finds",
            f"{item.estimate('sensitivity').value:.0%}",
            f"With {item.estimate('fpr').value:.1%} false alarms.",
        )
        for item in (untreated, treated)
    ]
    figure = figures.roc_space(comparison, spread=None).update_traces(visible=False, selector={"name": "Convex hull"})
    if state.revealed:
        moved = comparison.moved_sensitivity(treated).mean()
        facts.append(("Untreated, threshold moved", f"{moved:.0%}", f"With the false alarms of {treated.name}."))
    else:
        figure.update_traces(visible=False, selector=lambda trace: trace.mode == "lines" and trace.name != "Guessing")
    return Scene(Chart(figure, "The two models in ROC space"), facts)


def _moving(state: State) -> tuple[int, str]:
    comparison = remedied(state)
    gain = comparison.gains[state[METHOD]]
    why = f"At equal false alarms the remedy changes the sensitivity by {difference_text(gain)}: {judgement(gain)}."
    if abs(gain.estimate.value) < 0.1:
        return 1, why
    if gain.estimate.value > 0:
        return 0, why
    return 2, why


def _ranking(state: State) -> Scene:
    comparison = remedied(state)
    change = comparison.differences("auc")[state[METHOD]]
    facts = [(f"AUC, {item.name}", f"{item.estimate('auc').value:.3f}", "") for item in comparison.fitted]
    facts.append(("Difference", difference_text(change), judgement(change).capitalize()))
    return Scene(_space(state).picture, facts)


def _risks(state: State) -> Scene:
    comparison = remedied(state)
    facts = [("Really positive", f"{comparison.protocol.dataset.y.mean():.0%}", "")]
    facts += [(f"Mean risk, {item.name}", f"{item.estimate('mean_risk').value:.0%}", "") for item in comparison.fitted]
    return Scene(Chart(figures.calibration(comparison), "Observed against predicted risk"), facts)


THRESHOLD = Lesson(
    key="remedy",
    title="Resample, or move the threshold?",
    steps=(
        Step(
            title="Resampling finds many more",
            text="With 4% positives, the untreated model flags few. Trained on resampled rows, it finds far more. Now "
            "take the untreated model, and lower its threshold until it raises as many false alarms.",
            scene=_space,
            controls=(METHOD,),
            question=Question("How many will it find?", ("Far fewer", "About as many", "Far more"), _moving),
            start={"learner": "logistic"},
        ),
        Step(
            title="A weak learner can gain",
            text="Five neighbours seldom include a rare row, so that learner gives most rows the same score. "
            "Undersampling lifts its curve. The strong learner's curve hardly moves.",
            scene=_ranking,
            controls=(LEARNER, METHOD, SEED),
            start={"learner": "knn", "method": "random_under"},
        ),
        Step(
            title="The price: risks that are too high",
            text="A model trained on even classes believes that half of all cases are positive. Its risks are "
            "inflated. A moved threshold leaves them as they were.",
            scene=_risks,
            controls=(METHOD, LEARNER),
            start={"learner": "logistic"},
        ),
    ),
    leads_to=("resampling", "resampling", "ROC space"),
)


@lru_cache(60)
def on_noise(sampler: str, learner: str, seed: int, leak: bool) -> Sweep:
    """Held-out scores on features that are pure noise. With `leak` this is wrong on purpose, and only here."""
    y = np.arange(400) < 40
    x = np.random.default_rng(seed).normal(size=(len(y), 20))
    plan = Plan(learner, seed=seed)
    dataset = features_of(x, y)
    if leak:
        chosen = choices_of([sampler])[1]
        assert chosen.method.step
        step = chosen.method.step(protocol_of(dataset, plan).context(), chosen.settings)
        dataset = features_of(*step.fit_resample(x, y))
    result = _compare(dataset, [] if leak else [sampler], plan).fitted[-1]
    return sweep_of(Scores("", result.held_out(), dataset.y == 1))


def _noise(state: State, leaks: tuple[bool, ...]) -> Scene:
    names = {True: "WRONG: resampled first", False: "Right: split first"}
    sweeps = {names[leak]: on_noise(state[SAMPLER], state[FLEXIBLE], state[SEED], leak) for leak in leaks}
    facts = []
    for name, sweep in sweeps.items():
        auc = auc_estimate(sweep, Intervals())
        interval = f"95% interval: {auc.low:.3f} to {auc.high:.3f}" if auc.has_interval else ""
        facts.append((name, f"AUC {auc.value:.3f}", interval))
    warning = "Resampling before the split is wrong on purpose. Rarity Lab does it nowhere else."
    return Scene(Chart(roc_curves(sweeps), "ROC curves on pure noise"), facts, warning=warning)


def _leaked_auc(state: State) -> tuple[int, str]:
    auc = on_noise(state[SAMPLER], state[FLEXIBLE], state[SEED], True).auc
    why = f"The AUC is {auc:.3f}, from noise. Each rare test row has copies or near-copies among the training rows."
    return int(np.digitize(auc, (0.6, 0.85))), why


LEAK = Lesson(
    key="leak",
    title="The leak",
    steps=(
        Step(
            title="The wrong way",
            text="Here are 400 rows of pure noise, 40 of them labelled positive for no reason. We oversample, and "
            "only then split into training and test folds.",
            scene=lambda state: _noise(state, leaks=(True,) if state.revealed else ()),
            controls=(SAMPLER, FLEXIBLE),
            question=Question(
                "What AUC will the test folds show?", ("About 0.5", "0.6 to 0.85", "Above 0.85"), _leaked_auc
            ),
        ),
        Step(
            title="The right way",
            text="Split first, and resample only the training rows. The test rows stay real and unseen, and the AUC "
            "tells the truth: there is nothing to learn.",
            scene=lambda state: _noise(state, leaks=(True, False)),
            controls=(SAMPLER, FLEXIBLE, SEED),
        ),
    ),
)

"""False alarms from a model's tests, and how often a guaranteed sensitivity is not kept."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr

from benchmarks.coverage.grid import Figure, Outcome, show
from benchmarks.coverage.studies import GROUPED, PLAIN, WEIGHTED, Marker, Setting
from rarity_core.data.reading import from_frame
from rarity_core.data.scale import Scale
from rarity_core.data.scores import Roles, Scores
from rarity_core.data.table import Table
from rarity_core.data.terms import Combination, Term
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.frozen.own_data import frozen_model
from rarity_core.inference.models.combined import Model, fit_model, likelihood_ratio
from rarity_core.inference.tests.p_values import two_sided_p
from rarity_core.inference.thresholds.guarantee import confident_row

LEVEL = 0.05
FLOORS = (0.6, 0.9)
_GOOD = Marker(0.85)
MODELS = (
    Setting(10, 100, _GOOD, "rows"),
    Setting(40, 200, _GOOD),
    Setting(28, 52, _GOOD, "patients"),
    Setting(120, 280, _GOOD, "patients"),
    Setting(20, 200, _GOOD, "weights"),
    Setting(40, 400, _GOOD, "thinned"),
)


def _fitted(scores: Scores, rng: np.random.Generator) -> tuple[Model, Table, Roles]:
    """On the marker and three columns of noise, of which the first is the same in all of a patient's rows."""
    noise = rng.normal(size=(3, len(scores.labels)))
    if scores.groups is not None:
        noise[0] = noise[0, scores.groups]
    columns = {"marker": scores.values, **dict(zip("abc", noise, strict=True))}
    design = {role: each for role, each in (("group", scores.groups), ("weight", scores.weights)) if each is not None}
    table = from_frame(pd.DataFrame({"y": scores.labels.astype(int), **columns, **design}))
    roles = Roles("y", (), **{role: role for role in design})  # type: ignore[arg-type]
    model = fit_model(table, roles, Combination("model", tuple(map(Term, columns))), 0)
    return model, table.with_numbers({model.name: frozen_model(model).values(table)[0]}), roles


def _broken(name: str, floor: float, sensitivity: float) -> Outcome:
    """A refusal promises nothing, so its sensitivity counts as 1."""
    return Outcome(Figure(f"{name} of {floor} is not kept", is_test=True), sensitivity < floor)


def models(setting: Setting, rng: np.random.Generator) -> Iterator[Outcome]:
    model, table, roles = _fitted(setting.draw(rng)[0], rng)
    p = likelihood_ratio(model, Combination("marker", (Term("marker"),)), table, roles).p
    yield Outcome(Figure("Nested models, three more terms", is_test=True), p < LEVEL)
    intercept, *slopes = model.coefficients
    p = two_sided_p(slopes[1] / model.variances()[2] ** 0.5, model.df)
    yield Outcome(Figure("An odds ratio", is_test=True), p < LEVEL)

    sweep = sweep_of(replace(model.rows, scale=Scale(left_out=model.left_out)))
    for floor in FLOORS:
        row = confident_row(sweep, floor, 1 - LEVEL)
        cut = -np.inf if row is None else logit(sweep.thresholds[row])
        sensitivity = ndtr((intercept + slopes[0] * setting.first.gap - cut) / np.linalg.norm(slopes))
        yield _broken("A model's guarantee", floor, sensitivity)


def _audited(scores: Scores, setting: Setting, rng: np.random.Generator) -> Scores:
    """Every row from the cut-off up has its label, and one in ten of the others."""
    weights = np.where(scores.flagged(setting.first.cutoff), 1.0, 10.0)
    return replace(scores, weights=weights).part(rng.random(len(weights)) < 1 / weights)


def guarantees(setting: Setting, rng: np.random.Generator) -> Iterator[Outcome]:
    scores, _ = setting.draw(rng)
    studies = {"A guarantee": scores}
    if scores.units.are_plain and setting.positives >= 100:
        studies["An audit's guarantee"] = _audited(scores, setting, rng)
    for name, rows in studies.items():
        sweep = sweep_of(rows)
        for floor in FLOORS:
            row = confident_row(sweep, floor, 1 - LEVEL)
            yield _broken(name, floor, 1 if row is None else setting.first.rates(sweep.thresholds[row])[0])


def main() -> None:
    show(models, MODELS, runs=600, seed=11)
    larger = (Setting(300, 500, _GOOD, "patients"), Setting(300, 500, _GOOD, "whole patients"))
    show(guarantees, (*PLAIN[24::6], *GROUPED[::2], *larger, *WEIGHTED[::2]), runs=1_000, seed=11)

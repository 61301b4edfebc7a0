"""A score that is turned into a risk: its mapping, and each case's risk from a mapping that was fitted without it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from rarity_core.cache import Cache
from rarity_core.data.scale import LeftOut
from rarity_core.data.scores import Roles, Scores
from rarity_core.data.scoring import scored_table
from rarity_core.data.table import Table
from rarity_core.data.terms import MappingMethod, calibrated_name
from rarity_core.evaluation.sweep import Floats, Rows, sweep_of
from rarity_core.inference.models.combined import Model, resamples_for
from rarity_core.inference.models.logistic import fit_logistic, risks_of
from rarity_core.inference.models.refits import FittedScore
from rarity_core.inference.models.risk_mapping import RiskMapping, fit_isotonic, fit_platt
from rarity_core.interruption import report_step
from rarity_core.messages import InputError, Note, quoted

FOLDS = 5


def _fold_masses(rows: Scores, seed: int) -> Iterator[Floats]:
    """For each fold, the cases of each row that it holds. The rows are in the order of their class and score."""
    rng = np.random.default_rng([seed, 3])
    units = rows.units
    if not units.are_plain:
        drawn = units.bootstrap
        with_positive, others = drawn.sizes
        dealt = np.concatenate((rng.permutation(with_positive), with_positive + rng.permutation(others)))
        for fold in range(FOLDS):
            yield units.mass * (dealt[drawn.of_rows] % FOLDS == fold)
        return
    # Cases with the same class and score are dealt together, so that a count gives what repeated rows give.
    is_new = np.append(True, (rows.values[1:] != rows.values[:-1]) | (rows.labels[1:] != rows.labels[:-1]))
    runs = is_new.cumsum() - 1
    row_ends = units.mass.cumsum()
    row_starts = row_ends - units.mass
    sizes = np.add.reduceat(units.mass, np.flatnonzero(is_new)).astype(np.int64)
    start = row_starts[is_new][runs]
    for taken in rng.multinomial(sizes, np.full(FOLDS, 1 / FOLDS)).T:
        end = start + taken[runs]
        yield (np.minimum(end, row_ends) - np.maximum(start, row_starts)).clip(0)
        start = end


def reads_as_probability(scores: Scores) -> bool:
    is_plain = not (scores.lower or scores.scale.unit or scores.scale.is_ordinal)
    return bool(is_plain and scores.values.min() >= 0 and scores.values.max() <= 1)


@dataclass(frozen=True, eq=False)
class CrossFitted:
    """Every case once, as the fits without its fold see it."""

    risks: Scores
    before: Floats  # the score itself
    places: Rows  # in the table
    auc_change: float  # what the mapping does to the AUC within a fold, on average


@dataclass(frozen=True, eq=False)
class Calibrated:
    """`rows` are those that it is fitted on, in a fixed order, and with the values of the score itself."""

    method: MappingMethod
    rows: Scores
    places: Rows  # in the table
    seed: int
    model: Model | None = None  # if the score is a model's, which is fitted again whenever the mapping is
    x: Floats | None = None  # that model's terms in these rows
    _cache: Cache = field(default_factory=Cache, init=False, repr=False)

    @property
    def source(self) -> str:
        return self.rows.column

    @property
    def name(self) -> str:
        return calibrated_name(self.source)

    @cached_property
    def _on_log_odds(self) -> bool:
        """A sigmoid of a probability itself could not even leave a true risk as it is."""
        values = self.rows.values
        return bool(reads_as_probability(self.rows) and ((values > 0) & (values < 1)).any())

    @cached_property
    def _mass_per_unit(self) -> tuple[float, float]:
        """Among the positives, and among the negatives."""
        units = self.rows.units
        if units.groups is None:
            return 1, 1
        sides = (units.labels, ~units.labels)
        positive, negative = (float(units.mass[side].sum()) / len(np.unique(units.groups[side])) for side in sides)
        return positive, negative

    def _fit(self, values: Floats, mass: Floats) -> RiskMapping:
        if self.method == "platt":
            return fit_platt(values, self.rows.labels, mass, self._on_log_odds, self._mass_per_unit)
        return fit_isotonic(values, self.rows.labels, mass, self.rows.lower)

    @cached_property
    def mapping(self) -> RiskMapping:
        return self._fit(self.rows.values, self.rows.units.mass)

    def _fitted_again(self, mass: Floats) -> tuple[Floats, Floats]:
        """Every row's score and risk, if each stands for this many cases in the fit."""
        values = self.rows.values
        if self.model and self.x is not None:
            start = self.model.fit.coefficients if self.model.fit.has_settled else None
            fit = fit_logistic(self.x, self.rows.labels.astype(float), mass, start)
            values = risks_of((self.x * fit.coefficients).sum(axis=1))
        return values, self._fit(values, mass).risks(values)

    @cached_property
    def cross_fitted(self) -> CrossFitted:
        rows = self.rows
        parts = []
        changes = []
        for fold, held in enumerate(_fold_masses(rows, self.seed), 1):
            report_step(f"Calibrating: fold {fold} of {FOLDS}")
            values, risks = self._fitted_again(rows.units.mass - held)
            inside = np.flatnonzero(held)
            parts.append((inside, held[inside], values[inside], risks[inside]))
            labels = rows.labels[inside]
            if labels.any() and not labels.all():
                before = sweep_of(Scores("", values[inside], labels, rows.lower, held[inside]))
                after = sweep_of(Scores("", risks[inside], labels, False, held[inside]))
                changes.append((after.auc - before.auc, before.positives * before.negatives))
        inside, mass, values, risks = map(np.concatenate, zip(*parts, strict=True))
        counts = None if rows.counts is None else mass
        scores = replace(rows.at(inside), values=risks, lower=False, counts=counts)
        gaps, pairs = np.array(changes or [(0.0, 1.0)]).T
        return CrossFitted(scores, values, self.places[inside], float(gaps @ pairs / pairs.sum()))

    def cross_fitted_among(self, chosen: NDArray[np.bool_]) -> Scores:
        """The part that lies in these rows of the table."""
        return self.cross_fitted.risks.part(chosen[self.cross_fitted.places])

    def refits(self, resamples: int) -> Iterator[tuple[Floats, Floats]]:
        """For each resample: the cases that each row stands for in it, and the risks of the mapping fitted to it."""
        rng = np.random.default_rng([self.seed, 2])
        for done in range(resamples):
            mass = self.rows.units.resampled_mass(rng)
            report_step(f"Calibrating again: {done:,} of {resamples:,} resamples")
            if mass @ self.rows.labels > 0 and mass @ ~self.rows.labels > 0:
                yield mass, self._fitted_again(mass)[1]

    @property
    def resamples(self) -> int:
        return resamples_for(len(self.places), 200)

    def _score(self, by_amount: bool, lower: bool) -> FittedScore:
        rows = replace(self.rows, values=self.mapping.risks(self.rows.values), lower=False)
        score = FittedScore(rows, self.refits, self.resamples, by_amount, lower)
        if by_amount:
            return score
        # On its own rows, isotonic regression has the AUC of the curve's hull, and resamples show only part of that.
        own = self.model.score(lower=self.rows.lower).auc_corrected if self.model else sweep_of(self.rows).auc
        optimism = sweep_of(rows).auc - (own + self.cross_fitted.auc_change)
        return replace(score, known_optimism=-optimism if lower else optimism)

    def score(self, by_amount: bool = False, lower: bool = False) -> FittedScore:
        return self._cache("score", (by_amount, lower), partial(self._score, by_amount, lower), keep=4)

    def left_out(self, by_amount: bool = False) -> LeftOut | None:
        """None if it ranks the rows as a score does that was not fitted to them."""
        if not (self.model or by_amount):
            return None
        rows = self.cross_fitted.risks
        return LeftOut(
            rows.values * rows.amounts if by_amount and rows.amounts is not None else rows.values, rows.units
        )

    @property
    def notes(self) -> list[Note]:
        text = f"{quoted(self.name)} was fitted on these rows. Its figures for new cases are corrected for that."
        return [Note("apparent", text)]


def calibrate(
    table: Table,
    roles: Roles,
    source: str,
    method: MappingMethod,
    lower: bool | None,
    seed: int,
    model: Model | None = None,
) -> Calibrated:
    """A score without a stated direction, for which `lower` is None, gets the one in which it beats chance."""
    rows = scored_table(table, replace(roles, scores=(source,), lower=())).scores[0]
    rows = replace(rows, lower=sweep_of(rows).auc < 0.5 if lower is None else lower)
    if (fewest := min(rows.units.in_classes)) < FOLDS:
        unit = "cases" if rows.groups is None else "groups"
        raise InputError(
            f"To calibrate {quoted(source)} and check the result, each class needs at least {FOLDS} {unit}. "
            f"The smaller one has {fewest:.0f}."
        )
    extras = [each for each in (rows.groups, rows.counts, rows.weights, rows.amounts) if each is not None]
    order = np.lexsort((*extras, -rows.values if rows.lower else rows.values, rows.labels))
    places = rows.rows[order]
    x = model.terms_in(table)[places] if model else None
    return Calibrated(method, rows.at(order), places, seed, model, x)

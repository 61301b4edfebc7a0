"""Several columns as one score, by logistic regression: its equation, its optimism, and what a term adds."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarity_core.cache import Cache
from rarity_core.data import limits
from rarity_core.data.design.audit import with_audit_weights
from rarity_core.data.design.runs import repeats_of
from rarity_core.data.follow_up.outcomes import follow_up_of
from rarity_core.data.labels import labels_of
from rarity_core.data.row_extras import row_extras
from rarity_core.data.scale import LeftOut
from rarity_core.data.scores import Roles, Scores, counts_of
from rarity_core.data.table import Table, folded
from rarity_core.data.terms import Coding, Combination, times_amount_name
from rarity_core.evaluation.sweep import Floats
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.models.logistic import LogisticFit, fit_logistic, own_pull, residual_df, risks_of, sandwich
from rarity_core.inference.models.refits import Fit, FittedScore
from rarity_core.inference.tests.findings import LikelihoodRatio
from rarity_core.inference.tests.p_values import f_p, two_sided_p
from rarity_core.interruption import report_step
from rarity_core.messages import InputError, Note, counted, quoted

EVENTS_A_TERM = 10
_RESAMPLED_ROWS = 4_000_000  # in all the resamples together; with many rows there is little optimism to find


def resamples_for(rows: int, most: int) -> int:
    return int(np.clip(_RESAMPLED_ROWS // rows, 10, most))


@dataclass(frozen=True)
class ModelTerm:
    name: str
    coefficient: Estimate
    odds_ratio: Estimate
    p: float
    step: str  # what the odds ratio is for, such as "for each ng/mL"


@dataclass(frozen=True, eq=False)
class Model:
    """`rows` holds those that it was fitted on, with their fitted risks. `x` is standardised, after a constant."""

    combination: Combination
    coding: Coding
    rows: Scores
    x: Floats
    centre: Floats
    spread: Floats
    fit: LogisticFit
    seed: int
    cross_validated_auc: float | None = None  # if its terms were picked from a screen of these rows
    _cache: Cache = field(default_factory=Cache, init=False, repr=False)

    @property
    def name(self) -> str:
        return self.combination.name

    def terms_in(self, table: Table) -> Floats:
        """As `x` holds them, for every row of a table."""
        values = self.coding.matrix(table)
        return np.column_stack((np.ones(len(values)), (values - self.centre) / self.spread))

    @property
    def _in_own_units(self) -> Floats:
        """It turns the fitted coefficients into those for the user's units."""
        change = np.diag(np.append(1, 1 / self.spread))
        change[0, 1:] = -self.centre / self.spread
        return change

    @property
    def coefficients(self) -> Floats:
        """The intercept first."""
        return self._in_own_units @ self.fit.coefficients

    @cached_property
    def covariance(self) -> Floats:
        """Of the fitted coefficients. With groups or weights it is the sandwich estimate."""
        if self.rows.units.are_plain:
            return np.linalg.pinv(self.fit.information).astype(np.float64)
        return sandwich(self.fit, self.x, self.rows.values, self.rows.units)

    @property
    def df(self) -> float:
        return residual_df(self.rows.units, self.x.shape[1])

    @cached_property
    def left_out(self) -> LeftOut:
        rows = self.rows
        if not self.fit.has_settled:
            return LeftOut(np.full(len(self.x), np.nan), rows.units)
        log_odds = self.x @ self.fit.coefficients - own_pull(self.fit, self.x, rows.values, rows.units)
        return LeftOut(risks_of(log_odds), rows.units)

    @property
    def is_picked(self) -> bool:
        return self.cross_validated_auc is not None

    def variances(self) -> Floats:
        """Wald's do not hold for terms that were picked for their strength."""
        if self.is_picked or not self.fit.has_settled:
            return np.full(len(self.coefficients), np.nan)
        return np.diag(self._in_own_units @ self.covariance @ self._in_own_units.T)

    def refits(self, resamples: int) -> Iterator[tuple[Floats, Floats]]:
        """For each resample: the cases that each row stands for in it, and the risks of the model fitted to it."""
        y = self.rows.labels.astype(float)
        start = self.fit.coefficients if self.fit.has_settled else None
        x = np.asfortranarray(self.x)  # sums over a few long columns are faster than over many short rows
        rng = np.random.default_rng([self.seed, 2])
        for done in range(resamples):
            mass = self.rows.units.resampled_mass(rng)
            report_step(f"Fitting the model again: {done:,} of {resamples:,} resamples")
            if mass @ y > 0 and mass @ (1 - y) > 0:
                yield mass, risks_of((x * fit_logistic(x, y, mass, start).coefficients).sum(axis=1))

    @property
    def resamples(self) -> int:
        return resamples_for(len(self.x), 200)

    def score(self, by_amount: bool = False, lower: bool = False) -> FittedScore:
        make = partial(FittedScore, self.rows, self.refits, self.resamples, by_amount, lower)
        return self._cache("score", (by_amount, lower), make, keep=4)

    @property
    def auc_corrected(self) -> float:
        return self.score().auc_corrected if self.cross_validated_auc is None else self.cross_validated_auc

    @property
    def notes(self) -> list[Note]:
        name = quoted(self.name)
        notes = [
            Note("apparent", f"{name} was fitted on these rows. Its figures for new cases are corrected for that.")
        ]
        if not self.fit.has_settled:
            text = (
                f"{name}: some values of its columns occur in one class only (separation), so its coefficients have no "
                "finite size and no intervals. Do not report them. Leave out that column, or merge small categories."
            )
            notes.append(Note("separation", text))
        events = min(self.rows.units.in_classes)
        terms = len(self.centre)
        if events < EVENTS_A_TERM * terms:
            unit = "case" if self.rows.groups is None else "group"
            text = (
                f"{name} has {counted(terms, 'coefficient')} for {counted(events, unit)} of the smaller class. "
                f"With under {EVENTS_A_TERM} {unit}s for each, a model fits noise. Use fewer columns."
            )
            notes.append(Note("few_events", text))
        return notes


def fitted_score(models: Iterable[Fit], column: str, lower: bool = False) -> FittedScore | None:
    """If this column holds the risks of one of the models or mappings, or those times the amounts."""
    for model in models:
        if folded(column) in (folded(model.name), folded(times_amount_name(model.name))):
            return model.score(by_amount=folded(column) != folded(model.name), lower=lower)
    return None


def _fit_on(combination: Combination, coding: Coding, rows: Scores, values: Floats, seed: int) -> Model:
    spread = values.std(axis=0)
    centre = values.mean(axis=0)
    x = np.column_stack((np.ones(len(values)), (values - centre) / np.where(spread > 0, spread, 1)))
    if not values.shape[1] or np.linalg.matrix_rank(x.T @ x, 1e-10 * len(x)) < x.shape[1]:
        raise InputError(
            f"{quoted(combination.name)} cannot be fitted: in the {counted(len(x), 'row')} that have all its columns, "
            "one of those is constant or follows from the others. Leave that column out."
        )
    fit = fit_logistic(x, rows.labels.astype(float), rows.units.mass)
    rows = replace(rows, values=risks_of((x * fit.coefficients).sum(axis=1)))
    return Model(combination, coding, rows, x, centre, spread, fit, seed)


def fit_model(table: Table, roles: Roles, combination: Combination, seed: int, among: Any = True) -> Model:
    """On the rows that have a label and all of its columns, and that are `among` these."""
    if any(table.real_name(term.column) == roles.label for term in combination.terms):
        raise InputError(f"{quoted(combination.name)} holds the label itself. Leave {quoted(roles.label)} out of it.")
    labels = labels_of(table, roles.label, roles.positive)
    table, roles = with_audit_weights(table, roles, labels)
    extras, _ = row_extras(table, labels, counts_of(table, roles.count), roles.group, roles.weight, roles.amount)
    repeats = repeats_of(table, roles.run, extras.groups, labels)
    kept = labels.known & among
    for term in combination.terms:
        kept &= table.column(term.column).notna().to_numpy()
    for mass in (extras.counts, extras.weights):
        if mass is not None:
            kept &= mass > 0
    followed = None
    if follow_up := follow_up_of(table, roles, labels):
        kept, extras, followed = follow_up.weighed(kept, extras, np.zeros(len(kept)), combination.name)
    is_positive = (follow_up.is_case if follow_up else labels.is_positive)[kept]
    if is_positive.all() or not is_positive.any():
        raise InputError(
            f"{quoted(combination.name)} cannot be fitted: the {counted(kept.sum(), 'row')} that have all its columns "
            "do not hold both classes."
        )
    coding = Coding.of(table, combination.terms, kept)
    limits.check_memory(len(kept) * len(coding.names(table)) * limits.MEMORY_FOR_FITTING, "Combining these columns")
    values = coding.matrix(table)[kept]
    # One fixed order of the rows, so that rounding and resampling do not depend on that of the file.
    extras = extras.of_rows(kept)
    order = np.lexsort((*(each for each in vars(extras).values() if each is not None), *values.T, is_positive))
    sorted_extras: dict[str, Any] = {name: None if each is None else each[order] for name, each in vars(extras).items()}
    rows = Scores(combination.name, np.zeros(len(order)), is_positive[order], kept=kept, **sorted_extras)
    if followed:
        rows = replace(rows, followed=followed[order])
    if repeats is not None:
        rows = rows.with_repeats(repeats[kept][order])
    return _fit_on(combination, coding, rows, values[order], seed)


@dataclass(frozen=True, eq=False)
class ModelResult:
    name: str
    intercept: float
    terms: tuple[ModelTerm, ...]
    auc_corrected: float
    model: Model

    @property
    def equation(self) -> str:
        parts = [f"{self.intercept:.4g}"]
        for term in self.terms:
            value = term.coefficient.value
            name = term.name.partition(" against ")[0]
            name = f"[{name}]" if term.step == "" else name
            parts.append(f"{'−' if value < 0 else '+'} {abs(value):.4g} × {name}")
        return f"log-odds = {' '.join(parts)}".replace("= -", "= −")

    def to_dict(self) -> dict[str, Any]:
        terms = [
            {
                "name": term.name,
                "coefficient": term.coefficient.to_dict(),
                "odds_ratio": term.odds_ratio.to_dict(),
                "p": json_number(term.p),
            }
            for term in self.terms
        ]
        return {
            "name": self.name,
            "intercept": self.intercept,
            "terms": terms,
            "auc_corrected": json_number(self.auc_corrected),
        }


def model_result(model: Model, table: Table, intervals: Intervals) -> ModelResult:
    steps = []
    for term in model.coding.terms:
        if term.column in model.coding.levels:
            steps += ["" for _ in model.coding.levels[term.column][1:]]
        else:
            steps.append(
                "for each 2.72-fold rise" if term.is_log else f"for each {table.scale(term.column).unit or 'unit'}"
            )
    intercept, *coefficients = model.coefficients.tolist()
    terms = []
    for name, step, value, variance in zip(
        model.coding.names(table), steps, coefficients, model.variances()[1:], strict=True
    ):
        estimate = intervals.normal(value, variance, df=model.df)
        with np.errstate(over="ignore"):
            odds_ratio = Estimate(*np.exp([estimate.value, estimate.low, estimate.high]).tolist())
        p = two_sided_p(value / math.sqrt(variance), model.df) if estimate.has_interval else math.nan
        terms.append(ModelTerm(name, estimate, odds_ratio, p, step))
    return ModelResult(table.title(model.name), intercept, tuple(terms), model.auc_corrected, model)


def likelihood_ratio(larger: Model, smaller: Combination, table: Table, roles: Roles) -> LikelihoodRatio:
    """The smaller model is fitted again, on the larger one's rows.

    With groups or weights the statistic is divided by the mean design effect of the added terms, and set against
    Satterthwaite's F (Rao and Scott 1984).
    """
    nested = fit_model(table, roles, smaller, larger.seed, among=larger.rows.covered)
    statistic = max(0.0, 2 * (larger.fit.log_likelihood - nested.fit.log_likelihood))
    is_added: NDArray[np.bool_] = np.append(False, ~np.isin(larger.coding.names(table), nested.coding.names(table)))
    df = int(is_added.sum())
    title = table.title(larger.name)
    if not df or larger.rows.units.are_plain:
        return LikelihoodRatio(statistic, df, f_p(statistic / df, df) if df else math.nan, title)
    block = np.ix_(is_added, is_added)
    effects = np.linalg.pinv(np.linalg.pinv(larger.fit.information)[block]) @ larger.covariance[block]
    total = float(np.trace(effects))
    f_df = (total**2 / float(np.trace(effects @ effects)), larger.df)
    return LikelihoodRatio(df * statistic / total, df, f_p(statistic / total, *f_df), title, f_df)

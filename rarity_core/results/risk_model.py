"""The validation of a score that is a predicted risk: its calibration in figures and words, and its updates."""

import math
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from rarity_core.data.equations.tree import Node, constant, rescaled, text_of
from rarity_core.data.scores import ScoredTable
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.job import Job
from rarity_core.evaluation.metric import percent_text
from rarity_core.evaluation.risks import is_stated_risk
from rarity_core.evaluation.sweep import Floats
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.models.calibration import Calibration, SmoothCurve, calibration_of, smooth_curve
from rarity_core.inference.models.net_benefit import Benefit, benefits_of
from rarity_core.messages import Conclusion, counted, joined
from rarity_core.notebook_html import html_block, html_paragraph

_ESTIMATES = ("intercept", "slope", "observed_expected", "brier", "scaled_brier")


def action(job: Job) -> str:
    """What is done to a flagged case."""
    return "review" if job == "queue" else "treat"


def all_and_none(job: Job) -> tuple[str, str]:
    """The names of the two strategies that net benefit is set against."""
    verb = action(job).capitalize()
    return f"{verb} all", f"{verb} none"


def as_fractions(ranking: Ranking) -> Ranking:
    """With risks in per cent put on the scale from 0 to 1."""
    scores = ranking.scores
    if scores.scale.risk_out_of != 100:
        return ranking
    scale = replace(scores.scale, risk_out_of=1, unit="")

    def converted() -> Ranking:  # rounded, so that 7% is exactly 0.07
        return Ranking(replace(scores, values=(scores.values / 100).round(16), scale=scale), place=ranking.place)

    return ranking.cache("fractions", (), converted)


@dataclass(frozen=True)
class Update:
    """New log-odds = intercept + slope × the old ones. `equation` can be typed back in, if the score has one."""

    intercept: float
    slope: float
    equation: str | None


def _side(estimate: Estimate, ideal: float) -> int:
    """1 if its whole interval is above the ideal, −1 if below, and otherwise 0."""
    return int(estimate.low > ideal) - int(estimate.high < ideal)


@dataclass(frozen=True, repr=False)
class RiskValidation(Calibration):
    """docs/risk-models.md says which members are public. The curve and net benefit are worked out when asked for."""

    ranking: Ranking  # as fractions
    log_odds: Node | None  # in the file's columns
    intervals: Intervals
    prevalence: float | None  # assumed, for net benefit alone
    by: str  # with follow-up, such as " by 5 years"

    @cached_property
    def curve(self) -> SmoothCurve | None:
        return smooth_curve(self.ranking.sweep, self.intervals)

    @cached_property
    def net_benefit(self) -> tuple[Benefit, ...]:
        return benefits_of(self.ranking.sweep, self.prevalence, self.intervals)

    @property
    def is_apparent(self) -> bool:
        """Whether it is a model on the very rows that it was fitted on."""
        scale = self.ranking.scores.scale
        return scale.corrected_auc is not None and not scale.calibrated_from

    @property
    def updated(self) -> dict[str, Update]:
        """Under "intercept" and "intercept_and_slope", as far as these can be fitted."""
        lines = {
            "intercept": ("new intercept", self.intercept.value, 1.0),
            "intercept_and_slope": ("recalibrated", self.line_intercept, self.slope.value),
        }
        found = {}
        for key, (suffix, intercept, slope) in lines.items():
            if not math.isnan(intercept):
                name = f"{self.ranking.column.replace('=', ' ')} {suffix}"
                equation = f"{name} = {text_of(rescaled(self.log_odds, intercept, slope))}" if self.log_odds else None
                found[key] = Update(intercept, slope, equation)
        return found

    @property
    def _level(self) -> int:
        """1 if the risks are too low on average, and −1 if too high. Both measures of that must show it."""
        side = _side(self.observed_expected, 1)
        return side if not self.intercept.is_defined or _side(self.intercept, 0) == side else 0

    def _headline(self) -> str:
        name = self.ranking.name
        if self.is_apparent:
            return f"{name} was fitted on these cases, so they cannot test its calibration."
        faults = [{1: "too low on average", -1: "too high on average"}.get(self._level)]
        if self.slope.high < 0:
            faults.append("the wrong way round")
        else:
            faults.append({1: "too moderate", -1: "too extreme"}.get(_side(self.slope, 1)))
        if found := [fault for fault in faults if fault]:
            return f"The risks of {name} are {', and '.join(found)}."
        if not (self.slope.has_interval and self.observed_expected.has_interval):
            return f"These cases are not enough to judge the calibration of {name}."
        if _side(self.observed_expected, 1) or _side(self.intercept, 0):
            return f"Whether the risks of {name} are right on average is borderline."
        return f"The risks of {name} show no clear miscalibration in level or slope."

    def _slope_sentence(self) -> str:
        if not self.slope.is_defined:
            return "There is no slope, which needs risks that vary, and that overlap between the classes."
        start = f"The calibration slope is {self.slope.text()}"
        if self.slope.high < 0:
            return f"{start}: higher risks go with fewer positives."
        if side := _side(self.slope, 1):
            meaning = "differ more" if side < 0 else "differ less"
            return f"{start}, against an ideal of 1: predicted risks {meaning} between cases than observed ones do."
        return f"{start}, and its interval holds the ideal of 1." if self.slope.has_interval else f"{start}."

    @property
    def conclusion(self) -> Conclusion:
        if self.is_apparent:
            return Conclusion(self._headline(), "On its own cases, a model has an intercept of 0 and a slope of 1.")
        level = (
            f"The mean predicted risk is {percent_text(self.mean_risk)} and the observed risk{self.by} "
            f"{percent_text(self.observed)}: observed over expected is {self.observed_expected.text()}"
        )
        if self.intercept.is_defined:
            level += f", and the calibration intercept {self.intercept.text()}, against ideals of 1 and 0"
        than = {1: "better", -1: "worse", 0: "not clearly better or worse"}[_side(self.scaled_brier, 0)]
        sentences = [
            f"{level}.",
            self._slope_sentence(),
            f"The Brier score is {self.brier.text()}, which is {than} than giving everyone the observed risk.",
        ]
        if self.certain:
            sentences.append(
                f"A risk of exactly 0 or 1 was given to {counted(self.certain, 'case')}, and was wrong for "
                f"{self.certain_and_wrong:,}. These have no log-odds, so the intercept, slope and curve leave them out."
            )
        return Conclusion(self._headline(), " ".join(sentences))

    def benefit_conclusion(self, job: Job) -> Conclusion:
        def risks(chosen: list[Benefit]) -> str:
            return joined([f"{100 * each.risk:g}%" for each in chosen], 9)

        name = self.ranking.name
        best = [each for each in self.net_benefit if each.is_best]
        beaten = [each for each in self.net_benefit if each.is_beaten]
        unclear = [each for each in self.net_benefit if each not in (*best, *beaten)]
        others = f"{action(job)}ing all and {action(job)}ing none"
        details = [f"At {risks(beaten)}, one of those two does better than the model."] if beaten else []
        if not best:
            headline = f"At risk thresholds of {risks(list(self.net_benefit))}, {name} does not clearly beat both"
            return Conclusion(f"{headline} {others}.", " ".join(details))
        if unclear:
            details.append(f"At {risks(unclear)}, it does not clearly beat both.")
        at = "risk thresholds" if len(best) > 1 else "a risk threshold"
        return Conclusion(f"At {at} of {risks(best)}, {name} has more net benefit than {others}.", " ".join(details))

    def to_dict(self) -> dict[str, Any]:
        curve = self.curve and {
            "knots": self.curve.knots,
            **{key: list(map(json_number, getattr(self.curve, key))) for key in ("risks", "observed", "low", "high")},
        }
        return {
            **{key: getattr(self, key).to_dict() for key in _ESTIMATES},
            **{key: getattr(self, key) for key in ("observed", "mean_risk", "certain", "certain_and_wrong")},
            "conclusion": self.conclusion.text,
            "curve": curve,
            "net_benefit": [each.to_dict() for each in self.net_benefit],
            "updated": {key: vars(update) for key, update in self.updated.items()},
        }

    def __repr__(self) -> str:
        return self.conclusion.text

    def _repr_html_(self) -> str:
        return html_block(html_paragraph(self.conclusion.detail, lead=self.conclusion.headline))


def _log_odds(ranking: Ranking) -> Node | None:
    scale = ranking.scores.scale
    if scale.formula or scale.is_held_out:
        return getattr(scale.formula, "tree", None)  # only an equation has one
    risk = Node("column", column=ranking.column)
    return Node("logit", (Node("/", (risk, constant(100))) if scale.risk_out_of == 100 else risk,))


def is_validated(ranking: Ranking) -> bool:
    """Whether it is a risk for certain, and was not fitted on these rows."""
    scores = ranking.scores
    return is_stated_risk(scores) and scores.scale.corrected_auc is None and not scores.lower


def risks_of_cohort(ranking: Ranking) -> Floats | None:
    """With follow-up, those of the censored too. Cross-fitted risks exist only where the outcome is known."""
    scores = ranking.scores
    if scores.followed is None or (scores.scale.calibrated_from and scores.scale.corrected_auc is not None):
        return None
    return scores.followed.cohort.values / (scores.scale.risk_out_of or 1)


def validation_of(
    ranking: Ranking, data: ScoredTable, prevalence: float | None, intervals: Intervals
) -> RiskValidation:
    by = f" {data.follow_up.by}" if data.follow_up else ""

    def validated() -> RiskValidation:
        risks = as_fractions(ranking)
        found = ranking.cache(
            "calibration", intervals, lambda: calibration_of(risks.sweep, intervals, risks_of_cohort(ranking))
        )
        figures = {each.name: getattr(found, each.name) for each in fields(found)}
        return RiskValidation(
            **figures, ranking=risks, log_odds=_log_odds(ranking), intervals=intervals, prevalence=prevalence, by=by
        )

    return ranking.cache("validation", (prevalence, intervals), validated)

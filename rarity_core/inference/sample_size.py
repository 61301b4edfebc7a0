"""The cases that a next study needs."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from rarity_core.inference.tests.non_inferiority import check_margin
from rarity_core.inference.two_aucs_size import variance_of_gap
from rarity_core.messages import Conclusion, InputError
from rarity_core.notebook_html import html_block, html_paragraph


@dataclass(frozen=True)
class SampleSize:
    """For independent cases, drawn at the given prevalence."""

    positives: int
    negatives: int
    goal: str  # continues "… are needed"
    method: str

    @property
    def total(self) -> int:
        return self.positives + self.negatives

    @property
    def answer(self) -> Conclusion:
        headline = f"{self.total:,} cases are needed: {self.positives:,} positive and {self.negatives:,} negative."
        return Conclusion(headline, f"That is {self.goal}.")

    def to_dict(self) -> dict[str, Any]:
        return {"positives": self.positives, "negatives": self.negatives, "total": self.total, "method": self.method}

    def __repr__(self) -> str:
        return self.answer.text

    def _repr_html_(self) -> str:
        return html_block(html_paragraph(self.answer.detail, lead=self.answer.headline))


def _check_share(name: str, value: float, example: float, low: float = 0, high: float = 1, keyword: str = "") -> None:
    if not low < value < high:
        text = f"The {name} must be above {low:g} and below {high:g} (90% is 0.9), not {value:g}."
        raise InputError(text, {keyword or name.lower(): example})


def _up(size: float) -> int:
    return math.ceil(size - 1e-9)


def _auc_variance(auc: float, ratio: float) -> float:
    """Obuchowski's, for binormal scores and one positive, with `ratio` negatives for each."""
    a = NormalDist().inv_cdf(auc) * 1.414
    return 0.0099 * math.exp(-(a**2) / 2) * (5 * a**2 + 8 + (a**2 + 8) / ratio)


def size_for_auc(auc: float, prevalence: float, power: float = 0.9, level: float = 0.95) -> SampleSize:
    """To show that the AUC is not 0.5 (Obuchowski, Lieber and Wians 2004), as pROC's `power.roc.test` does."""
    _check_share("AUC", auc, 0.8, low=0.5)
    _check_share("prevalence", prevalence, 0.25)
    _check_share("power", power, 0.9, low=0.499)
    _check_share("level", level, 0.95, low=0.499)
    ratio = (1 - prevalence) / prevalence
    normal = NormalDist()
    reach = normal.inv_cdf((1 + level) / 2) * math.sqrt(_auc_variance(0.5, ratio))
    reach += normal.inv_cdf(power) * math.sqrt(_auc_variance(auc, ratio))
    positives = reach**2 / (auc - 0.5) ** 2
    goal = (
        f"for {100 * power:g}% power to tell an AUC of {auc:g} from 0.5, in a two-sided test at "
        f"{100 - 100 * level:.3g}%, with a prevalence of {100 * prevalence:.3g}%"
    )
    return SampleSize(_up(positives), _up(positives * ratio), goal, "Obuchowski")


def size_for_two_aucs(
    auc: float,
    against: float,
    correlation: float | None,
    prevalence: float,
    margin: float = 0,
    power: float = 0.9,
    level: float = 0.95,
) -> SampleSize:
    """To show that `auc` is above `against`, or less than a `margin` below it.

    Without a `correlation` each score has cases of its own, and the size is that of both groups together.
    """
    _check_share("AUC", auc, 0.85, low=0.499)
    _check_share("other AUC", against, 0.8, low=0.499, keyword="against")
    _check_share("prevalence", prevalence, 0.25)
    _check_share("power", power, 0.9, low=0.499)
    _check_share("level", level, 0.95, low=0.499)
    check_margin(margin, 1)
    if correlation is not None and not -1 < correlation < 1:
        raise InputError(f"The correlation must be above -1 and below 1, not {correlation:g}.", {"correlation": 0.5})
    room = auc - against + margin
    if room < 1e-9:
        least = f"{against:g} less the margin of {margin:g}" if margin else f"{against:g}"
        raise InputError(f"No study can show that: the expected AUC of {auc:g} must be above {least}.")
    normal = NormalDist()
    reach = normal.inv_cdf((1 + level) / 2) + normal.inv_cdf(power)
    total = (reach / room) ** 2 * variance_of_gap(auc, against, correlation or 0) / (prevalence * (1 - prevalence))
    aim = f"is above one of {against:g}, in a two-sided test at {100 - 100 * level:.3g}%"
    if margin:
        aim = (
            f"is non-inferior to one of {against:g} with a margin of {margin:g}, in a one-sided test at "
            f"{50 - 50 * level:.3g}%"
        )
    design = "half of the cases get one score, and half the other"
    if correlation is not None:
        design = f"every case gets both scores, whose correlation within a class is {correlation:g}"
    goal = (
        f"for {100 * power:g}% power to show that an AUC of {auc:g} {aim}, with a prevalence of "
        f"{100 * prevalence:.3g}%, if {design}"
    )
    groups = 2 if correlation is None else 1
    return SampleSize(groups * _up(total * prevalence), groups * _up(total * (1 - prevalence)), goal, "Binormal")


def size_for_margin(
    sensitivity: float | None, specificity: float | None, margin: float, prevalence: float, level: float = 0.95
) -> SampleSize:
    """For an interval of ± `margin` around either or both (Buderer 1996)."""
    _check_share("margin", margin, 0.05, high=0.5)
    _check_share("prevalence", prevalence, 0.25)
    _check_share("level", level, 0.95, low=0.499)
    z = NormalDist().inv_cdf((1 + level) / 2)
    total = 0.0
    figures = []
    for name, share, part in (("sensitivity", sensitivity, prevalence), ("specificity", specificity, 1 - prevalence)):
        if share is not None:
            _check_share(name, share, 0.9)
            total = max(total, z**2 * share * (1 - share) / margin**2 / part)
            figures.append(f"a {name} of {share:g}")
    goal = (
        f"for a {100 * level:g}% interval of ± {margin:g} around {' and '.join(figures)}, "
        f"with a prevalence of {100 * prevalence:.3g}%"
    )
    return SampleSize(_up(total * prevalence), _up(total * (1 - prevalence)), goal, "Buderer")


def sample_size(
    *,
    prevalence: float,
    auc: float | None = None,
    power: float | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    margin: float | None = None,
    level: float = 0.95,
    against: float | None = None,
    correlation: float | None = None,
    unpaired: bool = False,
) -> SampleSize:
    """The cases needed to show an `auc` with some `power` (0.9), or to measure a share within a `margin` (0.05).

    To set the AUC `against` another, give the two scores' `correlation` within a class, or say that they are
    `unpaired`. A `margin` is then one of non-inferiority.
    """
    is_for_a_share = sensitivity is not None or specificity is not None
    if against is not None or correlation is not None or unpaired:
        if auc is None or against is None or is_for_a_share or (correlation is not None) == unpaired:
            raise InputError(
                "To compare two AUCs, give both, and either the correlation of the two scores in the same cases or "
                "that they are unpaired.",
                {"auc": 0.85, "against": 0.8, "correlation": 0.5},
                {"auc": 0.85, "against": 0.8, "unpaired": True},
            )
        power = 0.9 if power is None else power
        return size_for_two_aucs(auc, against, correlation, prevalence, margin or 0, power, level)
    if (auc is not None) == is_for_a_share or (power if is_for_a_share else margin) is not None:
        raise InputError(
            "Give either an AUC with its power, or a sensitivity or specificity with its margin.",
            {"auc": 0.8, "power": 0.9},
            {"sensitivity": 0.9, "margin": 0.05},
        )
    if auc is not None:
        return size_for_auc(auc, prevalence, 0.9 if power is None else power, level)
    return size_for_margin(sensitivity, specificity, 0.05 if margin is None else margin, prevalence, level)

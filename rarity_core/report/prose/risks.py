"""How predicted risks were validated."""

import re
from collections.abc import Sequence

from rarity_core.frozen.scores import Equation
from rarity_core.messages import joined
from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.statistics import design_of
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.risk_model import RiskValidation, action

_SIGNS = {"-": "−", "*": " × "}


def typeset(equation: str) -> str:
    """With a paper's signs, outside its names and words. It can still be typed back in."""
    return re.sub(r'`[^`]*`|"[^"]*"|(?<![\de])-|\*', lambda found: _SIGNS.get(found[0], found[0]), equation)


def source_text(result: Evaluation) -> str:
    """Where the stated risks come from."""
    sentences = []
    for score in result.scores:
        if isinstance(formula := score.scale.formula, Equation):
            sentences.append(
                f"The risks of {score.name} were calculated from its given equation, without refitting, as "
                f"1 / (1 + exp(−x)), where x = {typeset(formula.text)}."
            )
            if "ln(" in formula.text:
                sentences[-1] = f"{sentences[-1][:-1]}, and ln is the natural logarithm."
        elif score.scale.risk_out_of == 100:
            sentences.append(f"The risks of {score.name} were given in per cent.")
    return " ".join(sentences)


def calibration_text(result: Evaluation, found: Sequence[RiskValidation], with_curve: bool) -> str:
    intervals = "Wald intervals for the regression coefficients, and Student's t for the others"
    is_censored = any(each.ranking.scores.followed and each.ranking.scores.has_design for each in found)
    if design := " and ".join(filter(None, (design_of(result), "the estimated censoring weights" * is_censored))):
        intervals = f"intervals from Student's t, with a sandwich variance that allows for {design}"
    sentences = [
        "The predicted risks were checked for calibration. Their slope, and their intercept with the slope held "
        f"at 1, come from a logistic regression on their log-odds{cite('Cox 1958')}.",
        f"The Brier score{cite('Brier 1950')} was scaled by that of giving every case the observed risk. It and the "
        "ratio of observed to expected outcomes (on the logarithmic scale) have variances by the delta method.",
        f"These figures have {intervals}.",
    ]
    if is_censored:
        sentences.append(
            f"The outcome was that{found[0].by}, with the censoring weights in every sum and regression. The "
            "expected risk is the mean over all cases, the censored too."
        )
    if with_curve and (knots := sorted({each.curve.knots for each in found if each.curve}, reverse=True)):
        shapes = [f"a restricted cubic spline with {count} knots" if count else "a straight line" for count in knots]
        sentences.append(
            f"The calibration curve{cite('Van Calster et al. 2016')} is a logistic regression on {' or '.join(shapes)} "
            "in the log-odds, with a pointwise band, from the 1st to the 99th percentile of the risks."
        )
    return " ".join(sentences)


def benefit_text(result: Evaluation) -> str:
    return (
        f"Net benefit was set against {action(result.request.job)}ing all and none at round risk thresholds near the "
        "prevalence, with Student's t intervals that are not adjusted for the number of thresholds."
    )


def updating_text(names: list[str]) -> str:
    return (
        f"The risks of {joined(names, 99)} were updated on these data in two ways{cite('Steyerberg et al. 2004')}: "
        "with a new intercept, and with a new intercept and a common factor on all the coefficients."
    )

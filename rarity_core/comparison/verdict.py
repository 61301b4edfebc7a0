"""A comparison's answer in plain words."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from rarity_core.comparison.method_result import MethodResult
from rarity_core.comparison.results import Comparison
from rarity_core.evaluation.metric import number_text
from rarity_core.inference.paired import Difference
from rarity_core.messages import Note, joined

_INFLATED = 1.5  # mean predicted risk over the prevalence, or the reverse
_WORTH_HAVING = 0.1  # a gain in sensitivity that a user would not want to overlook


@dataclass(frozen=True)
class Verdict:
    code: str
    headline: str
    detail: str


def difference_text(difference: Difference) -> str:
    estimate = difference.estimate
    interval = f" ({estimate.low:+.3f} to {estimate.high:+.3f})" if estimate.has_interval else ""
    return "–" if not estimate.is_defined else f"{estimate.value + 0.0:+.3f}{interval}"


def judgement(difference: Difference, better: str = "higher") -> str:
    if not difference.estimate.is_defined:
        return "undefined in a fold"
    if not difference.is_clear:
        return "no clear difference"
    side = "higher" if difference.estimate.value > 0 else "lower"
    return side if not better else "better" if side == better else "worse"


def _against_moving(comparison: Comparison, result: MethodResult) -> str:
    assert comparison.baseline
    if not (data := comparison.protocol.dataset).rare:
        pair = comparison.baseline, result
        before, after = (item.estimate("specificity").value for item in pair)
        return (
            f"{result.name} finds {after:.0%} of the rare class, {data.labels.negative}, where the untreated model "
            f"finds {before:.0%}. With its threshold moved to find as many, the untreated model keeps "
            f"{comparison.moved_sensitivity(result).mean():.0%} of the positives, and {result.name} "
            f"{result.estimate('sensitivity').value:.0%}."
        )
    before, after = (item.estimate("sensitivity").value for item in (comparison.baseline, result))
    return (
        f"{result.name} finds {after:.0%} of the positives where the untreated model finds {before:.0%}; with its "
        f"threshold moved to as many false alarms, the untreated model finds "
        f"{comparison.moved_sensitivity(result).mean():.0%}."
    )


def _distorted_risk(comparison: Comparison) -> str:
    prevalence = float(comparison.protocol.dataset.y.mean())

    def distortion(result: MethodResult) -> float:
        risk = min(max(result.estimate("mean_risk").value, 1e-9), 1 - 1e-9)
        return risk / prevalence if prevalence <= 0.5 else (1 - risk) / (1 - prevalence)

    assert comparison.baseline
    floor = _INFLATED * max(1, distortion(comparison.baseline))
    distorted = [result for result in comparison.rivals if distortion(result) > floor]
    if not distorted:
        return ""
    worst = max(distorted, key=distortion)
    who = f"{len(distorted)} methods distort" if len(distorted) > 1 else "One method distorts"
    risk = worst.estimate("mean_risk").value
    return f"{who} the risks: {worst.name} predicts {risk:.0%} on average, where {100 * prevalence:.3g}% are positive."


def _own_learner_caveat(helped: list[MethodResult]) -> str:
    bringers = [result for result in helped if result.choice.method.own_learner]
    if not bringers:
        return ""
    if len(bringers) == 1:
        return (
            f"{bringers[0].name} trains {bringers[0].choice.method.own_learner} in place of the chosen learner, "
            "so its gain may come from that learner and not from the remedy."
        )
    return (
        f"{joined([result.name for result in bringers])} train learners of their own in place of the chosen one, "
        "so their gains may come from those learners and not from the remedies."
    )


def verdict_of(comparison: Comparison) -> Verdict:
    rivals, gains = comparison.rivals, comparison.gains
    if not comparison.baseline:
        return Verdict("no_baseline", "There is no verdict.", "The untreated model has no result to compare with.")
    if not rivals:
        auc = number_text(comparison.baseline.estimate("auc").value)
        detail = f"No method that changes the model has a result. The untreated model's AUC is {auc}."
        return Verdict("no_rival", "There is nothing to compare yet.", detail)

    aucs = comparison.differences("auc")
    judged = {item.key: {judgement(gains[item.key]), judgement(aucs[item.key])} for item in rivals}
    better = [item for item in rivals if "better" in judged[item.key] and "worse" not in judged[item.key]]
    worse = [item.name for item in rivals if "worse" in judged[item.key]]
    if better:
        best = max(better, key=lambda item: (gains[item.key].is_clear, item.estimate("auc").value))
        code, headline = "helped", f"{joined([item.name for item in better])} did more than moving the threshold would."
        sentences = [_against_moving(comparison, best)] * gains[best.key].is_clear
        if aucs[best.key].is_clear:
            sentences.append(
                f"{best.name} ranks the cases better: its AUC differs by {difference_text(aucs[best.key])}."
            )
        if caveat := _own_learner_caveat(better):
            sentences.append(caveat)
    else:
        code, headline = "no_clear_gain", "No method did clearly better than moving the threshold."
        shown = max(rivals, key=lambda item: item.estimate("youden").value)
        sentences = [_against_moving(comparison, shown)]
        if any(gain.estimate.high > _WORTH_HAVING for gain in gains.values()):
            most = max(gain.estimate.high for gain in gains.values() if gain.estimate.has_interval)
            sentences.append(f"These data cannot rule out a gain of up to {100 * most:.0f} points in sensitivity.")
    if worse:
        sentences.append(f"{joined(worse)} did clearly worse in AUC or in sensitivity at equal false alarms.")
    precisions = comparison.differences("average_precision")
    if blunter := [item.name for item in rivals if judgement(precisions[item.key]) == "worse"]:
        sentences.append(f"{joined(blunter)} clearly lowered the average precision.")
    return Verdict(code, headline, " ".join([*sentences, _distorted_risk(comparison)]).strip())


class ComparisonResult:
    """What the API offers of a comparison."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.verdict = verdict_of(comparison)
        self.notes: tuple[Note, ...] = comparison.notes

    def table(self) -> pd.DataFrame:
        return self.comparison.table()

    def held_out(self) -> pd.DataFrame:
        return self.comparison.held_out()

    def to_dict(self) -> dict[str, Any]:
        """What `rarity compare --json` prints."""
        return {"verdict": asdict(self.verdict), **self.comparison.to_dict()}

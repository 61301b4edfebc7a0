"""The table of figures that describe a whole curve."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Summary:
    """A figure of the whole curve, which no threshold changes. Its `formula` is for reading only."""

    key: str
    name: str
    formula: str
    meaning: str
    synonyms: tuple[str, ...]
    misleads: str
    turkish: str = ""
    range: tuple[float, float] = (0, 1)


SUMMARIES = (
    Summary(
        key="auc",
        name="AUC",
        formula="(rightly ordered pairs + ½ × tied pairs) / (P × N)",
        meaning="The probability that a random positive is ranked before a random negative. Chance gives 0.5.",
        synonyms=("area under the ROC curve", "c-statistic", "AUROC"),
        misleads="When only the first few alarms matter: it averages over thresholds that no one would use.",
    ),
    Summary(
        key="average_precision",
        name="Average precision",
        formula="(sum over the positives of the precision at their score) / P",
        meaning="The area under the precision-recall steps. Chance gives about the prevalence.",
        synonyms=("AP", "AUPRC", "PR-AUC"),
        misleads="It moves with the prevalence, so it does not compare across data sets.",
    ),
    Summary(
        key="break_even",
        name="Break-even point",
        formula="(positives among the first P rows) / P",
        meaning="Precision and recall where they are equal: as many rows are flagged as there are positives.",
        synonyms=("R-precision", "precision-recall break-even"),
        misleads="It describes one threshold, which is seldom the one that the costs call for.",
        turkish="eşitleme noktası",
    ),
)

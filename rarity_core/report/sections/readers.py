"""A reader study: each reader's figures, beside their mean."""

from typing import TYPE_CHECKING

import pandas as pd

from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.messages import Conclusion, counted
from rarity_core.report.numbers import fixed_estimate
from rarity_core.report.sections.section import Drawing, Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.readers import study_size
from rarity_core.results.score_result import ScoreResult

if TYPE_CHECKING:
    import plotly.graph_objects as go


def _column(estimates: list[Estimate], as_percent: bool = False) -> list[str]:
    """One nearly perfect reader does not get the whole table more decimals."""
    return [fixed_estimate(each, 3, as_percent) for each in estimates]


def _read_scores(result: Evaluation) -> list[ScoreResult]:
    return [score for score in result.scores if score.readers]


def _reader_names(result: Evaluation) -> list[str]:
    return list(dict.fromkeys(reader.name for score in result.scores for reader in score.readers))


def _own_gaps(result: Evaluation) -> dict[str, float]:
    """Each reader's AUC in the first score minus the second's, where these two are all and have the same readings."""
    if len(result.scores) != 2 or not have_same_rows(result.analysis.rankings):
        return {}
    first, second = (
        dict.fromkeys(_reader_names(result), score.auc.value) | {each.name: each.auc.value for each in score.readers}
        for score in result.scores
    )
    return {name: first[name] - second[name] for name in first}


def auc_table(result: Evaluation, with_intervals: bool = True) -> pd.DataFrame:
    """The mean always has its interval."""
    names = _reader_names(result)
    columns = {"Reader": [*names, "Mean"]}
    for score in result.scores:
        own = {each.name: each.auc if with_intervals else Estimate(each.auc.value) for each in score.readers}
        *cells, mean = _column([*own.values(), score.auc])
        texts = dict(zip(own, cells, strict=True))
        title = f"AUC of {score.name}" if score.readers else f"AUC of {score.name}, stand-alone"
        columns[title] = [*(texts.get(name, "–") for name in names), mean]
    if (gaps := _own_gaps(result)) and result.comparisons:
        columns["Difference"] = _column([*map(Estimate, gaps.values()), result.comparisons[0].difference])
    return pd.DataFrame(columns)


def threshold_table(result: Evaluation) -> pd.DataFrame:
    rows = []
    for score in _read_scores(result):
        keys = ("sensitivity", "specificity")
        figures = [
            _column(
                [*(Estimate(getattr(each, key)) for each in score.readers), score.metrics[key]],
                result.request.as_percent,
            )
            for key in keys
        ]
        whose = [(each.name, f"{each.positives:,} / {each.negatives:,}") for each in score.readers]
        whose.append(("Mean", f"{score.positives:,} / {score.negatives:,}"))
        rule = f"{score.name}: {score.rule}" if score.threshold is None else score.rule
        rows += [(rule, *who, *shares) for who, *shares in zip(whose, *figures, strict=True)]
    return pd.DataFrame(
        rows, columns=["Threshold", "Reader", "Positive / negative cases", "Sensitivity", "Specificity"]
    )


def _answer(result: Evaluation) -> Conclusion:
    sentences = []
    for score in _read_scores(result):
        aucs = [each.auc.value for each in score.readers]
        sentences.append(
            f"For {score.name}, the AUCs of the {len(aucs):,} readers ranged from {min(aucs):.3f} to "
            f"{max(aucs):.3f}, with a mean of {score.auc.text()}."
        )
    detail = ""
    if gaps := _own_gaps(result):
        first, second = (score.name for score in result.scores)
        ahead, behind = (sum(sign * gap > 1e-12 for gap in gaps.values()) for sign in (1, -1))
        better, count = (first, ahead) if ahead >= behind else (second, behind)
        detail = f"The AUC was higher for {better} with {count:,} of the {counted(len(gaps), 'reader')}."
    return Conclusion(" ".join(sentences), detail)


def _figure(result: Evaluation) -> "go.Figure":
    from rarity_core.figures.readers import reader_aucs  # loads Plotly

    return reader_aucs(result)


def reader_section(result: Evaluation) -> Section:
    percent = result.request.intervals.percent
    size = study_size(result.analysis)
    caption = f"The AUC of each reader, and their mean with its {percent} confidence interval ({size})."
    return Section(
        "readers",
        "The readers",
        _answer(result),
        (auc_table(result), threshold_table(result)),
        caption=f"The {percent} interval of a mean allows for readers and cases, and a reader's for cases alone.",
        table_titles=(f"The AUC of each reader ({size})", "The sensitivity and specificity of each reader"),
        drawings=(Drawing(lambda: _figure(result), caption),),
        covers=("variability",),
    )

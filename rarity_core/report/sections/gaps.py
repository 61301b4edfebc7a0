"""How far subgroups lie apart in the share flagged, sensitivity, the false-positive rate and PPV."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from rarity_core.evaluation.metric import number_text, percent_text, total_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.tests.gaps import FEWEST, SHARES, Gap, Rate
from rarity_core.inference.tests.subgroups import Subgroups
from rarity_core.inference.thresholds.gap_limits import best_within, gaps_along
from rarity_core.messages import Conclusion, counted, joined
from rarity_core.report import tables
from rarity_core.report.numbers import common_decimals, fixed_estimate
from rarity_core.report.prose.citations import cite
from rarity_core.report.sections.section import Drawing, Section, Wording
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult

if TYPE_CHECKING:
    import plotly.graph_objects as go

_NOUNS = {"share_flagged": "case", "sensitivity": "positive", "fpr": "negative", "ppv": "flagged case"}
_NAMES_IN_THE_LITERATURE = (
    "Equal shares flagged are known as demographic parity, equal sensitivities as equal opportunity, those with equal "
    "false-positive rates as equalised odds, and equal PPVs as predictive parity. Where prevalences differ, they "
    "cannot in general all hold, and the data do not say which matters."
)


def rate_title(key: str, result: Evaluation) -> str:
    return "Share flagged" if key == "share_flagged" else tables.title_of(key, result)


def rate_phrase(key: str, result: Evaluation) -> str:
    phrase = "share flagged" if key == "share_flagged" else tables.phrase_of(key, result)
    return f"the {phrase}" if key in ("share_flagged", "fpr") else phrase


def _rate_text(value: float, result: Evaluation) -> str:
    return percent_text(value) if result.request.as_percent else number_text(value)


def _size_text(gap: float, result: Evaluation) -> str:
    return _rate_text(gap, result).replace("%", " points")


def _gap_text(gap: Estimate, decimals: int, result: Evaluation) -> str:
    """A limit above 0 never looks like 0."""
    while 0 < gap.low < 0.5 * 10.0**-decimals:
        decimals += 1
    return fixed_estimate(gap, decimals, result.request.as_percent).replace("%", " points")


def _too_few(key: str, rate: Rate, result: Evaluation) -> str:
    if not rate.units:
        return f"– (no {_NOUNS[key]}s)"
    if result.analysis.roles.group:
        return f"– ({_NOUNS[key]}s in only {counted(rate.units, 'group')})"
    return f"– (only {counted(rate.units, _NOUNS[key])})"


def _decimals(found: Subgroups, key: str) -> int:
    return common_decimals(Estimate(group.rates[key].estimate.value) for group in found.compared(key))


def _column(found: Subgroups, key: str, result: Evaluation) -> list[str]:
    decimals = _decimals(found, key)
    rates = [group.rates[key] for group in found.groups]
    cells = [
        fixed_estimate(rate.estimate, decimals, result.request.as_percent)
        if rate.is_compared
        else _too_few(key, rate, result)
        for rate in rates
    ]
    gap = found.gaps[key]
    if not gap.difference.is_defined:
        return [*cells, "– (nothing to compare)", "–"]
    ratio = fixed_estimate(gap.ratio, 2) if gap.ratio.is_defined else "– (every rate is 0)"
    return [*cells, _gap_text(gap.difference, decimals, result), ratio]


def gap_table(result: Evaluation, found: Subgroups) -> pd.DataFrame:
    sizes = [
        f"{total_text(float(group.counts.tp + group.counts.fn))} of {total_text(float(sum(group.counts)))}"
        for group in found.groups
    ]
    columns = [
        [*(group.name for group in found.groups), "Largest gap", "Lowest ÷ highest"],
        [*sizes, "", ""],
        *(_column(found, key, result) for key in SHARES),
    ]
    heading = f"By {found.column}" if len(result.scores) == 1 else f"{found.score}, by {found.column}"
    headings = [heading, "Positives", *(rate_title(key, result) for key in SHARES)]
    return pd.DataFrame(zip(*columns, strict=True), columns=headings)


def _finding(found: Subgroups, key: str, result: Evaluation) -> str:
    """The ends of the range are named as seen, since the pair that is clearly apart may be another."""
    gap = found.gaps[key]
    values = {group.name: _rate_text(group.rates[key].estimate.value, result) for group in found.compared(key)}
    assert gap.lowest is not None and gap.highest is not None
    subject = rate_phrase(key, result)
    return (
        f"{subject[0].upper()}{subject[1:]} runs from {values[gap.lowest]} ({gap.lowest}) to {values[gap.highest]} "
        f"({gap.highest}), a gap of {_gap_text(gap.difference, _decimals(found, key), result)}."
    )


def _could_be(gaps: dict[str, Gap], result: Evaluation) -> str:
    """Finding no gap does not show that there is none."""
    reaches = [f"{_size_text(gap.difference.high, result)} in {rate_phrase(key, result)}" for key, gap in gaps.items()]
    return f"The data allow gaps of up to {joined(reaches)}." if reaches else ""


def gap_answer(result: Evaluation, found: Subgroups) -> Conclusion:
    """Crossing makes the subgroups smaller, and can hide a gap that one column shows. So that is said too."""
    answer = _own_answer(result, found)
    sentences = [answer.detail]
    for each in found.alone:
        if clear := [rate_phrase(key, result) for key, gap in each.gaps.items() if gap.is_clear]:
            sentences.append(f"By {each.column} alone, the subgroups differ in {joined(clear)}.")
    return Conclusion(answer.headline, " ".join(sentences))


def _own_answer(result: Evaluation, found: Subgroups) -> Conclusion:
    gaps = {key: gap for key, gap in found.gaps.items() if gap.difference.is_defined}
    if not gaps:
        units = "groups" if result.analysis.roles.group else "cases"
        reason = f"A gap needs two subgroups with at least {FEWEST} {units} each."
        return Conclusion(f"The subgroups of {found.column} are too small to compare.", reason)
    clear = [key for key, gap in gaps.items() if gap.is_clear]
    sentences = [_finding(found, key, result) for key in clear]
    if doubtful := [key for key, gap in gaps.items() if gap.difference.low > 0 and not gap.is_clear]:
        sentences.append(
            f"In {joined([rate_phrase(key, result) for key in doubtful])} the gap's interval leaves out 0, but not "
            "after allowing for looking at four rates."
        )
    if not clear:
        detail = " ".join((*sentences, _could_be(gaps, result)))
        headline = f"With {found.score}, there is no clear gap between the subgroups of {found.column}."
        return Conclusion(headline, detail)
    rates = joined([rate_phrase(key, result) for key in clear])
    return Conclusion(f"With {found.score}, the subgroups of {found.column} differ in {rates}.", " ".join(sentences))


def gap_chart(result: Evaluation, place: int = 0) -> "go.Figure":
    from rarity_core.figures.gaps import gap_figure  # loads Plotly
    from rarity_core.figures.scores import colour_of

    ranking, score = result.ranked[place]
    assert score.subgroups
    titles = {key: rate_title(key, result) for key in SHARES}
    return gap_figure(score.subgroups, titles, colour_of(ranking), result.request.as_percent)


def _chosen_here(score: ScoreResult) -> str:
    if not (score.point.is_by_segment and score.point.is_chosen_here):
        return ""
    return (
        "The segments' thresholds were chosen on these rows. A gap that was limited here is usually wider in new "
        "cases, which only a test on other data shows."
    )


def gap_caption(result: Evaluation) -> str:
    score = result.scores[0]
    assert score.subgroups
    sentences = [
        f"Each subgroup is at its own prevalence. The {result.request.intervals.percent} intervals of a gap and a "
        "ratio allow for picking the two subgroups that lie farthest apart.",
        "Rows without a value are in no gap." if any(group.is_missing for group in score.subgroups.groups) else "",
        f"A rate that rests on fewer than {FEWEST} {'groups' if result.analysis.roles.group else 'cases'} is left out."
        if any(gap.left_out for gap in score.subgroups.gaps.values())
        else "",
        _chosen_here(score),
        _NAMES_IN_THE_LITERATURE,
    ]
    return " ".join(filter(None, sentences))


def _methods(result: Evaluation) -> str:
    text = (
        "For the share flagged, sensitivity, the false-positive rate and PPV, the gap between subgroups was the "
        "highest rate less the lowest, and the ratio was the lowest over the highest. A rate that rested on fewer "
        f"than {FEWEST} independent units was left out. The limits of a gap or ratio were the extremes of simultaneous "
        f"intervals for all pairs of subgroups, at the studentised range's quantile{cite('Agresti et al. 2008')}. "
        f"Those were recovered from the rates' Clopper–Pearson limits{cite('Donner and Zou 2012')}"
    )
    if design := result.analysis.rankings[0].scores.units.text:
        text += f", at effective sample sizes that allow for {design}"
    return f"{text}. A gap was called clear if it remained after Bonferroni's adjustment for the four rates."


def gap_section(result: Evaluation) -> Section:
    parts = []
    drawings = []
    answers = []
    for place, score in enumerate(result.scores):
        found = score.subgroups
        assert found
        answers.append(gap_answer(result, found))
        for each in (found, *found.alone):
            parts.append((f"Rates and gaps by {each.column}, for {score.rule}", gap_table(result, each)))
        if any(gap.difference.is_defined for gap in found.gaps.values()):
            caption = (
                f"The rates of {score.rule} in each subgroup of {found.column}, with "
                f"{result.request.intervals.percent} intervals. Each grey band spans the largest gap."
            )
            drawings.append(Drawing(partial(gap_chart, result, place), caption))
    if result.test and (tested := result.test.scores[0]).subgroups:
        title = f"Rates and gaps by {tested.subgroups.column} in the test, for {tested.rule}"
        table = gap_table(result.test, tested.subgroups)
        parts.append((title, table.rename(columns={table.columns[0]: f"{table.columns[0]}, in the test"})))
    first = result.scores[0].subgroups
    assert first
    return Section(
        "gaps",
        f"Gaps by {first.column}",
        Conclusion(answers[0].headline, " ".join((answers[0].detail, *(each.headline for each in answers[1:])))),
        tuple(table for _, table in parts),
        caption=gap_caption(result),
        table_titles=tuple(title for title, _ in parts),
        drawings=tuple(drawings),
        methods=(_methods(result),),
        covers=("variability",),
        paper=Wording(f"Gaps between the subgroups of {first.column}"),
    )


def limit_table(result: Evaluation, key: str) -> pd.DataFrame:
    """What the rule gives with one threshold, as the gap in this rate is limited more and more."""
    ranking, score = result.ranked[0]
    assert score.subgroups
    sweep = ranking.sweep
    rule, assumptions = ranking.limited(result.request.rule), result.request.assumptions
    others = [each for each in ("sensitivity", "fpr", "ppv") if each != rule.objective]
    rows = []
    for limit, row, gap in best_within(sweep, gaps_along(sweep, score.subgroups, key), rule, assumptions):
        allowed = "No limit" if limit is None else _size_text(limit, result)
        if row is None:
            rows.append([allowed, "No threshold meets it", *[""] * (2 + len(others))])
            continue
        counts = sweep.counts(row)
        best = rule.metric.text(float(rule.metric(counts, assumptions)))
        figures = [tables.value_text(each, float(METRICS[each](counts, assumptions)), result) for each in others]
        rows.append([allowed, ranking.rule(sweep.threshold(row)), _size_text(gap, result), best, *figures])
    headings = ["Limit", "Best threshold", "Gap", rule.metric.name, *(tables.name_of(each, result) for each in others)]
    return pd.DataFrame(rows, columns=headings)

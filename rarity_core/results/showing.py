"""How an evaluation and its parts show themselves: as a few lines of text, and as HTML in a notebook."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from rarity_core.evaluation.analysis import CELLS
from rarity_core.evaluation.job import COST_KEYS
from rarity_core.evaluation.metric import number_text, p_text, total_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.messages import Note, counted, listed, quoted
from rarity_core.notebook_html import html_block, html_folded, html_list, html_paragraph, html_table

if TYPE_CHECKING:
    from rarity_core.inference.tests.delong import ScorePair
    from rarity_core.results.evaluation import Evaluation
    from rarity_core.results.score_result import ScoreResult

_WIDTH = 110
_MOST_SCORES = 6  # in text
_MOST_NOTES = 3  # in text
_MOST_PAIRS = 6


def _rule(score: "ScoreResult") -> str:
    return f"{score.name}: {score.rule}" if score.cut is None else score.rule


def _headline_text(score: "ScoreResult", metrics: Mapping[str, Estimate]) -> str:
    figures = score.figures
    return ", ".join(f"{figures.phrase(key)} {METRICS[key].text(metrics[key].value)}" for key in figures.headline)


def _expected_lines(score: "ScoreResult") -> list[str]:
    return [f"expected in new cases: {_headline_text(score, score.expected)}"] if score.expected else []


def _segment_lines(score: "ScoreResult") -> list[str]:
    lines = [repr(segment) for segment in score.segments[:_MOST_SCORES]]
    if len(score.segments) > _MOST_SCORES:
        lines.append(f"… and {counted(len(score.segments) - _MOST_SCORES, 'more segment')} in .segments")
    return [*lines, score.segment_choice.conclusion.headline] if score.segment_choice else lines


def _segments_html(score: "ScoreResult") -> str:
    if not score.segments:
        return ""
    rows = ([each.name, each.rule, *map(total_text, each.counts.values())] for each in score.segments)
    table = html_table(["Segment", "Flagged when", *map(str.upper, CELLS)], rows)
    return table + (html_paragraph(score.segment_choice.conclusion.text) if score.segment_choice else "")


def _curve_text(score: "ScoreResult") -> str:
    text = f"AUC {score.auc_text()}"
    if "average_precision" in score.figures.keys:
        text += f", average precision {score.average_precision.text()}"
    return text


def score_text(score: "ScoreResult") -> str:
    lines = [
        _rule(score),
        _headline_text(score, score.metrics),
        *_expected_lines(score),
        _curve_text(score),
        ", ".join(f"{cell.upper()} {total_text(count)}" for cell, count in score.counts.items()),
        *_segment_lines(score),
        *([score.calibration.conclusion.headline] if score.calibration else []),
    ]
    if score.follow_up:
        lines.append(repr(score.follow_up))
    return "\n  ".join(lines)


def scores_text(scores: Sequence["ScoreResult"]) -> str:
    lines = []
    for score in scores[:_MOST_SCORES]:
        observed = f"{_rule(score)}: {_headline_text(score, score.metrics)}, AUC {score.auc_text()}"
        lines.append("\n  ".join((observed, *_expected_lines(score), *_segment_lines(score))))
    if len(scores) > _MOST_SCORES:
        lines.append(f"… and {counted(len(scores) - _MOST_SCORES, 'more score')}")
    return "\n".join(lines)


def number_format(key: str) -> Callable[[float], str]:
    return METRICS[key].text if key in METRICS else number_text


def metrics_text(metrics: Mapping[str, Estimate]) -> str:
    values = ", ".join(f"{key}={number_format(key)(estimate.value)}" for key, estimate in metrics.items())
    return textwrap.fill(values, _WIDTH)


def _note_lines(notes: Sequence[Note]) -> list[str]:
    lines = [textwrap.shorten(f"Note: {note.text}", _WIDTH, placeholder=" …") for note in notes[:_MOST_NOTES]]
    if len(notes) > _MOST_NOTES:
        lines.append(f"… and {counted(len(notes) - _MOST_NOTES, 'more note')} in .notes")
    return lines


def _answer(result: "Evaluation") -> str:
    """What the first score's threshold does."""
    score = result.scores[0]
    tp, fp, fn, tn = score.counts.values()
    found, positives, alarms, negatives = (f"{count:,.0f}" for count in (tp, tp + fn, fp, fp + tn))
    rule = f"{score.name}, with no threshold," if score.cut is None else score.rule
    whose = " for the mean reader" if score.readers else ""
    return f"{rule} flags {found} of {positives} positives and {alarms} of {negatives} negatives{whose}."


def _basis(result: "Evaluation") -> str:
    """What the figures rest on."""
    request = result.request
    sentences = [f"The positive class is {quoted(result.positive)}{result.by}."]
    if any(score.follow_up and score.follow_up.censored for score in result.scores):
        sentences.append("Counts are estimates that allow for censoring.")
    following = [score for score in result.scores if score.point.origin == "rule"]
    if len(following) == len(result.scores):
        sentences.append(f"Thresholds are for {request.rule_text}.")
    if frozen_on := {score.point.frozen_on for score in result.scores} - {""}:
        whose = "Thresholds" if all(score.point.frozen_on for score in result.scores) else "Some thresholds"
        sentences.append(f"{whose} were frozen on {listed(sorted(frozen_on))}.")
    if request.assumptions.prevalence is not None:
        sentences.append(f"A prevalence of {request.assumptions.prevalence:g} is assumed.")
    sentences.append(f"Intervals are at {100 * request.intervals.level:g}%.")
    if result.seen_by:
        sentences.append("The results on the test rows are in .test. They are no independent test: see its notes.")
    elif result.test:
        sentences.append("The results to trust, on the test rows, are in .test.")
    return " ".join(sentences)


def evaluation_text(result: "Evaluation") -> str:
    lines = [_answer(result), *scores_text(result.scores).splitlines()]
    if result.request.all_metrics:
        for score in result.scores:
            lines += [f"Every metric of {score.name}:", *metrics_text(score.metrics).splitlines()]
    return "\n  ".join((*lines, _basis(result), *_note_lines(result.notes)))


def _figure_row(scores: Sequence["ScoreResult"], key: str) -> list[str]:
    if key == "auc":
        return ["AUC", *(score.auc_text() for score in scores)]
    return [scores[0].figures.name(key), *(score.estimates()[key].text(number_format(key)) for score in scores)]


def _scores_table(scores: Sequence["ScoreResult"]) -> str:
    figures = scores[0].figures
    rows = [["Flagged when", *(score.rule for score in scores)]]
    for key in figures.keys:
        rows.append(_figure_row(scores, key))
        if key in ("sensitivity", "ppv" if figures.job == "queue" else "specificity"):
            expected = [score.expected[key].text(number_format(key)) if score.expected else "" for score in scores]
            if any(expected):
                rows.append([f"{figures.name(key)}, expected in new cases", *expected])
    return html_table(["", *(score.name for score in scores)], rows) + "".join(map(_segments_html, scores))


def _other_figures(result: "Evaluation") -> str:
    scores, request = result.scores, result.request
    left_out = (*request.figures.keys, *(() if request.has_costs or result.analysis.roles.amount else COST_KEYS))
    rows = [[name.capitalize(), *(total_text(each.counts[cell]) for each in scores)] for cell, name in CELLS.items()]
    rows += [_figure_row(scores, key) for key in METRICS if key not in left_out]
    table = html_table(["", *(score.name for score in scores)], rows)
    return html_folded("The four counts, and every other metric", table, is_open=request.all_metrics)


def scores_html(scores: Sequence["ScoreResult"]) -> str:
    return html_block(_scores_table(scores))


def metrics_html(metrics: Mapping[str, Estimate]) -> str:
    names = {"auc": "AUC"} | {key: metric.name for key, metric in METRICS.items()}
    rows = ([names[key], key, estimate.text(number_format(key))] for key, estimate in metrics.items())
    return html_block(html_table(["Metric", "Key", "Value (interval)"], rows))


def _pairs_html(pairs: Sequence["ScorePair"]) -> str:
    if not pairs:
        return ""
    if len(pairs) > _MOST_PAIRS:
        return html_paragraph(f"The tests of {len(pairs):,} pairs of scores are in .comparisons.")
    rows = ([f"{pair.a} − {pair.b}", pair.difference.text(), p_text(pair.holm_p), f"{pair.rows:,}"] for pair in pairs)
    p_heading = "p" if len(pairs) == 1 else "p (Holm)"
    return html_table(["", "Difference in AUC", p_heading, "Rows"], rows)


def evaluation_html(result: "Evaluation") -> str:
    return html_block(
        html_paragraph(_basis(result), lead=_answer(result)),
        _scores_table(result.scores),
        _other_figures(result),
        _pairs_html(result.comparisons),
        html_list(note.text for note in result.notes),
    )

"""`rarity evaluate` and `rarity report`, which take the same flags."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rarity_core import api
from rarity_core.cli import options
from rarity_core.cli.output import print_frame, print_json, print_notes
from rarity_core.data.table import ReadOptions
from rarity_core.evaluation.rules import Rule
from rarity_core.files import check_outputs, is_standard_output, write_file
from rarity_core.inference.results import Evaluation
from rarity_core.messages import InputError, quoted
from rarity_core.report import tables
from rarity_core.report.contents import Report, manuscript_tables
from rarity_core.report.spreadsheet import xlsx_bytes

Limits = list[str] | None


@dataclass(frozen=True)
class PendingEvaluation:
    """What the flags ask for. Nothing is read until `run` is called, so a command can check its outputs first."""

    file: Path
    run: Callable[[], Evaluation]


def _number(text: str, example: str) -> float:
    try:
        return float(f"{text[:-1]}e-2" if text.endswith("%") else text)
    except ValueError:
        raise InputError(f"{quoted(text)} is not a number.", example) from None


def _limits(texts: Limits, flag: str) -> dict[str, float]:
    limits: dict[str, float] = {}
    for key, text in options.pairs(texts, f"{flag} METRIC=VALUE"):
        value = _number(text, f"{flag} {key}=0.9")
        limits[key] = (max if flag == "--at-least" else min)(value, limits.get(key, value))
    return limits


@options.with_flags_of(reading=options.read_options)
def _evaluation(
    file: options.File,
    label: options.Label,
    score: options.Score,
    reading: ReadOptions,
    positive: options.Positive = None,
    lower: options.Lower = None,
    count: options.Count = None,
    threshold: Annotated[
        list[str] | None, typer.Option(metavar="T", help="Flag from this value on. One, or one for each score.")
    ] = None,
    optimize: Annotated[
        str | None, typer.Option(metavar="METRIC", help="Pick the best threshold for this. [default: youden]")
    ] = None,
    at_least: Annotated[Limits, typer.Option(metavar="METRIC=V", help="A floor, such as sensitivity=0.9.")] = None,
    at_most: Annotated[Limits, typer.Option(metavar="METRIC=V", help="A ceiling, such as flagged=500.")] = None,
    prevalence: Annotated[float | None, typer.Option(metavar="P", help="Assume this share of positives.")] = None,
    cost_fp: Annotated[float, typer.Option(metavar="C", help="The cost of a false alarm.")] = 1.0,
    cost_fn: Annotated[float, typer.Option(metavar="C", help="The cost of a miss.")] = 1.0,
    f_lambda: Annotated[float, typer.Option(metavar="L", help="The F-measure's weight on recall.")] = 0.5,
    max_fpr: Annotated[float | None, typer.Option(metavar="F", help="Add the partial AUC up to this rate.")] = None,
    interval: Annotated[str, typer.Option(metavar="KIND", help="For proportions: wilson or exact.")] = "wilson",
    level: Annotated[float, typer.Option(metavar="L", help="The level of every interval.")] = 0.95,
    seed: options.Seed = 0,
    stability: Annotated[bool, typer.Option("--stability", help="Bootstrap the choice of the threshold.")] = False,
) -> PendingEvaluation:
    run = partial(
        api.evaluate,
        file,
        label=label,
        scores=score,
        positive=positive,
        lower=lower or (),
        count=count,
        threshold=[None if text == "none" else _number(text, "--threshold 0.5") for text in threshold or ()] or None,
        optimize=optimize,
        at_least=_limits(at_least, "--at-least"),
        at_most=_limits(at_most, "--at-most"),
        prevalence=prevalence,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        f_lambda=f_lambda,
        max_fpr=max_fpr,
        interval=interval,
        level=level,
        seed=seed,
        stability=stability,
        reading=reading,
    )
    return PendingEvaluation(file, run)


@options.with_flags_of(pending=_evaluation)
def evaluate(pending: PendingEvaluation, as_json: options.Json = False) -> None:
    """Print the contingency table and every metric of a file of labels and scores."""
    result = pending.run()
    if as_json:
        return print_json(result.to_dict())
    for score, pick in zip(result.scores, result._request.picks, strict=True):
        print(f"{score.name}: positive class {result.positive} ({score.positives:,} of {sum(score.counts.values()):,})")
        print(f"Rule: {score.rule}{f', chosen for {pick.text}' if isinstance(pick, Rule) else ''}")
        print_frame(tables.contingency_table(result, score))
        if score.stability:
            print(tables.stability_text(score.stability, result._request.intervals.percent))
            print_frame(tables.stability_table(score.stability, result._request.intervals.percent))
    estimates = tables.estimate_table(result)
    estimates.insert(1, "Key", list(result.scores[0].estimates()))
    print_frame(estimates, text_columns=2)
    print_frame(tables.pair_table(result))
    return print_notes(result.notes)


@options.with_flags_of(pending=_evaluation)
def report(
    pending: PendingEvaluation,
    out: Annotated[Path, typer.Option("--out", "--output", "-o", metavar="FILE", help="Where to write.")] = Path(
        "report.html"
    ),
    prespecified: Annotated[
        bool, typer.Option("--prespecified", help="The first --threshold was fixed beforehand.")
    ] = False,
    workbook: Annotated[Path | None, typer.Option("--tables", metavar="FILE", help="Also the tables, as XLSX.")] = None,
) -> None:
    """Write a self-contained HTML report, in which the threshold can still be dragged."""
    check_outputs([out, workbook], inputs=[pending.file])
    result = pending.run()
    write_file(out, api.html_report(result, prespecified=prespecified).encode())
    if workbook:
        write_file(workbook, xlsx_bytes(manuscript_tables(Report(result, prespecified=prespecified))))
    if not any(is_standard_output(path) for path in (out, workbook) if path):
        print(f"Wrote {out}")

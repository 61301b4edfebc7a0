"""The flags that `evaluate`, `report` and `serve` share. One that is not given leaves a project's choice as it is."""

from typing import Annotated

import typer

from rarity_core.cli import options
from rarity_core.cli.study_flags import study_flags
from rarity_core.messages import InputError, quoted
from rarity_core.project.keywords import EvaluationOptions, Threshold
from rarity_core.project.study_keywords import StudyOptions

Texts = list[str] | None
Number = float | None


def number_in(text: str, example: str) -> float:
    try:
        return float(f"{text[:-1]}e-2" if text.endswith("%") else text)
    except ValueError:
        raise InputError(f"{quoted(text)} is not a number.", example) from None


def _limits(texts: Texts, flag: str) -> dict[str, float]:
    limits: dict[str, float] = {}
    for key, text in options.pairs(texts, f"{flag} METRIC=VALUE"):
        value = number_in(text, f"{flag} {key}=0.9")
        limits[key] = (max if flag == "--at-least" else min)(value, limits.get(key, value))
    return limits


def _threshold(text: str) -> Threshold:
    return None if text == "none" else text


@options.with_flags_of(study=study_flags)
def threshold_flags(
    study: StudyOptions,
    score: Annotated[Texts, typer.Option(metavar="COL", help="A column of scores. Repeat it for several.")] = None,
    lower: Annotated[Texts, typer.Option(metavar="COL", help="A score whose low values mean positive.")] = None,
    count: Annotated[
        str | None, typer.Option(metavar="COL", help="A column that says how often each row occurs.")
    ] = None,
    threshold: Annotated[
        Texts, typer.Option(metavar="T", help="Flag from this value on. One, or one for each score.")
    ] = None,
    optimize: Annotated[
        str | None, typer.Option(metavar="METRIC", help="Pick the best threshold for this. [default: youden]")
    ] = None,
    at_least: Annotated[Texts, typer.Option(metavar="METRIC=V", help="A floor, such as sensitivity=0.9.")] = None,
    at_most: Annotated[Texts, typer.Option(metavar="METRIC=V", help="A ceiling, such as flagged=500.")] = None,
    prevalence: Annotated[Number, typer.Option(metavar="P", help="Assume this share of positives.")] = None,
    cost_fp: Annotated[Number, typer.Option(metavar="C", help="The cost of a false alarm. [default: 1]")] = None,
    cost_fn: Annotated[Number, typer.Option(metavar="C", help="The cost of a miss. [default: 1]")] = None,
    f_lambda: Annotated[
        Number, typer.Option(metavar="L", help="The F-measure's weight on recall. [default: 0.5]")
    ] = None,
    max_fpr: Annotated[Number, typer.Option(metavar="F", help="Add the partial AUC up to this rate.")] = None,
    interval: Annotated[
        str | None, typer.Option(metavar="KIND", help="For proportions: wilson or exact. [default: wilson]")
    ] = None,
    level: Annotated[Number, typer.Option(metavar="L", help="The level of every interval. [default: 0.95]")] = None,
    seed: options.Seed = None,
    stability: Annotated[bool, typer.Option("--stability", help="Bootstrap the choice of the threshold.")] = False,
) -> EvaluationOptions:
    return EvaluationOptions(
        scores=score or None,
        lower=lower or None,
        count=count,
        threshold=[_threshold(text) for text in threshold] if threshold else None,
        optimize=optimize,
        at_least=_limits(at_least, "--at-least") or None,
        at_most=_limits(at_most, "--at-most") or None,
        prevalence=prevalence,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        f_lambda=f_lambda,
        max_fpr=max_fpr,
        interval=interval,
        level=level,
        seed=seed,
        stability=stability or None,
        study=study,
    )

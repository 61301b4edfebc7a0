"""`rarity size`."""

from typing import Annotated

import typer

from rarity_core.cli import options
from rarity_core.cli.output import print_json
from rarity_core.inference.sample_size import sample_size

Share = float | None


def size(
    prevalence: Annotated[float, typer.Option(metavar="P", help="The share of positives to expect.")],
    auc: Annotated[Share, typer.Option(metavar="A", help="The AUC to tell from 0.5, or from --against.")] = None,
    against: Annotated[Share, typer.Option(metavar="A", help="The AUC of the score to compare with.")] = None,
    correlation: Annotated[
        Share, typer.Option(metavar="R", help="Of the two scores within a class, if every case gets both.")
    ] = None,
    unpaired: Annotated[bool, typer.Option("--unpaired", help="Each score has cases of its own.")] = False,
    power: Annotated[Share, typer.Option(metavar="P", help="For --auc. [default: 0.9]")] = None,
    sensitivity: Annotated[Share, typer.Option(metavar="S", help="The sensitivity to expect.")] = None,
    specificity: Annotated[Share, typer.Option(metavar="S", help="The specificity to expect.")] = None,
    margin: Annotated[
        Share,
        typer.Option(
            metavar="M",
            help="Half the width of their interval (0.05 by default). With --against, the margin of non-inferiority.",
        ),
    ] = None,
    level: Annotated[float, typer.Option(metavar="L", help="The level of the interval or the test.")] = 0.95,
    as_json: options.Json = False,
) -> None:
    """Work out the cases that a study needs."""
    needed = sample_size(
        prevalence=prevalence,
        auc=auc,
        power=power,
        sensitivity=sensitivity,
        specificity=specificity,
        margin=margin,
        level=level,
        against=against,
        correlation=correlation,
        unpaired=unpaired,
    )
    if as_json:
        print_json(needed.to_dict())
    else:
        print(needed.answer.text)

"""The flags that say how a study's data lie, and what more to work out. `evaluate`, `report` and `serve` share them."""

from typing import Annotated

import typer

from rarity_core.cli import options
from rarity_core.project.study_keywords import StudyOptions

Texts = list[str] | None
Text = str | None


def _column(meaning: str) -> object:
    return typer.Option(metavar="COL", help=meaning)


def study_flags(
    cases: Annotated[
        Text, _column("In place of --label: the positives' measurements or, with --score, counts.")
    ] = None,
    controls: Annotated[Text, _column("The same for the negatives.")] = None,
    name: Annotated[Texts, typer.Option(metavar="COL=NAME", help="What to call a column in the output.")] = None,
    unit: Annotated[Texts, typer.Option(metavar="COL=UNIT", help="A column's unit, such as ng/mL.")] = None,
    where: Annotated[Texts, typer.Option(metavar="CONDITION", help='Keep only these rows, as in "age>=60".')] = None,
    test_where: Annotated[
        Texts, typer.Option(metavar="CONDITION", help="Hold these rows out of every choice, and test on them.")
    ] = None,
    group: Annotated[Text, _column("Rows of one group, such as a patient, are not independent.")] = None,
    per_group: Annotated[Text, typer.Option(metavar="highest|mean", help="One result for each group.")] = None,
    weight: Annotated[Text, _column("Sampling weights: the cases that each row stands for.")] = None,
    amount: Annotated[Text, _column("A miss costs this, times --cost-fn.")] = None,
    date: Annotated[Text, _column("Give the results for each period too.")] = None,
    period: Annotated[Text, typer.Option(metavar="day|week|month", help="[default: by the span of the dates]")] = None,
    capacity: Annotated[int | None, typer.Option(metavar="N", help="Reviews in each period.")] = None,
    combine: Annotated[
        Texts, typer.Option(metavar="FORMULA", help='A logistic model to use as a score: "NAME = a + log(b) + sex".')
    ] = None,
    times_amount: Annotated[Texts, _column("Add this probability times the amount, as another score.")] = None,
    subgroup: Annotated[Text, _column("Give the results in each subgroup, and test the differences.")] = None,
    match: Annotated[
        Text, typer.Option(metavar="own|alerts|sensitivity", help="Set the first two scores head to head.")
    ] = None,
    cutoffs: Annotated[bool, typer.Option("--cutoffs", help="List every cut-off, with its intervals.")] = False,
    view: Annotated[
        Text, typer.Option(metavar="diagnostic|queue", help="The words and the first figures. No number changes.")
    ] = None,
    percent: Annotated[bool, typer.Option("--percent", help="Print proportions as percentages.")] = False,
) -> StudyOptions:
    return StudyOptions(
        cases=cases,
        controls=controls,
        names=dict(options.pairs(name, "--name COL=NAME")) or None,
        units=dict(options.pairs(unit, "--unit COL=UNIT")) or None,
        where=where or None,
        test_where=test_where or None,
        group=group,
        per_group=per_group,
        weight=weight,
        amount=amount,
        date=date,
        period=period,
        capacity=capacity,
        combine=combine or None,
        times_amount=times_amount or None,
        subgroup=subgroup,
        match=match,
        cutoffs=cutoffs or None,
        view=view,
        percent=percent or None,
    )

"""Flags that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError, quoted
from rarity_core.project.inputs import Input

Result = TypeVar("Result")
InputFor = Callable[[Path], Input]

File = Annotated[
    Path, typer.Argument(metavar="FILE", help="A table with a heading for each column, or a saved project.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same result. [default: 0]")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the folds on this Dask cluster.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Worker processes; -1 for all cores. [default: one a core, up to 8]")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def with_flags_of(**sources: Callable[..., object]) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Give a command the flags of other functions. Each named parameter receives what its function makes of them."""
    borrowed = {name: inspect.signature(source).parameters for name, source in sources.items()}

    def decorate(command: Callable[..., Result]) -> Callable[..., Result]:
        @wraps(command)
        def run(**given: object) -> Result:
            made = {
                name: sources[name](**{key: given.pop(key) for key in keys if key in given})
                for name, keys in borrowed.items()
            }
            return command(**given, **made)

        own = [item for name, item in inspect.signature(command).parameters.items() if name not in sources]
        flags = [*own, *(item for keys in borrowed.values() for item in keys.values())]
        flags.sort(key=lambda item: item.default is not item.empty)
        run.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
        run.__annotations__ = {item.name: item.annotation for item in flags}
        return run

    return decorate


def pairs(texts: list[str] | None, flag: str) -> list[tuple[str, str]]:
    """Split each NAME=VALUE."""
    for text in texts or ():
        if "=" not in text:
            raise InputError(f"{quoted(text)} lacks its '='.", flag)
    return [(name.strip(), value.strip()) for name, _, value in (text.rpartition("=") for text in texts or ())]


def _order(text: str) -> tuple[str, tuple[str, ...]]:
    """Words that hold a comma are set apart by | instead."""
    column, _, words = text.partition("=")
    return column.strip(), tuple(words.split("|" if "|" in words else ","))


def read_options(
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    separator: Annotated[str | None, typer.Option(metavar="CHAR", help="Between cells; 'tab' for a tab.")] = None,
    decimal: Annotated[str | None, typer.Option(metavar="CHAR", help="The decimal mark: '.' or ','.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The text encoding, such as cp1254.")] = None,
    header_row: Annotated[int | None, typer.Option(metavar="N", help="The row of headings; 0 for none.")] = None,
    missing: Annotated[list[str] | None, typer.Option(metavar="VALUE", help="A word or code for missing.")] = None,
    missing_in: Annotated[list[str] | None, typer.Option(metavar="COL=VALUE", help="The same, in one column.")] = None,
    rank_limits: Annotated[bool, typer.Option("--rank-limits", help="Rank '<x' lowest and '>x' highest.")] = False,
    date_order: Annotated[str | None, typer.Option(metavar="dmy|mdy", help="For dates such as 03/04/2025.")] = None,
    order: Annotated[
        list[str] | None, typer.Option(metavar="COL=A,B,C", help="A column's words, from low to high.")
    ] = None,
    lowest: Annotated[list[str] | None, typer.Option(metavar="V", help="A word or sign below every number.")] = None,
    highest: Annotated[list[str] | None, typer.Option(metavar="V", help="A word or sign above every number.")] = None,
) -> ReadOptions:
    return ReadOptions(
        sheet=sheet,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        header_row=header_row,
        missing=tuple(missing or ()),
        missing_in=tuple(pairs(missing_in, "--missing-in COL=VALUE")),
        rank_limits=rank_limits,
        date_order=date_order,
        order=tuple(map(_order, order or ())),
        lowest=tuple(lowest or ()),
        highest=tuple(highest or ()),
    )


@with_flags_of(reading=read_options)
def input_flags(
    reading: ReadOptions,
    label: Annotated[str | None, typer.Option(metavar="COL", help="The column of true classes.")] = None,
    positive: Annotated[
        list[str] | None,
        typer.Option(metavar="VALUE", help="The positive class, unless it is 1, yes or true. Repeat it for several."),
    ] = None,
    join: Annotated[Path | None, typer.Option(metavar="FILE", help="Add this file's columns, row for row.")] = None,
    on: Annotated[str | None, typer.Option(metavar="COL", help="The ID that both files have, for --join.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE.rarity", help="Save the project.")] = None,
    without_data: Annotated[bool, typer.Option("--without-data", help="Save it without the data.")] = False,
    with_data: Annotated[Path | None, typer.Option(metavar="FILE", help="Apply a project to this file.")] = None,
) -> InputFor:
    """What to do with the command's FILE."""
    return lambda file: Input(
        file, label, positive or None, reading, with_data, save=save, without_data=without_data, join=join, on=on
    )

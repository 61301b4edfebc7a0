"""`rarity apply` and `rarity check`."""

from pathlib import Path
from typing import Annotated

import typer

from rarity_core.cli import options
from rarity_core.cli.output import print_aside, print_frame, print_json, print_notes
from rarity_core.cli.progress import showing_progress
from rarity_core.deployment.jobs import applied, checked_rule
from rarity_core.files import is_standard_output
from rarity_core.messages import InputError, quoted
from rarity_core.options.option import Given

Rule = Annotated[Path, typer.Argument(metavar="RULE", help="A rule file from --export, or a saved project.")]
Rows = Annotated[Path, typer.Argument(metavar="FILE", help="A table, or a folder of its parts.")]


@options.with_flags_of("apply")
def apply(
    given: Given,
    rule: Rule,
    file: Rows,
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE", help="Where the rows go: .csv, .csv.gz, .parquet or .xlsx.", rich_help_panel=options.OUTPUT
        ),
    ],
    as_json: options.Json = False,
) -> None:
    """Add a frozen rule's decisions to rows that need no label."""
    result = applied(rule, file, out, given)
    if is_standard_output(out):
        print_aside(result.answer.text)
        print_notes(result.notes, stderr=True)
    elif as_json:
        print_json(result.to_dict())
    else:
        print(f"{result.answer.headline}\n{result.answer.detail}".strip())
        print_notes(result.notes)
        print(f"Saved {quoted(out, 200)}.")


@options.with_flags_of("check")
def check(
    given: Given,
    rule: Rule,
    file: Rows,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown.", rich_help_panel=options.OUTPUT)
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Test a frozen rule on labelled rows. The exit status is 1 if it misses a limit."""
    if markdown and as_json:
        raise InputError("Print Markdown or JSON, not both.")
    with showing_progress():
        result = checked_rule(rule, file, given)
    if as_json:
        print_json(result.to_dict())
    elif markdown:
        print(result.markdown(), end="")
    else:
        print(result.answer.headline)
        print_frame(result.table(), text_columns=5)
        print(result.answer.detail)
        print_notes(result.notes)
    if not result.passed:
        raise typer.Exit(1)

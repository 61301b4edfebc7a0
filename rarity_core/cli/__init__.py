"""The `rarity` command."""

import errno
import os
import signal
import sys
from typing import Annotated

import typer

from rarity_core.cli.compare import compare, methods
from rarity_core.cli.evaluate import evaluate
from rarity_core.cli.lessons import lessons
from rarity_core.cli.markers import markers
from rarity_core.cli.options import Command
from rarity_core.cli.report import report
from rarity_core.cli.rules import apply, check
from rarity_core.cli.serve import serve
from rarity_core.cli.size import size
from rarity_core.messages import InputError
from rarity_core.options.spelling import flag_advice
from rarity_core.version import VERSION

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (serve, evaluate, markers, report, apply, check, size, compare, methods, lessons):
    app.command(cls=Command)(command)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Rarity Lab: ROC analysis for rare classes. Without a command, it opens the dashboard."""
    if show_version:
        print(VERSION)
    elif context.invoked_subcommand is None:
        serve()


def _run(words: list[str]) -> None:
    is_for_serve = bool(words) and words[0].startswith("--") and words[0] not in ("--help", "--version")
    try:
        app(["serve", *words] if is_for_serve else words)  # given its words, Typer expands no * on Windows
    finally:
        sys.stdout.flush()


def main() -> None:
    # Windows writes redirected output in a code page that lacks "≥".
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that half-written files are removed
    try:
        _run(sys.argv[1:])
    except InputError as error:
        print(f"Error: {error}\n{flag_advice(error.ways_out)}".rstrip(), file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EPIPE):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if error.errno == errno.ENOSPC:
            print(f"Error: Cannot print the output: {error.strerror}.", file=sys.stderr)
        sys.exit(2)

"""The `rarity` command."""

import errno
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from rarity_core.cli.options import Command
from rarity_core.messages import InputError
from rarity_core.options.spelling import flag_advice
from rarity_core.version import VERSION

# The module that holds each command, in the order of the help.
_MODULES = {
    "serve": "serve",
    "evaluate": "evaluate",
    "markers": "markers",
    "report": "report",
    "apply": "rules",
    "check": "rules",
    "size": "size",
    "compare": "compare",
    "methods": "compare",
    "lessons": "lessons",
}


def _command(name: str) -> Callable[..., None]:
    return getattr(import_module(f"rarity_core.cli.{_MODULES[name]}"), name)


def _start(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Rarity Lab: ROC analysis for rare classes. Without a command, it opens the dashboard."""
    if show_version:
        print(VERSION)
    elif context.invoked_subcommand is None:
        _command("serve")()


def app_of(first_word: str = "") -> typer.Typer:
    """With only the command that this word names, since the others are slow to load. Or else with all of them."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(_start)
    for name in [first_word] if first_word in _MODULES else _MODULES:
        app.command(cls=Command)(_command(name))
    return app


def _run(words: list[str]) -> None:
    if words and words[0].startswith("--") and words[0] not in ("--help", "--version"):
        words = ["serve", *words]
    try:
        app_of(*words[:1])(words)  # given its words, Typer expands no * on Windows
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

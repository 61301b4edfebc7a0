"""`rarity serve`."""

import signal
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rarity_core import startup
from rarity_core.cli import options
from rarity_core.cli.output import print_aside
from rarity_core.cli.progress import showing_progress
from rarity_core.data.doubts.doubt import ALL, OpenDoubtsError
from rarity_core.evaluation.proposal import first_roles, propose_roles
from rarity_core.messages import InputError
from rarity_core.options.applying import apply_options, apply_step, check_files, names_a_rule, opened_with, save_project
from rarity_core.options.option import Given, Step
from rarity_core.parallel.jobs import workers_for
from rarity_core.paths import APP_ROOT
from rarity_core.project.large.file import LargeFile
from rarity_core.project.open_project import OpenProject
from rarity_core.serving import addresses
from rarity_core.serving.access import access_for


def _proposed(opened: OpenProject, given: Given) -> startup.Opening:
    """For a file whose columns were not all named."""
    if "save" in given or "threshold" in given or "rival" in given:
        raise InputError(
            "Saving, a threshold and a rival need the columns to be named.", {"label": "COL", "scores": "COL"}
        )
    columns = opened.project.columns
    if columns.label or columns.positive:
        proposal = propose_roles(opened.file_table(), columns.label or None, columns.positive)
    else:
        proposal = first_roles(opened.file_table())
    proposal = replace(proposal, run=()) if given.keys() & {"scores", "group", "per_group", "count"} else proposal
    if "count" in given:
        proposal = replace(proposal, amount=None)
    opened.set("columns", replace(proposal, count=None) if "scores" in given else proposal)
    apply_step(opened, "serve", given, Step.CHOOSE)
    return startup.Opening(opened, is_confirmed=False, has_rule=names_a_rule(given))


def _named(opened: OpenProject, given: Given) -> startup.Opening:
    """Open questions do not stop the server. Each visitor answers them on the Data page."""
    is_saved = bool(opened.project.columns.scores)
    try:
        apply_options(opened, "serve", given)
    except OpenDoubtsError:
        if "threshold" in given or "rival" in given:  # they act only on data that are settled
            settled = opened.copy()
            settled.set("as_is", (ALL,))
            apply_options(settled, "serve", given)
            chosen = settled.project
            opened.project = replace(
                opened.project, decision=chosen.decision, checks=chosen.checks, report=chosen.report
            )
        return startup.Opening(opened, is_confirmed=False, has_rule=is_saved or names_a_rule(given))
    return startup.Opening(opened, is_confirmed=True)


def _opening(opened: OpenProject, given: Given) -> startup.Opening:
    if opened.is_large:  # the Data page cannot show it, so its columns and questions are settled here
        apply_options(opened, "serve", given)
        return startup.Opening(opened, is_confirmed=True)
    columns = opened.project.columns
    is_saved = bool(columns.scores or opened.project.comparison)
    if not is_saved:
        opened.set("report.with_stability", True)
    if "class_scores" in given or given.get("all_classes"):
        return _named(opened, given)
    if "cases" in given or "controls" in given:
        return _named(opened, given)
    if columns.label and ("scores" in given or "combine" in given or opened.roles().scores):
        if columns.positive is None:
            opened.set("columns.positive", propose_roles(opened.file_table(), columns.label).positive)
        return _named(opened, given)
    return startup.Opening(opened, is_confirmed=True) if is_saved else _proposed(opened, given)


@options.with_flags_of("serve")
def serve(
    given: Given,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Open this file or project, for every visitor.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=65535, help="The port. [default: 8501, or the next free one]")
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDR", help="0.0.0.0 lets other machines in, by a link with a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Ask for this token, on any address. Or set RARITY_TOKEN.")
    ] = None,
    no_token: Annotated[bool, typer.Option("--no-token", help="Let in anyone who can reach the server.")] = False,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address that visitors use, as behind a reverse proxy.")
    ] = None,
    keep: Annotated[
        float | None,
        typer.Option(
            metavar="MINUTES",
            min=0,
            help="Keep a visitor's work this long after they leave. [default: a day, or 30 on a shared server]",
        ),
    ] = None,
    keep_memory: Annotated[
        int,
        typer.Option(
            metavar="MB",
            min=0,
            show_default=False,
            help="The memory for all who have left. [default: 4000, or a fifth of a container's limit if less]",
        ),
    ] = startup.DEFAULT_KEEP_MEGABYTES,
    memory: Annotated[
        int,
        typer.Option(
            metavar="MB",
            min=1,
            show_default=False,
            help="The memory for the work of all who are here. [default: 8000, or half of a container's limit if less]",
        ),
    ] = startup.DEFAULT_MEGABYTES,
    max_download: Annotated[
        int, typer.Option(metavar="MB", min=1, help="The largest table that a visitor can download.")
    ] = startup.DEFAULT_DOWNLOAD_MEGABYTES,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Open the dashboard. With FILE, --label and --score it opens on that analysis."""
    access = startup.access = access_for(host, addresses.free_port(host, port), token, no_token, public_url)
    startup.workers = workers_for(given.get("scheduler"), given.get("jobs"))
    startup.keep_minutes = keep
    startup.keep_megabytes = keep_memory
    startup.megabytes = memory
    startup.download_megabytes = max_download
    if file is not None:
        check_files(file, given)
        with showing_progress(), opened_with(file, "serve", given) as opened:
            startup.opening = _opening(opened, given)
        print_aside(save_project(opened, given))
        if isinstance(opened.file, LargeFile) and given.keys() & {"scheduler", "jobs"}:
            opened.file.workers = startup.workers
    elif given.keys() - {"scheduler", "jobs"}:
        raise InputError("Columns or choices were named, but no file. Give it first: rarity serve FILE --label COL")

    from streamlit.web.cli import main as streamlit  # only this command needs Streamlit

    settings = {
        "server.address": host,
        "server.port": access.port,
        "server.baseUrlPath": access.path,
        "server.headless": no_browser,
        "server.fileWatcherType": "none",
    }
    print(addresses.welcome(access), flush=True)
    # The server stops at Ctrl+C, and then passes the signal on. Here that is the usual end, and no failure.
    earlier = signal.signal(signal.SIGINT, lambda *_: sys.exit(0))
    try:
        streamlit(["run", str(APP_ROOT / "app.py"), *(f"--{key}={value}" for key, value in settings.items())])
    finally:
        signal.signal(signal.SIGINT, earlier)

"""`rarity serve`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rarity_core import startup
from rarity_core.api import table_of
from rarity_core.cli import addresses, options
from rarity_core.comparison.workers import workers_for
from rarity_core.data.table import ReadOptions
from rarity_core.evaluation.analysis import analyse
from rarity_core.evaluation.proposal import propose_roles
from rarity_core.messages import InputError
from rarity_core.paths import APP_ROOT


@options.with_flags_of(reading=options.read_options)
def serve(
    reading: ReadOptions,
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="Open this file, for every visitor.")] = None,
    label: Annotated[str | None, typer.Option(metavar="COL", help="The column of true classes.")] = None,
    score: Annotated[list[str] | None, typer.Option(metavar="COL", help="A column of scores.")] = None,
    positive: options.Positive = None,
    lower: options.Lower = None,
    count: options.Count = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=65535, help="[default: 8501, or the next]")
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDR", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Open the dashboard. With FILE, --label and --score it opens on that analysis."""
    startup.workers = workers_for(scheduler, jobs)
    if file is not None:
        table = table_of(file, reading)
        roles = propose_roles(table, label, positive)
        roles = replace(roles, scores=tuple(score or roles.scores), lower=tuple(lower or ()))
        if count or score:
            roles = replace(roles, count=count)
        startup.opening = startup.Opening(table, roles, analyse(table, roles) if label and score else None)
    elif label or score or positive or lower or count:
        raise InputError("Columns were named, but no file.", flag="rarity serve FILE --label COL --score COL")

    from streamlit.web.cli import main as streamlit  # only this command needs Streamlit

    port = addresses.free_port(host, port)
    settings = {
        "server.address": host,
        "server.port": port,
        "server.headless": no_browser,
        "server.fileWatcherType": "none",
        # With a named address Streamlit does not ask an outside host for this machine's public one.
        "browser.serverAddress": addresses.own_name(host),
    }
    print(addresses.welcome(host, port), flush=True)
    streamlit(["run", str(APP_ROOT / "app.py"), *(f"--{key}={value}" for key, value in settings.items())])

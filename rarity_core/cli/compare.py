"""`rarity compare` and `rarity methods`. They import scikit-learn when called, so that other commands start fast."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from rarity_core.api import table_of
from rarity_core.cli import options
from rarity_core.cli.output import print_json, print_table
from rarity_core.cli.repeats import check_one_value
from rarity_core.comparison.workers import workers_for
from rarity_core.data.dataset import FeatureRoles, dataset_of
from rarity_core.data.table import ReadOptions
from rarity_core.files import check_outputs
from rarity_core.messages import InputError

Columns = list[str] | None


def _settings(texts: list[str] | None) -> dict[str, str]:
    pairs = options.pairs(texts, "--set NAME=VALUE")
    for name, _ in pairs:
        check_one_value(f"--set {name}", [value for other, value in pairs if other == name])
    return dict(pairs)


@options.with_flags_of(reading=options.read_options)
def compare(
    reading: ReadOptions,
    file: options.File,
    label: options.Label,
    positive: options.Positive = None,
    drop: Annotated[Columns, typer.Option(metavar="COL", help="A column that is not a feature.")] = None,
    numeric: Annotated[Columns, typer.Option(metavar="COL", help="Use this column as numbers.")] = None,
    categorical: Annotated[Columns, typer.Option(metavar="COL", help="Use this column as categories.")] = None,
    method: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="See `rarity methods`. A+B combines two.")
    ] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="ratio, neighbours or METHOD.PARAMETER.")
    ] = None,
    derive: Annotated[Columns, typer.Option(metavar="NAME=FORMULA", help="A feature made from others.")] = None,
    rises: Annotated[Columns, typer.Option(metavar="COL", help="Risk can only rise with this feature.")] = None,
    falls: Annotated[Columns, typer.Option(metavar="COL", help="Risk can only fall with this feature.")] = None,
    learner: Annotated[
        str, typer.Option(metavar="KEY", help="logistic, tree, forest, boosted_trees, svm, knn, naive_bayes or mlp.")
    ] = "logistic",
    folds: Annotated[int, typer.Option(metavar="N", help="Stratified folds.")] = 5,
    repeats: Annotated[int, typer.Option(metavar="N", help="Times to repeat the folds, newly shuffled.")] = 1,
    group: Annotated[str | None, typer.Option(metavar="COL", help="Keep each group's rows in one fold.")] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    scores_out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the held-out scores as CSV.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Screen every method, and test the winner.")] = False,
    budget: Annotated[float | None, typer.Option(metavar="SECONDS", help="For --all. [default: 60]")] = None,
    as_json: options.Json = False,
) -> None:
    """Compare remedies for a rare class with the untreated model, on the same folds."""
    roles = FeatureRoles(label, positive, tuple(drop or ()), tuple(numeric or ()), tuple(categorical or ()), group)
    if every and (method or derive or rises or falls or scores_out or (folds, repeats) != (5, 1)):
        raise InputError("--all sets its own methods and folds, and writes no scores. Leave out those flags.")
    if budget is not None and not every:
        raise InputError("A budget is for screening every method.", "--all --budget 60")
    check_outputs([scores_out], inputs=[file])
    settings = _settings(setting)
    with closing(workers_for(scheduler, jobs)) as workers:
        dataset = dataset_of(table_of(file, reading), roles)
        workers.start()  # they load scikit-learn while this process does
        from rarity_core.cli import comparing
        from rarity_core.comparison.plan import Plan

        plan = Plan(learner, folds, repeats, seed)
        if every:
            comparing.screen(dataset, plan, settings, 60 if budget is None else budget, workers, as_json)
        else:
            known = (derive or [], rises or [], falls or [])
            comparing.compare(dataset, plan, method, settings, known, workers, as_json, scores_out)


def methods(as_json: options.Json = False) -> None:
    """List the methods that `compare` offers."""
    from rarity_core.methods.catalogue import METHODS

    entries = [
        {
            key: getattr(method, key)
            for key in ("key", "name", "family", "fidelity", "citation", "explanation", "choices", "own_learner")
        }
        | {"parameters": method.settings({})}
        for method in METHODS.values()
    ]
    if as_json:
        print_json(entries)
    else:
        rows = ((e["key"], e["name"], e["family"], e["fidelity"], ", ".join(e["parameters"])) for e in entries)
        print_table(("Key", "Name", "Family", "Fidelity", "Parameters"), rows, text_columns=5)

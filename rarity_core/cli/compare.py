"""`rarity compare` and `rarity methods`. They import scikit-learn when called, so that other commands start fast."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from rarity_core.cli import options
from rarity_core.cli.output import print_json, print_table
from rarity_core.cli.repeats import check_one_value
from rarity_core.comparison.judge import JUDGES
from rarity_core.messages import InputError
from rarity_core.parallel.jobs import workers_for
from rarity_core.project.keywords import ComparisonOptions

Columns = list[str] | None


def _settings(texts: list[str] | None) -> dict[str, str]:
    pairs = options.pairs(texts, "--set NAME=VALUE")
    for name, _ in pairs:
        check_one_value(f"--set {name}", [value for other, value in pairs if other == name])
    return dict(pairs)


def _comparison_flags(
    drop: Annotated[Columns, typer.Option(metavar="COL", help="A column that is not a feature.")] = None,
    numeric: Annotated[Columns, typer.Option(metavar="COL", help="Use this column as numbers.")] = None,
    categorical: Annotated[Columns, typer.Option(metavar="COL", help="Use this column as categories.")] = None,
    group: Annotated[str | None, typer.Option(metavar="COL", help="Keep each group's rows in one fold.")] = None,
    date: Annotated[str | None, typer.Option(metavar="COL", help="Train on the past, test on what follows.")] = None,
    gap: Annotated[float | None, typer.Option(metavar="DAYS", help="Between training and test, with --date.")] = None,
    all_classes: Annotated[bool, typer.Option("--all-classes", help="Train on every class.")] = False,
    tune: Annotated[bool, typer.Option("--tune", help="Tune the learner on inner folds.")] = False,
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
        str | None,
        typer.Option(
            metavar="KEY",
            help="logistic (the default), tree, plain_tree, forest, boosted_trees, lightgbm, svm, knn, naive_bayes "
            "or mlp.",
        ),
    ] = None,
    folds: Annotated[int | None, typer.Option(metavar="N", help="Stratified folds. [default: 5]")] = None,
    repeats: Annotated[
        int | None, typer.Option(metavar="N", help="Times to repeat the folds. [default: 5 on small data, else 1]")
    ] = None,
    seed: options.Seed = None,
    judge: Annotated[
        str | None, typer.Option(metavar="METRIC", help=f"What decides the verdict: {', '.join(JUDGES)}.")
    ] = None,
    max_fpr: Annotated[float | None, typer.Option(metavar="F", help="For --judge partial_auc. [default: 0.1]")] = None,
    cost_fp: Annotated[float | None, typer.Option(metavar="C", help="For --judge cost: a false alarm.")] = None,
    cost_fn: Annotated[float | None, typer.Option(metavar="C", help="For --judge cost: a miss.")] = None,
    capacity: Annotated[
        int | None, typer.Option(metavar="N", help="For --judge recall_at_capacity: alerts among all the rows.")
    ] = None,
) -> ComparisonOptions:
    return ComparisonOptions(
        drop=drop or None,
        numeric=numeric or None,
        categorical=categorical or None,
        group=group,
        date=date,
        gap=gap,
        all_classes=all_classes or None,
        tune=tune or None,
        methods=method or None,
        settings=_settings(setting),
        derive=derive or None,
        rises=rises or None,
        falls=falls or None,
        learner=learner,
        folds=folds,
        repeats=repeats,
        seed=seed,
        judge=judge,
        max_fpr=max_fpr,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        capacity=capacity,
    )


def _sets_methods_or_folds(asked: ComparisonOptions) -> bool:
    has_methods = asked.methods or asked.derive or asked.rises or asked.falls or asked.tune or asked.all_classes
    return bool(has_methods) or asked.folds not in (None, 5) or asked.repeats not in (None, 1)


@options.with_flags_of(input_for=options.input_flags, asked=_comparison_flags)
def compare(
    file: options.File,
    input_for: options.InputFor,
    asked: ComparisonOptions,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    scores_out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the held-out scores as CSV.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Screen every method, and test the winner.")] = False,
    budget: Annotated[float | None, typer.Option(metavar="SECONDS", help="For --all. [default: 60]")] = None,
    as_json: options.Json = False,
) -> None:
    """Compare remedies for a rare class with the untreated model, on the same folds."""
    wants_comparison = _sets_methods_or_folds(asked) or scores_out is not None or asked.judge is not None
    if every and wants_comparison:
        raise InputError(
            "--all sets its own methods, folds and judge. It takes two classes, does not tune, and writes no scores. "
            "Leave out those flags."
        )
    source = input_for(file)
    source.check_outputs(scores_out)
    with closing(workers_for(scheduler, jobs)) as workers:
        opened = source.open()
        is_search = every or (opened.project.search.is_main and not wants_comparison)
        if budget is not None and not is_search:
            raise InputError("A budget is for screening every method.", "--all --budget 60")
        if not opened.has_comparisons:
            workers.start()  # they load scikit-learn while this process does
        from rarity_core.cli import comparing

        asked.apply(opened, is_search)
        if is_search:
            comparing.search(opened, budget, workers, as_json)
        else:
            comparing.compare(opened, workers, as_json, scores_out)
    source.save_project(opened)


def methods(as_json: options.Json = False) -> None:
    """List the methods that `compare` offers."""
    from rarity_core.methods.catalogue import METHODS

    entries: list[dict[str, Any]] = [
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

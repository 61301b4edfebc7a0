"""For editors and type checkers. `python -m scripts.write_reference` writes it from the options."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from numpy.typing import ArrayLike


class _DataKeywords(TypedDict, total=False):
    label: str | None
    positive: object
    where: str | Iterable[str] | None
    test_where: str | Iterable[str] | None
    sheet: str | None
    visible_rows: bool | None
    separator: str | None
    decimal: str | None
    encoding: str | None
    header_row: int | None
    date_order: str | None
    date_format: str | None
    missing: object
    missing_in: Mapping[str, object] | Iterable[tuple[str, object]] | None
    rank_limits: bool | None
    order: Mapping[str, Sequence[object]] | None
    lowest: object
    highest: object
    zero: object
    as_is: str | Iterable[str] | None
    join: Any
    on: object
    join_sheet: str | None
    unmatched: Mapping[str, str] | None
    save: str | PathLike[str] | None
    all_columns: bool | None
    without_data: bool | None
    with_data: Any
    choose_again: bool | None
    renamed: Mapping[str, str] | None
    renamed_classes: Mapping[str, str] | None
    jobs: int | None
    scheduler: str | None


class EvaluateKeywords(_DataKeywords, total=False):
    cases: str | None
    controls: str | None
    scores: str | Iterable[str] | None
    lower: str | Iterable[str] | bool | None
    count: str | ArrayLike | None
    confidence_in: Mapping[str, str] | None
    threshold: float | str | Sequence[float | str | None] | Mapping[str, float | str | None] | None
    chosen_here: bool | None
    optimize: str | None
    at_least: Mapping[str, float] | None
    at_most: Mapping[str, float] | None
    prevalence: float | None
    cost_fp: float | None
    cost_fn: float | None
    f_lambda: float | None
    stability: bool | None
    test_seen: bool | None
    new_rows_only: bool | None
    second: Mapping[str, object] | Iterable[tuple[str, object]] | None
    new_groups_only: bool | None
    group: str | ArrayLike | None
    per_group: str | None
    run: str | Iterable[str] | None
    weight: str | ArrayLike | None
    audit: str | None
    combine: str | Iterable[str] | None
    equation: str | Iterable[str] | None
    risk: str | Iterable[str] | bool | None
    risk_in_percent: str | Iterable[str] | None
    calibrate: Mapping[str, str] | None
    time: str | ArrayLike | None
    horizon: float | None
    censored: object
    time_start: str | ArrayLike | None
    time_unit: str | None
    label_scores: Mapping[str, str] | None
    segment: str | ArrayLike | None
    bands: float | Sequence[float] | None
    min_segment: int | None
    parity: Mapping[str, float] | None
    reader: str | ArrayLike | None
    modality: str | None
    rating: str | None
    readings: Mapping[str, Sequence[object]] | None
    margins: Mapping[str, float] | None
    screen: bool | None
    skip: str | Iterable[str] | None
    pick: int | None
    class_scores: Mapping[str, str] | None
    all_classes: bool | None
    stages: str | Iterable[object] | None
    class_costs: Mapping[str, float] | Mapping[tuple[object, object], float] | None
    class_rule: str | None
    class_weights: Mapping[str, float] | None
    abstain_cost: float | None
    min_coverage: float | None
    abstain_below: float | None
    stage_cutoffs: float | str | Sequence[float | str | None] | Mapping[str, float | str | None] | None
    amount: str | ArrayLike | None
    empty_amount: float | None
    times_amount: str | Iterable[str] | None
    date: str | ArrayLike | None
    period: str | None
    capacity: int | None
    capacity_period: str | None
    within_capacity: str | None
    max_fpr: float | None
    cutoffs: bool | None
    subgroup: str | ArrayLike | None
    crossed_with: str | ArrayLike | None
    match: str | None
    rival: str | None
    interval: str | None
    auc_interval: str | None
    level: float | None
    seed: int | None
    names: Mapping[str, str] | None
    units: Mapping[str, str] | None
    view: str | None
    all_metrics: bool | None
    percent: bool | None
    export: str | PathLike[str] | Iterable[str | PathLike[str]] | None


class _TrainingKeywords(_DataKeywords, total=False):
    drop: str | Iterable[str] | None
    numeric: str | Iterable[str] | None
    categorical: str | Iterable[str] | None
    settings: Mapping[str, object] | None
    learner: Any
    group: str | ArrayLike | None
    date: str | ArrayLike | None
    gap: float | None
    seed: int | None


class CompareKeywords(_TrainingKeywords, total=False):
    derive: str | Iterable[str] | None
    rises: str | Iterable[str] | None
    falls: str | Iterable[str] | None
    methods: Any
    tune: bool | None
    all_classes: bool | None
    folds: int | None
    repeats: int | None
    judge: str | None
    max_fpr: float | None
    cost_fp: float | None
    cost_fn: float | None
    capacity: int | None


class SearchKeywords(_TrainingKeywords, total=False):
    budget: float | None


class MarkerKeywords(TypedDict, total=False):
    label: str | None
    positive: object
    count: str | ArrayLike | None
    where: str | Iterable[str] | None
    test_where: str | Iterable[str] | None
    group: str | ArrayLike | None
    weight: str | ArrayLike | None
    skip: str | Iterable[str] | None
    pick: int | None
    auc_interval: str | None
    level: float | None
    seed: int | None
    sheet: str | None
    visible_rows: bool | None
    separator: str | None
    decimal: str | None
    encoding: str | None
    header_row: int | None
    date_order: str | None
    date_format: str | None
    missing: object
    missing_in: Mapping[str, object] | Iterable[tuple[str, object]] | None
    rank_limits: bool | None
    order: Mapping[str, Sequence[object]] | None
    lowest: object
    highest: object
    zero: object
    as_is: str | Iterable[str] | None
    join: Any
    on: object
    join_sheet: str | None
    unmatched: Mapping[str, str] | None
    save: str | PathLike[str] | None
    all_columns: bool | None
    without_data: bool | None


class ApplyKeywords(TypedDict, total=False):
    score: str | None
    renamed: Mapping[str, str] | None
    renamed_classes: Mapping[str, str] | None
    all_rows: bool | None
    sheet: str | None
    visible_rows: bool | None
    separator: str | None
    decimal: str | None
    encoding: str | None
    header_row: int | None
    date_order: str | None
    date_format: str | None
    missing: object
    missing_in: Mapping[str, object] | Iterable[tuple[str, object]] | None
    rank_limits: bool | None
    order: Mapping[str, Sequence[object]] | None
    lowest: object
    highest: object
    zero: object
    as_is: str | Iterable[str] | None


class CheckKeywords(ApplyKeywords, total=False):
    at_least: Mapping[str, float] | None
    at_most: Mapping[str, float] | None
    judge_by: str | None
    against: str | None
    margins: Mapping[str, float] | None
    match: str | None
    lower: str | Iterable[str] | None
    label: str | None
    positive: object
    count: str | ArrayLike | None
    prevalence: float | None
    cost_fp: float | None
    cost_fn: float | None
    f_lambda: float | None
    where: str | Iterable[str] | None
    group: str | ArrayLike | None
    run: str | Iterable[str] | None
    weight: str | ArrayLike | None
    audit: str | None
    time: str | ArrayLike | None
    horizon: float | None
    censored: object
    time_start: str | ArrayLike | None
    time_unit: str | None
    amount: str | ArrayLike | None
    empty_amount: float | None
    interval: str | None
    auc_interval: str | None
    level: float | None
    seed: int | None
    jobs: int | None
    scheduler: str | None


class FigureKeywords(TypedDict, total=False):
    prespecified: bool | None
    rival: str | None
    guarantee: float | None
    confidence: float | None
    rule_out: float | None
    rule_in: float | None
    next_study: str | None
    expect: Mapping[str, float] | None
    with_times: bool | None
    characteristics: str | Iterable[str] | None
    with_characteristics: bool | None
    checklist: str | None
    panels: str | Iterable[str] | None
    curves: str | Iterable[str] | None
    curve_labels: Mapping[str, str] | None
    plot_metrics: str | Iterable[str] | None
    x_label: str | None
    y_label: str | None
    width: float | None
    type_size: float | None
    dpi: int | None
    greyscale: bool | None
    legend: str | None
    band: bool | None
    points: bool | None


class ReportKeywords(FigureKeywords, total=False):
    figure: str | None

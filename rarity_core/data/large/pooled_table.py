"""The table that stands for a large file: its kept rows one by one, and a row for each pool."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rarity_core.data.large.rows import EXTRAS, Floats, RowReader
from rarity_core.data.large.survey import Survey
from rarity_core.data.pools import Pools, Spans
from rarity_core.data.reading import from_frame
from rarity_core.data.reading.missing import notes_on_declared
from rarity_core.data.rows import left_out_note
from rarity_core.data.scale import PLAIN
from rarity_core.data.table import Exclusion, Table, unused_name
from rarity_core.messages import InputError


def _with_scores(pools: pd.DataFrame, lower: bool, by_day: bool) -> tuple[pd.DataFrame, Spans]:
    """Each pool gets the observed score that flags all its bin, and nothing beyond."""
    lows, highs = pools["low"], pools["high"]
    is_usable = pools["bin"] >= 0
    if not by_day:
        lows = lows.mask(is_usable, lows.groupby(pools["bin"]).transform("min"))
        highs = highs.mask(is_usable, highs.groupby(pools["bin"]).transform("max"))
    is_span = is_usable & (lows < highs)
    spans = Spans(lows[is_span].to_numpy(), highs[is_span].to_numpy())
    pools = pools.assign(score=highs if lower else lows)
    if "amount" in pools:
        cases = pools["weight"] if "weight" in pools else pools["size"]
        pools["amount"] = pools["amount"] / cases.where(cases > 0, 1.0)
    return pools.set_axis(np.zeros(len(pools), dtype=np.intp)), spans


def _of_labels(labels: pd.Series, name: str) -> Table:
    codes, distinct = pd.factorize(labels, use_na_sentinel=False)
    other = unused_name("row", [name])  # with this column, even a row without a label is a row
    table = from_frame(pd.DataFrame({name: distinct.astype("str"), other: np.arange(len(distinct))}))
    table = table.rows(codes, "pooled")
    return replace(table, frame=table.frame[[name]].set_axis(labels.index), origins=None, whole=None)


def _with_filters(table: Table, reader: RowReader, survey: Survey, sample: Table) -> Table:
    """With the record of what they left out, as `filtered` writes it."""
    for condition, (unknown, unmet) in zip(reader.where, survey.left_out.tolist(), strict=True):
        reasons = {f"with no value in {sample.title(condition.column)}": unknown}
        reasons[f"without {condition.text(sample)}"] = unmet
        for exclusion in (Exclusion(reason, rows) for reason, rows in reasons.items() if rows):
            note = left_out_note(exclusion, "rows_filtered")
            table = replace(table, exclusions=(*table.exclusions, exclusion), notes=(*table.notes, note))
        table = table.made_with("where", condition.typed)
    return table


def require_rows(reader: RowReader, survey: Survey, sample: Table) -> None:
    """The refusals of `filtered`, which only all the rows can justify."""
    for condition, named in zip(reader.where, survey.named, strict=True):
        if condition.sign in ("=", "!=") and not sample.looks_numeric(condition.column):
            values = [*sample.column(condition.column).dropna().unique()[:21], *sorted(named)]
            frame = pd.DataFrame({condition.column: pd.array(values, "str")})
            condition.holds(replace(sample, frame=frame, text_as_numbers=sample.text_as_numbers))
    if not survey.rows:
        conditions = " and ".join(condition.text(sample) for condition in reader.where)
        raise InputError(f"No row has {conditions}. Change or remove a condition.")


def pooled_table(
    reader: RowReader, survey: Survey, pools: pd.DataFrame, sample: Table, lower: bool, by_day: bool
) -> tuple[Table, Floats | None]:
    """With each row's day, if the pools are by day. The columns of the date and the filters are there, but empty."""
    roles = reader.roles
    kept = pd.concat(survey.kept).assign(size=1.0)
    if roles.weight:
        kept["squares"] = kept["weight"] ** 2
    pools, spans = _with_scores(pools, lower, by_day)
    rows = pd.concat([kept, pools]) if len(pools) else kept
    if rows["size"].sum() != survey.rows:
        raise InputError("The file has changed while it was read. Open it again.")

    def column(name: str) -> Floats:
        return rows[name].to_numpy(dtype=np.float64)

    score = roles.scores[0]
    columns = {name: np.full(len(rows), np.nan) for name in reader.columns.examples if name != roles.label}
    columns |= {getattr(roles, role): column(role) for role in EXTRAS if getattr(roles, role)}
    table = _of_labels(rows["label"], roles.label).with_numbers(columns | {score: column("score")})
    scales = {name: scale for name, scale in sample.scales.items() if name in columns}
    table = replace(
        table,
        name=sample.name,
        digest=sample.digest,
        reading=sample.reading,
        options=sample.options,
        notes=tuple(note for note in sample.notes if note.code == "percent"),
        column_notes={
            name: notes_on_declared(name, reader.columns.declared_missing(name), cells)
            for name, cells in survey.emptied.items()
        },
        scales=scales | {score: replace(PLAIN, spans=spans)},
        pools=Pools(column("size"), column("squares") if roles.weight else None, roles.count is not None),
    )
    return _with_filters(table, reader, survey, sample), column("day") if by_day else None

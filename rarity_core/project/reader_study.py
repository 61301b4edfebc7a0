"""Keeping a project's columns in step with the layout of its reader study."""

from dataclasses import replace

from rarity_core.data.readers.layouts import Readings, Wide, by_reader_and_case, made_columns, modality_names
from rarity_core.data.table import Table, folded
from rarity_core.messages import InputError
from rarity_core.project.description import Project


def _with_layout(project: Project, table: Table, layout: Readings, modalities: list[str], **roles: str) -> Project:
    """`table` has the file's own columns. Scores that the new table has stay, after any modalities that are new."""
    shaped = by_reader_and_case(table, layout)
    columns = project.columns
    gone = set(map(folded, table.frame.columns)) - set(map(folded, shaped.frame.columns))
    gone |= {
        folded(name) for name in (*roles.values(), *dict(project.source.readings.columns)) if name not in modalities
    }
    scores = [name for name in columns.scores if folded(name) not in gone]
    if not set(map(folded, scores)) & set(map(folded, modalities)):
        scores = [*modalities, *scores]
    lower = [name for name in columns.lower if name in scores]
    if set(map(folded, columns.lower)) & set(map(folded, layout.rating_columns)):
        lower += modalities
    columns = replace(columns, scores=tuple(scores), lower=tuple(lower), **roles)  # type: ignore[arg-type]
    return replace(project, source=replace(project.source, readings=layout), columns=columns)


def with_wide_readings(project: Project, table: Table, wide: Wide) -> Project:
    """Without a column of IDs, each row is a case."""
    reader, case = made_columns(table)
    wide = tuple((modality, tuple(map(table.real_name, columns))) for modality, columns in wide)
    if project.columns.reader not in (None, reader):
        raise InputError("With a column for each reader there is no reader column. Leave out one of the two.")
    modalities = [modality for modality, _ in wide]
    return _with_layout(project, table, Readings(wide), modalities, reader=reader, group=project.columns.group or case)


def with_modality_column(project: Project, table: Table, modality: str, rating: str | None) -> Project:
    """Unless it is named, the rating is the first score."""
    columns = project.columns
    if not (columns.reader and columns.group):
        raise InputError(
            "A modality column needs the columns of the reader and of the case.", {"reader": "COL", "group": "COL"}
        )
    rating = rating or project.source.readings.rating or next(iter(columns.scores), None)
    if rating is None:
        raise InputError("Say which column holds the ratings.", "rating")
    modality, rating, reader, case = map(table.real_name, (modality, rating, columns.reader, columns.group))
    layout = Readings((), modality, rating, reader, case)
    return _with_layout(project, table, layout, modality_names(table, modality)[1], reader=reader, group=case)


def without_layout(project: Project, table: Table) -> Project:
    """With the file's own columns again."""
    layout = project.source.readings
    columns = project.columns
    scores = tuple(name for name in columns.scores if table.has(name))
    roles = {role: None for role in ("reader", "group") if not table.has(getattr(columns, role) or "")}
    columns = replace(columns, scores=(*layout.rating_columns[:1], *scores), lower=(), **roles)  # type: ignore[arg-type]
    return replace(project, source=replace(project.source, readings=Readings()), columns=columns)

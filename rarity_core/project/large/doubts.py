"""The doubts about a large file. Those about the label, the score and the amounts are asked of all its rows, and
those about other columns of a sample. Repeated IDs are also looked for among all the positives."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rarity_core.data.doubts import amounts, classes, missing_codes, repeats
from rarity_core.data.doubts.checks import CHECKS, doubts_about
from rarity_core.data.doubts.doubt import Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.labels import classes_of
from rarity_core.data.large.batches import as_batch, cells_at, joined_cells, reading, sample_size, whole_rows
from rarity_core.data.reading import Cells, finish
from rarity_core.data.reading.headings import heading_text
from rarity_core.data.table import Table
from rarity_core.data.time.dates import date_doubt
from rarity_core.interruption import READING, report_step
from rarity_core.project.description import Project
from rarity_core.project.large.counting import Counting
from rarity_core.project.large.file import LargeFile
from rarity_core.project.large.refusals import check_study

_OF_ALL_ROWS = (classes.POSITIVE, classes.UNSURE, missing_codes.MISSING_CODE, amounts.EMPTY_AMOUNT)
_FEWEST_ROWS = 1_000  # of a sample that has been filtered


def _rows_near_positives(counting: Counting) -> Cells:
    """From the share of the file that has most positives: its first rows that pass the filters, and some positives."""
    reader = counting.reader
    size = max(1, sample_size(reader.layout) // 4)
    pieces: list[Cells] = []
    wanted = {"pooled": size, "kept": min(size, max(counting.kept_by_share), 20)}
    for stretch in counting.parts.shares[int(np.argmax(counting.kept_by_share))]:
        with reading(stretch):
            for cells in whole_rows(stretch, reader.layout, size):
                report_step(f"{READING} for a sample")
                rows = reader.rows(as_batch(cells), with_days=False)
                places = cells.rows.get_indexer(rows.numbers)
                pooled, kept = places[rows.is_pooled][: wanted["pooled"]], places[~rows.is_pooled][: wanted["kept"]]
                wanted = {"pooled": wanted["pooled"] - len(pooled), "kept": wanted["kept"] - len(kept)}
                if len(pooled) or len(kept) or not pieces:
                    pieces.append(cells_at(cells, np.union1d(pooled, kept)))
                if not any(wanted.values()):
                    return joined_cells(pieces)
    return joined_cells(pieces)


def _sample(file: LargeFile, project: Project) -> Table:
    """Rows that pass the filters. Both classes are among them if the file has both."""
    counting = file.counting(project)
    sample = counting.sample
    cells = file.cells(sample.options)
    passes = counting.reader.passing(as_batch(cells))[0]
    table = sample if passes.all() else sample.rows(np.flatnonzero(passes), "filtered")
    found = classes_of(table, project.columns.label)
    positive = project.columns.positive
    named = positive if isinstance(positive, tuple) else (positive,)
    has_positive = positive is None or any(found.find(name) is not None for name in named)
    if has_positive and len(found.names) > 1 and len(table.frame) >= min(_FEWEST_ROWS, len(sample.frame) // 10):
        return table
    _ = counting.survey
    more = counting.cache("sample", None, lambda: _rows_near_positives(counting))
    if passes.sum() > len(more.rows):
        is_new = ~cells.rows.isin(more.rows)  # a row that came twice would look like a repeated ID
        more = joined_cells([cells_at(cells, np.flatnonzero(passes & is_new)), more])
    return finish(more, sample.name, sample.options, sample.digest)


def _of_sample(used: InUse) -> list[Doubt]:
    """A positive class that the sample lacks is left to the doubts about all the rows."""
    roles = used.roles
    if isinstance(roles.positive, tuple):
        present = tuple(name for name in roles.positive if used.classes.find(name) is not None)
        used = replace(used, roles=replace(roles, positive=present or None))
    elif roles.positive and used.classes.find(roles.positive) is None:
        return []
    start = f"In a sample of {len(used.table.frame):,} rows: "
    return [
        replace(doubt, seen=start + doubt.seen, taken=doubt.taken and start + doubt.taken)
        for doubt in doubts_about(used)
        if doubt.code not in _OF_ALL_ROWS or doubt.code == missing_codes.MISSING_CODE
    ]


def _repeated_positives(counting: Counting, sample: InUse, positives: list[str]) -> list[Doubt]:
    """The first column of IDs that repeats among all the positives."""
    headings = set(map(heading_text, counting.reader.layout.columns))  # a pass finds columns by these
    names = [name for name in repeats.columns_of_many_ids(sample) if name in headings]
    if not names:
        return []

    def doubts() -> list[Doubt]:
        ids = counting.positive_ids(positives, names)
        found = (repeats.repeated_among_positives(sample, name, values) for name, values in ids.items())
        return [doubt for doubt in found if doubt][:1]

    return counting.cache("repeated positives", (positives, names), doubts)


def large_doubts(file: LargeFile, project: Project, in_use: Callable[[Table], InUse]) -> list[Doubt]:
    """Those that need no pass over the file come first, and alone."""
    check_study(project)
    if project.columns.date and (doubt := date_doubt(file.table(project.source), project.columns.date)):
        return [doubt]
    sample = in_use(_sample(file, project))
    sampled = _of_sample(sample)
    if any(doubt.code not in _OF_ALL_ROWS and not doubt.is_among(project.as_is) for doubt in sampled):
        return [doubt for doubt in sampled if doubt.code not in _OF_ALL_ROWS]
    used = in_use(file.unchecked_table(project))
    if len(used.classes.names) < 2:
        return []
    exact = [doubt for code in _OF_ALL_ROWS for doubt in CHECKS[code](used)]
    if all(doubt.code != repeats.REPEATED_IDS for doubt in sampled):
        exact += _repeated_positives(file.counting(project), sample, used.labels.positives)
    return [*exact, *(doubt for doubt in sampled if all(doubt.key != other.key for other in exact))]

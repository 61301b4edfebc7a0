"""Every check for a doubt. To add one, write its function in a file of this folder, and list it and its code here."""

from collections.abc import Callable, Iterator

from rarity_core.data.doubts import (
    amounts,
    classes,
    confidence,
    follow_up,
    leaks,
    made_up_rows,
    missing_codes,
    readers,
    repeats,
    risk_scale,
    runs,
    spellings,
    weights,
    workbooks,
)
from rarity_core.data.doubts.doubt import Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.time.dates import date_doubt

Check = Callable[[InUse], Iterator[Doubt]]

# By the code of their doubts, in the order in which they are asked. The first few need no label.
_OF_CELLS: dict[str, Check] = {
    spellings.DECIMAL_MARK: spellings.decimal_marks,
    spellings.LIMITS: spellings.overlapping_limits,
    spellings.WORD: spellings.words_in_numbers,
    missing_codes.MISSING_CODE: missing_codes.missing_codes,
}
CHECKS: dict[str, Check] = {
    classes.POSITIVE: classes.positive_class,
    classes.UNSURE: classes.unsure_labels,
    **_OF_CELLS,
    confidence.CONFIDENCE: confidence.confidence_scores,
    follow_up.FOLLOW_UP: follow_up.unused_time,
    risk_scale.RISK_SCALE: risk_scale.risk_scales,
    amounts.EMPTY_AMOUNT: amounts.empty_amounts,
    readers.READERS: readers.reader_study,
    repeats.TRAINING_ROWS: repeats.training_rows,
    repeats.STACKED: repeats.stacked_predictions,
    weights.COUNTS: weights.counts,
    weights.WEIGHTS: weights.sampling_weights,
    weights.AUDIT: weights.partly_labelled,
    repeats.REPEATED_IDS: repeats.repeated_ids,
    runs.RUNS: runs.repeated_runs,
    leaks.LEAK: leaks.leaks,
    made_up_rows.SYNTHETIC: made_up_rows.synthetic_rows,
    made_up_rows.COPIES: made_up_rows.copied_rows,
}
# These are raised where a threshold is tested, in `rarity_core.project`.
LACKING_COLUMN = "lacking_column"  # this one by a check, in `rarity_core.deployment`
_OF_A_TEST = ("second_file", "second_file_filter", "second_file_overlap", "test_shares_groups")
PICKED = "picked_markers"  # raised there too, since it needs the markers' ranking
CODES = (*CHECKS, PICKED, workbooks.SHEET, workbooks.HIDDEN_ROWS, *_OF_A_TEST, LACKING_COLUMN)


def _dates(used: InUse) -> list[Doubt]:
    """These have no answer "as is", and so no entry among the codes."""
    roles = used.roles
    columns = (roles.date, roles.time_start, roles.time_start and roles.time)
    doubts = [doubt for column in columns if column and (doubt := date_doubt(used.table, column))]
    return doubts[:1]  # one answer reads all the dates


def doubts_about(used: InUse) -> list[Doubt]:
    if len(used.classes.names) < 2:
        return list(classes.unmatched_rows(used))
    return [*(doubt for check in CHECKS.values() for doubt in check(used)), *_dates(used)]


def doubts_about_cells(used: InUse) -> list[Doubt]:
    return [doubt for check in _OF_CELLS.values() for doubt in check(used)]

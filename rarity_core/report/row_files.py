"""The CSV files that grow with the data: a row for each threshold, or for each of the user's rows."""

from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rarity_core.data.rows import require_single_rows
from rarity_core.data.scale import plain_number
from rarity_core.data.segments import one_threshold
from rarity_core.data.table import Table, unused_name
from rarity_core.evaluation.analysis import CELLS
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.inference.intervals.table import cells_of
from rarity_core.messages import InputError
from rarity_core.report.csv_file import CsvFile, Places
from rarity_core.report.sections.markers import disagreement_frame
from rarity_core.results.evaluation import Evaluation

if TYPE_CHECKING:
    from rarity_core.comparison.fitted_methods import FittedMethods
    from rarity_core.comparison.inspection.resampled import Resampled
    from rarity_core.data.dataset import Dataset

_SPREADSHEET_DIGITS = 15


def _for_a_spreadsheet(sweep: Sweep, rows: Places) -> Floats:
    """A spreadsheet would cut a longer threshold, perhaps past its own row. So it is cut here, to the safe side.

    It stays whole if that would flag the next score too.
    """
    exact = sweep.thresholds[rows]
    rounding = Context(_SPREADSHEET_DIGITS, ROUND_CEILING if sweep.lower else ROUND_FLOOR)
    short = np.array([float(rounding.create_decimal(repr(value))) for value in exact.tolist()])
    following = sweep.thresholds[np.minimum(rows + 1, len(sweep) - 1)]
    flags_more = (following != exact) & (following <= short if sweep.lower else following >= short)
    return np.where(flags_more, exact, short) + 0.0


def _has_close_scores(sweep: Sweep) -> bool:
    """Whether two scores may be the same to a spreadsheet, like 0.3 and 0.1 + 0.2."""
    values = sweep.thresholds[1:]
    return bool(np.isclose(values[1:], values[:-1], rtol=20 / 10**_SPREADSHEET_DIGITS, atol=0).any())


def _threshold_rows(result: Evaluation, with_text: bool, places: Places) -> pd.DataFrame:
    sweep = result.analysis.rankings[0].sweep
    rows = places + 1  # the sweep's first row flags nothing, and has no threshold
    counts = sweep.counts(rows)
    columns: dict[str, object] = {
        "flag_when": "score <=" if sweep.lower else "score >=",
        "threshold": _for_a_spreadsheet(sweep, rows),
    }
    if with_text:
        sign = "≤" if sweep.lower else "≥"
        columns["threshold_as_text"] = [f"{sign} {plain_number(value)}" for value in sweep.thresholds[rows]]
    if sweep.scale.words:
        columns["threshold_label"] = pd.Series(sweep.thresholds[rows]).map(sweep.scale.words)
    columns |= counts._asdict()
    if sweep.caught is not None:
        columns |= {
            "amount_tp": sweep.caught[rows],
            "amount_fp": sweep.wrongly_flagged[rows],
            "amount_fn": sweep.caught[-1] - sweep.caught[rows],
            "amount_tn": sweep.wrongly_flagged[-1] - sweep.wrongly_flagged[rows],
        }
    if prevalence := result.request.assumptions.prevalence:
        columns["assumed_prevalence"] = prevalence
    return pd.DataFrame(columns | {key: metric(counts, result.request.assumptions) for key, metric in METRICS.items()})


def threshold_file(result: Evaluation) -> CsvFile:
    """The first score at every threshold, each applied to all the rows."""
    sweep = result.analysis.rankings[0].sweep
    return CsvFile.in_parts(len(sweep) - 1, partial(_threshold_rows, result, _has_close_scores(sweep)))


def _decided_rows(result: Evaluation, rows: Places) -> CsvFile:
    """These rows of the user's, with the first score's decision and its outcome. A row left out has neither."""
    scores = result.analysis.rankings[0].scores
    table = result.analysis.data.table
    require_single_rows(table)
    cells = np.full(len(table.frame), -1, dtype=np.int8)
    cells[scores.rows] = cells_of(scores, result.scores[0].cut)
    decisions = cells // 2
    if scores.followed:  # a row that was censored before the horizon has a decision, and no outcome
        cohort = scores.followed.cohort
        decisions[cohort.covered] = ~cohort.flagged(result.scores[0].threshold, scores.lower)

    def part(places: Places) -> pd.DataFrame:
        chosen = rows[places]
        added = {
            "flagged": pd.Categorical.from_codes(decisions[chosen], pd.Index(["yes", "no"])),
            "cell": pd.Categorical.from_codes(cells[chosen], pd.Index(["TP", "FP", "FN", "TN"])),
        }
        return table.cells(chosen).assign(**{unused_name(name, table.frame.columns): added[name] for name in added})

    return CsvFile.in_parts(len(rows), part)


def _decided_classes(result: Evaluation) -> CsvFile:
    """`decided` is empty for a row that was left out or that has no decision, and `outcome` says which."""
    found = result.classes
    assert found
    table = result.analysis.data.table
    decided = np.full(len(table.frame), -1)
    outcomes = np.zeros(len(table.frame), dtype=np.int8)
    decided[found.rows_used.places] = found.decided
    outcomes[found.rows_used.places] = np.select([found.decided < 0, found.decided == found.rows_used.truth], [1, 2], 3)

    def part(places: Places) -> pd.DataFrame:
        added = {
            "decided": pd.Categorical.from_codes(decided[places], pd.Index(found.names)),
            "outcome": pd.Categorical.from_codes(
                outcomes[places], pd.Index(["left out", "no decision", "right", "wrong"])
            ),
        }
        return table.cells(places).assign(**{unused_name(name, table.frame.columns): added[name] for name in added})

    return CsvFile.in_parts(len(table.frame), part)


def decision_file(result: Evaluation) -> CsvFile:
    if result.classes:
        return _decided_classes(result)
    return _decided_rows(result, np.arange(len(result.analysis.frame)))


def flagged_file(result: Evaluation) -> CsvFile:
    """The review queue: the first score's flagged rows, the most suspect first."""
    scores = result.analysis.rankings[0].scores
    threshold = result.scores[0].cut
    rows, values, flagged = scores.rows, scores.values, scores.flagged(threshold)
    if scores.followed:
        cohort = scores.followed.cohort
        rows, values, flagged = (
            np.flatnonzero(cohort.covered),
            cohort.values,
            cohort.flagged(one_threshold(threshold), scores.lower),
        )
    keys = values[flagged] if scores.lower else -values[flagged]
    return _decided_rows(result, rows[flagged][keys.argsort(kind="stable")])


def file_of_rows(table: Table, rows: Places) -> CsvFile:
    return CsvFile.in_parts(len(rows), lambda places: table.cells(rows[places]))


def _cell_file(cell: str, result: Evaluation) -> CsvFile:
    rows = result.analysis.rankings[0].cell_rows(result.scores[0].cut, cell)
    return file_of_rows(result.analysis.data.table, rows)


def _disagreement_file(result: Evaluation) -> CsvFile:
    if result.head_to_head is None:
        raise InputError("The disagreements are those of two scores head to head.", {"scores": ["A", "B"]})
    return CsvFile.of(disagreement_frame(result, result.head_to_head))


def _segment_file(result: Evaluation) -> CsvFile:
    return CsvFile.of(result.segments())


FILES: dict[str, Callable[[Evaluation], CsvFile]] = {
    "thresholds": threshold_file,
    "decisions": decision_file,
    "flagged": flagged_file,
    **{cell: partial(_cell_file, cell) for cell in CELLS},
    "segments": _segment_file,
    "disagreements": _disagreement_file,
}


def held_out_file(comparison: "FittedMethods") -> CsvFile:
    protocol = comparison.protocol
    data = protocol.dataset
    rows = sum(len(protocol.tests[fold]) for fold in protocol.rounds[0])
    scores = CsvFile.of(pd.DataFrame({each.key: each.fits[0].scores[:100] for each in comparison.fitted}))
    classes = 1 if data.classes is None else len(data.labels.classes.names)
    start = f"{len(data.y)},{data.labels.negative},1,1,"  # a row's number, class, repeat and fold
    ids = data.ids(data.rows[:100])
    id_size = len(ids.to_csv(index=False, header=False)) // len(ids) if data.id_columns else 0
    size = rows * (len(start) + id_size + classes * scores.size // scores.rows)
    return CsvFile.made_later(rows, size, comparison.held_out)


def resampled_file(resampled: "Resampled", data: "Dataset") -> CsvFile:
    rows = len(resampled.units)
    features = CsvFile.in_parts(rows, lambda places: data.frame(resampled.units[places], resampled.after.y[places]))
    end = f",original,{len(data.y)}"  # a row's origin, and its number in the file
    return CsvFile.made_later(rows, features.size + rows * len(end), partial(resampled.frame, data))

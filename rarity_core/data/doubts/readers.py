"""Cases that several readers have rated. Taking those readers as fixed makes every interval too narrow."""

from collections.abc import Iterator

from rarity_core.data.doubts.doubt import Answer, Doubt, Edit
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.readers.hints import case_column, is_read_by_several, modality_column, reader_column
from rarity_core.messages import quoted

READERS = "reader_study"


def _seen(used: InUse, reader: str, case: str) -> str:
    frame = used.table.frame
    return (
        f"The {frame[case].nunique():,} cases of {quoted(case)} were rated by the {frame[reader].nunique():,} "
        f"readers of {quoted(reader)}."
    )


def reader_study(used: InUse) -> Iterator[Doubt]:
    roles = used.roles
    table = used.table
    if used.features or used.merges_groups or roles.count:
        return
    reader = roles.reader or reader_column(table, {roles.label, *roles.run, *used.set_apart_by})
    if reader is None:
        return
    case = roles.group if roles.group != reader else None
    case = case or case_column(table, reader, roles.label, ())
    if case is None or not is_read_by_several(table, reader, case):
        return
    edits = [Edit("columns.reader", reader)] if reader != roles.reader else []
    edits += [Edit("columns.group", case)] if case != roles.group else []
    ratings = [name for name in roles.scores if name not in (reader, case)]
    modality = modality_column(table, reader, case, {roles.label, *ratings[:1]}) if ratings else None
    seen = _seen(used, reader, case)
    if modality:
        edits += [Edit("source.readings.modality", modality), Edit("source.readings.rating", ratings[0])]
        seen += f" Each reader rated a case once for each value of {quoted(modality)}."
    if not edits:
        return
    answers = [Answer("It is a reader study: other readers would differ", tuple(edits))]
    if not roles.reader:
        as_is = Answer.as_is("Only these very readers matter", READERS, reader)
        grouped = () if roles.group else (Edit("columns.group", case),)
        answers.append(Answer(as_is.text, (*grouped, *as_is.edits)))
    yield Doubt(READERS, reader, seen, tuple(answers))

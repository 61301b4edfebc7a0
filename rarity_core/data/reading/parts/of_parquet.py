"""Joins Parquet parts."""

import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.reading import isolated, parquet
from rarity_core.data.reading.cells import as_typed
from rarity_core.data.reading.finishing import Parsed
from rarity_core.data.reading.parts.agreement import check_same_columns, named
from rarity_core.data.reading.parts.listing import Part
from rarity_core.messages import InputError, quoted


def damage_text(part: Part) -> str:
    return f"The part {named(part)} is damaged or incomplete. Write or download the folder again."


def read_parquet_parts(contents: dict[Part, bytes]) -> tuple[Parsed | None, dict[Part, int]]:
    """The table, unless it has no rows, and the rows of each part that has any."""
    problems = parquet.PROBLEMS | {str(place): damage_text(part) for place, part in enumerate(contents)}
    lengths = list(map(len, contents.values()))
    memory = sum(lengths) + 4 * limits.MAX_BYTES
    sizes, loaded = isolated.call(
        "parquet_parts", b"".join(contents.values()), memory, problems, lengths=lengths, most=parquet.largest_sizes()
    )
    parquet.check_sizes(sizes, [table for _, table, *_ in loaded])
    filled = {part: each for part, each in zip(contents, loaded, strict=True) if each[0][0]}
    if not filled:
        return None, {}
    first, (_, _, _, metadata, ordered) = next(iter(filled.items()))
    left_out = list(dict.fromkeys(name for _, _, lists, *_ in filled.values() for name in lists))
    tables = {}
    for part, (_, table, *_) in filled.items():
        # pandas saves the numbers of its rows as a column only in some parts.
        unused = [name for name in table.column_names if name in left_out or _is_row_number(name, table)]
        tables[part] = table.drop_columns(unused)
        check_same_columns(part, tables[part].column_names, first, tables[first].column_names)
    names = tables[first].column_names
    columns = [
        _joined(name, {part: table[place if table.column_names == names else name] for part, table in tables.items()})
        for place, name in enumerate(names)
    ]
    parsed = parquet.parsed_table(pa.table(columns, names=names), left_out, metadata, ordered)
    return parsed, {part: table.num_rows for part, table in tables.items()}


def _is_row_number(name: str, table: pa.Table) -> bool:
    return name in ("__index_level_0__", "__null_dask_index__") and pa.types.is_integer(table[name].type)


def _joined(name: str, pieces: dict[Part, pa.ChunkedArray]) -> pa.ChunkedArray:
    """A piece without any value takes the type of the others, whichever its writer guessed."""
    filled = {part: piece for part, piece in pieces.items() if piece.null_count < len(piece)} or pieces
    if len({piece.type for piece in filled.values()}) > 1:
        filled = {part: _widened(piece) for part, piece in filled.items()}
    first = next(iter(filled))
    schema = pa.schema({name: filled[first].type})
    chunks: list[pa.Array] = []
    try:
        for part in filled:
            schema = pa.unify_schemas([schema, pa.schema({name: filled[part].type})], promote_options="permissive")
        kind = schema.types[0]
        for part, piece in pieces.items():
            chunks += filled[part].cast(kind).chunks if part in filled else [pa.nulls(len(piece), kind)]
    except pa.ArrowException:
        other = part if part != first else next(each for each in filled if filled[each].type != filled[first].type)
        raise InputError(
            f"Column {quoted(name)} has the type {filled[first].type} in the part {named(first)}, and "
            f"{filled[other].type} in {named(other)}. Write every part with the same types."
        ) from None
    return pa.chunked_array(chunks, kind)


def _widened(piece: pa.ChunkedArray) -> pa.ChunkedArray:
    """A 32-bit 0.3 must tie with a 64-bit 0.3, as it does when each part is read by itself."""
    if pa.types.is_dictionary(piece.type):
        piece = piece.cast(piece.type.value_type)
    if pa.types.is_floating(piece.type):
        return pa.chunked_array([pa.array(as_typed(piece.to_numpy()))])
    return piece

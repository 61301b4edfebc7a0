"""A pass for the IDs of all the positives. A sample holds too few of them to show that they repeat."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from rarity_core.data.labels import identity
from rarity_core.data.large.batches import batches, reading
from rarity_core.data.large.columns import as_cells
from rarity_core.data.large.parts import Share
from rarity_core.data.large.rows import RowReader
from rarity_core.data.reading.cells import Column
from rarity_core.interruption import report_step


def positive_ids_of_share(
    reader: RowReader, positives: Sequence[str], names: Sequence[str], share: Share, step: str
) -> list[dict[str, Column]]:
    """For each batch with positives that pass the filters, their cells in these columns."""
    wanted = set(map(identity, positives))
    needed = [reader.roles.label, *(condition.column for condition in reader.where), *names]
    found = []
    for stretch in share:
        with reading(stretch):
            for batch in batches(stretch, reader.layout, list(dict.fromkeys(needed))):
                report_step(step)
                _, labels, codes = reader.labels(batch)
                is_positive = np.array([label is not None and identity(label) in wanted for label in labels])
                places = pa.array(np.flatnonzero(is_positive[codes] & reader.passing(batch)[0]))
                if len(places):
                    found.append({name: as_cells(name, batch.columns[name].take(places)) for name in names})
    return found

"""The later passes: the rows that were not kept, counted at and between some scores. Such counts add up over parts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.large.parts import Share
from rarity_core.data.large.rows import Floats, Mask, RowReader, Rows
from rarity_core.data.reading.cells import as_typed

_NO_DAY = -(10**7)


@dataclass(frozen=True, eq=False)
class Bins:
    """Bin 0 has the scores below the first edge, bin 1 those equal to it, bin 2 those up to the next, and so on."""

    edges: Floats  # in order

    @cached_property
    def _in_32_bits(self) -> tuple[NDArray[np.float32], Floats]:
        with np.errstate(over="ignore"):
            narrow = self.edges.astype(np.float32)
        return narrow, as_typed(narrow)

    def __len__(self) -> int:
        return 2 * len(self.edges) + 1

    def bounds(self, scores: NDArray[np.floating]) -> NDArray[np.intp]:
        """Where each bin starts among these sorted scores, and where the last ends.

        A 32-bit score counts as its shortest decimal, which may lie on either side of an edge that it is nearest to.
        """
        edges, meant = self._in_32_bits if scores.dtype == np.float32 else (self.edges, self.edges)
        first = scores.searchsorted(edges)
        after = first.copy()
        is_tied = scores.take(first, mode="clip") == edges
        after[is_tied] = scores.searchsorted(edges[is_tied], "right")
        bounds = np.empty(len(self) + 1, dtype=np.intp)
        bounds[[0, -1]] = 0, len(scores)
        bounds[1:-1:2] = np.where(meant >= self.edges, first, after)
        bounds[2:-1:2] = np.where(meant > self.edges, first, after)
        return bounds


_ONE_BIN = Bins(np.empty(0))


@dataclass(frozen=True, eq=False)
class Plan:
    bins: Bins
    by_day: bool = False
    bins_of_days: Mapping[int, Bins] = field(default_factory=dict)  # in place of `bins`


class Kind(NamedTuple):
    """What the rows of a pool share, besides their bin."""

    label: str | None
    gaps: int  # a bit for each of `_gaps`
    day: int
    width: str  # of the scores


def _gaps(rows: Rows) -> dict[str, Mask]:
    """Rows with and without each of these are never pooled together. All but the last make a row unusable."""
    gaps = {"score": np.isnan(rows.scores)}
    for role in ("count", "weight"):
        if role in rows.extras:
            gaps |= {"mass": np.isnan(rows.extras[role]), "zero": rows.extras[role] == 0}
    if "amount" in rows.extras:
        gaps["amount"] = np.isnan(rows.extras["amount"])
    return gaps


_BITS = {"score": 1, "mass": 2, "zero": 4, "amount": 8}
_ALL_BITS = 16


def _is_usable(kind: Kind) -> bool:
    return kind.label is not None and kind.gaps in (0, _BITS["amount"])


def _kinds(rows: Rows, by_day: bool) -> Iterator[tuple[Kind, NDArray[Any]]]:
    """Each with a mask or the places of its rows."""
    if not rows.is_pooled.any():
        return
    codes: NDArray[Any] = rows.label_codes.astype(np.int64 if by_day else np.int32) * _ALL_BITS
    for name, is_gap in _gaps(rows).items():
        if is_gap.any():
            codes[is_gap] += _BITS[name]
    for_a_day = _ALL_BITS * len(rows.labels)
    if by_day:
        codes += for_a_day * np.nan_to_num(rows.extras["day"], nan=_NO_DAY).astype(np.int64)

    def kind(code: int) -> Kind:
        day, rest = divmod(code, for_a_day)
        return Kind(rows.labels[rest // _ALL_BITS], rest % _ALL_BITS, day, rows.scores.dtype.str)

    first = int(codes[rows.is_pooled.argmax()])
    if np.array_equal(codes == first, rows.is_pooled):
        yield kind(first), rows.is_pooled
        return
    places = np.flatnonzero(rows.is_pooled)
    numbered, distinct = pd.factorize(codes[places])
    order = places[numbered.astype(np.min_scalar_type(len(distinct))).argsort(kind="stable")]
    yield from zip(map(kind, distinct.tolist()), np.split(order, np.bincount(numbered).cumsum()[:-1]), strict=True)


def _terms(rows: Rows, chosen: NDArray[Any]) -> dict[str, Floats]:
    """What is added up in a bin."""
    roles = [role for role in ("count", "weight", "amount") if role in rows.extras]
    terms: dict[str, Floats] = {role: rows.extras[role][chosen] for role in roles}
    if "weight" in terms:
        terms["squares"] = terms["weight"] ** 2
        if "amount" in terms:
            terms["amount"] = terms["amount"] * np.nan_to_num(terms["weight"])
    return terms


_JOINS = {"low": np.fmin, "high": np.fmax}  # all else is added


@dataclass
class Tally:
    """For each kind of row and each of its bins: the rows, their lowest and highest score, and their `_terms`."""

    sums: dict[Kind, dict[str, Floats]] = field(default_factory=dict)

    def _add(self, kind: Kind, size: int, bins: NDArray[np.intp] | slice, found: Mapping[str, NDArray[Any]]) -> None:
        if kind not in self.sums:
            self.sums[kind] = {name: np.full(size, np.nan if name in _JOINS else 0.0) for name in found}
        for name, held in self.sums[kind].items():
            held[bins] = _JOINS.get(name, np.add)(held[bins], found[name])

    def add(self, other: "Tally") -> None:
        for kind, sums in other.sums.items():
            self._add(kind, len(sums["size"]), slice(None), sums)

    def count(self, rows: Rows, plan: Plan) -> None:
        for kind, chosen in _kinds(rows, plan.by_day):
            bins = plan.bins_of_days.get(kind.day, plan.bins) if _is_usable(kind) else _ONE_BIN
            scores = rows.scores[chosen]
            terms = _terms(rows, chosen)
            if terms and len(bins) > 1:
                order = scores.argsort()
                scores, terms = scores[order], {name: values[order] for name, values in terms.items()}
            else:
                scores.sort()  # several times quicker than sorting their places
            bounds = bins.bounds(scores)
            filled = np.flatnonzero(bounds[1:] > bounds[:-1])
            starts, ends = bounds[filled], bounds[filled + 1]
            found = {"size": ends - starts, "low": scores[starts], "high": scores[ends - 1]}
            found |= {name: np.add.reduceat(values, starts) for name, values in terms.items()}
            self._add(kind, len(bins), filled, found)

    def pools(self) -> pd.DataFrame:
        """A row for each. Those that cannot be used have the `bin` -1."""
        frames = []
        for kind in sorted(self.sums, key=repr):
            filled = np.flatnonzero(self.sums[kind]["size"])
            columns = {name: values[filled] for name, values in self.sums[kind].items()}
            columns |= {end: as_typed(columns[end].astype(kind.width)) for end in _JOINS}
            day = np.nan if kind.day == _NO_DAY else float(kind.day)
            shared = {"label": np.full(len(filled), kind.label, dtype=object), "day": day}
            frames.append(pd.DataFrame(columns | shared | {"bin": filled if _is_usable(kind) else -1}))
        if not frames:
            return pd.DataFrame(columns=["size", "low", "high", "label", "day", "bin"], dtype=float)
        return pd.concat(frames, ignore_index=True)


def tally_share(reader: RowReader, plans: tuple[Plan, ...], share: Share, step: str) -> list[Tally]:
    tallies = [Tally() for _ in plans]
    for rows in reader.read(share, any(plan.by_day for plan in plans), step):
        for tally, plan in zip(tallies, plans, strict=True):
            tally.count(rows, plan)
    return tallies

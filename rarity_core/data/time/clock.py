"""The time of day and the time zone that may follow a date."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rarity_core.data.text_bytes import TextBytes
from rarity_core.messages import InputError, listed

HOUR = 3_600  # seconds
_WITH_TIME = (
    r"^(?P<day>.*?\d)(?P<clock>(?:(?: at)?[ ,:_]+|T)\d\d?:\d\d(?::\d\d)?|T(?:\d\d){1,3})(?:[.,:]\d+)?"
    r"(?P<after>.*?)(?P<year> \d{4})?$"
)
_CLOCK = r"(\d\d?):?(\d\d)?:?(\d\d)?"
_AFTER_CLOCK = re.compile(
    r" ?(?:(?P<half>[AaPp])\.?[Mm]\.?)? ?(?P<name>Z|[A-Z]{2,4}T|UTC|MSK|[A-Z]\w+/[\w/]+)?"
    r" ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: ?[(\[A-Z].*)?)?"
)
_PARTS = ("day", "clock", "after", "year")
_ALL_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_UTC = ("Z", "UTC", "GMT")
_SUMMER_NAMES = {"BST": "GMT", "IST": "GMT"}  # those that do not follow the pattern of CET and CEST, or EST and EDT
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Zone:
    name: str
    offset: float | None  # in seconds. A name gives none, since CST and IST each stand for several zones


@dataclass(frozen=True, eq=False)
class Clocks:
    """For each cell: its date as text, the seconds since midnight, and its place among the `zones`."""

    days: pd.Series
    seconds: Floats  # NaN for a time that does not exist
    zones: list[Zone]
    of_cells: NDArray[np.intp]

    @property
    def is_one_place(self) -> bool:
        """Whether the zones differ only as winter and summer time do."""
        offsets = [zone.offset for zone in self.zones if zone.offset is not None]
        names = {zone.name for zone in self.zones if zone.offset is None and zone.name}
        if not names:
            return not offsets or max(offsets) - min(offsets) <= HOUR
        places = {re.sub("[SD]?T$", "", _SUMMER_NAMES.get(name, name)) for name in names}
        return len(places) == 1 and (not offsets or (places == {"GM"} and not any(offsets)))

    def seconds_in_utc(self) -> Floats:
        if any(zone.offset is None for zone in self.zones):
            names = sorted({zone.name or "no zone" for zone in self.zones})
            raise InputError(
                f"Its times are in several zones ({listed(names)}), and some do not say how far they are from UTC. "
                "Write them all in one zone, or each with its offset, as in 2025-03-14 08:30+02:00."
            )
        return self.seconds - np.array([zone.offset for zone in self.zones])[self.of_cells]


def seconds_of(hours: Floats, minutes: Floats, seconds: Floats) -> Floats:
    exists = (hours < 24) & (minutes < 60) & (seconds <= 60)
    return np.where(exists, hours * HOUR + minutes * 60 + seconds, np.nan)


def _zone(found: re.Match[str] | None) -> Zone:
    if found is None:
        return Zone("", None)
    if found["sign"]:
        offset = int(found["hours"]) * HOUR + int(found["minutes"] or 0) * 60
        return Zone(f"{found['sign']}{found['hours']}:{found['minutes'] or '00'}", int(f"{found['sign']}{offset}"))
    return Zone(found["name"] or "", 0 if found["name"] in _UTC else None)


def without_times(cells: pd.Series) -> Clocks:
    return Clocks(cells, np.zeros(len(cells)), [Zone("", None)], np.zeros(len(cells), dtype=np.intp))


def _common_form(texts: pa.Array) -> re.Match[str] | None:
    """The pattern's match, if the cells differ only in their digits. It then splits them all at the same places."""
    text = TextBytes.of(texts)
    forms = text.data.tobytes().translate(_ALL_NINES)
    first = forms[: text.offsets[1]]
    if (text.lengths != len(first)).any() or forms.count(first) != len(texts):
        return None
    return re.match(_WITH_TIME, first.decode()) if first.isascii() and b"\n" not in first else None


def _parts(texts: pa.Array) -> pa.Table:
    """A row is null where the cell has no time."""
    if form := _common_form(texts):
        spans = {name: form.span(name) if form[name] else (0, 0) for name in _PARTS}
        raw = texts.cast(pa.binary())
        return pa.table({name: pc.binary_slice(raw, *span).view(pa.string()) for name, span in spans.items()})
    parts = pc.extract_regex(texts, _WITH_TIME)
    return pa.table({name: pc.struct_field(parts, name) for name in _PARTS})


def split_off_times(cells: pd.Series) -> Clocks:
    """`cells` have no gaps. Millions of times share a few days, clock times and zones, and each is then read once."""
    if not any(part.str.contains(r":|\dT").any() for part in (cells.iloc[:100], cells)):
        return without_times(cells)
    texts = pa.table({"cell": pa.array(cells)}).column("cell").cast(pa.string())
    parts = pa.concat_tables(_parts(chunk) for chunk in texts.chunks if len(chunk))
    days = pc.binary_join_element_wise(parts["day"], parts["year"], "")

    codes, clocks = pd.factorize(pd.Series(parts["clock"].fill_null("00"), dtype="str"))
    seconds = seconds_of(*clocks.str.extract(_CLOCK).astype(float).fillna(0).to_numpy().T)[codes]

    codes, endings = pd.factorize(pd.Series(parts["after"].fill_null(""), dtype="str"))
    found = [_AFTER_CLOCK.fullmatch(ending) for ending in endings]
    halves = np.array([(each["half"] or "").lower() if each else "?" for each in found])
    seconds[(halves == "a")[codes]] %= 12 * HOUR
    seconds[(halves == "p")[codes] & (seconds < 12 * HOUR)] += 12 * HOUR
    seconds[(halves == "?")[codes]] = np.nan
    return Clocks(pd.Series(pc.coalesce(days, texts), dtype="str"), seconds, list(map(_zone, found)), codes)

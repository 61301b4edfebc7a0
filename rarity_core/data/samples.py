"""The data sets that ship with the product."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache

from rarity_core.data.reading import read_table
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.messages import InputError, listed, quoted
from rarity_core.paths import APP_ROOT

FOLDER = APP_ROOT / "sample_data"


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    about: str
    credit: str
    licence: str
    roles: Roles
    has_features: bool

    def table(self) -> Table:
        file = f"{FOLDER.name}/{self.key}.csv"
        return replace(read_table((APP_ROOT / file).read_bytes(), self.title), file=file)


@cache
def samples() -> dict[str, Sample]:
    manifest = tomllib.loads((FOLDER / "manifest.toml").read_text(encoding="utf-8"))
    return {
        key: Sample(
            key,
            entry["title"],
            entry["about"],
            entry["credit"],
            entry["licence"],
            Roles(
                entry["label"],
                tuple(entry.get("scores", ())),
                entry["positive"],
                tuple(entry.get("lower", ())),
                entry.get("count"),
                amount=entry.get("amount"),
                date=entry.get("date"),
                time=entry.get("time"),
                horizon=entry.get("horizon"),
                censored=entry.get("censored"),
                segment=entry.get("segment"),
                class_scores=tuple(entry.get("class_scores", {}).items()),
                stages=tuple(entry.get("stages", ())),
            ),
            entry.get("features", False),
        )
        for key, entry in manifest.items()
    }


def sample(key: str) -> Sample:
    if key not in samples():
        raise InputError(f"There is no sample {quoted(key)}. The samples are {listed(samples(), 20)}.")
    return samples()[key]

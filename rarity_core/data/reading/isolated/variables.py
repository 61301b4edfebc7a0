"""Loads an SPSS, Stata or SAS file with ReadStat, which trusts the sizes that a file states."""

import io
import math
import re
from typing import Any, Literal

import numpy as np
import pyreadstat


def without_user_missing(values: list[Any], ranges: list[dict[str, Any]], tags: list[str]) -> list[str]:
    """Empties the cells that hold SPSS's missing codes, or the .a to .z of Stata and SAS. Gives the codes met."""

    def is_missing(value: Any) -> bool:
        return value in tags or any(type(value) is type(at["lo"]) and at["lo"] <= value <= at["hi"] for at in ranges)

    met = set(filter(is_missing, set(values))) if ranges or tags else set()
    if met:
        values[:] = [None if value in met else value for value in values]
    return [f".{code}" if tags else str(code).removesuffix(".0") for code in sorted(met)]


def weight_variable(content: bytes, widths: dict[str, int]) -> str | None:
    """The variable of SPSS's "Weight Cases". The header gives its place in a row, in steps of 8 bytes, or else 0."""
    order: Literal["little", "big"] = "little" if content[64] else "big"  # these four bytes hold the number 2 or 3
    wanted = int.from_bytes(content[76:80], order)
    place = 1
    for name, width in widths.items():
        if place == wanted:
            return name
        place += math.ceil(width / 8)
    return None


def load(content: bytes, kind: str, **arguments: Any) -> object:
    if kind != "xport":
        arguments["user_missing"] = True
    try:
        columns, meta = getattr(pyreadstat, f"read_{kind}")(io.BytesIO(content), output_format="dict", **arguments)
    except (pyreadstat.ReadstatError, UnicodeError) as error:
        return "encoding" if re.search("encoding|character set|codec", str(error)) else "damaged"
    if arguments.get("metadataonly"):
        return meta.number_rows, meta.number_columns, sum(meta.variable_storage_width.values())
    missing = {}
    for name, values in columns.items():
        tags = meta.missing_user_values.get(name, [])
        if codes := without_user_missing(values, meta.missing_ranges.get(name, []), tags):
            missing[name] = codes
        numeric = set(map(type, values)) <= {int, float, type(None)}
        width = np.float32 if meta.readstat_variable_types[name] == "float" else np.float64
        columns[name] = np.array(values, dtype=width if numeric else object)
    weight = weight_variable(content, meta.variable_storage_width) if kind == "sav" else None
    return columns, meta.variable_value_labels, missing, weight

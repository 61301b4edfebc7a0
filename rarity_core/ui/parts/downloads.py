"""Downloads that grow with the data. Each states its size, has a limit, and stops when its visitor has left."""

import io
from collections.abc import Callable, Iterator

import pandas as pd
import streamlit as st

from rarity_core import startup
from rarity_core.data import limits
from rarity_core.messages import counted
from rarity_core.report.csv_file import CsvFile
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.privacy import current_visit

Check = Callable[[], None]


class VisitorLeftError(Exception):
    """It ends a download that nobody is waiting for."""


def size_text(size: int) -> str:
    """To two figures, since most sizes are estimates."""
    rounded = float(f"{size:.2g}")
    if rounded >= 1e9:
        return f"{rounded / 1e9:g} GB"
    if rounded >= 1e6:
        return f"{rounded / 1e6:g} MB"
    return f"{max(1, round(rounded / 1e3))} kB"


def refusal(label: str, size: int, command: str | None) -> tuple[str, str] | None:
    """Why a file of this size is not offered, and the command that is the way out."""
    limit = startup.download_megabytes
    if size > limit * 1e6:
        cause = f'"{label}" would be about {size_text(size)}, and the limit for a download is {limit:,} MB.'
        flag = f"--max-download {2 * size / 1e6:.0f}"
    elif not limits.fits_memory(size):
        cause = f'"{label}" would be about {size_text(size)}, which is more than this server has left in memory.'
        flag = f"--memory {2 * startup.megabytes}"
    else:
        return None
    if command:
        way_out = "Save the project on the Report page, with its unused columns, and write the file with this command:"
        return f"{cause} {way_out}", command
    return f"{cause} To allow it, start the dashboard like this:", f"rarity serve {flag}"


def _visitor_check() -> Check:
    visit = current_visit()

    def check() -> None:
        if visit and visit.has_left():
            raise VisitorLeftError("The visitor has left, so their download was stopped.")

    return check


def _is_offered(label: str, shown: str, size: int, command: str | None) -> bool:
    """If not, it shows why."""
    refused = refusal(label, size, command)
    if refused:
        cause, way_out = refused
        with st.container(gap="small"):
            st.button(shown, key=f"refused-{label}", disabled=True)
            text.caption(cause)
            st.code(way_out, None, wrap_lines=True)
    return refused is None


def _offer(
    label: str, kind: str, name: str, file: CsvFile, make: Callable[[Check], bytes], command: str | None, primary: bool
) -> None:
    shown = f"{label} ({kind} {size_text(file.size)})"
    if not _is_offered(label, shown, file.size, command):
        return
    check = _visitor_check()

    def claim_and_make() -> bytes:
        limits.check_memory(file.size, "The download")
        return make(check)

    widgets.download(shown, name, claim_and_make, primary, counted(file.rows, "row"), key=label)


def offer_csv(
    label: str, name: str, table: CsvFile | pd.DataFrame, command: str | None = None, primary: bool = False
) -> None:
    """`command` writes the same file without a limit."""
    file = table if isinstance(table, CsvFile) else CsvFile.of(table)
    _offer(label, "CSV,", name, file, file.content, command, primary)


def offer_pieces(label: str, name: str, size: int, pieces: Callable[[], Iterator[bytes]], primary: bool) -> None:
    """A file of about this size, which is written piece by piece."""
    if not _is_offered(label, label, size, None):
        return
    check = _visitor_check()

    def make() -> bytes:
        limits.check_memory(size, "The download")
        content = io.BytesIO()
        for piece in pieces():
            check()
            content.write(piece)
        return content.getvalue()

    widgets.download(label, name, make, primary)


def offer_rows(label: str, kind: str, table: CsvFile | pd.DataFrame) -> None:
    """One of the files that `rarity evaluate --csv` writes."""
    offer_csv(label, f"{kind}.csv", table, f"rarity evaluate PROJECT.rarity --csv {kind}={kind}.csv")


def offer_zip(label: str, name: str, data: CsvFile, make: Callable[[Check], bytes]) -> None:
    """An archive in which only the `data` are large."""
    _offer(label, "ZIP, unpacked", name, data, make, None, primary=False)

"""`rarity lessons`."""

from pathlib import Path
from typing import Annotated

import typer

from rarity_core.files import check_outputs, is_standard_output, write_file
from rarity_core.lessons.course import offline_page


def lessons(
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write the course.")] = Path("course.html"),
) -> None:
    """Write the course as one file that needs no server."""
    check_outputs([out], inputs=[])
    write_file(out, offline_page().encode())
    if not is_standard_output(out):
        print(f"Wrote {out}")

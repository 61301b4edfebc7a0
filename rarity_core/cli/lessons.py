"""`rarity lessons`."""

from pathlib import Path
from typing import Annotated

import typer

from rarity_core.files import check_outputs, is_standard_output, write_file
from rarity_core.lessons.course import offline_page


def lessons(
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", help="Where to write it. The default is course.html, or course-students.html."
        ),
    ] = None,
    students: Annotated[
        bool, typer.Option("--students", help="Leave out the exercises' answers and worked solutions.")
    ] = False,
) -> None:
    """Write the course, with a page for pasted cells, as one file that needs no server."""
    out = out or Path("course-students.html" if students else "course.html")
    check_outputs([out], inputs=[])
    write_file(out, offline_page(with_keys=not students).encode())
    if not is_standard_output(out):
        print(f"Wrote {out}")
        if students:
            print("It holds no answer keys. But anyone who has the full course can look up the key to any sheet.")

"""What the pages say in place of the parts that need a large file's rows one by one."""

from rarity_core.data.table import Table
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.parts import text
from rarity_core.ui.parts.working import PageEnded


def size_text(table: Table) -> str:
    """Of the pooled table."""
    return f"{table.row_sizes.sum() + sum(each.rows for each in table.exclusions):,.0f} rows"


def end_page_if_large(opened: OpenProject, instead: str) -> None:
    if opened.is_large:
        text.answer(f"With {size_text(opened.table())}, this file is too large for this page.", instead)
        raise PageEnded

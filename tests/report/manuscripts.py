"""A report's Word file, read back."""

import io

import docx

from rarity_core.report.word import word_bytes


def parts_of(report):
    """The texts under each main heading. A table gives a line for each row."""
    parts = {"": []}
    lines = parts[""]
    for block in docx.Document(io.BytesIO(word_bytes(report))).iter_inner_content():
        if isinstance(block, docx.table.Table):
            lines += [" | ".join(cell.text.replace("\n", " ") for cell in row.cells) for row in block.rows]
        elif block.style.name == "Heading 1":
            lines = parts.setdefault(block.text, [])
        else:
            lines.append(block.text)
    return parts

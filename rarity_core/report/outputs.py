"""A report as the file that a path asks for. Each writer is slow to import, and waits until it is needed."""

from pathlib import Path

from rarity_core.messages import InputError, quoted
from rarity_core.options.option import Given
from rarity_core.project.figure_style import FORMATS
from rarity_core.report.characteristics.section import refusals
from rarity_core.report.contents import Report
from rarity_core.report.figure_kinds import FLOWS, require_kind
from rarity_core.report.sections.validation import next_study_size

_NOT_WRITTEN = (".pdf", ".doc", ".odt", ".rtf", ".svg", ".png", ".tif", ".tiff")


def check_report_path(path: Path) -> None:
    if path.suffix.lower() in _NOT_WRITTEN:
        raise InputError(
            f"A report is an .html, a .docx or an .xlsx file, and {quoted(path.name)} is none of them. "
            "For a PDF, print the HTML report or export the Word file.",
            {"out": "paper.docx"},
            {"figure_out": "figure.pdf"},
        )


def _check_panels(report: Report, kinds: tuple[str, ...]) -> None:
    assert report.evaluation
    for kind in kinds:
        require_kind(report.evaluation, kind)
        if kind in FLOWS or report.figure in FLOWS:
            raise InputError("A flow diagram is a figure by itself, and cannot share a file with others.", "panels")


def check_choices(report: Report, given: Given) -> None:
    """A report passes over a project's choice that its results do not allow. One that was just given is refused."""
    if report.evaluation and "figure" in given:
        require_kind(report.evaluation, given["figure"])
    if report.evaluation:
        _check_panels(report, given.get("panels", ()))
        for refusal in refusals(report.evaluation, given.get("characteristics", ())).values():
            raise InputError(refusal, {"characteristics": ["age", "sex"]})
    if report.evaluation and given.get("expect"):
        try:
            next_study_size(report.evaluation, report.checks.next_study)
        except InputError as error:
            raise InputError(str(error), "expect") from None


def report_bytes(report: Report, path: Path) -> bytes:
    """HTML, unless the path ends in .docx or .xlsx."""
    if path.suffix.lower() == ".docx":
        from rarity_core.report.word import word_bytes

        return word_bytes(report)
    if path.suffix.lower() == ".xlsx":
        from rarity_core.report.workbook import workbook_bytes

        return workbook_bytes(report)
    from rarity_core.report.page import render

    return render(report).encode()


def figure_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    suffix = "tiff" if suffix == "tif" else suffix
    if suffix not in FORMATS:
        raise InputError(
            f"A figure's name must end in .pdf, .svg, .png or .tiff: {quoted(path, 200)}.", {"figure_out": "figure.pdf"}
        )
    return suffix

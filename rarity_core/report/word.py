"""A report as a Word file: the methods and results of a manuscript, with its tables and figures."""

import io
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from string import ascii_uppercase

import docx
import pandas as pd
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph
from PIL import Image

from rarity_core.figures.canvas import MM_AN_INCH, printable
from rarity_core.messages import counted, joined
from rarity_core.reading_order import in_reading_order
from rarity_core.report.contents import Report
from rarity_core.report.manuscript.checklist import checklist_table, guideline_for
from rarity_core.report.manuscript.text import manuscript_methods, manuscript_sections, manuscript_summary
from rarity_core.report.pictures import AnyPicture, DrawnPicture
from rarity_core.report.prose.classes import class_title
from rarity_core.report.sections.section import Section
from rarity_core.report.word_tables import CELL_STYLE, TEXT_WIDTH, add_table, add_text_table, with_minus_signs
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.labels import fewer_notes

_PAGE = (210, 297)  # A4, in millimetres
_TALLEST_FIGURE = 220
_FURTHER_DPI = 300
_FONT = "Times New Roman"
# The type size, and the space before and after, in points.
_STYLES = {
    "Normal": (11, 0, 6),
    "Title": (18, 0, 10),
    "Heading 1": (14, 16, 6),
    "Heading 2": (12, 12, 4),
    "Caption": (10, 8, 4),
    CELL_STYLE: (9, 1.5, 1.5),
    "Table Note": (9, 4, 8),
    "Bibliography": (10, 0, 3),
    "Command": (9, 0, 6),
}
_PANELS_OF = {"calibration": ("calibration",)}  # that a section cites, although it would not draw them itself
_ABBREVIATIONS = {
    "AUC": "area under the ROC curve",
    "IQR": "interquartile range",
    "PPV": "positive predictive value",
    "NPV": "negative predictive value",
    "TP": "true positives",
    "FP": "false positives",
    "FN": "false negatives",
    "TN": "true negatives",
}


def _abbreviations(frame: pd.DataFrame) -> str:
    words = set(re.findall(r"\w+", " ".join(map(str, (*frame.columns, *frame.iloc[:, 0])))))
    found = [f"{short}, {meaning}" for short, meaning in _ABBREVIATIONS.items() if short in words]
    return f"{'; '.join(found)}." if found else ""


def _numbers(noun: str, last: int, count: int) -> str:
    """Of the next few tables or figures."""
    numbers = [str(last + step) for step in range(1, count + 1)]
    if count > 2:
        return f"{noun}s {numbers[0]} to {numbers[-1]}"
    return f"{noun}{'s' if count > 1 else ''} {joined(numbers)}" if count else ""


class _Manuscript:
    """It numbers the tables and the figures as they are added."""

    def __init__(self, title: str) -> None:
        self.document = docx.Document()
        self.tables = 0
        self.figures = 0
        self._set_page()
        self._set_styles()
        properties = self.document.core_properties
        properties.title = printable(title)[:200]
        properties.author = properties.comments = ""
        properties.created = properties.modified = datetime.now(UTC)
        self.paragraph(title, "Title")

    def _set_page(self) -> None:
        page = self.document.sections[0]
        page.page_width, page.page_height = map(Mm, _PAGE)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm((_PAGE[0] - TEXT_WIDTH) / 2)
        footer = page.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))

    def _set_styles(self) -> None:
        styles = self.document.styles
        for name, (size, before, after) in _STYLES.items():
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            for inherited in style.element.xpath("w:rPr/w:rFonts | w:pPr/w:pBdr"):  # the template's look
                inherited.getparent().remove(inherited)
            style.font.name = "Courier New" if name == "Command" else _FONT
            style.font.size = Pt(size)
            style.font.color.rgb = RGBColor(0, 0, 0)
            style.paragraph_format.space_before = Pt(before)
            style.paragraph_format.space_after = Pt(after)
            style.paragraph_format.line_spacing = 1.1 if name == "Normal" else 1.0
        styles["Caption"].font.bold = False
        styles["Caption"].paragraph_format.keep_together = True
        styles["Bibliography"].paragraph_format.left_indent = Mm(6)
        styles["Bibliography"].paragraph_format.first_line_indent = Mm(-6)

    def paragraph(self, text: str, style: str = "Normal", lead: str = "") -> Paragraph:
        paragraph = self.document.add_paragraph(style=style)
        if lead:
            paragraph.add_run(f"{in_reading_order(printable(lead))} ").bold = True
        paragraph.add_run(printable(text if style == "Command" else in_reading_order(text)))
        return paragraph

    def part(self, heading: str, texts: Iterable[str], style: str = "Normal") -> None:
        """Nothing, if there are no texts."""
        for place, text in enumerate(texts):
            if place == 0:
                self.paragraph(heading, "Heading 1")
            self.paragraph(text, style)

    def table(self, title: str, frame: pd.DataFrame, note: str) -> None:
        self.tables += 1
        self.paragraph(f"{title}.", "Caption", f"Table {self.tables}.").paragraph_format.keep_with_next = True
        add_table(self.document, frame)
        self.paragraph(f"{note} {_abbreviations(frame)}".strip(), "Table Note")

    def figure(self, picture: AnyPicture) -> None:
        """At its own size, unless the page is too small for that."""
        self.figures += 1
        dpi = picture.style.dpi if picture.is_main else _FURTHER_DPI
        content = io.BytesIO(picture.file("png", dpi))
        width, height = (pixels / dpi * MM_AN_INCH for pixels in Image.open(content).size)
        paragraph = self.document.add_paragraph()
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        paragraph.paragraph_format.keep_with_next = True
        paragraph.paragraph_format.space_before = Pt(8)
        shown = paragraph.add_run().add_picture(
            content, Mm(width * min(1, TEXT_WIDTH / width, _TALLEST_FIGURE / height))
        )
        caption = picture.caption
        shown._inline.docPr.set("descr", printable(caption))
        self.paragraph(caption, "Caption", f"Figure {self.figures}.")

    def section(self, section: Section, pictures: list[AnyPicture], earlier: list[str]) -> list[str]:
        """The text cites its tables and figures, and those `earlier`. It returns where the section's results are."""
        self.paragraph(section.title, "Heading 2")
        frames = section.shown_tables
        new = [_numbers("Table", self.tables, len(frames)), _numbers("Figure", self.figures, len(pictures))]
        pointers = [each for each in (new[0], *earlier, new[1]) if each]
        sentences = [section.answer.text] if section.answer else []
        if section.caption and not frames:
            sentences.append(section.caption)
        text = " ".join(filter(None, sentences))
        if text and pointers:
            text = f"{text.removesuffix('.')} ({'; '.join(pointers)})."
        elif pointers:
            verb = "gives" if len(frames) + len(pictures) + len(earlier) == 1 else "give"
            text = f"{joined(pointers)} {verb} the {section.title[0].lower()}{section.title[1:]}."
        self.paragraph(with_minus_signs(text))
        for place, frame in enumerate(frames):
            has_note = place == len(frames) - 1 or section.key == "characteristics"
            self.table(section.table_title(place), frame, section.caption if has_note else "")
        for picture in pictures:
            self.figure(picture)
        return pointers or [section.title]


def _add_results(manuscript: _Manuscript, report: Report) -> dict[str, list[str]]:
    """It returns where each topic of a checklist is."""
    places: dict[str, list[str]] = {}
    drawn: dict[str, str] = {}  # what the text calls each kind of figure
    for section in manuscript_sections(report):
        for number, kind in enumerate(section.figures, manuscript.figures + 1):
            panels = [kind, *report.panels] if kind == report.figure and report.panels else []
            drawn[kind] = f"Figure {number}"
            drawn |= {each: f"Figure {number}{letter}" for letter, each in zip(ascii_uppercase, panels, strict=False)}
        wanted = [*section.drawn_before, *(kind for kind in _PANELS_OF.get(section.key, ()) if kind in report.panels)]
        earlier = [drawn[kind] for kind in dict.fromkeys(wanted) if kind in drawn and kind not in section.figures]
        pointers = manuscript.section(section, report.pictures(section), earlier)
        for topic in section.covers:
            places.setdefault(topic, []).extend(pointers[:1] if topic == "cross_table" else pointers)
    if "decision" in drawn:
        places.setdefault("net_benefit", []).append(drawn["decision"])
    return places


def _add_remedies(manuscript: _Manuscript, report: Report, places: dict[str, list[str]]) -> list[str]:
    """It returns their notes for the authors."""
    if not (report.comparison or report.search):
        return []
    from rarity_core.report.manuscript.remedies import remedy_sections  # it loads scikit-learn

    notes = []
    style = replace(report.settings.style, band=False)
    for section in remedy_sections(report):
        pictures: list[AnyPicture] = [DrawnPicture(each, style, None) for each in section.drawings]
        places.setdefault("imbalance", []).extend(manuscript.section(section, pictures, []))
        notes += [section.paper.for_authors, *(note.text for note in section.notes)]
    return notes


def _add_checklist(manuscript: _Manuscript, report: Report, places: dict[str, list[str]]) -> None:
    assert report.evaluation
    guideline = guideline_for(report.evaluation, report.sections, report.settings.checklist)
    if guideline is None or report.evaluation.labels:  # each checklist is for one outcome
        return
    manuscript.paragraph(f"{guideline.name} checklist", "Heading 1").paragraph_format.page_break_before = True
    manuscript.paragraph(
        f"The numbers are those of {guideline.name}, and the topics are shortened. Check the finished paper against "
        f"the guideline's own wording: {guideline.source}"
    )
    table = checklist_table(guideline, report.evaluation, places, bool(report.commands))
    add_text_table(manuscript.document, table, (0.07, 0.41, 0.24, 0.28))


def _title(result: Evaluation | None) -> str:
    if result is None:
        return "A comparison of remedies for a rare class"
    if result.labels:
        return f"A threshold for each of {counted(len(result.scores), 'label')}"
    if result.classes:
        return class_title(result)
    data = result.analysis.data
    names = joined([score.name for score in result.scores])
    by = f" {data.follow_up.by}" if data.follow_up else ""
    return f"{names} against {data.table.title(data.roles.label)} = {result.positive}{by}"


def _notes_on_scores(report: Report, result: Evaluation) -> list[str]:
    notes = [section.paper.for_authors for section in report.sections]
    notes += [note.text for note in (fewer_notes(result.notes) if result.labels else result.notes)]
    return notes + [f"In the test: {note.text}" for note in (result.test.notes if result.test else ())]


def word_bytes(report: Report) -> bytes:
    report = replace(report, is_manuscript=True)
    result = report.evaluation
    manuscript = _Manuscript(_title(result))
    if result and (summary := manuscript_summary(report)):
        manuscript.paragraph("", lead=summary)
    manuscript.part("Methods", manuscript_methods(report) if result else report.methods)
    manuscript.paragraph("Results", "Heading 1")
    places = _add_results(manuscript, report) if result else {}
    notes = _add_remedies(manuscript, report, places)
    manuscript.part("References", report.references, "Bibliography")
    left_out = list(report.left_out)
    if result:
        _add_checklist(manuscript, report, places)
        notes = [*_notes_on_scores(report, result), *notes]
    if result and not (result.classes or result.labels):
        left_out.append("The further metrics, such as the accuracy and F1, are in the workbook and the HTML report.")
    manuscript.part("Notes for the authors", dict.fromkeys(filter(None, notes)), "List Bullet")
    manuscript.part("Not in this file", left_out, "List Bullet")
    manuscript.part("To reproduce", report.commands, "Command")
    content = io.BytesIO()
    manuscript.document.save(content)
    return content.getvalue()

"""The rows of the table for the report and its main figure."""

from rarity_core.options import writers
from rarity_core.options.kinds import Choice, Number, Switch, Text, Texts, Whole
from rarity_core.options.option import Option, Step, panel
from rarity_core.options.pair_kinds import Captions, Numbers
from rarity_core.options.rows.shared import NEEDS_TIME, REPORTING
from rarity_core.project.description import CHECKLISTS
from rarity_core.project.figure_style import LEGENDS

# fmt: off
SECTIONS = panel(
    "Sections of the report", REPORTING, Step.REPORT,
    Option("guarantee", Number("S"), "checks.guarantee.sensitivity",
           "Add the threshold that guarantees this sensitivity.", 0.8, turns_on="report.with_guarantee"),
    Option("confidence", Number("C"), "checks.guarantee.confidence",
           "The confidence of that guarantee. The default is 0.95.", 0.9, turns_on="report.with_guarantee"),
    Option("rule_out", Number("S", limits=(0.5, 0.999)), "checks.rule_out_sensitivity",
           "Add two thresholds, with this sensitivity to rule out.", 0.9, turns_on="report.with_zones"),
    Option("rule_in", Number("S", limits=(0.5, 0.999)), "checks.rule_in_specificity",
           "The same, with this specificity to rule in.", 0.9, turns_on="report.with_zones"),
    Option("next_study", Choice(("margin", "auc", "paired", "unpaired")), "checks.next_study.goal",
           "Add the size of the next study; the last two compare two AUCs. Its expected figures "
           "come from this study.", "auc",
           turns_on="report.with_sample_size"),
    Option("expect", Numbers("NAME=V"), "checks.next_study",
           f"Set one of those figures: {', '.join(f'`{name}`' for name in writers.EXPECTED)}.", {"prevalence": 0.2},
           write=writers.expected, read=writers.expected_in, turns_on="report.with_sample_size"),
    Option("with_times", Switch(), "report.with_times",
           "Let the HTML report's readers move the horizon. The file then holds each row's follow-up time.", True,
           needs=NEEDS_TIME, see="reports.md#what-a-file-tells-about-single-cases"),
    Option("characteristics", Texts("COL"), "checks.characteristics",
           "A column that describes the patients. The default is those that the analysis uses.", "age",
           flag="--characteristic", see="reports.md#the-patients-characteristics"),
    Option("with_characteristics", Switch(), "report.with_characteristics", "The table of those columns.", False,
           flag="--with-characteristics/--no-characteristics"),
    Option("checklist", Choice(CHECKLISTS), "report.checklist",
           "The Word file's checklist. `auto`, the default, takes the one that suits the study.", "tripod"),
)

MAIN_FIGURE = panel(
    "The main figure", REPORTING, Step.REPORT,
    Option("figure", Text("KIND"), "report.figure", "Which figure it is. The default is `roc`.", "precision_recall",
           write=writers.figure, see="reports.md#the-kinds-of-figure"),
    Option("panels", Texts("KIND"), "report.panels", "A further figure in the same file, as panel B, C and so on.",
           "gain", flag="--panel", write=writers.panels),
    Option("curves", Texts("COL"), "", "A score to draw. The default is all.", "crp",
           flag="--curve", write=writers.curves),
    Option("curve_labels", Captions("COL=TEXT"), "report.style.labels", "What the figures call a score.",
           {"crp": "CRP"}, flag="--curve-label", write=writers.curve_labels),
    Option("plot_metrics", Texts("METRIC"), "checks.plotted_metrics", "A line of the figure `by_threshold`.", "f1",
           flag="--plot-metric", write=writers.plotted_metrics),
    Option("x_label", Text("TEXT"), "report.style.x_label", "The title of its horizontal axis.", "False alarms"),
    Option("y_label", Text("TEXT"), "report.style.y_label", "The title of its vertical axis.", "Hits"),
    Option("width", Number("MM"), "report.style.width", "Its width. The default is 90, or 170 with panels.", 120),
    Option("type_size", Number("POINTS"), "report.style.type_size", "The size of its type. The default is 8.", 10),
    Option("dpi", Whole("N"), "report.style.dpi", "Dots an inch, for a PNG or a TIFF. The default is 600.", 300),
    Option("greyscale", Switch(), "report.style.greyscale", "In greyscale, line styles tell the curves apart.",
           True, flag="--greyscale/--colour"),
    Option("legend", Choice(LEGENDS), "report.style.legend",
           "`auto`, the default, puts it inside the plot if it hides no curve there.", "below"),
    Option("band", Switch(), "report.style.band", "The first curve's confidence band.", False,
           flag="--band/--no-band"),
    Option("points", Switch(), "report.style.points", "A mark at each threshold.", False,
           flag="--points/--no-points"),
)
# fmt: on

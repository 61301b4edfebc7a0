"""Which score is better? Each tab opens with its own answer."""

from rarity_core.inference.markers.ranked import has_picks
from rarity_core.ui import shell
from rarity_core.ui.curves import charts, markers
from rarity_core.ui.curves.classes import show_class_curves
from rarity_core.ui.curves.cutoffs import show_cutoffs
from rarity_core.ui.curves.head_to_head import show_head_to_head
from rarity_core.ui.curves.risks import show_risks
from rarity_core.ui.other_data.frozen import show_frozen_state
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.doubts import require_answers
from rarity_core.ui.parts.heading import show_scored_heading
from rarity_core.ui.parts.working import PageEnded
from rarity_core.ui.session.browser_tab import workspace
from rarity_core.ui.threshold.labels import choose_label_in_view

shell.guard()
opened = workspace().scored()
require_answers(opened)
show_scored_heading(opened)
show_frozen_state(opened)
choose_label_in_view(opened)
if opened.analysis().classes:
    show_class_curves(opened)
    raise PageEnded
result = opened.evaluation()
text.notes((note for note in result.notes if note.code in ("auc_below_half", "data_differ")), most=2)
views = {"Curves": lambda: charts.show_curves(opened, result)}
if len(result.scores) > 1 and not has_picks(result.analysis):
    views["Head to head"] = lambda: show_head_to_head(opened)
if not result.scores[0].point.is_by_segment:
    views["Every cut-off"] = lambda: show_cutoffs(opened)
views["Calibration and net benefit"] = lambda: show_risks(opened, result)
if len(opened.file_table().frame.columns) > 2 or opened.project.combined:
    views[markers.TITLE] = lambda: markers.show_markers(opened)
if opened.project.columns.label_scores:  # a combined or screened score would be no label's own
    views.pop(markers.TITLE, None)
if opened.is_large:  # the others need single rows, or every threshold
    views = {"Curves": views["Curves"]}
widgets.tabs("curves tab", views)

text.notes(note for note in result.notes if note.code in ("limits_unmet", "test_rows"))

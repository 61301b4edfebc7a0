"""Will the threshold hold?"""

from rarity_core.project.other_data.trying import has_test
from rarity_core.ui import shell
from rarity_core.ui.other_data.frozen import show_frozen_state
from rarity_core.ui.other_data.tab import TITLE, show_other_data
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.doubts import require_answers
from rarity_core.ui.parts.heading import show_scored_heading
from rarity_core.ui.parts.large_file import end_page_if_large
from rarity_core.ui.parts.working import PageEnded
from rarity_core.ui.session.browser_tab import workspace
from rarity_core.ui.threshold.labels import choose_label_in_view
from rarity_core.ui.validate.classes import show_class_validation
from rarity_core.ui.validate.holding import show_holding
from rarity_core.ui.validate.next_study import show_next_study
from rarity_core.ui.validate.over_time import has_dates, show_over_time
from rarity_core.ui.validate.subgroups import show_subgroups

shell.guard()
opened = workspace().scored()
require_answers(opened)
show_scored_heading(opened)
end_page_if_large(
    opened,
    "The report has what to expect in new cases and, with a date column, each period's results. "
    "To test the threshold on another file, export the rule and use the command rarity check.",
)
choose_label_in_view(opened, but=TITLE)
if opened.analysis().classes:
    show_class_validation(opened)
    raise PageEnded
text.notes(note for note in opened.ranking().notes if note.code == "auc_below_half")
show_frozen_state(opened)
views = {
    "Will it hold?": lambda: show_holding(opened),
    TITLE: lambda: show_other_data(opened),
    "Subgroups": lambda: show_subgroups(opened),
    "Over time": lambda: show_over_time(opened),
    "Sample size": lambda: show_next_study(opened),
}
if not has_dates(opened):
    del views["Over time"]
first = None
if has_test(opened) or opened.project.second_file:
    first = TITLE
elif opened.roles().date:
    first = "Over time"
widgets.tabs("validate", views, first)

"""The lessons, one idea a step."""

from rarity_core.ui import shell
from rarity_core.ui.learn import show_course
from rarity_core.ui.session.browser_tab import workspace

shell.guard()
show_course(workspace())

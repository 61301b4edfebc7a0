"""Ten lessons, one idea a step."""

from rarity_core.ui import shell
from rarity_core.ui.browser_tab import workspace
from rarity_core.ui.learn import show_course

shell.guard()
show_course(workspace())

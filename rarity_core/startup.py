"""What `rarity serve` hands to the dashboard, which runs in the same process."""

from dataclasses import dataclass

from rarity_core import container
from rarity_core.parallel.pool import Workers
from rarity_core.project.open_project import OpenProject
from rarity_core.serving.access import Access

MINUTES_ALONE = 24 * 60
MINUTES_WHEN_SHARED = 30
# The rest of a container's memory is for the program itself, and for what the estimates miss.
DEFAULT_MEGABYTES = int(min(8_000, container.memory_limit() / 1e6 / 2))
DEFAULT_KEEP_MEGABYTES = int(min(4_000, container.memory_limit() / 1e6 / 5))
DEFAULT_DOWNLOAD_MEGABYTES = 250


@dataclass(frozen=True)
class Opening:
    """Unless it is confirmed, its columns are a proposal that each visitor checks on the Data page."""

    project: OpenProject
    is_confirmed: bool
    has_rule: bool = False  # named by a flag


opening: Opening | None = None
access: Access | None = None  # under `streamlit run`, it is set when the server starts
workers = Workers()  # shared by all visitors; no process starts until one is needed
keep_minutes: float | None = None  # None stands for the default, which depends on who can reach the server
keep_megabytes = DEFAULT_KEEP_MEGABYTES
megabytes = DEFAULT_MEGABYTES
download_megabytes = DEFAULT_DOWNLOAD_MEGABYTES


def minutes_kept() -> float:
    """How long a visitor's work stays after they have left."""
    if keep_minutes is not None:
        return keep_minutes
    return MINUTES_WHEN_SHARED if access and access.is_shared else MINUTES_ALONE

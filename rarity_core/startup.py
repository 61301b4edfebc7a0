"""What `rarity serve` hands to the dashboard, which runs in the same process."""

from dataclasses import dataclass

from rarity_core.parallel.pool import Workers
from rarity_core.project.open_project import OpenProject

DEFAULT_MEGABYTES = 8_000
DEFAULT_KEEP_MEGABYTES = 4_000
DEFAULT_DOWNLOAD_MEGABYTES = 250


@dataclass(frozen=True)
class Opening:
    """Unless it is confirmed, its columns are a proposal that each visitor checks on the Data page."""

    project: OpenProject
    is_confirmed: bool
    has_rule: bool = False  # named by a flag


opening: Opening | None = None
workers = Workers()  # shared by all visitors; no process starts until one is needed
keep_minutes: float | None = None  # None stands for the default, which depends on the server's address
keep_megabytes = DEFAULT_KEEP_MEGABYTES
megabytes = DEFAULT_MEGABYTES
download_megabytes = DEFAULT_DOWNLOAD_MEGABYTES

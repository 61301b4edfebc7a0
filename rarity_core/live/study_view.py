"""What a study with several thresholds needs for a live view of its own, in place of the ordinary panel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rarity_core.evaluation.analysis import Analysis
from rarity_core.project.decision import Decision
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.request import Request

Message = dict[str, Any]


@dataclass(frozen=True)
class StudyView:
    """`module`, in `assets/`, exports `mount(parent, data, send)`, which returns `{receive(data), remove()}`.

    `payload(result, offline)` is that data. The host adds `serial`, that of the last message taken, `message`, a
    refusal or "", and `lists_rows`. A report is offline, and there `send` is null. Each message has a rising `serial`.
    `with_message` may raise InputError, and `request` is how a notebook evaluates the decision that it returns.
    """

    module: str
    suits: Callable[[Analysis], bool]
    payload: Callable[[Evaluation, bool], dict[str, Any]]
    with_message: Callable[[Decision, Analysis, Message], Decision]
    request: Callable[[Request, Decision, Analysis], Request]
    invitation: str  # heads the view in a report

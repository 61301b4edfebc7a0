"""The live components as Jupyter widgets. Only `explore` imports this, since anywidget is optional."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from rarity_core.api.revising import revised
from rarity_core.evaluation.analysis import Analysis
from rarity_core.inference.thresholds.optimism import Choice
from rarity_core.live import bundle
from rarity_core.live.follow_up import at_horizon, has_computed_score, horizon_in
from rarity_core.live.of_result import decision_of
from rarity_core.live.payload import payload
from rarity_core.live.study_view import StudyView
from rarity_core.live.view import with_request, with_view
from rarity_core.messages import InputError
from rarity_core.project.decision import Decision
from rarity_core.results.estimates import expected_at
from rarity_core.results.evaluation import Evaluation

if TYPE_CHECKING:
    from rarity_core.comparison.fitted_methods import FittedMethods


def _after(message: dict[str, Any], analysis: Analysis, decision: Decision) -> tuple[Analysis, Decision]:
    request = message["request"]
    decision = with_view(decision, analysis, message["view"])
    decision = with_request(decision, analysis, request)
    if "lower" in request:
        ranking = analysis.rankings[request["score"]]
        if ranking.scores.lower != request["lower"]:
            analysis = analysis.flipped(ranking.column)
    return analysis, decision


class ThresholdPanel(anywidget.AnyWidget):
    """The live Threshold panel.

    `score` names the score in view, and `threshold` is its threshold, or None if nothing is flagged. Both can be
    watched with `observe`. `result` is the evaluation as the panel now shows it, at its horizon if it has one.
    """

    _esm = bundle.script("panel/notebook.js")
    _css = bundle.styles()
    _payload: "traitlets.Dict[str, Any]" = traitlets.Dict().tag(sync=True)
    score = traitlets.Unicode(read_only=True)
    threshold = traitlets.Float(None, allow_none=True, read_only=True)

    def __init__(self, result: Evaluation) -> None:
        super().__init__()
        self._result = result
        self._analysis = result.analysis
        self._decision = result.project.decision if result.project else decision_of(result)
        self._show(serial=0)
        self.on_msg(self._receive)

    @property
    def result(self) -> Evaluation:
        decision = self._decision
        earlier = self._result
        request = replace(
            earlier.request,
            cutoffs=tuple(decision.cutoff_of(ranking) for ranking in self._analysis.rankings),
            rule=decision.rule,
            assumptions=decision.assumptions,
            intervals=decision.intervals,
            job=decision.job_of(self._analysis),
            period=decision.period,
            capacity=decision.capacity,
            capacity_period=decision.capacity_period,
        )
        if request != earlier.request or self._analysis is not earlier.analysis:
            roles = self._analysis.roles
            project = earlier.project and replace(
                earlier.project,
                columns=replace(earlier.project.columns, lower=roles.lower, horizon=roles.horizon),
                decision=replace(decision, active=earlier.project.decision.active),
            )
            self._result = revised(replace(earlier, project=project), self._analysis, request)
        return self._result

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        refusal = ""
        try:
            horizon = horizon_in(message["view"])
            if self._result.test and horizon != self._analysis.roles.horizon:
                at_horizon(self._result.test.analysis, horizon)  # the test rows may refuse it
            self._analysis, self._decision = _after(message, at_horizon(self._analysis, horizon), self._decision)
        except InputError as error:
            refusal = str(error)
        self._show(int(message["serial"]), refusal)

    def _show(self, serial: int, refusal: str = "") -> None:
        decision = self._decision
        ranking = decision.active_ranking(self._analysis)
        point = decision.point_of(self._analysis, ranking)
        choice = Choice(decision.rule, decision.assumptions)
        expected = expected_at(ranking, point, choice, decision.intervals, self._result.request.fits)
        moves = not has_computed_score(self._analysis)  # nothing here could fit it again
        shown = payload(self._analysis, decision, expected=expected, moves_horizon=moves)
        self._payload = shown | {"serial": serial, "message": refusal, "lists_rows": False}
        with self.hold_trait_notifications():
            self.set_trait("score", ranking.name)
            self.set_trait("threshold", point.threshold)

    def __repr__(self) -> str:
        return f"ThresholdPanel(score={self.score!r}, threshold={self.threshold!r})"


class StudyPanel(anywidget.AnyWidget):
    """The live view of a study with several thresholds. `result` is the evaluation as it now shows."""

    _css = bundle.styles()
    _payload: "traitlets.Dict[str, Any]" = traitlets.Dict().tag(sync=True)
    result = traitlets.Instance(Evaluation, read_only=True)

    def __init__(self, result: Evaluation, view: StudyView) -> None:
        self._esm = bundle.hosted(view.module, "inNotebook")
        super().__init__()
        self._view = view
        self._decision = result.project.decision if result.project else decision_of(result)
        self.set_trait("result", result)
        self._show(serial=0)
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        earlier = self.result
        refusal = ""
        try:
            decision = self._view.with_message(self._decision, earlier.analysis, message)
            request = self._view.request(earlier.request, decision, earlier.analysis)
            project = earlier.project and replace(earlier.project, decision=decision)
            self.set_trait("result", revised(replace(earlier, project=project), earlier.analysis, request))
            self._decision = decision
        except InputError as error:
            refusal = str(error)
        self._show(int(message["serial"]), refusal)

    def _show(self, serial: int, refusal: str = "") -> None:
        shown = self._view.payload(self.result, False)
        self._payload = shown | {"serial": serial, "message": refusal, "lists_rows": False}

    def __repr__(self) -> str:
        return "StudyPanel()"


class RocSpace(anywidget.AnyWidget):
    """The live ROC space of a comparison."""

    _esm = bundle.script("space/notebook.js")
    _css = bundle.styles()
    _payload: "traitlets.Dict[str, Any]" = traitlets.Dict().tag(sync=True)

    def __init__(self, comparison: "FittedMethods") -> None:
        from rarity_core.live.space_payload import space_payload  # loads scikit-learn

        super().__init__(_payload=space_payload(comparison))

    def __repr__(self) -> str:
        return f"RocSpace(methods={[method['key'] for method in self._payload['methods']]})"

"""A sample's view as a URL's query, and back. Links outlive releases: add keys, but never change these."""

from dataclasses import asdict, replace
from typing import Any
from urllib.parse import urlencode

from rarity_core.data.follow_up.clock import TIME_UNITS
from rarity_core.data.rows import RowChoices
from rarity_core.data.samples import sample
from rarity_core.data.scores import OPTIONAL_ROLES, Roles
from rarity_core.data.time.calendars import PERIODS
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.job import JOBS
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion, threshold_text
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.live.view import view_of, with_view
from rarity_core.messages import InputError
from rarity_core.project.data_file import sample_file
from rarity_core.project.decision import Decision
from rarity_core.project.description import MAX_SCORES, Project
from rarity_core.project.edits import updated
from rarity_core.project.open_project import OpenProject
from rarity_core.project.tables.in_use import derived_names

Query = dict[str, list[str]]
_NOTHING = "none"
_SIDES = {"at_least": True, "at_most": False}


def _text(threshold: float | None) -> str:
    return _NOTHING if threshold is None else threshold_text(threshold)


def _threshold_keys(analysis: Analysis, decision: Decision) -> dict[str, object]:
    """`threshold` is the active score's, and each `cut` that of another score which does not follow the rule."""
    query: dict[str, object] = {}
    active = decision.active_ranking(analysis)
    point = decision.point_of(analysis, active)
    if point.follows_rule or decision.rule != Criterion():
        query["rule"] = decision.rule.objective
    if decision.rule.within_capacity:
        query["within_capacity"] = decision.rule.within_capacity
    if not point.follows_rule:
        query["threshold"] = _text(point.threshold)
    for side, at_least in _SIDES.items():
        limits = [limit for limit in decision.rule.constraints if limit.at_least == at_least]
        query[side] = [f"{limit.key}:{threshold_text(limit.value)}" for limit in limits]
    others = {
        ranking.column: decision.point_of(analysis, ranking) for ranking in analysis.rankings if ranking is not active
    }
    query["cut"] = [f"{name}:{_text(other.threshold)}" for name, other in others.items() if not other.follows_rule]
    return query


def _fits_a_link(project: Project) -> bool:
    reads_plainly = project.source == sample_file(str(project.source.sample))[0]
    changes_rows = project.rows != RowChoices() or project.per_group or project.columns.segment
    return reads_plainly and not (project.held_out or project.names or derived_names(project) or changes_rows)


def to_query(opened: OpenProject) -> str:
    """Nothing for a user's own file, and nothing for choices that a link could not bring along."""
    key = opened.project.source.sample
    if key is None or not _fits_a_link(opened.project):
        return ""
    analysis = opened.analysis()
    decision = opened.project.decision
    query: dict[str, object] = {"sample": key}
    if analysis.roles.horizon is not None:
        query["horizon"] = analysis.roles.horizon
    if analysis.roles != replace(sample(key).roles, horizon=analysis.roles.horizon):
        query |= {name: value for name, value in asdict(analysis.roles).items() if value}
    query["score"] = opened.ranking().column
    query |= _threshold_keys(analysis, decision)
    if decision.intervals != Intervals():
        query |= {"interval": decision.intervals.method, "level": decision.intervals.level}
    if decision.intervals.auc != Intervals().auc:
        query["auc_interval"] = decision.intervals.auc
    settings = ("job", "period", "capacity", "capacity_period")
    query |= {name: value for name in settings if (value := getattr(decision, name))}
    if decision.curve:
        query["curve"] = decision.curve
    for name, value in asdict(decision.assumptions).items():
        if value != getattr(Assumptions(), name):
            query[name] = value
    query["pin"] = [f"{pin.on.score}:{_text(pin.threshold)}" for pin in decision.shown_pins(analysis)]
    return urlencode(query, doseq=True)


def _placed(texts: list[str], names: tuple[str, ...]) -> list[tuple[int, str | None]]:
    """From "score:threshold"."""
    pairs = [text.rpartition(":") for text in texts]
    return [(names.index(name), None if threshold == _NOTHING else threshold) for name, _, threshold in pairs]


def _view(query: Query, analysis: Analysis, decision: Decision) -> dict[str, Any]:
    last = {name: values[-1] for name, values in query.items()}
    names = analysis.roles.scores
    view = view_of(analysis, decision)
    view["score"] = names.index(last.get("score", names[0]))
    view["curve"] = last.get("curve", view["curve"])
    view["assumptions"] |= {name: last[name] for name in view["assumptions"] if name in last}
    view["intervals"] = {"method": last.get("interval", "wilson"), "level": last.get("level", 0.95)}
    view["intervals"]["auc"] = last.get("auc_interval", Intervals().auc)
    view["pins"] = _placed(query.get("pin", []), names)

    limits = []
    for side, at_least in _SIDES.items():
        for text in query.get(side, []):
            key, value = text.split(":")
            limits.append({"key": key, "value": value, "at_least": at_least})
    view["rule"] = {"objective": last.get("rule", Criterion().objective), "constraints": limits}
    view["rule"]["within_capacity"] = last.get("within_capacity")

    cuts = list(query.get("cut", []))
    if "threshold" in last:
        cuts.append(f"{names[view['score']]}:{last['threshold']}")
    for place, threshold in _placed(cuts, names):
        view["follows"][place] = False
        view["thresholds"][place] = threshold
    return view


def _job_and_periods(query: Query) -> Decision:
    last: dict[str, Any] = {name: values[-1] for name, values in query.items()}
    return Decision(
        job=last["job"] if last.get("job") in JOBS else None,
        period=last["period"] if last.get("period") in PERIODS else None,
        capacity=int(last["capacity"]) if "capacity" in last else None,
        capacity_period=last["capacity_period"] if last.get("capacity_period") in PERIODS else None,
    )


def _with_follow_up(roles: Roles, query: Query) -> Roles:
    if "censored" in query:
        roles = replace(roles, censored=tuple(query["censored"]))
    if units := [unit for unit in TIME_UNITS if unit in query.get("time_unit", [])]:
        roles = replace(roles, time_unit=units[0])
    try:
        return replace(roles, horizon=float(query["horizon"][-1])) if "horizon" in query else roles
    except ValueError:
        raise InputError("Its horizon is not a number.") from None


def from_query(query: Query) -> OpenProject:
    opened = OpenProject.of_sample(query["sample"][-1])
    if "label" in query:
        roles = Roles(
            label=query["label"][-1],
            scores=tuple(query.get("scores", []))[:MAX_SCORES],
            positive=tuple(query["positive"]) if "positive" in query else None,
            lower=tuple(query.get("lower", [])),
        )
        roles = updated(roles, **{role: query[role][-1] for role in OPTIONAL_ROLES if role in query})
        opened.set("columns", roles)
    opened.set("columns", _with_follow_up(opened.project.columns, query))
    opened.settle_columns()
    analysis = opened.analysis()
    try:
        decision = _job_and_periods(query)
        opened.set("decision", with_view(decision, analysis, _view(query, analysis, decision)))
    except InputError:
        raise
    except ValueError:
        raise InputError("It names a score, curve or threshold that this sample does not have.") from None
    return opened

"""A reporting checklist: where the manuscript covers each item, and what its authors must add."""

from collections.abc import Mapping

import pandas as pd

from rarity_core.evaluation.risks import is_risk
from rarity_core.report.manuscript.checklist_items import STARD, TRIPOD, Guideline, Item
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation

Places = Mapping[str, list[str]]  # for a topic, the tables, figures or headings that have it


def guideline_for(result: Evaluation, sections: list[Section], choice: str) -> Guideline | None:
    """TRIPOD+AI is for a model or a prognosis, and STARD for any other test. An analyst's queue has neither."""
    if choice != "auto":
        return {"stard": STARD, "tripod": TRIPOD}.get(choice)
    if result.request.job == "queue":
        return None
    has_model = result.request.fits or any(
        is_risk(each.scores, each.sweep) or each.scores.scale.formula or each.scores.scale.is_held_out
        for each in result.analysis.rankings
    )
    return TRIPOD if has_model or any("follow_up" in section.covers for section in sections) else STARD


def _of_the_study(result: Evaluation, places: Places, has_commands: bool) -> Places:
    """What the Methods and the other parts hold, by the names that the items use."""
    is_fitted = bool(result.request.models)
    in_methods = {
        "methods": True,
        "filters": bool(result.analysis.data.table.made_by("where")),
        "fitted": is_fitted,
        "developed": is_fitted or "predictor_selection" in places or any(s.scale.is_held_out for s in result.scores),
        "applied": (is_fitted and result.test is not None)
        or any(s.scale.formula and not s.expected_auc for s in result.scores),
        "updated": "updating" in places,
    }
    found = {name: ["Methods"] for name, is_there in in_methods.items() if is_there}
    if has_commands:
        found["commands"] = ["To reproduce"]
    if result.test and "characteristics" in places:
        found["compared_sets"] = places["characteristics"]
    return found


def _row(item: Item, places: Places) -> tuple[str, str, str, str]:
    if item.only_with and item.only_with not in places:
        return item.number, item.topic, "Does not apply", ""
    where = list(dict.fromkeys(place for name in item.places for place in places.get(name, ())))
    if not where:
        return item.number, item.topic, "", "All of it"
    rest = item.rest
    if "calibration" in item.places and "calibration" not in places:
        rest = "Calibration"
    if item.with_horizon and "follow_up" in places:
        rest = f"{rest}; {item.with_horizon}"
    return item.number, item.topic, "; ".join(where), rest


def checklist_table(guideline: Guideline, result: Evaluation, places: Places, has_commands: bool) -> pd.DataFrame:
    places = {**places, **_of_the_study(result, places, has_commands)}
    rows = [_row(item, places) for item in guideline.items]
    return pd.DataFrame(rows, columns=["Item", "Topic", "Where it is", "For the authors to add"])

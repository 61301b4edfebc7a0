"""Applying and checking a frozen rule from Python."""

from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from rarity_core.api.keywords import ApplyKeywords, CheckKeywords
from rarity_core.api.signatures import given_to, table_or_path, with_keywords_of
from rarity_core.deployment.checking import Check
from rarity_core.deployment.decisions import Decisions
from rarity_core.deployment.jobs import applied, checked_rule
from rarity_core.frozen.freezing import freeze
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError
from rarity_core.results.evaluation import Evaluation

RuleSource = str | PathLike[str] | Evaluation


def _rule(rule: object, score: str | None) -> Path | DecisionRule:
    if isinstance(rule, Evaluation):
        return freeze(rule, score)
    if isinstance(rule, str | PathLike):
        return Path(rule)
    raise InputError("The rule comes first: the path of a rule file or of a project, or a result of evaluate.")


@with_keywords_of("apply")
def apply_rule(
    rule: RuleSource, data: Any, out: str | PathLike[str] | None = None, **keywords: Unpack[ApplyKeywords]
) -> Decisions:
    """Add a frozen rule's decisions to rows that need no label, and look for drift.

    `rule` is the path of a rule file or a project, or a result of `evaluate`. `data` is a DataFrame, a file or a
    folder of parts. The rows are written to `out`. Without it, a DataFrame comes back as the result's `table`.
    """
    given = given_to("apply", keywords)
    path = None if out is None else Path(out)
    return applied(_rule(rule, given.get("score")), table_or_path(data), path, given, in_python=True)


@with_keywords_of("check")
def check_rule(rule: RuleSource, data: Any, **keywords: Unpack[CheckKeywords]) -> Check:
    """Test a frozen rule on labelled rows, against limits or another score. The result is true only if it passed.

    `rule` and `data` are as in `apply_rule`.
    """
    against = keywords.get("against")
    given = given_to("check", {**keywords, "against": against and str(against)})
    return checked_rule(_rule(rule, given.get("score")), table_or_path(data), given, in_python=True)

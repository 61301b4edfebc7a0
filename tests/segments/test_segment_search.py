"""The search for the segments' thresholds, against trying every combination."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from rarity_core.data.scores import Scores
from rarity_core.data.segments import Segments
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.parity import Parity
from rarity_core.evaluation.rules import Criterion, NoThresholdError
from rarity_core.evaluation.segments.frontier import frontier, gap_costs
from rarity_core.evaluation.segments.parts import parts_of
from rarity_core.evaluation.segments.problem import Problem
from rarity_core.evaluation.segments.search import best_rows
from rarity_core.evaluation.sweep import Counts, priced

KINDS = ("plain", "lower", "counts", "weights", "amounts", "weighted amounts")


def scores_of(kind, seed, each=14):
    """Three segments, with many ties."""
    rng = np.random.default_rng(seed)
    codes = np.repeat(np.arange(3, dtype=np.int16), each)
    labels = rng.random(3 * each) < np.array([0.2, 0.35, 0.5])[codes]
    labels[::each], labels[1::each] = True, False
    values = (each / 7 * (rng.normal(size=3 * each) + labels)).round()
    return Scores(
        "score",
        -values if kind == "lower" else values,
        labels,
        lower=kind == "lower",
        counts=rng.integers(1, 6, 3 * each).astype(float) if kind == "counts" else None,
        weights=rng.uniform(0.5, 3, 3 * each) if "weight" in kind else None,
        amounts=rng.lognormal(1, 1, 3 * each) if "amounts" in kind else None,
        segments=Segments("site", ("a", "b", "c"), codes, fewest=1),
    )


def every_choice(scores):
    """From the rows alone: TP, FP, FN, TN and the amounts caught and missed, by choice and by segment."""
    mass = scores.units.mass
    money = mass * (1 if scores.amounts is None else scores.amounts)
    tables = []
    for code in range(3):
        inside = scores.segments.codes == code
        ill, well = inside & scores.labels, inside & ~scores.labels
        flags = [scores.flagged(each) for each in (None, *np.unique(scores.values[inside]))]
        cells = [(ill & by, well & by, ill & ~by, well & ~by) for by in flags]
        tables.append([[*(mass @ cell for cell in four), money @ four[0], money @ four[2]] for four in cells])
    return np.array(list(product(*tables)))


def brute_force(scores, rule, assumptions):
    """The best value of the objective, or None."""
    choices = every_choice(scores)
    total = choices.sum(axis=1).T
    counts = Counts(*total[:4]) if scores.amounts is None else priced(Counts(*total[:4]), *total[4:])
    values = rule.metric(counts, assumptions)
    allowed = rule.allows(counts, assumptions) & ~np.isnan(values)
    tp, fp, fn, tn = np.moveaxis(choices[..., :4], 2, 0)
    with np.errstate(invalid="ignore"):
        rates = {"sensitivity": tp / (tp + fn), "fpr": fp / (fp + tn), "ppv": tp / (tp + fp)}
    rates["flagged"] = (tp + fp) / (tp + fp + fn + tn)
    for limit in rule.parity:
        allowed &= np.ptp(rates[limit.key], axis=1) <= limit.gap + 1e-12
    best = np.max if rule.metric.better == "higher" else np.min
    return best(values[allowed]) if allowed.any() else None


def rules_for(scores):
    budget = Constraint("flagged", False, round(0.3 * scores.units.mass.sum()))
    recall, precision = Constraint("sensitivity", True, 0.6), Constraint("ppv", True, 0.6)
    return [
        Criterion("youden"),
        Criterion("f1"),
        Criterion("mcc", (budget,)),
        Criterion("sensitivity", (budget,)),
        Criterion("sensitivity", (precision,)),
        Criterion("flagged", (recall,)),
        Criterion("ppv", (recall,)),
        Criterion("cost", (budget,)),
        Criterion("cost", (Constraint("sensitivity", True, 0.9),)),
        Criterion("net_saving", (budget, precision)),
        Criterion("specificity", (Constraint("net_saving", True, 8),)),
    ]


GAPS = (
    (),
    (Parity("sensitivity", 0.1),),
    (Parity("fpr", 0.05),),
    (Parity("ppv", 0.15),),
    (Parity("flagged", 0.05),),
    (Parity("sensitivity", 0.2), Parity("fpr", 0.1)),
)


def check_against_brute_force(kind, seed, gaps):
    scores = scores_of(kind, seed)
    sweeps = parts_of(scores).sweeps
    assumptions = Assumptions(cost_fn=3, prevalence=0.25 if seed % 2 else None)
    for rule, parity in product(rules_for(scores), gaps):
        rule = replace(rule, parity=parity)
        expected = brute_force(scores, rule, assumptions)
        if expected is None:
            with pytest.raises(NoThresholdError, match="No set of thresholds"):
                best_rows(Problem(sweeps, rule, assumptions))
            continue
        found = best_rows(Problem(sweeps, rule, assumptions))
        assert (found.value, found.bound) == (pytest.approx(expected), 0), rule


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_the_optimum_is_that_of_brute_force(seed, kind):
    check_against_brute_force(kind, seed, (GAPS[0], GAPS[1 + seed % 5]))


@pytest.mark.thorough
@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS, 11)))
def test_the_optimum_is_that_of_brute_force_under_every_gap(seed, kind):
    check_against_brute_force(kind, seed, GAPS)


@pytest.mark.parametrize("kind", ["counts", "weights", "weighted amounts"])
def test_a_search_that_cannot_be_exact_loses_no_more_than_its_bound(kind):
    scores = scores_of(kind, 2, each=40)
    sweeps = parts_of(scores).sweeps
    assumptions = Assumptions(cost_fn=3)
    bounds = []
    for rule in rules_for(scores):
        found = best_rows(Problem(sweeps, rule, assumptions), work=1_000)
        assert abs(found.value - brute_force(scores, rule, assumptions)) <= found.bound + 1e-9, rule
        bounds.append(found.bound)
    assert 0 < max(bounds) < np.inf


@pytest.mark.parametrize("kind", ["plain", "weights", "amounts"])
def test_the_frontier_has_the_best_total_for_each_budget(kind):
    scores = scores_of(kind, 4)
    assumptions = Assumptions(cost_fn=3)
    found = frontier(parts_of(scores), Criterion("net_saving"), assumptions)
    assert found.is_exact
    for budget in range(0, 40, 3):
        rule = Criterion("net_saving", (Constraint("flagged", False, budget),))
        value = found.values[np.searchsorted(found.alerts, budget, "right") - 1]
        assert value == pytest.approx(brute_force(scores, rule, assumptions))


def test_the_cost_of_each_gap_is_that_of_brute_force():
    scores = scores_of("counts", 5)
    rule = Criterion("sensitivity", (Constraint("flagged", False, 40),))
    for gap, found in gap_costs(parts_of(scores), rule, Assumptions(), "sensitivity", (0, 0.1, 0.3, 1)).items():
        limited = replace(rule, parity=(Parity("sensitivity", gap),))
        assert found.value == pytest.approx(brute_force(scores, limited, Assumptions()))

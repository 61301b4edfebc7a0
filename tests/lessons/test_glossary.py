from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.summaries import SUMMARIES
from rarity_core.lessons.glossary import glossary
from rarity_core.methods.catalogue import METHODS


def test_a_term_points_only_to_an_entry_that_exists():
    keys = {*METRICS, *METHODS, *(summary.key for summary in SUMMARIES)}
    assert {term.same_as for term in glossary().values()} - keys == {""}


def test_a_formula_of_the_four_counts_is_the_metric_s_own():
    for key in ("sensitivity", "specificity", "precision", "fpr"):
        term = glossary()[key]
        assert term.formula == METRICS[term.same_as].formula

"""The other names that a metric answers to."""

import re

from rarity_core.evaluation.metrics import METRICS

# Abbreviations, and the names in scikit-learn and imbalanced-learn. The table of metrics has the other synonyms.
_NAMES_IN_CODE = {
    "sensitivity": ("tpr",),
    "specificity": ("tnr",),
    "youden": ("j",),
    "gmor": ("g_mean", "geometric_mean"),
    "mcc": ("matthews_corrcoef",),
    "kappa": ("cohen_kappa",),
}


def _plain(name: str) -> str:
    """A name without its case, spaces and punctuation. A sign at its end, as in "LR+", is kept as a word."""
    name = name.strip().casefold()
    name = re.sub(r"\+$", "positive", name)
    name = re.sub(r"[-−]$", "negative", name)
    return re.sub(r"[\W_]", "", name)


_KEYS = {
    _plain(name): metric.key
    for metric in METRICS.values()
    for name in (metric.key, metric.name, *metric.synonyms, *_NAMES_IN_CODE.get(metric.key, ()))
}


def metric_key(name: str) -> str:
    """The key of the metric with this name or synonym, in any case. Any other name is returned as it is."""
    if ":" in str(name):  # such as "recall:*", for each class
        return name
    return _KEYS.get(_plain(str(name)), name)

"""Keeps older pickles loading. They name each class by the module of `rarity_core.methods` that held it then."""

import sys
from importlib import import_module
from types import ModuleType

# Each former module, and the modules of `rarity_core.estimators` that hold its classes now.
MOVED = {
    "active": ("other.active_learning",),
    "association": ("variations.association_rules",),
    "boosters": (
        "boosting.adacost",
        "boosting.rareboost",
        "boosting.smoteboost",
        "cost_sensitive.adac2",
        "ensembles.databoost",
    ),
    "boosting_loop": ("shared.boosting_loop",),
    "brute": ("search.brute",),
    "cleaning": ("sampling.cleaning",),
    "clustered": ("other.cluster_ensemble",),
    "conditions": ("shared.conditions",),
    "cost_sensitive": ("cost_sensitive.online", "cost_sensitive.ratio_search", "variations.fuzzy_svm"),
    "emerging": ("rules.emerging_patterns",),
    "evolved_rules": ("search.evolved_rules",),
    "exemplars": ("rules.fuzzy_rules", "sampling.egis_chc"),
    "f_measure": ("metrics.f_measure",),
    "gibbs": ("sampling.racog",),
    "items": ("shared.transactions",),
    "itemsets": ("variations.rare_itemsets",),
    "leaf_models": ("inductive_bias.specific_bias", "inductive_bias.tree_neighbours", "metrics.quinlan_tree"),
    "maps": ("other.svm_esom",),
    "rbf_network": ("other.co2rbfn",),
    "recognition": ("one_class.hippo", "one_class.rare_class_svm", "one_class.shrink"),
    "rule_lists": ("one_class.ripper", "rules.pnrule"),
    "segments": ("splitting.ks_segments",),
    "selector": ("feature_selection.top_features",),
    "spheres": ("other.mc_ccr",),
    "subclasses": ("splitting.subclasses",),
    "undersampled": ("ensembles.undersampled",),
    "wrappers": ("cost_sensitive.class_weights", "domain_knowledge.monotone", "metrics.threshold_moving"),
}


class _FormerModule(ModuleType):
    """Looks a name up in the modules that took its place, and imports them only then."""

    def __init__(self, name: str, successors: tuple[str, ...]) -> None:
        super().__init__(f"rarity_core.methods.{name}")
        self._successors = successors

    def __getattr__(self, name: str) -> object:
        # Tools ask every loaded module for names such as `__file__`, which must not load scikit-learn.
        if not name.startswith("__"):
            for successor in self._successors:
                module = import_module(f"rarity_core.estimators.{successor}")
                if hasattr(module, name):
                    return getattr(module, name)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def register_former_modules() -> None:
    for name, successors in MOVED.items():
        module = _FormerModule(name, successors)
        sys.modules[module.__name__] = module

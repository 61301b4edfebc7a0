"""The estimators, samplers, selector and miners written for Rarity Lab, for your own pipelines. See docs/api.md."""

from rarity_core.estimators.boosting.adacost import AdaCost
from rarity_core.estimators.boosting.rareboost import RareBoost
from rarity_core.estimators.boosting.rusboost import RUSBoost
from rarity_core.estimators.boosting.smoteboost import SMOTEBoost
from rarity_core.estimators.cost_sensitive.adac2 import GeneticAdaC2
from rarity_core.estimators.cost_sensitive.class_weights import ClassWeighted
from rarity_core.estimators.cost_sensitive.online import OnlineCostSensitive
from rarity_core.estimators.cost_sensitive.ratio_search import CostRatioSearch
from rarity_core.estimators.domain_knowledge.derived_features import DerivedFeatures
from rarity_core.estimators.domain_knowledge.monotone import Monotone
from rarity_core.estimators.ensembles.databoost import DataBoostIM
from rarity_core.estimators.ensembles.self_paced import SelfPacedEnsemble
from rarity_core.estimators.ensembles.undersampled import (
    BalanceCascade,
    ConstraintProjectionEnsemble,
    UndersampledEnsemble,
)
from rarity_core.estimators.feature_selection.top_features import TopFeatures
from rarity_core.estimators.final_model import FinalModel
from rarity_core.estimators.inductive_bias.specific_bias import SpecificBiasTree
from rarity_core.estimators.inductive_bias.tree_neighbours import TreeNeighbours
from rarity_core.estimators.metrics.f_measure import OptimalFMeasure
from rarity_core.estimators.metrics.quinlan_tree import QuinlanTree
from rarity_core.estimators.metrics.recalibrated import Recalibrated
from rarity_core.estimators.metrics.threshold_moving import ThresholdMoving
from rarity_core.estimators.one_class.hippo import Hippo
from rarity_core.estimators.one_class.rare_class_svm import RareClassSVM
from rarity_core.estimators.one_class.ripper import Ripper
from rarity_core.estimators.one_class.shrink import Shrink
from rarity_core.estimators.other.active_learning import ActiveDiscovery, ActiveSVM, DiscoveryPool
from rarity_core.estimators.other.cluster_ensemble import ClusterEnsemble
from rarity_core.estimators.other.co2rbfn import CO2RBFN
from rarity_core.estimators.other.focal_network import FocalLossNetwork
from rarity_core.estimators.other.mc_ccr import MCCCR
from rarity_core.estimators.other.svm_esom import SVMESOM
from rarity_core.estimators.rules.emerging_patterns import DEPClassifier, EPDTClassifier, EPRCClassifier
from rarity_core.estimators.rules.fuzzy_rules import FuzzyRules
from rarity_core.estimators.rules.pnrule import PNrule
from rarity_core.estimators.sampling.egis_chc import EgisCHC
from rarity_core.estimators.sampling.kmeans_smote import SmallClusterSMOTE
from rarity_core.estimators.sampling.racog import RACOG, WRACOG
from rarity_core.estimators.search.brute import Brute
from rarity_core.estimators.search.evolved_rules import GeneticRules, TreeGenetic
from rarity_core.estimators.shared.best_of import BestOf
from rarity_core.estimators.shared.inner_pipeline import InnerPipeline
from rarity_core.estimators.shared.laplace_tree import LaplaceTree
from rarity_core.estimators.splitting.ks_segments import KSSegments
from rarity_core.estimators.splitting.subclasses import COG, OutputSeparation
from rarity_core.estimators.variations.association_rules import RareRuleClassifier
from rarity_core.estimators.variations.fuzzy_svm import FuzzySVM
from rarity_core.estimators.variations.rare_itemsets import (
    apriori_infrequent,
    apriori_inverse,
    apriori_rare,
    ms_apriori,
)

__all__ = [
    "CO2RBFN",
    "COG",
    "MCCCR",
    "RACOG",
    "SVMESOM",
    "WRACOG",
    "ActiveDiscovery",
    "ActiveSVM",
    "AdaCost",
    "BalanceCascade",
    "BestOf",
    "Brute",
    "ClassWeighted",
    "ClusterEnsemble",
    "ConstraintProjectionEnsemble",
    "CostRatioSearch",
    "DEPClassifier",
    "DataBoostIM",
    "DerivedFeatures",
    "DiscoveryPool",
    "EPDTClassifier",
    "EPRCClassifier",
    "EgisCHC",
    "FinalModel",
    "FocalLossNetwork",
    "FuzzyRules",
    "FuzzySVM",
    "GeneticAdaC2",
    "GeneticRules",
    "Hippo",
    "InnerPipeline",
    "KSSegments",
    "LaplaceTree",
    "Monotone",
    "OnlineCostSensitive",
    "OptimalFMeasure",
    "OutputSeparation",
    "PNrule",
    "QuinlanTree",
    "RUSBoost",
    "RareBoost",
    "RareClassSVM",
    "RareRuleClassifier",
    "Recalibrated",
    "Ripper",
    "SMOTEBoost",
    "SelfPacedEnsemble",
    "Shrink",
    "SmallClusterSMOTE",
    "SpecificBiasTree",
    "ThresholdMoving",
    "TopFeatures",
    "TreeGenetic",
    "TreeNeighbours",
    "UndersampledEnsemble",
    "apriori_infrequent",
    "apriori_inverse",
    "apriori_rare",
    "ms_apriori",
]

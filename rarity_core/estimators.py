"""The estimators, samplers, selector and miners written for Rarity Lab, for your own pipelines. See docs/api.md."""

from rarity_core.methods.active import ActiveDiscovery, ActiveSVM, DiscoveryPool
from rarity_core.methods.association import RareRuleClassifier
from rarity_core.methods.boosters import AdaCost, DataBoostIM, GeneticAdaC2, RareBoost, SMOTEBoost
from rarity_core.methods.brute import Brute
from rarity_core.methods.clustered import ClusterEnsemble
from rarity_core.methods.cost_sensitive import CostRatioSearch, FuzzySVM, OnlineCostSensitive
from rarity_core.methods.emerging import DEPClassifier, EPDTClassifier, EPRCClassifier
from rarity_core.methods.evolved_rules import GeneticRules, TreeGenetic
from rarity_core.methods.exemplars import EgisCHC, FuzzyRules
from rarity_core.methods.f_measure import OptimalFMeasure
from rarity_core.methods.gibbs import RACOG, WRACOG
from rarity_core.methods.itemsets import apriori_infrequent, apriori_inverse, apriori_rare, ms_apriori
from rarity_core.methods.kmeans_smote import SmallClusterSMOTE as SmallClusterSMOTE
from rarity_core.methods.knowledge import DerivedFeatures
from rarity_core.methods.leaf_models import QuinlanTree, SpecificBiasTree, TreeNeighbours
from rarity_core.methods.maps import SVMESOM
from rarity_core.methods.rbf_network import CO2RBFN
from rarity_core.methods.recognition import Hippo, RareClassSVM, Shrink
from rarity_core.methods.rule_lists import PNrule, Ripper
from rarity_core.methods.segments import KSSegments
from rarity_core.methods.selector import TopFeatures
from rarity_core.methods.smoothed_tree import LaplaceTree as LaplaceTree
from rarity_core.methods.spheres import MCCCR
from rarity_core.methods.subclasses import COG, OutputSeparation
from rarity_core.methods.undersampled import BalanceCascade, ConstraintProjectionEnsemble, UndersampledEnsemble
from rarity_core.methods.wrappers import ClassWeighted, Monotone, ThresholdMoving

# The two names that are imported "as" themselves are here for the exported scripts, which need every step of a method.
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
    "FuzzyRules",
    "FuzzySVM",
    "GeneticAdaC2",
    "GeneticRules",
    "Hippo",
    "KSSegments",
    "Monotone",
    "OnlineCostSensitive",
    "OptimalFMeasure",
    "OutputSeparation",
    "PNrule",
    "QuinlanTree",
    "RareBoost",
    "RareClassSVM",
    "RareRuleClassifier",
    "Ripper",
    "SMOTEBoost",
    "Shrink",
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

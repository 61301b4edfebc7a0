"""The survey's fourteen families of remedies, in its order.

Its section 5 weighs five of them: costs, sampling, boosting, ensembles and one-class learning. The rest is our reading.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    name: str
    turkish: str
    strength: str
    weakness: str


_TABLE = (
    Family(
        name="Metrics",
        turkish="uygun değerlendirme ölçevleri",
        strength="It aims the learner or its threshold at what you care about, and needs no new data.",
        weakness="The metric must be the right one, and tuning on few rare rows is noisy.",
    ),
    Family(
        name="Inductive bias",
        turkish="tümevarımsal yanlılık",
        strength="It keeps small disjuncts from being generalised away.",
        weakness="What it gains on rare cases it often loses overall.",
    ),
    Family(
        name="Search",
        turkish="uygun arama yöntemleri",
        strength="It finds combinations of features that a greedy learner passes over.",
        weakness="It is slow, and a wide search finds patterns in noise.",
    ),
    Family(
        name="Cost-sensitive",
        turkish="maliyete-duyarlı öğrenme",
        strength="It tilts learning towards the rare class and minimises the cost of the errors.",
        weakness="The true costs are seldom known.",
    ),
    Family(
        name="Sampling",
        turkish="örnekleme",
        strength="It is easy, and works with any learner.",
        weakness="Undersampling throws data away; oversampling takes time and overfits. Both inflate predicted risks.",
    ),
    Family(
        name="Boosting",
        turkish="iteleme",
        strength="It concentrates on the hard rows, and mostly resists overfitting.",
        weakness="It chases noise and outliers.",
    ),
    Family(
        name="Ensembles",
        turkish="kolektif öğrenme yöntemleri",
        strength="A vote usually beats one classifier, and stands up to noise.",
        weakness="It takes more time, and can still overfit.",
    ),
    Family(
        name="Feature selection",
        turkish="öznitelik seçimi",
        strength="With many features and few rare rows, fewer features mean less to fit by chance.",
        weakness="The choice varies from fold to fold, and most scores see one feature at a time.",
    ),
    Family(
        name="Rules",
        turkish="kural-tabanlı yöntemler",
        strength="A person can read the model, and rules can aim at the rare class alone.",
        weakness="A few rules give a coarse curve, and rules on few rows are fragile.",
    ),
    Family(
        name="One-class",
        turkish="tanıma yöntemleri",
        strength="It describes one class, whatever the other's size, and suits data with many features.",
        weakness="Many learners cannot work this way, and it ignores what the other class could teach.",
    ),
    Family(
        name="Splitting",
        turkish="veriyi veya problemi bölme",
        strength="Each part is simpler and less lopsided than the whole.",
        weakness="Each part has fewer rare rows still.",
    ),
    Family(
        name="Variations",
        turkish="algoritmik çeşitlemeler",
        strength="It mends the very step at which an algorithm overlooks what is rare.",
        weakness="Each serves one algorithm, and brings settings of its own.",
    ),
    Family(
        name="Domain knowledge",
        turkish="alan bilgisinin etkileşimli kullanımı",
        strength="It supplies what a few rare rows cannot teach.",
        weakness="It needs an expert, who can be wrong.",
    ),
    Family(
        name="Other",
        turkish="diğer yöntemler",
        strength="Hybrids combine several strengths; active learning saves labels.",
        weakness="With many parts, it is hard to say what helped.",
    ),
)
FAMILIES = {family.name: family for family in _TABLE}

"""The untreated learner, which every method is measured against."""

from rarity_core.methods.method import Method

FAMILY = "Baseline"


METHODS = (
    Method(
        key="none",
        name="Untreated",
        family=FAMILY,
        citation="Konur (2020), section 4",
        explanation="The learner is trained on the data as they are. Every other method is measured against it.",
        many_classes=True,
    ),
)

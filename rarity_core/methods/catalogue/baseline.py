"""The untreated learner, which every method is measured against."""

from rarity_core.methods.method import Method

FAMILY = "Baseline"


METHODS = (
    Method(
        "none",
        "Untreated",
        FAMILY,
        "Konur (2020), section 4",
        "The learner is trained on the data as they are. Every other method is measured against it.",
    ),
)

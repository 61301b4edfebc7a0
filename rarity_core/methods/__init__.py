"""The remedies for rarity, the learners, and the pipeline that joins them."""

from rarity_core.methods.moved import register_former_modules

register_former_modules()

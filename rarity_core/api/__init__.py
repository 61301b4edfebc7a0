"""The functions that `rarity_core` offers to notebooks and scripts. See docs/api.md."""

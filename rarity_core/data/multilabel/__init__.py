"""Several yes-or-no labels in one table, each with a score of its own."""

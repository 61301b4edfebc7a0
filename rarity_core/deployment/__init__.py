"""A frozen rule at work: adding its decisions to new rows, and checking it on labelled ones."""

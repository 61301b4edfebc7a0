"""The rule at work on other data: testing it, giving rows their decisions, checking limits, and exporting it."""

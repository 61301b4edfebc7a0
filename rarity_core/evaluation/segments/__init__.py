"""A threshold for each segment, under a rule whose limits apply to the total."""

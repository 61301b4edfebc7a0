"""Follow-up time: who had the event by a horizon, and the weights that allow for those who left before it."""

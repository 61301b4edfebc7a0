"""What only a study with follow-up time has: incidence, the AUC over time, and concordance."""

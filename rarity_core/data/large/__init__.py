"""Files past the limits of memory, read in passes: `survey.py` keeps the positives, and `tally.py` counts the rest."""

"""Known algorithms, changed so that they do not overlook what is rare."""

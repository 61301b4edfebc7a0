"""Classifiers that describe the rare class, and ask whether a row fits the description."""

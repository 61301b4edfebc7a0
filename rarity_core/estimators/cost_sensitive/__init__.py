"""Classifiers that charge more for an error on a rare row."""

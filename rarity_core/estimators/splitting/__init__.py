"""Classifiers that split the classes or the rows into simpler parts."""

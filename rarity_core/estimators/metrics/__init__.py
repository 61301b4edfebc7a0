"""Classifiers aimed at a metric or an estimate that suits a rare class."""

"""Classifiers made of rules or patterns."""

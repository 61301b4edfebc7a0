"""Intervals for a decision among several classes, and what to expect of it in new cases."""

"""Algorithms that add, remove or select training rows."""

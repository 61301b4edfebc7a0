"""The feature selector."""

"""Estimators that apply what the user knows."""

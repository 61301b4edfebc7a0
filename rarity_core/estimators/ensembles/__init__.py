"""Ensembles that balance each member's rows."""

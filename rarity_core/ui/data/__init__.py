"""The Data page's second step: saying what the columns mean."""

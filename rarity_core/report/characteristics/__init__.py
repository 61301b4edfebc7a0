"""The table that describes the patients."""

"""The entries of the Reference page and of the reference docs, and their search."""

"""The variants of boosting for a rare class."""

"""The Validate page's tabs."""

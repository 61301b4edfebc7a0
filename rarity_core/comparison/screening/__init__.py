"""The search: trying every method, and testing the winner on rows that had no part in its choice."""

"""A label whose classes are all decided at once: its columns of scores or its stages, and their rows."""

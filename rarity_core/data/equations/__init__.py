"""A published equation: reading its text into a tree, and working that out. The text is never executed."""

"""The live view of segments under one budget."""

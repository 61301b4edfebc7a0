"""The live table of true against decided classes: for a score for each class, and for ordered stages."""

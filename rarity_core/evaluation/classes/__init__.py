"""One decision among several classes: how it is made, its table, and the rules that pick it."""

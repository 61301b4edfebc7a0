"""Classifiers that search widely for rules, by evolution or by trying them all."""

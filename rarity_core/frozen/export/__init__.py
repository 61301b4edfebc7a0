"""A rule in other forms: SQL, a sentence for a protocol, and a scikit-learn classifier."""

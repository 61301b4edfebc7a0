"""The rows of the table of options, by topic. The examples fit the table in tests/options/examples.py."""

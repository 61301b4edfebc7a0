"""The further parts of an evaluation. Each is written once, for the pages, the command line and the reports."""

"""The offline file's page for pasted cells. It is JavaScript, and `settings.py` gives it what Python knows."""

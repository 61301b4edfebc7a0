"""What only a manuscript has: a journal's words, and a reporting checklist."""
